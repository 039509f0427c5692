"""Gets a build its reader: the last build's where that still fits, else a new one."""

import shutil
from collections.abc import Sequence
from pathlib import Path

import msgspec
import polars as pl

from pers_graph.errors import Unavailable
from pers_graph.graph.connection import Graph
from pers_graph.graph.opinions import read_texts
from pers_graph.models import BuildModels
from pers_graph.progress import Progress
from pers_graph.text.aspects import Aspect
from pers_graph.text.config import TextConfig
from pers_graph.text.model import AspectSentimentModel

OUTGROWN = 10  # a reader is retrained once there are this many times the texts that it learned from


def reuse_reader(
    last: BuildModels | None, aspects: Sequence[Aspect], texts: int, folder: Path, progress: Progress
) -> bool:
    if last is None or msgspec.json.encode(aspects).decode() != last.record.aspects:
        return False
    if texts > OUTGROWN * last.record.trained_on:
        progress.note(f"Training the text model again: it learned from only {last.record.trained_on:,} texts.")
        return False
    try:
        AspectSentimentModel.open(last.part("reader"))
    except Unavailable as error:
        progress.note(f"Training the text model again. {error}")
        return False
    shutil.copytree(last.folder / "reader", folder)
    return True


def train_new_reader(
    graph: Graph,
    unread: pl.DataFrame,
    aspects: Sequence[Aspect],
    folder: Path,
    cache: Path,
    seed: int,
    progress: Progress,
    config: TextConfig = TextConfig(),  # noqa: B008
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
