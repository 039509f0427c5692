"""Builds a Ranker from a Corpus."""

from collections.abc import Sequence

import numpy as np
from threadpoolctl import threadpool_limits

from pers_graph.errors import BadInput
from pers_graph.progress import Progress
from pers_graph.ranking import machine
from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.cataloguing import make_catalog
from pers_graph.ranking.data import Corpus, Floats, History
from pers_graph.ranking.examples import CUTS, HORIZON_DAYS, Examples, cuts, make_examples
from pers_graph.ranking.features import PAIR_FEATURES, QUICK_FEATURES
from pers_graph.ranking.fitting import RANK, fit_machine, plain_field
from pers_graph.ranking.machine import Machine
from pers_graph.ranking.model import Model, rough_terms
from pers_graph.ranking.profile import make_profile
from pers_graph.ranking.ranker import Ranker
from pers_graph.ranking.snapshot import Snapshot
from pers_graph.ranking.timeline import Log
from pers_graph.ranking.traits import take_snapshot

LEAST_LISTS = 50
RELEARN_AFTER = 0.05  # this share of reviews has come or gone
# Common sense, from which learning departs only as far as the data warrants.
SLOPES = {
    "popularity: likes 60": 0.3,
    "popularity: likes 365": 0.4,
    "quality: stars": 0.3,
    "taste: visitors": 0.5,
    "taste: alike": 0.1,
    "category: share": 1.0,
    "distance: from centre": -0.2,
    "friends: likes": 0.3,
    "aspects: match": 0.1,
}


def train_ranker(corpus: Corpus, *, seed: int, progress: Progress, last: Ranker | None = None) -> Ranker:
    """Features are always computed anew. The weights are `last`'s if the data has changed little since it learned."""
    if not len(corpus.places):
        raise BadInput("There are no places to rank. Load some with `pers load`.")
    rng = np.random.default_rng(seed)
    with progress.stage("Ranking features", len(CUTS) + 1) as advance:
        catalog = make_catalog(corpus)
        log = Log.of(corpus, catalog.last_days)
        snapshot = take_snapshot(catalog, log)
        if last and _still_fits(last.model, corpus, snapshot):
            kept = last.model
            return Ranker(_assemble(corpus, catalog, snapshot, kept.machine, kept.sieve, kept.learned_from))
        parts = []
        for days_ago, past, later in cuts(log, rng):
            if part := make_examples(catalog, past, later, corpus.friendships, days_ago, rng):
                parts.append(part)
            advance(1)
        examples = Examples.join(parts) if sum(map(len, parts)) >= LEAST_LISTS else None
        parts.clear()
    # NumPy's threads and torch's would otherwise spin against each other between the small steps.
    with progress.stage("Ranking model"), threadpool_limits(1, user_api="blas"):
        return Ranker(fit_model(corpus, catalog, snapshot, examples, rng))


def _still_fits(last: Model, corpus: Corpus, snapshot: Snapshot) -> bool:
    same_inputs = last.snapshot.names == snapshot.names and last.uses_friends == bool(len(corpus.friendships))
    return same_inputs and abs(len(corpus.visits) - last.learned_from) < RELEARN_AFTER * last.learned_from


def fit_model(
    corpus: Corpus, catalog: Catalog, snapshot: Snapshot, examples: Examples | None, rng: np.random.Generator
) -> Model:
    person = np.zeros_like(make_profile(catalog, snapshot, History(), 0).traits)
    fm = Machine(plain_field(person), plain_field(_slopes(snapshot.names)), plain_field(_slopes(PAIR_FEATURES)))
    sieve = np.zeros((1 + RANK + len(QUICK_FEATURES), 1 + RANK), np.float32)
    sieve[0, 0], sieve[1 + RANK :, 0] = 1, _slopes(QUICK_FEATURES)
    if examples:
        fm = fit_machine(fm, examples, rng)
        sieve += _fit_sieve(fm, examples, sieve)
    return _assemble(corpus, catalog, snapshot, fm, sieve, len(corpus.visits) if examples else 0)


def _assemble(
    corpus: Corpus, catalog: Catalog, snapshot: Snapshot, fm: Machine, sieve: Floats, learned_from: int
) -> Model:
    # Check-ins come as one undated total, which would show training the future. They only vouch for the unreviewed.
    reviews = np.bincount(corpus.visits["place"].to_numpy().astype(np.int64), minlength=len(catalog))
    bonus = (0.2 * np.log1p(catalog.checkins) / (1 + reviews)).astype(np.float32)
    place_sums = fm.place.sums(snapshot.traits.T).T.copy()
    place_sums[:, 0] += bonus
    appeal = rough_terms(place_sums)[0].copy()
    return Model(
        catalog=catalog,
        snapshot=snapshot,
        machine=fm,
        place_sums=place_sums,
        checkin_bonus=bonus,
        sieve=sieve,
        appeal=appeal,
        by_appeal=np.argsort(-appeal, kind="stable"),
        now=int(catalog.last_days.max()),
        uses_friends=len(corpus.friendships) > 0,
        learned_from=learned_from,
        notes=_notes(corpus, catalog, learned=learned_from > 0),
    )


def _slopes(names: Sequence[str]) -> Floats:
    return np.array([SLOPES.get(name, 0) for name in names], np.float32)


def _fit_sieve(fm: Machine, examples: Examples, start: Floats) -> Floats:
    """What to add to `start` so that the rough score follows the machine's within each list, by least squares."""
    gram, moments = np.eye(start.size), np.zeros(start.size)
    for at in range(0, len(examples), len(examples) // 2000 + 1):
        real = np.isfinite(examples.log_weights[at])
        pairs = examples.pairs[at, real].T.astype(np.float32)
        person = fm.person.sums(examples.people[at, :, None])
        places = fm.place.sums(examples.traits[examples.rows[at, real]].T)
        scores = machine.score(person + places + fm.pair.sums(pairs))
        terms = np.concatenate([rough_terms(places.T), pairs[: len(QUICK_FEATURES)]]).astype(np.float64)
        terms -= terms.mean(axis=1, keepdims=True)
        gates = np.concatenate([[1], person[1:, 0]])
        gram += np.kron(terms @ terms.T, np.outer(gates, gates))
        moments += np.kron(terms @ (scores - start @ gates @ terms), gates)
    return np.linalg.solve(gram, moments).reshape(start.shape).astype(np.float32)


def _notes(corpus: Corpus, catalog: Catalog, learned: bool) -> list[str]:
    visits, unlocated = corpus.visits, int(np.isnan(catalog.xyz[:, 0]).sum())
    days = visits["day"].drop_nulls().to_numpy()
    span = np.ptp(np.quantile(days, [0.01, 0.99])) if len(days) else np.inf
    missing = {
        "No place has coordinates, so distance plays no part.": unlocated == len(catalog),
        f"{unlocated:,} of {len(catalog):,} places have no coordinates.": 0 < unlocated < len(catalog),
        "No place has a category.": not catalog.category_names,
        "No review has stars, so every review counts as a like.": visits["stars"].null_count() == len(visits),
        "No review has a date, so trends play no part.": not len(days),
        f"The reviews span only {span:.0f} days, so trends are learned from short windows.": span < 2 * HORIZON_DAYS,
        "No review mentions an aspect.": np.isnan(corpus.polarity).all(),
        "There are no friendships.": not len(corpus.friendships),
        "Too few people liked a new place to learn from, so the ranker uses fixed weights.": not learned,
    }
    return [note for note, applies in missing.items() if applies]
