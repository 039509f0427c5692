"""How alike places are: in who goes there, in kind, and in where they stand."""

import numpy as np

from pers_graph.ranking.data import Floats, Ints
from pers_graph.ranking.model import Model
from pers_graph.ranking.profile import Profile

LIKED_CONSIDERED = 30


def likeness(model: Model, these: Ints, those: Ints) -> Floats:
    """[these, those], from 0 to about 1."""
    catalog, tastes = model.catalog, model.snapshot.tastes
    taste = np.maximum(tastes[these, 0] @ tastes[those, 0].T, 0)
    taste *= catalog.regions[these, None] == catalog.regions[those]
    tags = np.zeros((len(these), len(catalog.category_names) + 1), np.float32)
    tags[np.arange(len(these))[:, None], catalog.tags[these]] = catalog.tag_weights[these]
    kind = np.einsum("abt,bt->ab", tags.take(catalog.tags[those], axis=1), catalog.tag_weights[those])
    offsets = catalog.xyz[these, None] - catalog.xyz[those]
    nearness = np.fmax(4 / (4 + np.einsum("abi,abi->ab", offsets, offsets)), 0)
    alike: Floats = 0.5 * kind + 0.4 * taste + 0.1 * nearness
    return alike


def similarity(model: Model, place: int, others: Ints) -> Floats:
    """Likeness, and shared visitors, price and popularity to part the many places of one kind."""
    snapshot, price = model.snapshot, model.catalog.price
    links = snapshot.alike_weights[place]
    shared = np.bincount(snapshot.alike[place], links / (links.max() + 1e-9), len(price))[others]
    popularity = snapshot.traits[others, snapshot.names.index("popularity: likes 365")]
    extra = 0.15 * shared - 0.03 * np.abs(price[others] - price[place]) + 0.015 * popularity
    scores: Floats = likeness(model, np.array([place]), others)[0] + extra
    return scores


def influences(model: Model, profile: Profile, places: Ints) -> tuple[Ints, Floats]:
    """The person's latest liked places, and how much each speaks for each of `places`, as [liked, places]."""
    liked = profile.liked.nonzero()[0][:LIKED_CONSIDERED]
    sources = profile.places[liked]
    strengths = likeness(model, sources, places) * np.sqrt(profile.weights[liked, None])
    return sources, strengths * (sources[:, None] != places)
