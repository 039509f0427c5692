"""Training examples: features as they stood at an earlier date, and what each person went on to like."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.data import Flags, Floats, Ints, is_liked
from pers_graph.ranking.features import PAIR_FEATURES, Candidates, pair_features
from pers_graph.ranking.histories import Histories
from pers_graph.ranking.profile import count_in, make_profile
from pers_graph.ranking.timeline import Log
from pers_graph.ranking.traits import take_snapshot

HORIZON_DAYS = 183
CUTS = (0.25, 0.5, 0.75, 1.0, 1.3, 1.6, 2.0, 2.4, 2.8, 3.3, 3.9, 4.5)  # in horizons before the present
LISTS_A_CUT = 5000
STRANGERS = 0.06  # the share of lists for people with no history yet
WIDTH = 128  # places in a list
MOST_LIKED = 16


@dataclass(frozen=True)
class Examples:
    """Lists of places: some that a person went on to like, and a sample of the rest of their region."""

    people: Floats  # [lists, person traits]
    traits: Floats  # [rows, place traits]
    rows: Ints  # [lists, WIDTH] into `traits`
    pairs: Floats  # [lists, WIDTH, pair features]
    liked: Flags  # [lists, WIDTH]
    log_weights: Floats  # [lists, WIDTH] how many of the region's places each one stands for; -inf for padding

    def __len__(self) -> int:
        return len(self.people)

    @classmethod
    def join(cls, parts: list["Examples"]) -> "Examples":
        starts = np.cumsum([0, *(len(part.traits) for part in parts)])
        return cls(
            np.concatenate([part.people for part in parts]),
            np.concatenate([part.traits for part in parts]),
            np.concatenate([part.rows + start for part, start in zip(parts, starts, strict=False)]),
            np.concatenate([part.pairs for part in parts]),
            np.concatenate([part.liked for part in parts]),
            np.concatenate([part.log_weights for part in parts]),
        )


def horizon_days(ages: Floats) -> float:
    """How far ahead to look: less for a short history, and 0 if the dates tell too little."""
    dated = ages[~np.isnan(ages)]
    span = float(np.quantile(dated, 0.9)) if 2 * len(dated) > len(ages) else 0
    return min(HORIZON_DAYS, span // 4) if span >= 8 else 0


def cuts(log: Log, rng: np.random.Generator) -> Iterator[tuple[float, Log, Log]]:
    """Yield how many days ago each cut was, the reviews before it, and those of the horizon after it."""
    horizon = horizon_days(log.ages)
    for cut in CUTS:
        if not horizon:  # no order in time to learn from, so any fifth of the reviews plays the future
            later = rng.random(len(log)) < 0.2
            yield 0, log.take(~later), log.take(later)
        else:
            days_ago = np.ceil(cut * horizon)
            later = log.ages < days_ago
            yield days_ago, log.take(~later, days_ago), log.take(later & (log.ages >= days_ago - horizon))


def make_examples(
    catalog: Catalog, past: Log, later: Log, friendships: Ints, days_ago: float, rng: np.random.Generator
) -> Examples | None:
    """Features come from `past` alone; `later` gives only the answers."""
    visits = np.bincount(past.places, minlength=len(catalog))
    wanted = _wanted(catalog, past, later.take(visits[later.places] > 0), rng)
    if not wanted:
        return None
    snapshot = take_snapshot(catalog, past)
    days = catalog.last_days[past.places] - days_ago - past.ages
    known = Histories(past.users, past.places, past.stars, days, past.polarity, friendships)
    appeal = np.exp(0.8 * snapshot.traits[:, snapshot.names.index("popularity: likes 60")].astype(np.float64))
    pools = {}
    for region in {region for _, region, _ in wanted}:
        members = np.flatnonzero((catalog.regions == region) & (visits > 0))
        members = members[np.argsort(-appeal[members], kind="stable")]
        pools[region] = members, np.cumsum(appeal[members])

    people, shape = [], (len(wanted), WIDTH)
    rows, liked, log_weights = np.zeros(shape, np.int64), np.zeros(shape, bool), np.full(shape, -np.inf, np.float32)
    pairs = np.zeros((*shape, len(PAIR_FEATURES)), np.float16)
    histories = known.of(user for user, _, _ in wanted)
    taken = np.zeros(len(catalog), bool)
    for at, ((_, region, likes), history) in enumerate(zip(wanted, histories, strict=True)):
        members, cumulative = pools[region]
        answers = likes if len(likes) <= MOST_LIKED else rng.choice(likes, MOST_LIKED, replace=False)
        # Evenly spaced draws by popularity, each weighted so that together they stand for the whole region.
        draws = WIDTH - len(answers)
        step = cumulative[-1] / draws
        others = np.unique(members[cumulative[:-1].searchsorted((np.arange(draws) + rng.random()) * step)])
        taken[history.places] = taken[likes] = True
        others = others[~taken[others]]
        taken[history.places] = taken[likes] = False
        places = np.concatenate([answers, others])
        profile = make_profile(catalog, snapshot, history, region, days_ago)
        among = Candidates.gather(catalog, snapshot, places)
        people.append(profile.traits)
        pairs[at, : len(places)] = pair_features(snapshot, catalog, profile, among).T
        rows[at] = places[0]
        rows[at, : len(places)] = places
        liked[at, : len(answers)] = True
        log_weights[at, : len(answers)] = 0
        log_weights[at, len(answers) : len(places)] = np.log(np.maximum(step / appeal[others], 1))
    used, rows = np.unique(rows, return_inverse=True)
    return Examples(np.array(people), snapshot.traits[used], rows.reshape(shape), pairs, liked, log_weights)


def _wanted(catalog: Catalog, past: Log, later: Log, rng: np.random.Generator) -> list[tuple[int, int, Ints]]:
    """A sample of (user, region, the places there that were new to the user and pleased them)."""
    count = len(catalog)
    likes = np.unique((later.users * count + later.places)[is_liked(later.stars) & (later.users >= 0)])
    users, places = np.divmod(likes[count_in(np.sort(past.users * count + past.places), likes) == 0], count)
    stays = users * count + catalog.regions[places]
    order = np.argsort(stays, kind="stable")
    users, places = users[order], places[order]
    _, starts, sizes = np.unique(stays[order], return_index=True, return_counts=True)
    returning = np.isin(users[starts], past.users)
    chosen = rng.permutation(np.flatnonzero(returning))[:LISTS_A_CUT]
    strangers = rng.permutation(np.flatnonzero(~returning))[: int(STRANGERS * LISTS_A_CUT)]
    return [
        (int(users[starts[at]]), int(catalog.regions[places[starts[at]]]), places[starts[at] : starts[at] + sizes[at]])
        for at in np.concatenate([chosen, strangers])
    ]
