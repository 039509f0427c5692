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
    *(f"distance: {when} {reach}" for reach in REACHES_KM for when in ("ever", "lately")),
    "distance: from crowd",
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
            snapshot.tastes.take(places, axis=0).reshape(len(places), 2, snapshot.tastes.shape[1] // 2),
            catalog.xyz.take(places, axis=0).T.astype(np.float32, order="C"),
            catalog.tags.take(places, axis=0).T.copy(),
            catalog.tag_weights.take(places, axis=0).T.copy(),
        )


def quick_features(profile: Profile, among: Candidates) -> Floats:
    """[QUICK_FEATURES, places], cheap enough for thousands of places."""
    features = np.empty((len(QUICK_FEATURES), len(among.places)), np.float32)
    tastes = among.tastes.reshape(-1, len(profile.taste)) @ profile.taste
    np.multiply(tastes.reshape(-1, 2).T, among.regions == profile.region, out=features[:2])
    features[2] = _remoteness(among.xyz, profile.centre)
    features[3] = np.sqrt(np.einsum("tp,tp->p", profile.tags[0].take(among.tags), among.tag_weights))
    return features


def pair_features(snapshot: Snapshot, catalog: Catalog, profile: Profile, among: Candidates) -> Floats:
    """[PAIR_FEATURES, places]."""
    places = among.places
    features = np.zeros((len(PAIR_FEATURES), len(places)), np.float32)
    features[:4] = quick_features(profile, among)
    features[4:6] = np.einsum("ktp,tp->kp", profile.tags[1:].take(among.tags, axis=1), among.tag_weights)
    features[6] = np.log1p(profile.alike[places] * 300)
    features[7] = np.log1p(profile.following[places] * 300)
    features[8:14] = _nearness(profile, among.xyz)
    features[14] = _remoteness(snapshot.crowds.take(places, axis=0).T, profile.centre)
    same_chain = profile.chains[:, None] == catalog.chains[places]
    features[16] = known = same_chain.any(axis=0)
    features[15, known] = (profile.verdicts @ same_chain[:, known]).clip(-2, 2)
    if len(profile.friend_places):
        features[17] = np.log1p(count_in(profile.friend_places, places))
    features[18] = snapshot.standing.take(places, axis=0) @ profile.interests
    return features


def _remoteness(xyz: Floats, centre: Floats) -> Floats:
    offsets = xyz - centre.astype(xyz.dtype)[:, None]
    squared = np.einsum("ip,ip->p", offsets, offsets)
    squared[np.isnan(squared)] = UNKNOWN_KM**2
    return np.log(np.minimum(squared, 1e4) + 1)


def _nearness(profile: Profile, xyz: Floats) -> Floats:
    """[reaches * 2, places] how much of the person's going out is within each reach of each place."""
    haunts = (profile.haunts - profile.centre).astype(np.float32)
    offsets = xyz - profile.centre.astype(np.float32)[:, None]
    squared = -2 * haunts @ offsets
    squared += np.einsum("ip,ip->p", offsets, offsets)
    squared += np.einsum("hi,hi->h", haunts, haunts)[:, None]
    kernels = _SQUARED_REACHES / (_SQUARED_REACHES + np.abs(squared))
    kernels *= kernels
    return np.log1p(np.fmax(profile.haunt_weights @ kernels, 0) * 300).reshape(-1, xyz.shape[1])
