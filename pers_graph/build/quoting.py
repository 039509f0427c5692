"""Finds and checks the quotes of a build's claims."""

from collections.abc import Callable, Iterator, Sequence

import polars as pl

from pers_graph.aspects.mentions import MentionTables
from pers_graph.edits.quoting import Quotes
from pers_graph.explain.config import QuotesConfig
from pers_graph.explain.quotes.candidates import CLAIM, in_order, quotable_reviews
from pers_graph.explain.quotes.checking import QuoteChecker
from pers_graph.explain.quotes.lexicon import Lexicon
from pers_graph.explain.quotes.plainness import has_praise, judges_thing, names_aspect, stands_alone
from pers_graph.explain.quotes.screening import Setting, is_well_worded, not_borne_out, telling_words
from pers_graph.graph.connection import Runner
from pers_graph.graph.opinions import read_texts
from pers_graph.graph.quotes import About
from pers_graph.progress import Advance
from pers_graph.results import Quote
from pers_graph.settings import Settings
from pers_graph.text.aspects import Aspect

# While a claim lacks quotes, these positions of its candidates are read in turn: at first only for plain proofs.
ROUNDS = ((0, 4, True), (4, 16, True), (0, 30, False))
SPARE_CHECKS = 2  # In each round, the model sees at most this many more of a claim's sentences than are wanted.
FINDINGS_FILE = "quote-checks.msgpack"  # in the home
LEXICON_TEXTS = 15_000
TEXTS_A_PLACE = 12  # of its latest reviews, which tell its main category and bear out a new account's words
PLACES_A_BATCH = 1_000


def sample_texts(runner: Runner, reviews: pl.DataFrame, places: Sequence[int]) -> Iterator[pl.DataFrame]:
    """The rows of `MentionTables.reviews` for the latest few reviews of each of the places, with their text."""
    theirs = reviews.filter(pl.col("place").is_in(places), ~pl.col("is_tip"))
    latest = theirs.sort("day", "row").group_by("place").tail(TEXTS_A_PLACE)
    for batch in _by_places(latest):
        yield _with_text(runner, batch)


def _by_places(table: pl.DataFrame) -> list[pl.DataFrame]:
    return table.with_columns(batch=pl.col("place").rank("dense") // PLACES_A_BATCH).partition_by("batch")


def _with_text(runner: Runner, reviews: pl.DataFrame) -> pl.DataFrame:
    texts = read_texts(runner, reviews.with_columns(is_tip=False)) if reviews.height else []
    return reviews.with_columns(text=pl.Series(texts, dtype=pl.String))


def fit_lexicon(runner: Runner, reviews: pl.DataFrame) -> Lexicon:
    written = reviews.filter(~pl.col("is_tip"))
    return Lexicon.fit(_with_text(runner, written.gather_every(written.height // LEXICON_TEXTS + 1)))


class CheckingQuoter:
    """A `Quoter` for a build or an update. It needs all the reviews of a place, but not of all places."""

    def __init__(
        self,
        runner: Runner,
        places: pl.DataFrame,
        tables: MentionTables,
        established: pl.Series,
        *,
        checker: QuoteChecker,
        lexicon: Lexicon,
        aspects: Sequence[Aspect],
        store: Callable[[About, Quotes], None],
    ) -> None:
        """`established` is as `established_users` gives it, and `store` gets each answer of `choose`."""
        self._aspects, self._lexicon, self._store = aspects, lexicon, store
        self._runner, self._tables, self._checker = runner, tables, checker
        self._places = places.select("name", "city", "categories")
        blocked = [review for (review,) in runner.read("build/blocked_quotes")]
        self._quotable = quotable_reviews(tables.reviews, blocked, established)

    def choose(self, candidates: pl.DataFrame, about: About, advance: Advance | None = None) -> Quotes:
        quotes: Quotes = {}
        for batch in _by_places(candidates):
            passed = self._passing(in_order(batch, self._quotable), about)
            date = pl.col("day").cast(pl.Date)
            for place, subject, is_praise, *quote in passed.select(*CLAIM, "review", "text", date, "stars").rows():
                quotes.setdefault((place, subject, is_praise), []).append(Quote(*quote))
            if advance:
                advance(batch.n_unique(CLAIM))
        self._store(about, quotes)
        return quotes

    def _passing(self, ordered: pl.DataFrame, about: About) -> pl.DataFrame:
        """The first of each claim's candidates that pass. The model sees only those that would be shown."""
        text, subject = pl.col("text"), pl.col("subject")
        names_it = names_aspect(text, subject, self._aspects) if about == "aspect" else judges_thing(text, subject)
        is_plain = stands_alone(text) & names_it
        is_passable = pl.lit(True) if about == "aspect" else names_it | has_praise(text) | ~pl.col("is_praise")
        passed = seen = ordered.clear().with_columns(text=pl.lit(""))
        for first, stop, only_plain in ROUNDS:
            in_round = _still_wanted(ordered.filter(pl.col("position").is_between(first, stop - 1)), passed)
            waiting = self._screened(in_round).join(seen, on=[*CLAIM, "text"], how="anti", maintain_order="left")
            waiting = waiting.filter(is_plain if only_plain else is_passable)
            waiting = waiting.filter(_turn < pl.col("missing") + SPARE_CHECKS)
            while not waiting.is_empty():
                asked, waiting = waiting.filter(_turn < pl.col("missing")), waiting.filter(_turn >= pl.col("missing"))
                approved = self._checker.approve(*(asked[name].to_list() for name in ("text", "subject", "is_praise")))
                passed = pl.concat([passed, asked.filter(approved).select(passed.columns)])
                seen = pl.concat([seen, asked.select(seen.columns)])
                waiting = _still_wanted(waiting, passed)
        return passed

    def _screened(self, candidates: pl.DataFrame) -> pl.DataFrame:
        """With each one's sentence as `text`, and only those that the rules on wording let through."""
        texts = _with_text(self._runner, candidates.select("review").unique())
        sentences = (
            candidates.join(texts, on="review", maintain_order="left")
            .with_columns(pl.col("text").str.slice(pl.col("start"), pl.col("end") - pl.col("start")))
            .filter(is_well_worded(pl.col("text")))
        )
        facts = self._places[sentences["place"]].iter_rows()
        words = [
            telling_words(text, Setting(name, [subject, city or "", *(categories or ())]), self._lexicon)
            for (text, subject), (name, city, categories) in zip(
                sentences["text", "subject"].rows(), facts, strict=True
            )
        ]
        sentences = sentences.with_columns(words=pl.Series(words, dtype=pl.List(pl.String))).drop_nulls("words")
        doubted = sentences.filter(~pl.col("established"), pl.col("words").list.len() > 0)
        samples = sample_texts(self._runner, self._tables.reviews, doubted["place"].to_list())
        for others in samples:
            unsupported = not_borne_out(doubted.join(others, on="place", how="semi"), others)
            sentences = sentences.join(unsupported, on=[*CLAIM, "row"], how="anti", maintain_order="left")
        return sentences.unique([*CLAIM, "text"], keep="first", maintain_order=True)


_turn = pl.int_range(pl.len()).over(CLAIM)


def _still_wanted(candidates: pl.DataFrame, passed: pl.DataFrame) -> pl.DataFrame:
    """The candidates of the claims that lack quotes, with how many are `missing`."""
    found = candidates.join(passed.group_by(CLAIM).len("found"), on=CLAIM, how="left", maintain_order="left")
    missing = pl.col("wanted").cast(pl.Int64) - pl.col("found").fill_null(0)
    return found.with_columns(missing=missing).filter(pl.col("missing") > 0).drop("found")


def quote_checker(settings: Settings, config: QuotesConfig) -> QuoteChecker:
    return QuoteChecker(config, settings.cache, settings.home / FINDINGS_FILE)
