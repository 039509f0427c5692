"""Features of a person and a place together. Training and serving both call `pair_features`."""

from dataclasses import dataclass

import numpy as np

from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.data import Floats, Ints
from pers_graph.ranking.profile import Profile, count_in
from pers_graph.ranking.snapshot import Snapshot

REACHES_KM = (0.4, 1.5, 5.0)
UNKNOWN_KM = 10.0  # how far a place counts as being when either end has no coordinates

QUICK_FEATURES = ("taste: direction", "taste: visitors", "distance: from centre", "category: share")
PAIR_FEATURES = (
    *QUICK_FEATURES,
    "category: lift",
    "category: verdict",
    "taste: alike",
    "sequence: following",
    *(f"distance: {when} {reach}" for reach in REACHES_KM for when in ("ever", "lately", "rarely")),
    "distance: nearest",
    "distance: from crowd",
    "category: kind",
    "category: visitors",
    "category: name",
    "chain: verdict",
    "chain: known",
    "friends: likes",
    "aspects: match",
)

_SQUARED_REACHES = np.square(REACHES_KM, dtype=np.float32)[:, None, None]


@dataclass(frozen=True, slots=True)
class Candidates:
    """Some places, with what the quick features need gathered together."""

    places: Ints
    regions: Ints
    tastes: Floats  # [places, 2, rank]
    xyz: Floats  # [3, places]
    tags: Ints  # [width, places]
    tag_weights: Floats

    @classmethod
    def gather(cls, catalog: Catalog, snapshot: Snapshot, places: Ints) -> "Candidates":
        return cls(
            places,
            catalog.regions[places],
            snapshot.tastes.take(places, axis=0),
            catalog.xyz.take(places, axis=0).T.astype(np.float32, order="C"),
            catalog.tags.take(places, axis=0).T.copy(),
            catalog.tag_weights.take(places, axis=0).T.copy(),
        )


def quick_features(profile: Profile, among: Candidates) -> Floats:
    """[QUICK_FEATURES, places], cheap enough for thousands of places."""
    features = np.empty((len(QUICK_FEATURES), len(among.places)), np.float32)
    np.multiply(_along(among.tastes, profile.taste), among.regions == profile.region, out=features[:2])
    features[2] = _remoteness(among.xyz, profile.centre)
    features[3] = np.sqrt(np.einsum("tp,tp->p", profile.tags[0].take(among.tags), among.tag_weights))
    return features


def pair_features(snapshot: Snapshot, catalog: Catalog, profile: Profile, among: Candidates) -> Floats:
    """[PAIR_FEATURES, places]."""
    places = among.places
    words = profile.words.into(catalog.words.take(places, axis=0), catalog.vocabulary + 1)
    same_chain = profile.chains[:, None] == catalog.chains[places]
    shares, nearest = _nearness(profile, among.xyz)
    friends = count_in(profile.friend_places, places) if len(profile.friend_places) else np.zeros(len(places))
    rows = [
        quick_features(profile, among),
        np.einsum("ktp,tp->kp", profile.tags[1:].take(among.tags, axis=1), among.tag_weights),
        np.log1p(profile.alike.into(places, len(catalog)) * 300),
        np.log1p(profile.following.into(places, len(catalog)) * 300),
        shares,
        nearest,
        _remoteness(snapshot.crowds.take(places, axis=0).T, profile.centre),
        _along(snapshot.kinds.take(places, axis=0), profile.kind),
        np.sqrt(np.einsum("pw,pw->p", words, catalog.word_weights.take(places, axis=0))),
        np.tanh(profile.verdicts @ same_chain / 2),
        same_chain.any(axis=0),
        np.log1p(friends),
        snapshot.opinions.standing.take(places, axis=0) @ profile.interests,
    ]
    return np.concatenate(rows, axis=None, dtype=np.float32).reshape(len(PAIR_FEATURES), -1)


def _along(vectors: Floats, direction: Floats) -> Floats:
    """[2, places] from [places, 2, rank]."""
    products: Floats = vectors.reshape(-1, len(direction)) @ direction
    return products.reshape(-1, 2).T


def _remoteness(xyz: Floats, centre: Floats) -> Floats:
    offsets = xyz - centre.astype(xyz.dtype)[:, None]
    squared: Floats = np.einsum("ip,ip->p", offsets, offsets)
    squared[np.isnan(squared)] = UNKNOWN_KM**2
    remoteness: Floats = np.log(np.minimum(squared, 1e4) + 1)
    return remoteness


def _nearness(profile: Profile, xyz: Floats) -> tuple[Floats, Floats]:
    """How much of the person's going out is within each reach of each place, and how near the nearest visit is."""
    haunts = (profile.haunts - profile.centre).astype(np.float32)
    offsets = xyz - profile.centre.astype(np.float32)[:, None]
    squared = -2 * haunts @ offsets
    squared += np.einsum("ip,ip->p", offsets, offsets)
    squared += np.einsum("hi,hi->h", haunts, haunts)[:, None]
    kernels = _SQUARED_REACHES / (_SQUARED_REACHES + np.abs(squared, out=squared))
    kernels *= kernels
    shares = np.log1p(np.fmax(profile.haunt_weights @ kernels, 0) * 300).reshape(-1, xyz.shape[1])
    return shares, np.log(np.fmin.reduce(squared, axis=0, initial=UNKNOWN_KM**2) + 0.02)
