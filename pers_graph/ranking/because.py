"""Which of a person's liked places a recommendation is owed to.

Likeness only nominates a place. It is named if the item's score falls when its review is taken out of the history,
falls by more than the scores of the items that compete with it, and does not leave the item higher in the list.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np
from pydantic import Field

from pers_graph.config import Section
from pers_graph.liking import is_liked
from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.scorer import Query
from pers_graph.ranking.similarity import similarity

SOURCES_AN_ITEM = 3
FIRST_PAGE = 10  # the items for which sources are nominated, so that a list's length changes no answer
COMPETITORS = 30  # the top of the list, against which a fall is measured
LIKES_CONSIDERED = 30
SECOND_SOURCE_WORTH = 0.2  # for an item that a nominee already covers


class BecauseConfig(Section):
    """The line "Because you liked"."""

    sources: int = Field(default=3, ge=0, le=30)
    """How many of a person's liked places are tested for one list."""
    least_fall: float = Field(default=0.1, gt=0)
    """How far an item's score must fall behind its competitors' when the liked place is left out."""


def find_sources(
    score: Callable[[Sequence[Query], Ints], Floats],
    query: Query,
    places: Ints,
    competitors: Ints,
    config: BecauseConfig,
) -> Ints:
    """[places, SOURCES_AN_ITEM] liked places, the one with the largest effect first, padded with -1."""
    found = np.full((len(places), SOURCES_AN_ITEM), -1)
    nominees = _nominees(query, places[:FIRST_PAGE], config.sources) if len(places) else []
    if not nominees:
        return found
    scored, positions = np.unique(np.concatenate([places, competitors]), return_inverse=True)
    queries = [query, *(replace(query, history=query.history.without(source)) for source in nominees)]
    scores = score(queries, scored)
    effects = _effects(scores[:, positions[: len(places)]], scores[:, positions[len(places) :]]).T
    effects[places[:, None] == nominees] = 0  # A place that returns is not owed to itself.
    strongest = np.argsort(-effects, axis=1, kind="stable")[:, :SOURCES_AN_ITEM]
    proven = np.take_along_axis(effects, strongest, axis=1) >= config.least_fall
    found[:, : strongest.shape[1]] = np.where(proven, np.array(nominees)[strongest], -1)
    return found


def _effects(own: Floats, competitors: Floats) -> Floats:
    """[nominees, places]. Each argument has a row for the whole history, then one without each nominee."""
    falls = own[0] - own[1:]
    usual_falls = (competitors[0] - competitors[1:]).mean(axis=1, keepdims=True) if competitors.shape[1] > 1 else 0
    ranks = (competitors[:, None, :] > own[:, :, None]).sum(axis=2)
    return np.where((falls > 0) & (ranks[1:] >= ranks[0]), falls - usual_falls, 0)


def _nominees(query: Query, places: Ints, count: int) -> list[int]:
    """Liked places that resemble `places`. Each is the one that adds most to what those before it cover."""
    visits = query.profile.visits
    rows = is_liked(visits.ratings).nonzero()[0][:LIKES_CONSIDERED]
    sources = visits.places[rows]
    if len(sources) <= count:
        return list(sources.tolist())
    strengths: Floats = similarity(query.snapshot, sources, places) * np.sqrt(visits.weights[rows, None])
    chosen: list[int] = []
    covered = np.zeros(len(places))
    for _ in range(count):
        gains = np.maximum(strengths - covered, SECOND_SOURCE_WORTH * strengths).sum(axis=1)
        gains[chosen] = -1
        chosen.append(int(gains.argmax()))
        covered = np.maximum(covered, strengths[chosen[-1]])
    return list(sources[chosen].tolist())
