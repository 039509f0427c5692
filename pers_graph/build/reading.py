"""Trains a text model on a sample of the graph's texts."""

from collections.abc import Sequence
from pathlib import Path

import polars as pl

from pers_graph.graph.connection import Graph
from pers_graph.graph.opinions import read_texts
from pers_graph.progress import Progress
from pers_graph.text.aspects import Aspect
from pers_graph.text.config import TextConfig


def train_new_reader(
    graph: Graph,
    unread: pl.DataFrame,
    aspects: Sequence[Aspect],
    folder: Path,
    cache: Path,
    seed: int,
    progress: Progress,
    config: TextConfig,
) -> None:
    from pers_graph.text.training.pipeline import train_model

    chosen = unread.sample(min(config.sample_reviews, unread.height), shuffle=True, seed=seed)
    with progress.stage("Sampling texts", chosen.height) as advance:
        texts: list[str] = []
        for part in chosen.iter_slices():
            texts += read_texts(graph, part)
            advance(part.height)
    sample = chosen.select("stars", text=pl.Series(texts, dtype=pl.String)).filter(
        pl.col("text").str.strip_chars() != ""
    )
    size = unread.height * sample.height // max(chosen.height, 1)
    train_model(sample, aspects, config, corpus_size=size, cache=cache, seed=seed, progress=progress).save(folder)
