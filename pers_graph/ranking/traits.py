"""Takes a Snapshot. It is given only the reviews up to its date, so no feature can see past that."""

from dataclasses import replace

import numpy as np
from scipy.spatial.distance import cdist

from pers_graph.ranking import covisits, tastes
from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.data import Flags, Floats, is_liked
from pers_graph.ranking.features import REACHES_KM
from pers_graph.ranking.opinions import Opinions
from pers_graph.ranking.snapshot import OLDEST_AGE, Snapshot, known_ages, memory
from pers_graph.ranking.timeline import Log

COMMON_CATEGORIES = 16
ANCHORS = 512
FAULT_COMPLAINTS = 4
HABITS = ("category", "aspects", "price", "audience: activity", "audience: tenure", "popularity: visits 365",
          "quality: liked", "distance: bustle 1.5", "audience: travel", "chain: branches")  # fmt: skip


def take_snapshot(catalog: Catalog, log: Log) -> Snapshot:
    log = replace(log, ages=known_ages(log.ages))
    count = len(catalog)
    regulars = covisits.by_regulars(log)
    first_ages = np.zeros(count)
    np.maximum.at(first_ages, log.places, log.ages)
    crowds, travel = _crowds(catalog, regulars)
    opinions = gather_opinions(log, count)
    traits = {
        **_popularity(log, first_ages),
        **_quality(log, count),
        **_audience(log, count),
        **_bustle(catalog, log),
        "audience: travel": travel,
        "price: level": catalog.price,
        **_chain(catalog, log),
        **{f"aspects: {aspect}": opinions.standing[:, column] for column, aspect in enumerate(catalog.aspects)},
        **{
            f"category: {name}": np.bincount(catalog.in_category(number), minlength=count)
            for number, name in enumerate(catalog.category_names[:COMMON_CATEGORIES])
        },
    }
    table = np.stack(list(traits.values()), axis=1, dtype=np.float32)
    visits = np.bincount(log.places, memory(log.ages), count) + 0.1
    tagged = np.bincount(
        catalog.tags.ravel(), (catalog.tag_weights * visits[:, None]).ravel(), len(catalog.category_names) + 1
    )
    return Snapshot(
        list(traits),
        table,
        np.ascontiguousarray(table[:, [name.startswith(HABITS) for name in traits]]),
        first_ages,
        tastes.taste_vectors(regulars, catalog.regions),
        tastes.kind_vectors(regulars, catalog),
        (visits + 5) ** -0.6,
        crowds,
        *covisits.alike_places(regulars, count),
        *covisits.following_places(regulars, count),
        tag_shares=tagged / visits.sum() + 1e-4,
        opinions=opinions,
    )


def _mean(log: Log, values: Floats | Flags, weights: Floats | Flags, count: int, doubt: float) -> Floats:
    """Each place's weighted mean above the overall one, shrunk as if by `doubt` ordinary reviews."""
    known = np.nan_to_num(values.astype(np.float64))
    weights = np.where(np.isnan(values), 0, weights)
    usual = known @ weights / max(weights.sum(), 1e-9)
    return np.bincount(log.places, (known - usual) * weights, count) / (np.bincount(log.places, weights, count) + doubt)


def _popularity(log: Log, first_ages: Floats) -> dict[str, Floats]:
    count, liked = len(first_ages), is_liked(log.stars)
    traits: dict[str, Floats] = {}
    for half_life in (7, 20, 60, 150, 365):
        weights = 0.5 ** (log.ages / half_life)
        # A place that opened last month has had only a month in which to gather visits.
        exposure = 1 - 0.5 ** ((first_ages + 20) / half_life)
        traits[f"popularity: visits {half_life}"] = np.log(np.bincount(log.places, weights, count) + 0.2)
        traits[f"popularity: likes {half_life}"] = np.log(
            np.bincount(log.places, weights * liked, count) / exposure + 0.2
        )
    last_ages = np.full(count, OLDEST_AGE)
    np.minimum.at(last_ages, log.places, log.ages)
    total = np.bincount(log.places, minlength=count)
    pace = np.bincount(log.places, 0.5 ** ((log.ages - last_ages[log.places]) / 180), count) / 260
    in_whole_years = log.ages < first_ages[log.places] // 365 * 365
    return traits | {
        "popularity: visits": np.log(total + 0.5),
        "trend: age": np.log(first_ages + 10),
        "trend: season": _mean(log, np.cos((log.ages - 274) * 2 * np.pi / 365), in_whole_years, count, 20),
        "trend: quiet days": np.log(last_ages + 3),
        "trend: missed reviews": np.log1p(pace * last_ages),
    }


def _quality(log: Log, count: int) -> dict[str, Floats]:
    weights = memory(log.ages)
    return {
        "quality: liked": _mean(log, is_liked(log.stars), weights, count, 3),
        "quality: stars": _mean(log, log.stars, weights, count, 2),
        "quality: recent stars": _mean(log, log.stars, 0.5 ** (log.ages / 90), count, 3),
        "quality: five stars": _mean(log, log.stars >= 5, weights, count, 3),
    }


def _chain(catalog: Catalog, log: Log) -> dict[str, Floats]:
    chains, count = catalog.chains, len(catalog)
    known = np.bincount(log.places, minlength=count) > 0
    likes = np.bincount(log.places, is_liked(log.stars) * memory(log.ages), count)
    other_branches, their_likes = (np.bincount(chains, values)[chains] - values for values in (known, likes))
    return {
        "chain: branches": np.log1p(other_branches),
        "chain: likes elsewhere": np.log1p(their_likes / np.maximum(other_branches, 1)),
    }


def _audience(log: Log, count: int) -> dict[str, Floats]:
    """Who comes: people who review all year, or those who pass through."""
    users, signed = log.users + 1, log.users >= 0
    activity = np.where(signed, np.bincount(users)[users], 1)
    lately = np.where(signed, np.bincount(users, 0.5 ** (log.ages / 120))[users], 0)
    new_day = np.diff(log.ages, prepend=-1).astype(bool) | np.diff(users, prepend=-1).astype(bool)
    outings = np.where(signed, np.bincount(users, new_day)[users], 1)
    weights, liked = memory(log.ages), is_liked(log.stars)
    traits = {
        "audience: activity": _mean(log, np.log(activity), weights, count, 2),
        "audience: tenure": _mean(log, outings >= 5, weights, count, 2),
        "audience: recent activity": _mean(log, np.log1p(lately), 0.5 ** (log.ages / 60), count, 2),
    }
    for half_life in (30, 180):
        fresh = 0.5 ** (log.ages / half_life)
        for name, who in (("regulars", liked * (outings >= 4)), ("keenest", np.log1p(lately / 5))):
            traits[f"audience: {name} {half_life}"] = np.log(np.bincount(log.places, fresh * who, count) + 0.2)
    return traits


def _bustle(catalog: Catalog, log: Log) -> dict[str, Floats]:
    """How near each place is to where everyone goes: the yardstick for how near it is to one person."""
    bustle = np.zeros((len(REACHES_KM), len(catalog)))
    visits = np.bincount(log.places, memory(log.ages), len(catalog)) + 1e-3
    located = np.flatnonzero(~np.isnan(catalog.xyz[:, 0]))
    located = located[np.argsort(catalog.regions[located], kind="stable")]
    for places in np.split(located, np.flatnonzero(np.diff(catalog.regions[located])) + 1) if len(located) else ():
        # The visits, gathered into the busiest cells of a grid.
        _, cells = np.unique(np.round(catalog.xyz[places] / 0.4) @ [1, 2**16, 2**32], return_inverse=True)
        mass = np.bincount(cells, visits[places])
        centres = np.stack([np.bincount(cells, visits[places] * axis) / mass for axis in catalog.xyz[places].T], 1)
        busiest = np.argsort(-mass, kind="stable")[:ANCHORS]
        shares = (mass[busiest] / mass.sum()).astype(np.float32)
        for chunk in np.array_split(places, len(places) // 2000 + 1):
            squared = cdist(catalog.xyz[chunk], centres[busiest], "sqeuclidean").astype(np.float32)
            for row, reach in enumerate(REACHES_KM):
                bustle[row, chunk] = (reach**2 / (reach**2 + squared)) ** 2 @ shares
    return {f"distance: bustle {reach}": np.log(row + 1e-3) for reach, row in zip(REACHES_KM, bustle, strict=True)}


def _crowds(catalog: Catalog, log: Log) -> tuple[Floats, Floats]:
    """Where each place's visitors otherwise go within its region, and how far they come."""
    log = log.take(~np.isnan(catalog.xyz[log.places, 0]))
    count, weights, here = len(catalog), memory(log.ages), catalog.xyz[log.places]
    _, stay = np.unique(log.users * count + catalog.regions[log.places], return_inverse=True)
    others = np.bincount(stay, weights)[stay] - weights
    offsets = np.stack([np.bincount(stay, weights * axis)[stay] - (others + weights) * axis for axis in here.T], 1)
    offsets /= others[:, None] + 1e-3
    trust = weights * others / (others + 1)
    shift = np.stack([np.bincount(log.places, trust * axis, count) for axis in offsets.T], 1)
    crowds = catalog.xyz + shift / (np.bincount(log.places, trust, count)[:, None] + 1)
    return crowds, _mean(log, np.log1p(np.square(offsets).sum(axis=1)), trust, count, 2)


def gather_opinions(log: Log, count: int) -> Opinions:
    """Shares and means only: a count of mentions would tell which reviews have text."""
    aspects = log.polarity.shape[1]
    standing, faulted = np.zeros((count, aspects), np.float32), np.zeros((aspects, count), bool)
    mentions = np.ones(aspects)
    for aspect in range(aspects):
        rows = np.flatnonzero(~np.isnan(log.polarity[:, aspect]))
        about, opinions = log.take(rows), log.polarity[rows, aspect]
        mentions[aspect] += len(rows)
        above = _mean(about, opinions, memory(known_ages(about.ages)), count, 4)
        standing[:, aspect] = above / (np.sqrt(np.square(above[about.places]).sum() / max(len(rows), 1)) + 0.02)
        complaints, praise = (np.bincount(about.places, side, count) for side in (opinions < 0, opinions > 0))
        # Clearly: complaints outnumber praise two to one, and by more than chance would have it.
        beyond_chance = complaints - praise >= 2 * np.sqrt(complaints + praise)
        faulted[aspect] = (complaints >= FAULT_COMPLAINTS) & (complaints >= 2 * praise) & beyond_chance
    return Opinions(mentions / mentions.sum(), standing, faulted)
