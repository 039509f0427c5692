"""Labels for the CNN."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl
import torch
from torch import Tensor
from torch.nn import functional as F
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from pers_graph.progress import Advance
from pers_graph.text.aspects import Aspect
from pers_graph.text.corpus import Corpus
from pers_graph.text.encoder import Encoder
from pers_graph.text.examples import packaged_examples
from pers_graph.text.terms import Term
from pers_graph.text.tokens import Clauses, Ints, split_words


@dataclass(frozen=True)
class Labels:
    clauses: Clauses
    mentioned: Tensor  # [clauses, aspects]
    praised: Tensor  # [clauses]


def make_labels(
    corpus: Corpus, chosen: Ints, aspects: Sequence[Aspect], terms: list[list[Term]], encoder: Encoder, advance: Advance
) -> Labels:
    examples, vocabulary = packaged_examples(), corpus.vocabulary
    own = [(text, aspect.name) for aspect in aspects for text in (*aspect.examples, *aspect.words)]
    known = [example.text for example in examples] + [text for text, _ in own]
    names = [set(example.aspects) for example in examples] + [{name} for _, name in own]
    texts = known + corpus.texts(chosen)
    clauses = vocabulary.whole(split_words(pl.Series(texts)))
    seeds = [vocabulary.mask([word + end for word in aspect.words for end in ("", "s")]) for aspect in aspects]
    found = [vocabulary.mask([form for term in each for form in term.forms]) for each in terms]
    hits = [torch.tensor(np.stack([clauses.total(mask) > 0 for mask in masks], 1)) for masks in (seeds, found)]
    vader = SentimentIntensityAnalyzer()
    valence = torch.tensor([vader.polarity_scores(text)["compound"] for text in texts])
    vectors = encoder.encode(texts, advance)
    wanted = torch.tensor([[aspect.name in each for aspect in aspects] for each in names]).float()
    mentioned = _logistic(torch.cat([vectors, 0.3 * hits[0], 0.15 * hits[1]], 1), wanted, 1 + wanted).sigmoid()
    mentioned[: len(known)] = wanted
    signs = torch.tensor([[example.polarity] for example in examples]).nan_to_num()
    praised = _logistic(torch.cat([vectors, 0.3 * valence[:, None]], 1), (signs + 1) / 2, signs.abs())[:, 0]
    praised[len(known) :] += torch.tensor(np.nan_to_num(corpus.stars[corpus.review[chosen]] - 3.2)) * 0.7
    praised = praised.sigmoid()
    praised[: len(signs)] = (signs[:, 0] + 1) / 2
    return Labels(clauses, mentioned, praised)


def _logistic(features: Tensor, wanted: Tensor, weights: Tensor) -> Tensor:
    """Fit the first rows of `features`, and return the logits of all."""
    head = torch.nn.Linear(features.shape[1], wanted.shape[1])
    optimiser = torch.optim.LBFGS(head.parameters(), max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        value = F.binary_cross_entropy_with_logits(head(features[: len(wanted)]), wanted, weights, reduction="sum")
        value = value + 0.03 * head.weight.square().sum()
        value.backward()
        return value

    optimiser.step(loss)
    return head(features).detach()
