"""The first stages of a build: keep or train the text model, and analyse the texts that it has not read."""

import hashlib
import shutil
from dataclasses import dataclass, replace

import msgspec
import polars as pl

from pers_graph.aspects.mentions import MentionTables
from pers_graph.build.analysis import analyse_all
from pers_graph.build.draft import Draft
from pers_graph.build.plan import why_retrain
from pers_graph.build.wish_index import WishIndexer
from pers_graph.build.workers import Workers
from pers_graph.graph.opinions import read_opinions, read_texts

TEXT_MODEL_ID_LENGTH = 12  # hexadecimal digits; every analysed text stores it


@dataclass
class TextCounts:
    analysed: int = 0
    other_language: int = 0


def read_reviews(
    draft: Draft, place_ids: list[str], workers: Workers, indexer: WishIndexer
) -> tuple[MentionTables, TextCounts]:
    """Every review with its analysis."""
    kept = _keep_text_model(draft)
    with draft.progress.stage("Reading the graph", len(place_ids)) as advance:
        opinions = read_opinions(draft.graph, "places", place_ids, draft.record.reader, advance)
    unread = opinions.reviews.filter("unread")
    if not kept:
        _train_text_model(draft, unread)
    models, counts = draft.models(), TextCounts()

    def analyse(texts: list[str]) -> tuple[pl.DataFrame, pl.DataFrame]:
        mentions, phrases, segment = workers.read(models, texts)
        indexer.take(unread.slice(counts.analysed, len(texts)), segment)  # The batches come in order.
        counts.analysed += len(texts)
        counts.other_language += models.text_model.count_foreign(texts, mentions["row"])
        return mentions, phrases

    with draft.progress.stage("Analysing texts", unread.height) as advance:
        opinions = analyse_all(draft.graph, opinions, analyse, draft.record.reader, advance)
    return MentionTables.of(opinions.reviews, opinions.analysis, place_ids), counts


def _keep_text_model(draft: Draft) -> bool:
    """Copy the last build's, unless it no longer fits."""
    if draft.last is None:
        return False
    if reason := why_retrain(draft.last, draft.aspects, draft.config, draft.texts, draft.history):
        draft.progress.note(f"Training the text model again. {reason}")
        return False
    shutil.copytree(draft.last.folder / "reader", draft.folder / "reader")
    draft.seal("reader")
    last = draft.last.record
    draft.record = replace(draft.record, reader=last.reader, trained_on=last.trained_on, turnover=last.turnover)
    return True


def _train_text_model(draft: Draft, reviews: pl.DataFrame) -> None:
    from pers_graph.text.training.pipeline import train_model

    config, seed = draft.config.text, draft.config.seed
    chosen = reviews.sample(min(config.sample_reviews, reviews.height), shuffle=True, seed=seed)
    with draft.progress.stage("Sampling texts", chosen.height) as advance:
        texts: list[str] = []
        for part in chosen.iter_slices():
            texts += read_texts(draft.graph, part)
            advance(part.height)
    sample = chosen.select("stars", text=pl.Series(texts, dtype=pl.String))
    sample = sample.filter(pl.col("text").str.strip_chars() != "")
    size = reviews.height * sample.height // max(chosen.height, 1)
    model = train_model(
        sample, draft.aspects, config, corpus_size=size, cache=draft.settings.cache, seed=seed, progress=draft.progress
    )
    model.save(draft.folder / "reader")
    draft.seal("reader")
    digest = hashlib.sha256(msgspec.json.encode(draft.checksums["reader"])).hexdigest()
    draft.record = replace(draft.record, reader=digest[:TEXT_MODEL_ID_LENGTH])
