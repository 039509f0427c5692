"""Labels which sentences are about an aspect. The teacher judges, and the aspect's words and terms vote with it."""

from collections.abc import Iterable, Sequence

import numpy as np
import torch
from scipy.special import expit, logit
from torch import Tensor
from torch.nn import functional as F

from pers_graph.text.aspects import Aspect
from pers_graph.text.tokens import UNKNOWN, Bools, Floats, Sequences, Vocabulary
from pers_graph.text.training.labelled import TINY, WHOLE, Labelled

# The vote, in logits, for a sentence with one of the aspect's words, with a term, and with neither.
_WORD, _TERM, _NEITHER = 0.6, -0.6, -0.8
_OWN_WORD = 1.6  # the least logit of a sentence that has a word of the user's own aspect
_STIFFNESS, _HIT_WEIGHT, _EXAMPLE_WEIGHT, _TERM_WEIGHT = 0.6, 4.0, 10.0, 0.5


def word_forms(aspect: Aspect) -> list[str]:
    return [word + ending for word in aspect.seeds for ending in ("", "s", "es")]


def mention_chances(
    taught: Labelled,
    vectors: Floats,
    vocabulary: Vocabulary,
    aspect: Aspect,
    terms: Sequence[str],
    column: int,
    has_own_word: Bools,
) -> Floats:
    """[sentences]: the chance that each is about the aspect. `column` is the teacher's for it, or WHOLE.

    `has_own_word` marks the sentences with a word of any of the user's own aspects.
    """
    has_word = contain(taught.sentences, vocabulary, word_forms(aspect))
    has_term = taught.sentences.total(vocabulary.mask(terms)) > 0
    has_example = contain(taught.sentences, vocabulary, aspect.examples)

    logits = []
    if column != WHOLE:
        vote = np.where(has_word, _WORD, np.where(has_term, _TERM, _NEITHER))
        logits.append(logit(taught.mentioned[:, column].clip(TINY, 1 - TINY)) + vote)
    if aspect.is_own:
        weights = np.where(has_example, _EXAMPLE_WEIGHT, np.where(has_term & ~has_word, _TERM_WEIGHT, 1.0))
        hits = has_example | has_word | has_term
        # The user's aspects share a topic, so the others' sentences show best what this one is not.
        weights[has_own_word & ~hits] = _HIT_WEIGHT
        resemblance = _resemblance(*map(torch.from_numpy, (vectors, hits, weights)))
        logits.append(np.where(has_word, resemblance.clip(min=0) + _OWN_WORD, resemblance))
    return np.where(has_example, 1, expit(np.max(logits, axis=0))).astype(np.float32)


def contain(sentences: Sequences, vocabulary: Vocabulary, phrases: Iterable[str]) -> Bools:
    """[sentences]: whether each has one of the phrases. The sentences lie end to end."""
    sentence_of_word = np.repeat(np.arange(len(sentences)), sentences.lengths)
    stop = (sentences.starts + sentences.lengths)[sentence_of_word]
    found, wanted = np.zeros(len(sentences), bool), vocabulary.encode(list(phrases))
    for phrase in np.split(wanted.ids, wanted.starts[1:]):
        if len(phrase) and UNKNOWN not in phrase:
            starts = np.flatnonzero(sentences.ids == phrase[0])
            starts = starts[starts + len(phrase) <= stop[starts]]
            matches = (sentences.ids[starts[:, None] + np.arange(len(phrase))] == phrase).all(axis=1)
            found[sentence_of_word[starts[matches]]] = True
    return found


def _resemblance(vectors: Tensor, hits: Tensor, weights: Tensor) -> Floats:
    """Logits for an aspect that the teacher was not tuned on: how much each sentence resembles those in `hits`.

    The regression is held too stiff to learn the words themselves, so it learns their topic.
    """
    features = (vectors - vectors.mean(dim=0)) / vectors.std(dim=0)
    slope, bias = torch.zeros(vectors.shape[1], requires_grad=True), torch.zeros(1, requires_grad=True)
    optimiser = torch.optim.LBFGS([slope, bias], max_iter=40, line_search_fn="strong_wolfe")
    weights = weights.float() * torch.where(hits, _HIT_WEIGHT, 1.0)

    def loss() -> Tensor:
        optimiser.zero_grad()
        error = F.binary_cross_entropy_with_logits(features @ slope + bias, hits.float(), weights, reduction="sum")
        total = error / weights[hits].sum() + _STIFFNESS * slope.square().sum()
        torch.autograd.backward(total)
        return total.detach()

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return (features @ slope + bias).detach().numpy()
