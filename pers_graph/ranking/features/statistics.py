"""Ages and averages that several features share."""

import numpy as np

from pers_graph.ranking.arrays import TINY, Flags, Floats, Ints

YEAR_DAYS = 365
UNDATED_AGE = 365.0  # days
OLDEST_AGE = 3650.0


def bounded_ages(ages: Floats) -> Floats:
    """So that neither a missing date nor a mistyped year counts for much."""
    return np.where(np.isnan(ages), UNDATED_AGE, np.minimum(np.maximum(ages, 0), OLDEST_AGE))


def halved(ages: Floats, half_life: float) -> Floats:
    """Exponential decay."""
    weights: Floats = np.exp2(ages / -half_life)
    return weights


def shrunk_means(
    places: Ints, values: Floats | Flags, weights: Floats | Flags, place_count: int, *, shrinkage: float
) -> Floats:
    """Each place's weighted mean above the overall one, as if it also had `shrinkage` average reviews."""
    known = np.nan_to_num(values.astype(np.float64))
    weights = np.where(np.isnan(values), 0, weights)
    overall = known @ weights / max(weights.sum(), TINY)
    excess = np.bincount(places, (known - overall) * weights, place_count)
    return excess / (np.bincount(places, weights, place_count) + shrinkage)
