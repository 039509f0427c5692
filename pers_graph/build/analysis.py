"""Analyses all the unread texts of a graph."""

from concurrent.futures import ThreadPoolExecutor

import polars as pl

from pers_graph.edits.analysis import Read, analyse_texts
from pers_graph.graph.behind import writing_behind
from pers_graph.graph.connection import Graph
from pers_graph.graph.opinions import Opinions, read_texts, write_analysis
from pers_graph.progress import Advance

TEXTS_A_BATCH = 20_000


def analyse_all(graph: Graph, opinions: Opinions, read: Read, reader_id: str, advance: Advance) -> Opinions:
    """Neo4j reads the next batch and writes the last while this one is analysed."""
    batches = list(opinions.reviews.filter("unread").iter_slices(TEXTS_A_BATCH))
    parts = [opinions.analysis]
    with ThreadPoolExecutor(1) as pool, writing_behind(graph) as writer:
        coming = [pool.submit(read_texts, graph, batch) for batch in batches[:1]]
        for number, batch in enumerate(batches, 1):
            texts = coming.pop().result()
            coming = [pool.submit(read_texts, graph, following) for following in batches[number : number + 1]]
            analysis, phrases = analyse_texts(batch, texts, read)
            write_analysis(writer, batch, analysis, phrases, reader_id)
            parts.append(analysis)  # The phrases are too many to keep. They are read back a few places at a time.
            advance(batch.height)
    return Opinions(opinions.reviews, pl.concat(parts))
