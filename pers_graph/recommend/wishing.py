"""Narrows a list to the places that fit a wish, and gives each its evidence as the graph has it now."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from pers_graph.graph.connection import Graph
from pers_graph.graph.wishes import read_quotable, read_review_ids, read_withdrawals
from pers_graph.models import BuildModels
from pers_graph.ranking.filters import Filters
from pers_graph.recommend.directories import current_directory
from pers_graph.results import Item, Quote, Recommendations, WishEvidence, WishPart
from pers_graph.wishes import wording
from pers_graph.wishes.fitting import Fitter, PartFit, forgivable
from pers_graph.wishes.index import Mentions
from pers_graph.wishes.listings import Listings
from pers_graph.wishes.quoting import Claim, WishQuoter, in_order
from pers_graph.wishes.reviews import review_keys
from pers_graph.wishes.segment import Tone
from pers_graph.wishes.understanding import understand

ROUNDS = (slice(0, 7), slice(7, 25))  # of each claim's candidates; the second is for items with no quote at all
Said = dict[str, Mentions]  # by word or phrase


class Wishing:
    """Serves one request or batch."""

    def __init__(self, graph: Graph, model: BuildModels, text: str) -> None:
        self._graph, self._model, self._text = graph, model, text
        self._wishes = wishes = model.wishes
        self._config = wishes.meanings.config
        parts = understand(text, wishes.index, wishes.meanings)
        with current_directory(graph, detailed=True) as directory:
            listings = Listings(directory, directory.numbers(model), wishes.index.places)
            self._fit = Fitter(wishes.index, wishes.meanings, listings, self._config).fit(parts)
        self._wanted = [each for each in self._fit.parts if each.part.wanted]
        self._said: dict[int, list[Said]] = {}  # by place, then for each wanted part
        self._gone: list[int] = []

    def narrowed(self, filters: Filters) -> Filters:
        unfit = np.flatnonzero(~self._fit.fits)
        return replace(filters, exclude=np.concatenate([filters.exclude, unfit]), wish_fit=self._fit.scores)

    def look_up(self, places: Iterable[int]) -> None:
        """Finds what is said of each, by the reviews that are still there."""
        if not (new := sorted(set(places) - self._said.keys())):
            return
        gone = self._erased_at(new)
        self._gone += gone
        is_new = np.zeros(self._wishes.index.places, bool)
        is_new[new] = True
        self._said |= {place: [{} for _ in self._wanted] for place in new}
        for number, part in enumerate(self._wanted):
            for term, mentions in part.said.items():
                mentions = mentions[np.flatnonzero(is_new.take(mentions.place))]
                mentions = mentions[~np.isin(mentions.review, gone)] if gone else mentions
                for place in np.unique(mentions.place).tolist():
                    self._said[place][number][term] = mentions[mentions.place == place]

    def still_fits(self, place: int) -> bool:
        """False if its evidence has been erased. The place must have been looked up."""
        parts = zip(self._wanted, self._said[place], strict=True)
        lacking = [part for part, said in parts if not said and not part.is_listed[place]]
        return len(lacking) <= self._fit.may_lack and all(map(forgivable, lacking))

    def complete(self, answers: Sequence[Recommendations], quoted: bool) -> None:
        """Adds how the wish was understood, and each item's evidence."""
        items = {self._model.place_numbers[item.place_id]: item for answer in answers for item in answer.items}
        evidence = {
            place: [self._evidence(item, place, *each) for each in zip(self._wanted, self._said[place], strict=True)]
            for place, item in items.items()
        }
        if quoted:
            self._add_quotes(items, evidence)
        parts = [WishPart(each.part.text, each.part.wanted, list(each.said)) for each in self._fit.parts]
        unknown = [each.part.text for each in self._fit.parts if each.is_unknown]
        for answer in answers:
            answer.wish = wording.describe(self._text, parts, unknown, bool(answer.items))
            for item in answer.items:
                item.evidence = evidence[self._model.place_numbers[item.place_id]]

    def _erased_at(self, places: list[int]) -> list[int]:
        """The indexed reviews of these places that the graph no longer has."""
        index, known, gone = self._wishes.index, self._wishes.erased, []
        ids = [self._model.place_ids[place] for place in places]
        for place, place_id, (withdrawals, count) in zip(
            places, ids, read_withdrawals(self._graph, ids).T.tolist(), strict=True
        ):
            if withdrawals == index.withdrawals[place] and count >= index.contents.review_counts[place]:
                continue
            if place not in known or known[place][0] != (withdrawals, count):
                own = np.flatnonzero(index.reviews.place == place)
                is_there = np.isin(index.reviews.key[own], review_keys(read_review_ids(self._graph, place_id)))
                known[place] = (withdrawals, count), own[~is_there].tolist()
            gone += known[place][1]
        return gone

    def _evidence(self, item: Item, place: int, part: PartFit, said: Said) -> WishEvidence:
        authors = self._wishes.index.reviews.author
        people, praising = set(), set()
        for mentions in said.values():
            people.update(authors[mentions.review].tolist())
            praising.update(authors[mentions.review[mentions.tone == Tone.PRAISED]].tolist())
        label = next((label for label, places in part.labels.items() if places[place]), None)
        listed = label or (item.name if part.named[place] else None)
        terms = sorted(said, key=lambda term: -len(said[term]))
        reason = wording.reason(part.part.text, terms, len(people), len(praising), label, bool(part.named[place]))
        return WishEvidence(part.part.text, reason, len(people), listed, None)

    def _add_quotes(self, items: dict[int, Item], evidence: dict[int, list[WishEvidence]]) -> None:
        index, meanings = self._wishes.index, self._wishes.meanings
        quoter = WishQuoter(index, meanings, self._model.quote_lexicon, self._config.max_risk, np.array(self._gone))
        waiting = [
            (each, Claim(item, list(said), in_order(Mentions.joined(list(said.values())), index)))
            for place, item in items.items()
            for each, said in zip(evidence[place], self._said[place], strict=True)
            if said
        ]
        for turn in ROUNDS:
            quoted = {claim.place.place_id for each, claim in waiting if each.quote}
            waiting = [
                (each, claim)
                for each, claim in waiting
                if claim.place.place_id not in quoted and len(claim.mentions) > turn.start
            ]
            if not waiting:
                return
            claims = [claim._replace(mentions=claim.mentions[turn]) for _, claim in waiting]
            nodes = np.unique(index.reviews.node[np.concatenate([claim.mentions.review for claim in claims])])
            reviews: list[Quote] = read_quotable(self._graph, nodes.tolist())
            for (each, _), quote in zip(waiting, quoter.choose(claims, reviews), strict=True):
                each.quote = quote
