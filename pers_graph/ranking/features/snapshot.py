"""What the reviews up to one date say of each place. It holds nothing of any one person."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from pers_graph.ranking.arrays import TINY, Floats, Ints
from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.features.aspects import AspectStatistics
from pers_graph.ranking.features.config import FeaturesConfig
from pers_graph.ranking.features.table import FeatureTable

RECENT_LIKES = "popularity: likes 60"  # the item features that other code reads
YEARLY_LIKES = "popularity: likes 365"
LENGTH_SHRINKAGE = 0.3  # of the mean length, so that a place that is little known keeps a short vector


@dataclass(frozen=True)
class Embeddings:
    own: Floats  # [places, dimensions]
    visitors: Floats  # the average of its visitors' vectors, which tells even of a place with a handful of reviews


@dataclass(frozen=True)
class Links:
    """For each place, the places that it leads to, strongest first."""

    places: Ints  # [places, links]
    weights: Floats  # [places, links]; 0 for padding


@dataclass(frozen=True)
class PlaceWords:
    means: Floats  # [places, word dimensions] of the vectors of each place's reviews
    totals: Floats  # [places] the summed weights of those reviews
    to_taste: Floats  # [rows, word dimensions, taste dimensions] from a person's wording to their likely taste
    region_rows: Ints  # [regions] each region's row of that; the first row is all 0

    def directions(self, places: Ints) -> Floats:
        """Their means, at a length of about 1 unless the place is little known."""
        scaled: Floats = self.means.take(places, axis=0) * self._scales.take(places)[..., None]
        return scaled

    @cached_property
    def _scales(self) -> Floats:
        lengths = np.sqrt(np.einsum("pd,pd->p", self.means, self.means))
        scales: Floats = 1 / (lengths + LENGTH_SHRINKAGE * lengths.mean() + TINY)
        return scales


@dataclass(frozen=True)
class Snapshot:
    config: FeaturesConfig
    catalog: Catalog
    days_ago: float  # how long before the present it was taken
    items: FeatureTable  # [places, item features]
    habits: FeatureTable  # the item features whose average over someone's places describes that person
    first_ages: Floats  # [places] days since the first review
    taste: Embeddings  # from who goes where; each region has its own axes
    content: Embeddings  # from categories and names
    words: PlaceWords
    rarity: Floats  # [places] higher where few go, since such a visit says more of where someone lives
    visitor_centroids: Floats  # [places, 3] the middle of where the place's visitors otherwise go
    neighbours: Links  # places that the same people go to
    transitions: Links  # places that they go to soon after
    category_shares: Floats  # [categories + 1] each category's share of all visits
    common_categories: list[str]  # those that are item features
    aspects: AspectStatistics
