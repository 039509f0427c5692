"""What each user cares about: the properties of CARES_ABOUT edges."""

import numpy as np
import polars as pl

from pers_graph.aspects.mentions import MENTIONS, PRAISE, has_author, tally
from pers_graph.aspects.priors import CorpusPriors


def describe_users(mentions: pl.DataFrame, priors: CorpusPriors) -> pl.DataFrame:
    """user, aspect, mentions, praise, weight, lift; in order of user."""
    users, counts = tally(mentions.select("user", "aspect", "polarity").filter(has_author), "user", priors.names)
    mentioned = counts[:, MENTIONS]
    row, column = np.nonzero(mentioned)
    return pl.DataFrame(
        {
            "user": users[row],
            "aspect": pl.Series(priors.names, dtype=pl.Categorical).gather(column),
            "mentions": mentioned[row, column],
            "praise": counts[row, PRAISE, column],
            "weight": mentioned[row, column] / mentioned.sum(axis=1)[row],
            "lift": priors.lifts(counts)[row, MENTIONS, column],
        }
    )
