"""Fits the CNN to two lessons at once: the labelled sentences, and the stars of all the others."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional as F
from torch.optim import AdamW, Muon, Optimizer
from vaderSentiment.vaderSentiment import NEGATE, SentimentIntensityAnalyzer

from pers_graph.device import best_device
from pers_graph.progress import Advance
from pers_graph.text.aspects import Aspect
from pers_graph.text.quantised import ASPECTS, QuantisedCnn
from pers_graph.text.tokens import UNKNOWN, Bools, Sequences
from pers_graph.text.training.cnn import Cnn
from pers_graph.text.training.composed import CONTRASTS, join_pairs
from pers_graph.text.training.labelled import COMPLAINT, PRAISE, WHOLE, Labelled, batches_by_length
from pers_graph.text.training.mentions import word_forms
from pers_graph.text.training.sample import Sample
from pers_graph.text.training.tagging import Tags, minimise

_DIMENSIONS = 64  # kept of each encoder's vectors
# How large each kind of feature starts out. A larger one is learnt from sooner.
_MEANING, _LISTED, _VALENCE, _NEGATES, _STAR_ODDS = 4.0, 2.5, 1.25, 4.0, 2.0
_PRIOR_USES = 10  # in each verdict, so that a rare word's stars say little

_LEARNT_WORDS = 10_000  # the commonest; the others are too rare to learn anything of, and keep their starting vectors
_LABELLED_A_STEP, _STARRED_A_STEP = 192, 112
_RATE, _KERNEL_RATE, _KERNEL_DECAY = 7e-3, 8e-3, 0.1
_WORD_DROPOUT = 0.05
_WORD_WEIGHT, _STAR_WEIGHT, _NAMING_WEIGHT = 2.5, 4.0, 0.2

_LONGEST_STARRED = 18  # words
_FEWEST_STARRED, _STARRED_REPEATS = 100, 3  # pairs in all, and for each sentence of the rarer verdict
_ANY_WORD = 0.05  # the weight of a word that names no aspect
_STAR_SCALE = 0.6  # stars foretell a sentence's polarity less surely than its words tell it


def starting_vectors(sample: Sample, aspects: Sequence[Aspect], meanings: Sequence[Tensor]) -> Tensor:
    """[vocabulary, dimensions]: each of `meanings`, narrowed; which aspects list the word; and its polarity."""
    vocabulary, lexicon = sample.vocabulary, SentimentIntensityAnalyzer().lexicon
    listed = torch.tensor(np.stack([vocabulary.mask(word_forms(aspect)) for aspect in aspects], axis=1))
    valence = torch.tensor([[lexicon.get(word, 0.0)] for word in vocabulary.words])
    negates = torch.tensor(vocabulary.mask([*NEGATE, "no", "zero", "hardly"]))[:, None]
    narrow = [_MEANING * _narrowed(vectors) for vectors in meanings]
    polarity = [_VALENCE * valence, _NEGATES * negates, _STAR_ODDS * _star_odds(sample)[:, None]]
    return torch.cat([*narrow, _LISTED * listed, *polarity], dim=1)


def _narrowed(vectors: Tensor) -> Tensor:
    """The principal components, at unit length."""
    wide = F.normalize(vectors)
    wide -= wide.mean(dim=0)
    return F.normalize(wide @ torch.linalg.eigh(wide.T @ wide).eigenvectors[:, -_DIMENSIONS:])


def _star_odds(sample: Sample) -> Tensor:
    """[vocabulary]: how much more often a word is used in praise than in complaint, as naive Bayes' log ratio."""
    starred = sample[np.isfinite(sample.liking)]
    words, liking = starred.sentences.packed().ids, np.repeat(starred.liking, starred.sentences.lengths)
    praise, complaint = (np.bincount(words, share, len(sample.vocabulary)) for share in (liking, 1 - liking))
    usual = (praise.sum() + 1) / (complaint.sum() + 1)
    return torch.tensor(np.log((praise / usual + _PRIOR_USES) / (complaint + _PRIOR_USES)), dtype=torch.float32)


def fit_cnn(
    vectors: Tensor,
    naming: Bools,
    labels: Labelled,
    sample: Sample,
    steps: int,
    rng: np.random.Generator,
    advance: Advance,
) -> QuantisedCnn:
    """`naming` is [vocabulary, aspects], true at each aspect's words and terms."""
    uses = np.bincount(labels.sentences.ids, minlength=len(vectors)) + sample.word_counts()
    learnt = np.argsort(np.argsort(-uses, kind="stable")) < _LEARNT_WORDS
    cnn = Cnn(vectors, learnt, aspects=labels.mentioned.shape[1] - 1).to(best_device())

    starred = _starred_pairs(sample, steps * _STARRED_A_STEP, rng)
    drawn = np.resize(rng.permutation(len(labels)), steps * _LABELLED_A_STEP)

    def tag(sentences: Sequences) -> Tags:
        positions, real = sentences.grid()
        hidden = rng.random(positions.shape) < _WORD_DROPOUT
        return cnn(np.where(hidden, UNKNOWN, sentences.ids[positions]), real)  # type: ignore[no-any-return]

    def losses() -> Iterator[Tensor]:
        for first, second in zip(
            batches_by_length(labels.sentences.lengths[drawn], steps, rng),
            batches_by_length(starred.sentences.lengths, steps, rng),
            strict=True,
        ):
            batch = labels[drawn[first]]
            tags = tag(batch.sentences)
            loss = tags.loss(batch, _WORD_WEIGHT) + _NAMING_WEIGHT * _naming_loss(tags, batch, naming)
            if len(second):
                batch = starred[second]
                loss += _STAR_WEIGHT * len(batch) / _STARRED_A_STEP * _star_loss(tag(batch.sentences), batch)
            yield loss
            advance(1)

    minimise(losses(), steps, _optimisers(cnn))
    return cnn.quantise()


def _optimisers(cnn: Cnn) -> list[Optimizer]:
    """Muon (Jordan et al., 2024) for the convolutions, which it fits in fewer steps, and AdamW for the rest."""
    kernels = cnn.kernels()
    others = [weights for weights in cnn.parameters() if not any(weights is kernel for kernel in kernels)]
    return [
        Muon(kernels, _KERNEL_RATE, _KERNEL_DECAY, adjust_lr_fn="match_rms_adamw"),
        AdamW(others, _RATE, fused=True),
    ]


def _naming_loss(tags: Tags, labels: Labelled, naming: Bools) -> Tensor:
    """In a sentence about an aspect, the aspect's own words should be the ones that say so.

    Otherwise any word may take that part, such as the "the" before them, and its polarity is not theirs.
    """
    cues = tags.words[tags.real][:, ASPECTS]
    mentioned = np.repeat(labels.mentioned[:, :WHOLE], labels.sentences.lengths, axis=0)
    wanted, weights = (torch.as_tensor(each).to(cues) for each in (mentioned, naming[labels.sentences.ids]))
    return F.binary_cross_entropy_with_logits(cues, wanted, weights, reduction="sum") / len(labels)


def _starred_pairs(sample: Sample, most: int, rng: np.random.Generator) -> Labelled:
    """Pairs of sentences, each word labelled by the stars of its own review.

    A sentence alone would teach that a word has the polarity of anything near it. In a pair, that fails.
    """
    has_contrast = sample.sentences.total(sample.vocabulary.mask(CONTRASTS)) > 0
    lengths = sample.sentences.lengths
    fit = np.isfinite(sample.liking) & ~has_contrast & (lengths > 0) & (lengths <= _LONGEST_STARRED)
    liking, sentences = sample.liking[fit], sample.sentences[fit].packed()
    polarity = np.stack([liking, 1 - liking, np.zeros_like(liking)], axis=1)
    whole = np.ones((len(liking), 1), np.float32)
    parts = Labelled(sentences, whole, polarity[:, None], np.repeat(polarity, sentences.lengths, axis=0))
    # The rarer verdict limits the pairs, or its few sentences would be learnt by heart.
    count = min(most, int(_STARRED_REPEATS * min(liking.sum(), (1 - liking).sum())))
    return join_pairs(parts, count, [], sample.vocabulary, rng) if count > _FEWEST_STARRED else parts[np.arange(0)]


def _star_loss(tags: Tags, stars: Labelled) -> Tensor:
    """Stars say only which way an opinion goes, not whether there is one. Words that name an aspect count most."""
    words = tags.words[tags.real]
    liking, disliking, _ = torch.as_tensor(stars.word_polarity, device=words.device).T
    weights = (liking + disliking) * (words[:, ASPECTS].detach().amax(dim=1).sigmoid() + _ANY_WORD)
    odds = _STAR_SCALE * (words[:, PRAISE] - words[:, COMPLAINT])
    return F.binary_cross_entropy_with_logits(odds, liking, weights / weights.sum(), reduction="sum")
