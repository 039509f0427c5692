"""Takes a Snapshot. It is given only the reviews up to its date, so no feature can see past that."""

from dataclasses import replace

import numpy as np

from pers_graph.ranking.arrays import Floats, sums_by
from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.features import geography, items
from pers_graph.ranking.features.aspects import AspectStatistics
from pers_graph.ranking.features.config import FeaturesConfig
from pers_graph.ranking.features.likeness import Likeness
from pers_graph.ranking.features.neighbours import by_returning_users
from pers_graph.ranking.features.snapshot import Snapshot
from pers_graph.ranking.features.statistics import bounded_ages
from pers_graph.ranking.features.table import FeatureTable, coordinate_names
from pers_graph.ranking.interactions import Interactions
from pers_graph.ranking.text_embedder import TextVectors

HABITS = (  # the starts of the names of the item features that also describe a place's visitors
    "category",
    "aspects",
    "price",
    "audience: activity",
    "audience: tenure",
    "audience: travel",
    "popularity: visits 365",
    "quality: liked",
    "distance: visit density 1.5",
    "chain: branches",
)
COMMON_CATEGORIES = 16
PRIOR_VISITS = 0.1  # so that a place with no visit still has a share
SMALLEST_SHARE = 1e-4
RARITY_SHRINKAGE, RARITY_EXPONENT = 5, 0.6


def take_snapshot(
    catalog: Catalog, interactions: Interactions, text_vectors: TextVectors, config: FeaturesConfig, days_ago: float = 0
) -> Snapshot:
    past = counted_visits(interactions.latest())
    likeness = Likeness.learn(catalog, past, text_vectors, config)
    common_categories = catalog.category_keys[:COMMON_CATEGORIES]
    return replace(snapshot_with(likeness, catalog, interactions, past, config, common_categories), days_ago=days_ago)


def counted_visits(latest: Interactions) -> Interactions:
    """As features see them: each has an age."""
    return replace(latest, ages=bounded_ages(latest.ages))


def snapshot_with(
    likeness: Likeness,
    catalog: Catalog,
    interactions: Interactions,
    past: Interactions,
    config: FeaturesConfig,
    common_categories: list[str],
) -> Snapshot:
    """Adds all that is quick to count. `past` holds the counted visits among `interactions`."""
    decay, count = config.time_decay(past.ages), len(catalog)
    first_ages = np.zeros(count)
    np.maximum.at(first_ages, past.places, past.ages)
    centroids, travel = geography.visitor_centroids(catalog, by_returning_users(past), config)
    aspects = AspectStatistics.of(past.places, past.polarity, decay, count)
    visits = sums_by(past.places, decay, count)
    features = {
        **items.popularity(past, first_ages),
        **items.trend(past, first_ages),
        **items.quality(past, decay, count),
        **items.audience(past, decay, count),
        **geography.visit_density(catalog, visits),
        "audience: travel": travel,
        "price: level": catalog.price,
        **items.chain(catalog, past, decay),
        **{f"aspects: {aspect}": column for aspect, column in zip(catalog.aspects, aspects.standing.T, strict=True)},
        **items.in_categories(catalog, common_categories),
        **items.attention(interactions, config.event_weights, count),
    }
    said = likeness.words.directions(np.arange(count))
    features.update(zip(coordinate_names("words: of the place", said.shape[1]), said.T, strict=True))
    visits = visits + PRIOR_VISITS
    return Snapshot(
        config=config,
        catalog=catalog,
        days_ago=0,
        items=FeatureTable.of(features),
        habits=FeatureTable.of(
            {f"habits: {name}": column for name, column in features.items() if name.startswith(HABITS)}
        ),
        first_ages=first_ages,
        rarity=(visits + RARITY_SHRINKAGE) ** -RARITY_EXPONENT,
        visitor_centroids=centroids,
        category_shares=_category_shares(catalog, visits),
        common_categories=common_categories,
        aspects=aspects,
        **likeness._asdict(),
    )


def _category_shares(catalog: Catalog, visits: Floats) -> Floats:
    labels = catalog.categories
    totals = np.bincount(labels.numbers.ravel(), (labels.weights * visits[:, None]).ravel(), labels.count + 1)
    shares: Floats = totals / visits.sum() + SMALLEST_SHARE
    return shares
