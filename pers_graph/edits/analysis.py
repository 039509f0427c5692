"""Runs the text model over texts that it has not read, and stores what it finds."""

from collections.abc import Callable

import polars as pl

from pers_graph.aspects.mentions import praises
from pers_graph.graph.connection import Runner
from pers_graph.graph.opinions import ANALYSIS_COLUMNS, Opinions, read_texts, write_analysis
from pers_graph.graph.phrases import StoredPhrases
from pers_graph.models import BuildModels

Read = Callable[[list[str]], tuple[pl.DataFrame, pl.DataFrame]]  # as `AspectSentimentModel.analyse`


def analyse_texts(reviews: pl.DataFrame, texts: list[str], read: Read) -> tuple[pl.DataFrame, pl.DataFrame]:
    """Their mentions of aspects, and their phrases, each with the `row` of its review."""
    found, phrases = read(texts)
    # Rounded here, so that what is used now equals what is read back later.
    rounded = pl.col("polarity", "quotable").cast(pl.Float64).round(3)
    analysis = (
        found.with_columns(rounded, row=reviews["row"].gather(found["row"]))
        .select(*ANALYSIS_COLUMNS)
        .cast(ANALYSIS_COLUMNS)
    )
    return analysis, phrases.with_columns(row=reviews["row"].gather(phrases["row"]), is_praised=praises)


def analyse(runner: Runner, opinions: Opinions, model: BuildModels) -> tuple[Opinions, StoredPhrases]:
    """For a write or an update. Also returns the phrases of the texts that were unread."""
    unread = opinions.reviews.filter("unread")
    if unread.is_empty():
        return opinions, {}
    analysis, phrases = analyse_texts(unread, read_texts(runner, unread), model.text_model.analyse)
    stored = write_analysis(runner, unread, analysis, phrases, model.record.reader, for_build=False)
    return Opinions(opinions.reviews, pl.concat([opinions.analysis, analysis])), stored
