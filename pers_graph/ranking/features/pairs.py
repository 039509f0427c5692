"""Pair features: those of a person and a place together."""

from dataclasses import dataclass

import numpy as np

from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.features.batches import take_each
from pers_graph.ranking.features.events import event_features
from pers_graph.ranking.features.snapshot import Snapshot
from pers_graph.ranking.features.table import Features
from pers_graph.ranking.features.users import WAYS_TO_WEIGH, UserProfile, VisitedPoints

BANDWIDTHS_KM = (0.4, 1.5, 5.0)
UNKNOWN_KM = 10.0  # how far a place counts as being when either end has no coordinates
FARTHEST_KM = 100.0  # beyond this, all distances are alike
NEXT_DOOR_SQUARED_KM = 0.02  # and so are those below this
SMALLEST_TELLING_SHARE = 1 / 300  # shares are on a log scale above this
CHAIN_RATING_SCALE = 2  # stars

_SQUARED_BANDWIDTHS = np.square(BANDWIDTHS_KM, dtype=np.float32)


@dataclass(frozen=True, slots=True)
class Candidates:
    """Some places for each person, with what the cheap features need gathered together."""

    places: Ints  # [..., places]
    regions: Ints
    own_taste: Floats  # [..., places, dimensions]
    visitors_taste: Floats
    xyz: Floats  # [..., 3, places]
    categories: Ints  # [..., width, places]
    category_weights: Floats

    @classmethod
    def gather(cls, snapshot: Snapshot, places: Ints) -> "Candidates":
        catalog = snapshot.catalog
        return cls(
            places=places,
            regions=catalog.regions.take(places),
            own_taste=snapshot.taste.own.take(places, axis=0),
            visitors_taste=snapshot.taste.visitors.take(places, axis=0),
            xyz=catalog.xyz.take(places, axis=0).mT.astype(np.float32, order="C"),
            categories=catalog.categories.numbers.take(places, axis=0).mT.copy(),
            category_weights=catalog.categories.weights.take(places, axis=0).mT.copy(),
        )

    def by_category(self, values: Floats) -> Floats:
        """[..., places] the weighted sum of `values` over each place's categories."""
        sums: Floats = np.einsum("...cp,...cp->...p", take_each(values, self.categories), self.category_weights)
        return sums


def cheap_features(profile: UserProfile, among: Candidates) -> Features:
    """Those that can be computed for thousands of places, which the pre-ranker uses."""
    on_same_axes = among.regions == profile.region
    return {
        "taste: embedding": np.matvec(among.own_taste, profile.taste) * on_same_axes,
        "taste: visitors' embedding": np.matvec(among.visitors_taste, profile.taste) * on_same_axes,
        "words: implied taste": np.matvec(among.own_taste, profile.words.implied) * on_same_axes,
        "distance: from centre": _log_distance(among.xyz, profile.points.centre),
        "category: share": np.sqrt(among.by_category(profile.categories.shares)),
    }


def pair_features(snapshot: Snapshot, profile: UserProfile, among: Candidates) -> Features:
    """All of them. Each is [..., places]."""
    catalog, places, visits = snapshot.catalog, among.places, profile.visits
    name_words = catalog.name_words
    word_shares = profile.name_words.at(name_words.numbers.take(places, axis=0))
    same_chain = catalog.chains.take(visits.places)[..., None] == catalog.chains.take(places)[..., None, :]
    chain_sums = np.stack([visits.verdicts, visits.strengths], axis=-2, dtype=np.float32) @ same_chain
    visitor_centroids = snapshot.visitor_centroids.take(places, axis=0).mT
    words = snapshot.words.directions(places)
    return {
        **cheap_features(profile, among),
        "category: lift": among.by_category(profile.categories.lifts),
        "category: rating": among.by_category(profile.categories.ratings),
        "taste: neighbours": _log_share(profile.neighbours.at(places)),
        "sequence: transitions": _log_share(profile.transitions.at(places)),
        **_nearness(profile.points, among.xyz),
        "distance: from visitor centroid": _log_distance(visitor_centroids, profile.points.centre),
        "category: embedding": np.matvec(snapshot.content.own.take(places, axis=0), profile.content),
        "category: visitors' embedding": np.matvec(snapshot.content.visitors.take(places, axis=0), profile.content),
        "category: name": np.sqrt(np.einsum("...w,...w->...", word_shares, name_words.weights.take(places, axis=0))),
        "words: of visited places": np.matvec(words, profile.words.of_places),
        "words: own": np.matvec(words, profile.words.own),
        "chain: rating": np.tanh(chain_sums[..., 0, :] / CHAIN_RATING_SCALE),
        "chain: known": np.sign(chain_sums[..., 1, :]),
        "friends: likes": np.log1p(profile.friend_likes.at(places)),
        "aspects: match": np.matvec(snapshot.aspects.standing.take(places, axis=0), profile.interests),
        **event_features(snapshot, profile.events, places),
    }


def distance_kernels(squared: Floats) -> Floats:
    """[BANDWIDTHS_KM, any shape] from squared distances: 1 on the spot, and a quarter at one bandwidth."""
    bandwidths = _SQUARED_BANDWIDTHS.reshape(-1, *[1] * squared.ndim)
    kernels: Floats = bandwidths + squared
    np.divide(bandwidths, kernels, out=kernels)
    kernels *= kernels
    return kernels


def _log_share(shares: Floats) -> Floats:
    scaled: Floats = np.log1p(shares / SMALLEST_TELLING_SHARE, dtype=np.float32)
    return scaled


def _squared_lengths(offsets: Floats) -> Floats:
    """[..., places] from [..., 3, places]."""
    squared: Floats = np.einsum("...ip,...ip->...p", offsets, offsets)
    return squared


def _log_distance(xyz: Floats, centre: Floats) -> Floats:
    squared = _squared_lengths(xyz - centre.astype(xyz.dtype)[..., None])
    squared[np.isnan(squared)] = UNKNOWN_KM**2
    scaled: Floats = np.log(np.minimum(squared, FARTHEST_KM**2) + 1)
    return scaled


def _nearness(points: VisitedPoints, xyz: Floats) -> Features:
    """How much of the person's going out is near each place, and how near the nearest visit is."""
    places = xyz - points.centre.astype(np.float32)[..., None]
    squared = -2 * points.offsets @ places
    squared += _squared_lengths(places)[..., None, :]
    squared += np.vecdot(points.offsets, points.offsets)[..., None]
    np.abs(squared, out=squared)
    shares = _log_share(np.fmax(points.weights @ distance_kernels(squared), 0))  # [bandwidths, ..., ways, places]
    features = {
        f"distance: {way} within {bandwidth}": table[..., row, :]
        for bandwidth, table in zip(BANDWIDTHS_KM, shares, strict=True)
        for row, way in enumerate(WAYS_TO_WEIGH)
    }
    nearest = np.fmin.reduce(squared, axis=-2, initial=UNKNOWN_KM**2)
    features["distance: nearest"] = np.log(nearest + NEXT_DOOR_SQUARED_KM)
    return features
