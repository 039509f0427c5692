"""Runs the reader over the texts that it has not read, and gathers every mention into one table."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import polars as pl

from pers_graph.explain.tallies import columns_of
from pers_graph.graph.behind import writing_behind
from pers_graph.graph.connection import Graph, Runner
from pers_graph.graph.opinions import ANALYSIS_COLUMNS, Opinions, read_texts, write_analysis
from pers_graph.progress import Advance
from pers_graph.ranking.data import Corpus, Ints

TEXTS_A_BATCH = 20_000
Read = Callable[[list[str]], pl.DataFrame]


def _analysed(reviews: pl.DataFrame, texts: list[str], read: Read) -> pl.DataFrame:
    found = read(texts).sort("row", maintain_order=True)
    # Rounded here, so that what is used now equals what is read back later.
    rounded = pl.col("polarity", "quotable").cast(pl.Float64).round(3)
    return (
        found.with_columns(rounded, row=reviews["row"].gather(found["row"]))
        .select(*ANALYSIS_COLUMNS)
        .cast(ANALYSIS_COLUMNS)
    )


def analyse(runner: Runner, opinions: Opinions, read: Read, reader_id: str) -> Opinions:
    """For a few texts, inside a transaction."""
    unread = opinions.reviews.filter("unread")
    if unread.is_empty():
        return opinions
    analysis = _analysed(unread, read_texts(runner, unread), read)
    write_analysis(runner, unread, analysis, reader_id)
    return Opinions(opinions.reviews, pl.concat([opinions.analysis, analysis]))


def analyse_all(graph: Graph, opinions: Opinions, read: Read, reader_id: str, advance: Advance) -> Opinions:
    """For a whole graph: Neo4j reads the next batch and writes the last while this one is analysed."""
    batches = list(opinions.reviews.filter("unread").iter_slices(TEXTS_A_BATCH))
    parts = [opinions.analysis]
    with ThreadPoolExecutor(1) as pool, writing_behind(graph) as writer:
        coming = [pool.submit(read_texts, graph, batch) for batch in batches[:1]]
        for number, batch in enumerate(batches, 1):
            texts = coming.pop().result()
            coming = [pool.submit(read_texts, graph, following) for following in batches[number : number + 1]]
            parts.append(_analysed(batch, texts, read))
            write_analysis(writer, batch, parts[-1], reader_id)
            advance(batch.height)
    return Opinions(opinions.reviews, pl.concat(parts))


@dataclass(frozen=True)
class Numbered:
    """Opinions with places and users as numbers. `mentions` is the table that explain/tallies.py describes."""

    place_ids: Sequence[str]
    user_ids: pl.Series
    reviews: pl.DataFrame
    mentions: pl.DataFrame

    @classmethod
    def of(
        cls, opinions: Opinions, place_ids: Sequence[str], place_numbers: dict[str, int] | None = None
    ) -> "Numbered":
        """Places that `place_ids` lacks get the numbers after it."""
        numbers = place_numbers or {place: number for number, place in enumerate(place_ids)}
        seen = opinions.reviews["place_id"].unique().sort().to_list()
        newer = {place: number for number, place in enumerate((p for p in seen if p not in numbers), len(place_ids))}
        places = [newer[place] if place in newer else numbers[place] for place in seen]
        reviews = opinions.reviews.select(
            *("row", "review", "is_tip", "stars", "day"),
            place=pl.col("place_id").replace_strict(seen, places, default=None, return_dtype=pl.Int32),
            user=(pl.col("user_id").rank("dense").cast(pl.Int32) - 1).fill_null(-1),
        )
        analysis = opinions.analysis.sort("row", maintain_order=True)
        mentions = analysis.hstack(reviews.drop("row", "review")[analysis["row"]])
        user_ids = opinions.reviews["user_id"].drop_nulls().unique().sort()
        return cls([*place_ids, *newer] if newer else place_ids, user_ids, reviews, mentions)

    def corpus(self, places: pl.DataFrame, aspects: list[str], friendships: Ints) -> Corpus:
        """The ranker's view, in which tips are not visits."""
        is_visit = ~self.reviews["is_tip"].to_numpy()
        polarity = np.full((self.reviews.height, len(aspects)), np.nan, np.float32)
        polarity[self.mentions["row"].to_numpy(), columns_of(self.mentions, aspects)] = self.mentions[
            "polarity"
        ].to_numpy()
        visits = self.reviews.filter(is_visit).select("user", "place", "day", "stars")
        return Corpus(places, visits, aspects, polarity[is_visit], friendships)
