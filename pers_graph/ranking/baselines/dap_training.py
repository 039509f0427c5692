"""Trains DAP. The paper does not say where its zeros come from: here they are places of the region, drawn evenly."""

from typing import NamedTuple

import numpy as np
import torch

from pers_graph.ranking.arrays import Floats, Ints
from pers_graph.ranking.baselines.dap import user_features
from pers_graph.ranking.features.items import in_categories
from pers_graph.ranking.features.table import FeatureTable, stack
from pers_graph.ranking.fm.learning import FieldLearner, fit_encoding, prior_field, torch_score, train
from pers_graph.ranking.fm.machine import FeatureField
from pers_graph.ranking.histories import Histories
from pers_graph.ranking.history import History
from pers_graph.ranking.rules import Rules
from pers_graph.ranking.scorer import TrainingData

WHOLE_RANGE = (0.0, 1.0)  # quantiles that give each feature one straight input


class _Rows(NamedTuple):
    users: Ints
    visits: Ints  # the visited place that the row was made for
    places: Ints
    flags: Floats


def train_dap(data: TrainingData) -> tuple[FeatureTable, FeatureField, Floats]:
    """The fields of a DapScorer."""
    config, snapshot, rng = data.config.dap, data.snapshot, np.random.default_rng(data.seed)
    items = _item_features(data)
    category_names = list(in_categories(data.catalog, data.catalog.category_keys[: config.categories]))
    categories = FeatureTable(category_names, items.select(category_names))
    user_names = list(user_features(snapshot, categories, History()))
    user_field, item_field = (prior_field(names, {}, config.factors) for names in (user_names, items.names))

    authors, known = data.interactions.users, Histories(data.interactions, data.text_vectors, data.friendships)
    histories = [known.of(user) for user in rng.permutation(np.unique(authors[authors >= 0]))[: config.users]]
    if not histories:
        return categories, user_field, item_field.sums(items.values.T)
    users = np.array([stack(user_features(snapshot, categories, history), user_names) for history in histories])
    visit_counts = np.array([len(history.places) for history in histories], np.float32)
    share_columns = [user_names.index(name) for name in category_names]
    rows = _rows(data, histories, rng)
    user = FieldLearner(user_field, fit_encoding(users, WHOLE_RANGE), rng)
    item = FieldLearner(item_field, fit_encoding(items.values, WHOLE_RANGE), rng)
    intercept = torch.zeros(())

    def loss(batch: Ints) -> torch.Tensor:
        features, counts = users[rows.users[batch]], visit_counts[rows.users[batch], None]
        # A row's own visit is taken out of the shares, or they would give its answer away.
        other_visits = features[:, share_columns] * counts - categories.values[rows.visits[batch]]
        features[:, share_columns] = other_visits / np.maximum(counts - 1, 1)
        logits = torch_score(user(features) + item(items.values[rows.places[batch]])) + intercept
        targets = torch.from_numpy(rows.flags[batch])
        intercept.add_((targets - logits.detach().sigmoid()).mean())
        return torch.nn.functional.binary_cross_entropy_with_logits(logits, targets)

    train([user, item], loss, len(rows.flags), config.optimizer, rng)
    return categories, user.learned(), item.learned().sums(items.values.T)


def _item_features(data: TrainingData) -> FeatureTable:
    catalog = data.catalog
    standing = zip(catalog.aspects, data.snapshot.aspects.standing.T, strict=True)
    return FeatureTable.of(
        {
            **{f"aspects: {aspect}": column for aspect, column in standing},
            **in_categories(catalog, catalog.category_keys[: data.config.dap.categories]),
            "popularity: visits": np.log1p(np.bincount(data.interactions.places, minlength=len(catalog))),
            "popularity: check-ins": np.log1p(catalog.checkins),
        }
    )


def _rows(data: TrainingData, histories: list[History], rng: np.random.Generator) -> _Rows:
    """A visit's flag is 1, unless the place is faulted on what the user cares about."""
    config, regions = data.config.dap, data.catalog.regions
    rules = Rules(data.config.rules, data.snapshot, data.faulted, exposure=np.zeros(len(regions)))
    users = np.repeat(np.arange(len(histories)), [len(history.places) for history in histories])
    places = np.concatenate([history.places for history in histories])
    flags = ~np.concatenate([rules.faulted_for([history])[history.places] for history in histories])
    kept = rng.permutation(len(users))[: config.visits]

    drawn_for = kept.repeat(config.negatives)
    by_region, sizes = np.argsort(regions, kind="stable"), np.bincount(regions)
    region = regions[places[drawn_for]]
    drawn = by_region[(np.cumsum(sizes) - sizes)[region] + rng.integers(sizes[region])]
    unvisited = ~np.isin(users[drawn_for] * len(regions) + drawn, users * len(regions) + places)
    sources = np.concatenate([kept, drawn_for[unvisited]])
    return _Rows(
        users=users[sources],
        visits=places[sources],
        places=np.concatenate([places[kept], drawn[unvisited]]),
        flags=np.concatenate([flags[kept], np.zeros(unvisited.sum())], dtype=np.float32),
    )
