"""Names and counts the data that an evaluation ran on."""

import polars as pl

from pers_graph.evaluation.report import Dataset
from pers_graph.ranking.corpus import Corpus


def describe_dataset(corpus: Corpus) -> Dataset:
    def commonest_first(column: str) -> list[str]:
        counts = corpus.places[column].drop_nulls().value_counts()
        return counts.sort("count", column, descending=[True, False])[column].to_list()

    visits = corpus.all_visits()
    day = pl.col("day").cast(pl.Int32).cast(pl.Date)
    first_day, last_day = visits.select(first=day.min(), last=day.max()).row(0)
    return Dataset(
        sources=commonest_first("source"),
        main_city=next(iter(commonest_first("city")), None),
        places=len(corpus.places),
        users=visits.filter(pl.col("user") >= 0)["user"].n_unique(),
        reviews=len(corpus.visits),
        events=len(corpus.events),
        first_day=first_day,
        last_day=last_day,
    )
