"""Pair features: those of a person and a place together."""

from dataclasses import dataclass

import numpy as np

from pers_graph.ranking.arrays import Floats, Ints, count_in
from pers_graph.ranking.features.events import no_event_features
from pers_graph.ranking.features.snapshot import Snapshot
from pers_graph.ranking.features.table import Features
from pers_graph.ranking.features.users import UserProfile, VisitedPoints

BANDWIDTHS_KM = (0.4, 1.5, 5.0)
UNKNOWN_KM = 10.0  # how far a place counts as being when either end has no coordinates
FARTHEST_KM = 100.0  # beyond this, all distances are alike
NEXT_DOOR_SQUARED_KM = 0.02  # and so are those below this
SMALLEST_TELLING_SHARE = 1 / 300  # shares are on a log scale above this
CHAIN_RATING_SCALE = 2  # stars

_SQUARED_BANDWIDTHS = np.square(BANDWIDTHS_KM, dtype=np.float32)[:, None, None]


@dataclass(frozen=True, slots=True)
class Candidates:
    """Some places, with what the cheap features need gathered together."""

    places: Ints
    regions: Ints
    own_taste: Floats  # [places, dimensions]
    visitors_taste: Floats
    xyz: Floats  # [3, places]
    categories: Ints  # [width, places]
    category_weights: Floats

    @classmethod
    def gather(cls, snapshot: Snapshot, places: Ints) -> "Candidates":
        catalog = snapshot.catalog
        return cls(
            places=places,
            regions=catalog.regions[places],
            own_taste=snapshot.taste.own.take(places, axis=0),
            visitors_taste=snapshot.taste.visitors.take(places, axis=0),
            xyz=catalog.xyz.take(places, axis=0).T.astype(np.float32, order="C"),
            categories=catalog.categories.numbers.take(places, axis=0).T.copy(),
            category_weights=catalog.categories.weights.take(places, axis=0).T.copy(),
        )

    def by_category(self, values: Floats) -> Floats:
        """[places] the weighted sum of `values` over each place's categories."""
        sums: Floats = np.einsum("cp,cp->p", values.take(self.categories), self.category_weights)
        return sums


def cheap_features(profile: UserProfile, among: Candidates) -> Features:
    """Those that can be computed for thousands of places, which the pre-ranker uses."""
    on_same_axes = among.regions == profile.region
    return {
        "taste: embedding": among.own_taste @ profile.taste * on_same_axes,
        "taste: visitors' embedding": among.visitors_taste @ profile.taste * on_same_axes,
        "words: implied taste": among.own_taste @ profile.words.implied * on_same_axes,
        "distance: from centre": _log_distance(among.xyz, profile.points.centre),
        "category: share": np.sqrt(among.by_category(profile.categories.shares)),
    }


def pair_features(snapshot: Snapshot, profile: UserProfile, among: Candidates) -> Features:
    """All of them. Each is [places]."""
    catalog, places, visits = snapshot.catalog, among.places, profile.visits
    name_words = catalog.name_words
    word_shares = profile.name_words.at(name_words.numbers.take(places, axis=0), name_words.count + 1)
    same_chain = catalog.chains[visits.places, None] == catalog.chains[places]
    friends = count_in(profile.friend_places, places) if len(profile.friend_places) else np.zeros(len(places))
    visitor_centroids = snapshot.visitor_centroids.take(places, axis=0).T
    words = snapshot.words.directions(places)
    return {
        **cheap_features(profile, among),
        "category: lift": among.by_category(profile.categories.lifts),
        "category: rating": among.by_category(profile.categories.ratings),
        "taste: neighbours": _log_share(profile.neighbours.at(places, len(catalog))),
        "sequence: transitions": _log_share(profile.transitions.at(places, len(catalog))),
        **_nearness(profile.points, among.xyz),
        "distance: from visitor centroid": _log_distance(visitor_centroids, profile.points.centre),
        "category: embedding": snapshot.content.own.take(places, axis=0) @ profile.content,
        "category: visitors' embedding": snapshot.content.visitors.take(places, axis=0) @ profile.content,
        "category: name": np.sqrt(np.einsum("pw,pw->p", word_shares, name_words.weights.take(places, axis=0))),
        "words: of visited places": words @ profile.words.of_places,
        "words: own": words @ profile.words.own,
        "chain: rating": np.tanh(visits.verdicts @ same_chain / CHAIN_RATING_SCALE),
        "chain: known": same_chain.any(axis=0).astype(np.float32),
        "friends: likes": np.log1p(friends),
        "aspects: match": snapshot.aspects.standing.take(places, axis=0) @ profile.interests,
        **(profile.events.features(snapshot, places) if profile.events else no_event_features(len(places))),
    }


def distance_kernels(squared: Floats) -> Floats:
    """[BANDWIDTHS_KM, rows, columns] from squared distances: 1 on the spot, and a quarter at one bandwidth."""
    kernels: Floats = _SQUARED_BANDWIDTHS / (_SQUARED_BANDWIDTHS + squared)
    kernels *= kernels
    return kernels


def _log_share(shares: Floats) -> Floats:
    scaled: Floats = np.log1p(shares / SMALLEST_TELLING_SHARE)
    return scaled


def _log_distance(xyz: Floats, centre: Floats) -> Floats:
    offsets = xyz - centre.astype(xyz.dtype)[:, None]
    squared: Floats = np.einsum("ip,ip->p", offsets, offsets)
    squared[np.isnan(squared)] = UNKNOWN_KM**2
    scaled: Floats = np.log(np.minimum(squared, FARTHEST_KM**2) + 1)
    return scaled


def _nearness(points: VisitedPoints, xyz: Floats) -> Features:
    """How much of the person's going out is near each place, and how near the nearest visit is."""
    # Measured from the centre, the squares stay small enough for 32 bits.
    visited = (points.xyz - points.centre).astype(np.float32)
    places = xyz - points.centre.astype(np.float32)[:, None]
    squared = -2 * visited @ places
    squared += np.einsum("ip,ip->p", places, places)
    squared += np.einsum("vi,vi->v", visited, visited)[:, None]
    np.abs(squared, out=squared)
    weights = np.array(list(points.weights.values()), np.float32)
    shares = _log_share(np.fmax(weights @ distance_kernels(squared), 0))  # [bandwidths, ways to weigh, places]
    features = {
        f"distance: {way} within {bandwidth}": row
        for bandwidth, rows in zip(BANDWIDTHS_KM, shares, strict=True)
        for way, row in zip(points.weights, rows, strict=True)
    }
    nearest = np.fmin.reduce(squared, axis=0, initial=UNKNOWN_KM**2)
    features["distance: nearest"] = np.log(nearest + NEXT_DOOR_SQUARED_KM)
    return features
