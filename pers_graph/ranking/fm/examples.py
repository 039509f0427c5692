"""Training examples: features as they stood at an earlier date, and what each person went on to like."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from pers_graph.ranking.arrays import Flags, Floats, Ints, count_in
from pers_graph.ranking.calendar import usable_horizon
from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.features.pairs import Candidates, pair_features
from pers_graph.ranking.features.snapshot import RECENT_LIKES, Snapshot
from pers_graph.ranking.features.snapshotting import take_snapshot
from pers_graph.ranking.features.table import FeatureTable, kind_of, stack
from pers_graph.ranking.features.users import make_profile, make_profiles
from pers_graph.ranking.fm.config import ExamplesConfig
from pers_graph.ranking.histories import Histories
from pers_graph.ranking.history import History
from pers_graph.ranking.interactions import Interactions
from pers_graph.ranking.scorer import TrainingData

MOST_LIKED = 16  # in one list
PEOPLE_A_BATCH = 32
UNDATED_FUTURE_SHARE = 0.2
SAMPLING_EXPONENT = 0.8  # other places are drawn in proportion to this power of their recent likes


@dataclass(frozen=True)
class Examples:
    """Lists of places: some that a person went on to like, and a sample of the rest of their region."""

    users: FeatureTable  # [lists, user features]
    items: FeatureTable  # [rows, item features]
    item_rows: Ints  # [lists, width] into `items`
    pairs: FeatureTable  # [lists, width, pair features]
    liked: Flags  # [lists, width]
    log_weights: Floats  # [lists, width] how many of the region's places each one stands for; -inf for padding

    def __len__(self) -> int:
        return len(self.liked)

    @classmethod
    def join(cls, parts: list["Examples"]) -> "Examples":
        starts = np.cumsum([0, *(len(part.items.values) for part in parts[:-1])])
        return cls(
            users=FeatureTable.join([part.users for part in parts]),
            items=FeatureTable.join([part.items for part in parts]),
            item_rows=np.concatenate([part.item_rows + start for part, start in zip(parts, starts, strict=True)]),
            pairs=FeatureTable.join([part.pairs for part in parts]),
            liked=np.concatenate([part.liked for part in parts]),
            log_weights=np.concatenate([part.log_weights for part in parts]),
        )


class Cutoff(NamedTuple):
    days_ago: float
    past: Interactions  # all that features may see
    later: Interactions  # the horizon after it, which gives only the answers


class _Answer(NamedTuple):
    user: int
    region: int
    liked: Ints  # the places there that were new to the user and pleased them


def feature_names(snapshot: Snapshot, *, with_events: bool) -> tuple[list[str], list[str]]:
    """Of the user features and of the pair features. Examples leave out those of events if all would be 0."""
    profile = make_profile(snapshot, History(), region=0)
    pairs = pair_features(snapshot, profile, Candidates.gather(snapshot, np.array([0])))
    return profile.features.names, [name for name in pairs if with_events or kind_of(name) != "events"]


def cutoffs(interactions: Interactions, config: ExamplesConfig, rng: np.random.Generator) -> Iterator[Cutoff]:
    horizon, ages = usable_horizon(interactions.latest().ages, config.horizon_days), interactions.ages
    for horizons_ago in config.cutoffs:
        if horizon:
            days_ago = np.ceil(horizons_ago * horizon)
            later = (ages < days_ago) & (ages >= days_ago - horizon)
            yield Cutoff(days_ago, interactions.as_of(days_ago), interactions.take(later))
        else:  # There is no order in time to learn from, so some reviews at random play the future.
            later = rng.random(len(interactions)) < UNDATED_FUTURE_SHARE
            yield Cutoff(0, interactions.take(~later), interactions.take(later))


def make_examples(data: TrainingData, cutoff: Cutoff, rng: np.random.Generator) -> Examples | None:
    catalog, config = data.catalog, data.config.fm.examples
    visits = cutoff.past.latest()
    reviewed = np.bincount(visits.places, minlength=len(catalog)) > 0
    answers = _answers(catalog, visits, cutoff.later.take(reviewed[cutoff.later.places]).latest(), config, rng)
    if not answers:
        return None
    snapshot = take_snapshot(catalog, cutoff.past, data.text_vectors, data.config.features, cutoff.days_ago)
    histories = Histories(cutoff.past, data.text_vectors, data.friendships)
    sampler = _NegativeSampler(snapshot, reviewed, rng)
    user_names, pair_names = feature_names(snapshot, with_events=data.has_events)

    shape = (len(answers), config.places_a_list)
    users = np.zeros((len(answers), len(user_names)), np.float32)
    pairs = np.zeros((*shape, len(pair_names)), np.float16)
    listed, liked, log_weights = np.zeros(shape, np.int64), np.zeros(shape, bool), np.full(shape, -np.inf, np.float32)
    people = [histories.of(answer.user) for answer in answers]
    for row, (answer, history) in enumerate(zip(answers, people, strict=True)):
        likes = answer.liked if len(answer.liked) <= MOST_LIKED else rng.choice(answer.liked, MOST_LIKED, replace=False)
        barred = np.concatenate([history.been_to, answer.liked])
        others, stand_for = sampler.draw(answer.region, config.places_a_list - len(likes), barred)
        places = np.concatenate([likes, others])
        listed[row] = places[0]  # padding
        listed[row, : len(places)] = places
        liked[row, : len(likes)] = True
        log_weights[row, : len(likes)] = 0
        log_weights[row, len(likes) : len(places)] = np.log(stand_for)
    for region, rows in _batches(np.array([answer.region for answer in answers]), people):
        profiles = make_profiles(snapshot, [people[row] for row in rows], region)
        users[rows] = profiles.features.select(user_names)
        features = pair_features(snapshot, profiles, Candidates.gather(snapshot, listed[rows]))
        pairs[rows] = stack(features, pair_names).transpose(1, 2, 0)
    used, item_rows = np.unique(listed, return_inverse=True)
    return Examples(
        users=FeatureTable(user_names, users),
        items=FeatureTable(snapshot.items.names, snapshot.items.values[used]),
        item_rows=item_rows.reshape(shape),
        pairs=FeatureTable(pair_names, pairs),
        liked=liked,
        log_weights=log_weights,
    )


def _batches(regions: Ints, people: list[History]) -> Iterator[tuple[int, Ints]]:
    """Each is of one region, and of histories of about one length, so that little is padding."""
    order = np.argsort([len(history.been_to) for history in people], kind="stable")
    for region in np.unique(regions).tolist():
        rows = order[regions[order] == region]
        for start in range(0, len(rows), PEOPLE_A_BATCH):
            yield region, rows[start : start + PEOPLE_A_BATCH]


class _NegativeSampler:
    """Evenly spaced draws by popularity, each weighted so that together they stand for the whole region."""

    def __init__(self, snapshot: Snapshot, eligible: Flags, rng: np.random.Generator) -> None:
        self._regions, self._eligible, self._rng = snapshot.catalog.regions, eligible, rng
        self._mass = np.exp(SAMPLING_EXPONENT * snapshot.items.column(RECENT_LIKES).astype(np.float64))
        self._by_region: dict[int, tuple[Ints, Floats]] = {}
        self._barred = np.zeros(len(eligible), bool)

    def draw(self, region: int, count: int, barred: Ints) -> tuple[Ints, Floats]:
        """Up to `count` places, and how many of the region's places each stands for."""
        if region not in self._by_region:
            members = np.flatnonzero((self._regions == region) & self._eligible)
            members = members[np.argsort(-self._mass[members], kind="stable")]
            self._by_region[region] = members, np.cumsum(self._mass[members])
        places, cumulative = self._by_region[region]
        step = cumulative[-1] / count
        drawn = np.unique(places[cumulative[:-1].searchsorted((np.arange(count) + self._rng.random()) * step)])
        self._barred[barred] = True
        drawn = drawn[~self._barred[drawn]]
        self._barred[barred] = False
        return drawn, np.maximum(step / self._mass[drawn], 1)


def _answers(
    catalog: Catalog, past: Interactions, later: Interactions, config: ExamplesConfig, rng: np.random.Generator
) -> list[_Answer]:
    """A sample of the people who liked a new place later on, once for each region where they did."""
    count = len(catalog)  # A user and a place, or a user and a region, are packed into one number.
    likes = np.unique((later.users * count + later.places)[later.positive & (later.users >= 0)])
    is_new = count_in(np.sort(past.users * count + past.places), likes) == 0
    users, places = np.divmod(likes[is_new], count)
    stays = users * count + catalog.regions[places]
    order = np.argsort(stays, kind="stable")
    users, places = users[order], places[order]
    _, starts, sizes = np.unique(stays[order], return_index=True, return_counts=True)
    is_returning = np.isin(users[starts], past.users)
    returning = rng.permutation(np.flatnonzero(is_returning))[: config.lists_a_cutoff]
    newcomers = rng.permutation(np.flatnonzero(~is_returning))[: int(config.newcomer_share * config.lists_a_cutoff)]
    chosen = np.concatenate([returning, newcomers])
    return [
        _Answer(int(users[start]), int(catalog.regions[places[start]]), places[start : start + size])
        for start, size in zip(starts[chosen], sizes[chosen], strict=True)
    ]
