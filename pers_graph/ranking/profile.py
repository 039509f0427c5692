"""Sums up one person's history, once for each list."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pers_graph.ranking.catalog import Catalog, squared_km
from pers_graph.ranking.data import Flags, Floats, History, Ints, is_liked
from pers_graph.ranking.snapshot import Snapshot, known_ages, memory

LATEST = 150  # reviews that shape a profile
LATEST_LOCATED = 64
LATEST_LINKED = 50
HOME_KM = 5.0


class Flow(NamedTuple):
    """What flows from the visited places along their links, to other places or to words."""

    targets: Ints
    amounts: Floats

    def into(self, targets: Ints, count: int) -> Floats:
        totals = np.zeros(count)
        np.add.at(totals, self.targets, self.amounts)
        return totals.take(targets)


@dataclass(frozen=True, slots=True)
class Profile:
    region: int  # where the list is ranked
    places: Ints  # [visits] the latest, newest first
    liked: Flags  # [visits]
    weights: Floats  # [visits] by age and stars
    traits: Floats  # [traits] of the person
    taste: Floats  # [rank] on the region's axes
    kind: Floats  # [rank]
    words: Flow
    tags: Floats  # [3, categories + 1] shares of visits, their lift over the usual, and stars above the person's own
    chains: Ints  # [visits]
    verdicts: Floats  # [visits] stars above the middle
    haunts: Floats  # [located visits, 3]
    haunt_weights: Floats  # [3, located visits] over all time, lately, and off the beaten track
    centre: Floats  # [3]; NaN if unknown
    alike: Flow
    following: Flow
    friend_places: Ints  # sorted
    interests: Floats  # [aspects] shares of mentions


def make_profile(catalog: Catalog, snapshot: Snapshot, history: History, region: int, days_ago: float = 0) -> Profile:
    """`days_ago` is the age of the snapshot. The order of the history makes no difference."""
    all_ages = known_ages(catalog.last_days[history.places] - days_ago - history.days)
    latest = np.lexsort((history.stars, history.places, -history.days, all_ages))[:LATEST]
    if len(set(history.places[latest].tolist())) < len(latest):  # only the last word on a place counts
        latest = latest[np.sort(np.unique(history.places[latest], return_index=True)[1])]
    places, stars, ages = history.places[latest], history.stars[latest], all_ages[latest]
    liked, recall = is_liked(stars), memory(ages)
    weights = recall * (0.5 + 0.5 * liked)
    total = weights.sum()
    shares = weights / (total + 1e-9)
    recent = np.exp2((ages[:1] - ages) / 45)
    verdicts = np.where(np.isnan(stars), 1, stars - 3)
    generosity = verdicts.sum() / (len(places) + 1)

    local = catalog.regions[places] == region
    taste = (weights * local).astype(np.float32) @ snapshot.tastes[places, 0]
    kind = weights.astype(np.float32) @ snapshot.kinds[places, 0]
    taste_length = float(np.sqrt(taste @ taste))

    xyz = catalog.xyz[places]
    located = (local & ~np.isnan(xyz[:, 0])).nonzero()[0][:LATEST_LOCATED]
    haunts, haunt_weights = (
        xyz[located],
        np.array([recall, recent, recall * snapshot.rarity[places]]).take(located, axis=1),
    )
    haunt_weights /= haunt_weights.sum(axis=1, keepdims=True) + 1e-30
    centre = haunt_weights[0] @ haunts if len(located) else np.full(3, np.nan)
    spread = squared_km(haunts, centre)

    friend_places = np.sort(history.friend_places)
    interests = snapshot.opinions.interests(history)
    traits = [
        np.log1p(len(history.places)),  # how active
        np.log1p(total),
        np.log1p(np.exp2(ages / -60).sum()),
        np.log1p(np.count_nonzero(ages[1:] != ages[:-1])),  # on how many days: a tourist has few
        np.log(ages[0] + 5) if len(ages) else 9,
        np.log(ages[-1] - ages[0] + 5) if len(ages) else 0,
        generosity,
        taste_length / (total + 0.5),  # how consistent
        np.log1p(haunt_weights[0] @ spread),
        haunt_weights[0] @ (spread < HOME_KM**2),  # the share of visits near home
        shares @ (count_in(friend_places, places) > 0) if len(friend_places) else 0,  # liked by friends
        weights @ (snapshot.first_ages[places] - ages < 120) / (total + 1),  # made soon after opening
        len(located) > 0,
    ]
    linked = places[:LATEST_LINKED]
    return Profile(
        region=region,
        places=places,
        liked=liked,
        weights=weights,
        traits=np.concatenate([traits, shares @ snapshot.habits[places], interests], dtype=np.float32),
        taste=taste / np.float32(taste_length + 0.5),
        kind=kind / (np.sqrt(kind @ kind) + np.float32(0.5)),
        words=_flow(catalog.words, catalog.word_weights, places, weights / (total + 1)),
        tags=_tags(catalog, snapshot, places, weights, recall * (verdicts - generosity)),
        chains=catalog.chains[places],
        verdicts=verdicts,
        haunts=haunts,
        haunt_weights=haunt_weights.astype(np.float32),
        centre=centre,
        alike=_flow(snapshot.alike, snapshot.alike_weights, linked, shares),
        following=_flow(snapshot.following, snapshot.following_weights, linked, recent / (recent.sum() + 1e-9)),
        friend_places=friend_places,
        interests=interests.astype(np.float32),
    )


def count_in(ordered: Ints, places: Ints) -> Ints:
    return ordered.searchsorted(places, "right") - ordered.searchsorted(places, "left")


def _tags(catalog: Catalog, snapshot: Snapshot, places: Ints, weights: Floats, opinions: Floats) -> Floats:
    tags, strength, usual = catalog.tags[places].ravel(), catalog.tag_weights[places], snapshot.tag_shares
    visits = np.bincount(tags, (strength * weights[:, None]).ravel(), len(usual))
    opinion = np.bincount(tags, (strength * opinions[:, None]).ravel(), len(usual))
    total = weights.sum()
    lift = np.log((visits + 0.5) / (total * usual + 0.5))
    return np.array([visits / (total + 0.5), lift, opinion / (visits + 1)], np.float32)


def _flow(links: Ints, strengths: Floats, places: Ints, weights: Floats) -> Flow:
    amounts = strengths.take(places, axis=0) * weights[: len(places), None]
    return Flow(links.take(places, axis=0).ravel(), amounts.ravel())
