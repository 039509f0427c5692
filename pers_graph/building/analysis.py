"""Runs the reader over the texts that it has not read, and gathers every mention into one table."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import polars as pl

from pers_graph.graph.behind import writing_behind
from pers_graph.graph.connection import Graph, Runner
from pers_graph.graph.opinions import ANALYSIS_COLUMNS, Opinions, read_texts, write_analysis
from pers_graph.progress import Advance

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
    write_analysis(runner, unread, analysis, reader_id, locked=True)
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
