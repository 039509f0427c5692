"""Which reviews a claim may be quoted from, and in what order they are tried."""

import polars as pl

from pers_graph.aspects.mentions import faults, has_author, praises
from pers_graph.aspects.voices import latest_words
from pers_graph.explain.config import QuotesConfig

CLAIM = ["place", "subject", "is_praise"]  # The subject is an aspect, or the phrase of a highlight.
LEAST_QUOTABLE = 0.05
LATER_PEOPLE = 2  # A review has settled once this many others have reviewed the place since.
LUKEWARM_MERIT = 0.3  # for a review whose stars neither agree with the claim nor contradict it


def aspect_candidates(claims: pl.DataFrame, voices: pl.DataFrame, config: QuotesConfig) -> pl.DataFrame:
    """The voices that agree with a claim: CLAIM, row, weight, start, end, quotable, and how many quotes are wanted."""
    agreeing = pl.when("praised").then("positive").otherwise("negative")
    wanted = (1 + agreeing // config.people_per_quote).clip(1, config.most_per_claim)
    made = claims.filter(pl.col("praised") | pl.col("faulted")).select("place", "aspect", "praised", wanted=wanted)
    return (
        voices.lazy()
        .join(made.lazy(), on=["place", "aspect"])
        .filter(pl.when("praised").then(praises).otherwise(faults))
        .rename({"aspect": "subject", "praised": "is_praise"})
        .select(*CLAIM, "row", "weight", "start", "end", "quotable", "wanted")
        .collect()
    )


def established_users(reviews: pl.DataFrame, config: QuotesConfig) -> pl.Series:
    """Those with a history. `reviews` has user, place, day and is_tip, and holds all that each of its users wrote."""
    days_active = (pl.col("day").max() - pl.col("day").min()).fill_null(config.established_days)
    has_history = (pl.col("place").n_unique() >= config.established_places) & (days_active >= config.established_days)
    written = reviews.filter(has_author, ~pl.col("is_tip"))
    return written.group_by("user").agg(has_history=has_history).filter("has_history")["user"]


def quotable_reviews(reviews: pl.DataFrame, blocked: list[str], established: pl.Series) -> pl.DataFrame:
    """The reviews that may be quoted: row, review, user, stars, day, `established` and `settled`.

    A new account's review must settle first, so that nobody can sign up and choose what everybody sees.
    """
    written = reviews.filter(~pl.col("is_tip"))
    last_days = latest_words(written.select("row", "place", "user", "day")).group_by("place")
    # The review's own author is one of a place's latest people, and a place with fewer of them waits for all.
    settled_until = last_days.agg(until=pl.col("day").drop_nulls().tail(LATER_PEOPLE + 1).min())
    return (
        written.join(settled_until, on="place")
        .with_columns(
            established=pl.col("user").is_in(established.implode()),
            settled=(pl.col("day") <= pl.col("until")).fill_null(True),
        )
        .filter(pl.col("established") | pl.col("settled"), ~pl.col("review").is_in(blocked))
        .select("row", "review", "user", "stars", "day", "established", "settled")
    )


def in_order(candidates: pl.DataFrame, quotable: pl.DataFrame) -> pl.DataFrame:
    """Adds the columns of `quotable_reviews` and `position`, from 0 for each claim's most promising sentence."""
    stars_for_claim = pl.when("is_praise").then("stars").otherwise(6 - pl.col("stars"))  # 5 agrees, 1 contradicts
    agreement = pl.when(stars_for_claim < 4).then(LUKEWARM_MERIT).otherwise(1.0)
    merit = pl.col("quotable") * agreement * pl.col("weight").sqrt()
    return (
        candidates.select(*CLAIM, "row", "weight", "start", "end", "quotable", "wanted")
        .filter(pl.col("quotable") >= LEAST_QUOTABLE)
        .join(quotable, on="row")
        .filter((stars_for_claim >= 3).fill_null(True))
        .sort("settled", "established", merit, "row", descending=True)
        .with_columns(pl.col("subject").cast(pl.String), position=pl.int_range(pl.len()).over(CLAIM))
    )
