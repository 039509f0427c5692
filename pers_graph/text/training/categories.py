"""Places terms in aspects: WordNet proposes, and the sentence encoder rules out the wrong sense of a word."""

from collections.abc import Sequence

import torch

from pers_graph.text.aspects import Aspect
from pers_graph.text.tokens import words_in
from pers_graph.text.training.encoder import Encoder
from pers_graph.text.training.terms import Term
from pers_graph.text.training.wordnet import WordNet

_RELATED, _SYNONYMOUS = 0.5, 0.78  # cosines that a term needs if it is proposed, and if it is not


def categorise(
    terms: Sequence[Term], aspects: Sequence[Aspect], wordnet: WordNet, encoder: Encoder
) -> list[list[Term]]:
    """The terms of each aspect. A term has one aspect or none."""
    senses = [set().union(*map(wordnet.senses, aspect.seeds)) for aspect in aspects]
    in_examples = [set(words_in(aspect.examples)) for aspect in aspects]
    vectors = encoder.encode([term.text for term in terms])
    anchors = [encoder.encode([*aspect.seeds, *aspect.examples]) for aspect in aspects]
    cosines = torch.stack([(vectors @ each.T).amax(dim=1) for each in anchors], dim=1)

    placed: list[list[Term]] = [[] for _ in aspects]
    for term, closeness in zip(terms, cosines, strict=True):
        nearest = int(closeness.argmax())
        proposed = wordnet.kinds(term.text) & senses[nearest] or term.forms & in_examples[nearest]
        if closeness[nearest] >= (_RELATED if proposed else _SYNONYMOUS):
            placed[nearest].append(term)
    return placed
