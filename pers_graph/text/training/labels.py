"""Soft labels for the CNN, from the teacher, the aspects' words and terms, the stars and VADER."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn import functional as F
from vaderSentiment.vaderSentiment import NEGATE, SentimentIntensityAnalyzer

from pers_graph.progress import Advance
from pers_graph.text.aspects import Aspect, load_aspects
from pers_graph.text.tokens import Clauses, Floats, Ints, plain, split_words
from pers_graph.text.training.examples import packaged_examples
from pers_graph.text.training.sample import Sample
from pers_graph.text.training.teacher import Judgements, Teacher
from pers_graph.text.training.terms import Term

# Each source's vote, in logits.
_WORD, _TERM, _NEITHER = 1.3, -0.4, -1.4
_TEACHER, _STARS, _VADER = 1.0, 2.8, 1.5

# These put a new aspect's words into sentences, in case the corpus seldom does.
_FRAMES = ("The {} was good.", "Their {} is really bad.", "We liked the {} here.", "I had a problem with my {}.")
_STIFFNESS, _HIT_WEIGHT = 0.6, 4.0


@dataclass(frozen=True)
class Labels:
    clauses: Clauses
    mentioned: Tensor  # [clauses, aspects], probabilities
    praised: Tensor  # [clauses, aspects], probabilities


def liking(stars: Floats) -> Floats:
    """The chance that an opinion in a review with these stars is praise. NaN stays NaN."""
    return np.interp(stars, [1, 2, 3, 4, 5], [0, 0.05, 0.45, 0.9, 1]).astype(np.float32)


def word_forms(aspect: Aspect) -> list[str]:
    return [word + ending for word in plain(aspect.seeds) for ending in ("", "s", "es")]


def choose_clauses(sample: Sample, aspects: Sequence[Aspect], most: int, rng: np.random.Generator) -> Ints:
    """The clauses worth the teacher's time: random, but with more of rare aspects and of complaints."""
    clauses, vocabulary = sample.clauses, sample.vocabulary
    negative = [word for word, valence in SentimentIntensityAnalyzer().lexicon.items() if valence < 0]
    weight = 1.0 + (clauses.total(vocabulary.mask([*negative, *NEGATE])) > 0)
    for aspect in aspects:
        hit = clauses.total(vocabulary.mask([form.rpartition(" ")[2] for form in word_forms(aspect)])) > 0
        weight += hit * (0.03 * len(clauses) / max(hit.sum(), 1))
    count = min(most, 1500 + len(clauses) // 6)
    return np.argsort(rng.exponential(size=len(clauses)) / weight)[:count]


def make_labels(
    sample: Sample,
    chosen: Ints,
    aspects: Sequence[Aspect],
    terms: Sequence[Sequence[Term]],
    teacher: Teacher,
    advance: Advance,
) -> Labels:
    """Label the chosen clauses, each aspect's words and examples, and the packaged examples."""
    written = [text for aspect in aspects for text in (*aspect.seeds, *aspect.examples)]
    written += [frame.format(word) for aspect in filter(_is_new, aspects) for word in aspect.seeds for frame in _FRAMES]
    written += [example.text for example in packaged_examples()]
    lean = np.nan_to_num(liking(sample.stars[chosen]) - 0.6)
    table = (
        pl.DataFrame({"text": plain(written) + sample.texts(chosen), "lean": np.append(np.zeros(len(written)), lean)})
        .group_by("text", maintain_order=True)
        .mean()
    )
    texts = table["text"]
    opinions = teacher.judge(texts.to_list(), advance)

    vader = SentimentIntensityAnalyzer()
    valence = torch.tensor([vader.polarity_scores(text)["compound"] for text in texts])
    corrected_stars = _STARS * torch.tensor(table["lean"].to_list()) + _VADER * valence
    columns = [teacher.names.index(aspect.name) if aspect.name in teacher.names else -1 for aspect in aspects]
    praised = _TEACHER * opinions.praised[:, columns] + corrected_stars[:, None]
    mentioned = [_mentions(texts, *each, opinions) for each in zip(aspects, terms, columns, strict=True)]
    return Labels(sample.vocabulary.whole(split_words(texts)), torch.stack(mentioned, dim=1), praised.sigmoid())


def _is_new(aspect: Aspect) -> bool:
    return all((aspect.seeds, aspect.examples) != (each.seeds, each.examples) for each in load_aspects())


def _mentions(texts: pl.Series, aspect: Aspect, terms: Sequence[Term], column: int, opinions: Judgements) -> Tensor:
    """[texts]: the chance that each is about the aspect. `column` is the teacher's for it, or -1."""
    has_word = _contains(texts, word_forms(aspect))
    has_term = _contains(texts, [form for term in terms for form in term.forms])
    is_example = torch.tensor(texts.is_in(plain(aspect.examples)).to_list())

    logits = []
    if column >= 0:
        vote = torch.where(has_word, _WORD, torch.where(has_term, _TERM, _NEITHER))
        logits.append(opinions.mentioned[:, column] + vote)
    if _is_new(aspect):
        weights = torch.where(is_example, 10.0, torch.where(has_term & ~has_word, 0.5, 1.0))
        resemblance = _resemblance(opinions.vectors, is_example | has_word | has_term, weights)
        logits.append(torch.where(has_word, resemblance.relu() + _WORD, resemblance))
    return torch.stack(logits).amax(dim=0).sigmoid().masked_fill(is_example, 1)


def _contains(texts: pl.Series, phrases: Iterable[str]) -> Tensor:
    spaced = pl.lit([f" {phrase} " for phrase in phrases], dtype=pl.List(pl.String))
    return torch.tensor(pl.select((" " + pl.lit(texts) + " ").str.contains_any(spaced)).to_series().to_list())


def _resemblance(vectors: Tensor, hits: Tensor, weights: Tensor) -> Tensor:
    """Logits for an aspect that the teacher was not tuned on: how much each text resembles those in `hits`.

    The regression is held too stiff to learn the words themselves, so it learns their topic.
    """
    features = (vectors - vectors.mean(dim=0)) / vectors.std(dim=0)
    slope, bias = torch.zeros(vectors.shape[1], requires_grad=True), torch.zeros(1, requires_grad=True)
    optimiser = torch.optim.LBFGS([slope, bias], max_iter=40, line_search_fn="strong_wolfe")
    weights = weights * torch.where(hits, _HIT_WEIGHT, 1.0)

    def loss() -> Tensor:
        optimiser.zero_grad()
        error = F.binary_cross_entropy_with_logits(features @ slope + bias, hits.float(), weights, reduction="sum")
        total = error / weights[hits].sum() + _STIFFNESS * slope.square().sum()
        torch.autograd.backward(total)
        return total.detach()

    optimiser.step(loss)  # type: ignore[no-untyped-call]
    return (features @ slope + bias).detach()
