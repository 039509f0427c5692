"""Turns reviews and events into the rows of a build's corpus file, and those rows into what an update needs."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
import polars as pl

from pers_graph.aspects.mentions import NO_AUTHOR, MentionTables, aspect_numbers
from pers_graph.explain.config import QuotesConfig
from pers_graph.explain.quotes.candidates import established_users
from pers_graph.graph.corpus_file import NO_KEY, POLARITY_STEPS, REVIEW, TIP, UNSAID, CorpusFile, keys_of
from pers_graph.models import BuildModels
from pers_graph.ranking.arrays import Flags
from pers_graph.ranking.corpus import EVENT_COLUMNS, Corpus
from pers_graph.ranking.text_embedder import TextEmbedder

is_text = pl.col("kind").is_in([REVIEW, TIP])


def write_corpus_file(
    folder: Path, tables: MentionTables, events: pl.DataFrame, aspects: Sequence[str], config: QuotesConfig
) -> None:
    file = CorpusFile(folder, len(aspects))
    established = tables.reviews["user"].is_in(established_users(tables.reviews, config).implode())
    file.append(_text_rows(file, tables, aspects).with_columns(established=established))
    file.append(_event_rows(file, events))


def _text_rows(file: CorpusFile, tables: MentionTables, aspects: Sequence[str]) -> pl.DataFrame:
    """One for each row of `tables.reviews`."""
    reviews, mentions = tables.reviews, tables.mentions
    polarity = np.full((len(aspects), reviews.height), UNSAID, np.int16)
    steps = np.rint(mentions["polarity"].to_numpy() * POLARITY_STEPS)
    polarity[aspect_numbers(mentions, aspects), mentions["row"].to_numpy()] = steps
    authors = keys_of("user", tables.user_ids.extend_constant(None, 1))  # NO_AUTHOR picks the last.
    places = keys_of("place", pl.Series(tables.place_ids, dtype=pl.String))
    rows = reviews.select(
        "day",
        "stars",
        review=keys_of("review", reviews["review"]),
        user=authors.gather(reviews["user"]),
        place=places.gather(reviews["place"]),
        kind=pl.when("is_tip").then(TIP).otherwise(REVIEW),
    )
    return _completed(file, rows.with_columns(map(pl.Series, file.polarities, polarity)))


def _event_rows(file: CorpusFile, events: pl.DataFrame) -> pl.DataFrame:
    """From a table of `read_event_days`."""
    keys = keys_of("user", events["user_id"]), keys_of("place", events["place_id"])
    rows = events.select("kind", "day", *keys)
    return _completed(file, rows.with_columns(review=NO_KEY, stars=None, **dict.fromkeys(file.polarities, UNSAID)))


def _completed(file: CorpusFile, rows: pl.DataFrame) -> pl.DataFrame:
    return rows.with_columns(established=False, update=0).select(*file.schema).cast(file.schema)


def _user_keys(user_ids: Iterable[str]) -> pl.Series:
    return keys_of("user", pl.Series(list(user_ids), dtype=pl.String))


class CorpusCopy:
    """The rows of the served build's file, as an update brings them up to date."""

    def __init__(self, model: BuildModels, place_ids: Sequence[str]) -> None:
        """`place_ids` numbers the places, also the new ones."""
        self._aspects, self._next_update = model.priors.names, model.updates + 1
        self._quotes: QuotesConfig = model.explainer.config.quotes
        self._place_keys = keys_of("place", pl.Series(place_ids, dtype=pl.String))
        self.file = CorpusFile(model.folder, len(self._aspects))
        self._rows = self.file.read(model.updates)  # `at` is null for a row that is not in the file yet.
        self._outdated = self._rows.clear()

    def replace_texts(self, places: list[int], tables: MentionTables) -> pl.Series:
        """`tables` holds all the texts of these places. Returns, for each of its reviews, whether it is new."""
        rows = _text_rows(self.file, tables, self._aspects)
        of_places = is_text & pl.col("place").is_in(self._place_keys.gather(places).implode())
        known = self._replace(of_places, rows)
        return ~rows["review"].is_in(known["review"].implode())

    def replace_events(self, user_ids: Iterable[str], events: pl.DataFrame) -> None:
        """`events` holds all those of these users."""
        self._replace(~is_text & pl.col("user").is_in(_user_keys(user_ids).implode()), _event_rows(self.file, events))

    def remove_places(self, places: list[int]) -> None:
        self._replace(pl.col("place").is_in(self._place_keys.gather(places).implode()), self._rows.clear().drop("at"))

    def _replace(self, among: pl.Expr, fresh: pl.DataFrame) -> pl.DataFrame:
        """Only rows that differ come or go. Returns those that were there."""
        facts = [name for name in self.file.schema if name not in ("established", "update")]
        known = self._rows.filter(among)
        outdated = known.join(fresh, on=facts, how="anti", nulls_equal=True)
        added = fresh.join(known, on=facts, how="anti", nulls_equal=True, maintain_order="left")
        if outdated.height:
            self._outdated = pl.concat([self._outdated, outdated])
            self._rows = self._rows.filter(~pl.col("at").is_in(outdated["at"].implode()).fill_null(False))
        added = added.with_columns(update=pl.lit(self._next_update, pl.UInt32))
        self._rows = pl.concat([self._rows, added], how="diagonal")
        return known

    def established(self, user_ids: pl.Series) -> pl.Series:
        """The positions of those of the users who have a history."""
        return self._established_among(_user_keys(user_ids))

    def _established_among(self, keys: pl.Series) -> pl.Series:
        return established_users(self._texts_by(keys).with_columns(is_tip=pl.col("kind") == TIP), self._quotes)

    def _texts_by(self, keys: pl.Series) -> pl.DataFrame:
        """With `user` as a position in `keys`."""
        users = keys.to_frame("key").with_columns(user=pl.int_range(pl.len(), dtype=pl.Int32))
        return self._rows.filter(is_text).rename({"user": "key"}).join(users, on="key")

    def misjudged(self, user_ids: Iterable[str]) -> pl.DataFrame:
        """`at` and `place` of the stored reviews of those of the users who have gained or lost their history."""
        keys = _user_keys(user_ids)
        is_established = pl.col("user").is_in(self._established_among(keys).implode())
        stored = self._texts_by(keys).filter(pl.col("at").is_not_null(), kind=REVIEW)
        return stored.filter(pl.col("established") != is_established).select("at", self._place_numbers)

    def mentions_by(self, user_ids: Iterable[str]) -> pl.DataFrame:
        """user (a position among the ids), aspect and polarity."""
        texts = self._texts_by(_user_keys(user_ids)).rename(dict(zip(self.file.polarities, self._aspects, strict=True)))
        mentions = texts.unpivot(self._aspects, index="user", variable_name="aspect", value_name="polarity")
        return mentions.filter(pl.col("polarity") != UNSAID).with_columns(pl.col("polarity") / POLARITY_STEPS)

    def ranking_corpus(self, places: pl.DataFrame, faulted: Flags) -> Corpus:
        """Without words and friendships, which only training needs."""
        user = pl.when(pl.col("user") == NO_KEY).then(NO_AUTHOR).otherwise(pl.col("user").rank("dense").cast(pl.Int32))
        rows = self._rows.with_columns(user.alias("user"), self._place_numbers).drop_nulls("place")
        visits = rows.filter(kind=REVIEW)
        steps = visits.select(self.file.polarities).to_numpy()
        return Corpus(
            places=places,
            visits=visits.select("user", "place", "day", "stars"),
            aspects=self._aspects,
            polarity=np.where(steps == UNSAID, np.float32("nan"), steps / np.float32(POLARITY_STEPS)),
            faulted=faulted,
            friendships=np.empty((0, 2), np.int32),
            embedder=TextEmbedder.blank(),
            text_vectors=np.empty((visits.height, 0), np.int8),
            events=rows.filter(~is_text).select(*EVENT_COLUMNS).cast(EVENT_COLUMNS),
        )

    @property
    def _place_numbers(self) -> pl.Expr:
        numbers = np.arange(len(self._place_keys), dtype=np.int32)
        return pl.col("place").replace_strict(self._place_keys, numbers, default=None, return_dtype=pl.Int32)

    def save(self) -> None:
        """The new rows count only once the update has finished."""
        added = self._rows.filter(pl.col("at").is_null())
        authors = added.filter(pl.col("user") != NO_KEY)["user"].unique()
        established = authors.gather(self._established_among(authors))
        self.file.remove(self._outdated["at"])
        self.file.append(added.with_columns(established=pl.col("user").is_in(established.implode())))
