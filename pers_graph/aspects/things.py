"""Counts the people who praise and fault each thing that a place's reviews name.

`phrases` is a table of `phrase_opinions` with the place, user and day of each row's review.
"""

import polars as pl

from pers_graph.aspects.config import AspectsConfig
from pers_graph.aspects.mentions import faults, praises
from pers_graph.aspects.scores import DIGITS
from pers_graph.aspects.voices import count_voices, voices
from pers_graph.text.phrases.lexicon import PhraseLexicon, spelling_votes

THING = ["place", "thing"]
_ANYTHING = 0  # the number of a thing that every review names, which therefore counts the place's reviewers


def name_things(phrases: pl.DataFrame, lexicon: PhraseLexicon, fewest: int) -> pl.DataFrame:
    """Joins each phrase to its endings, numbered as `thing`, of those that its place has at least `fewest` of."""
    endings = lexicon.endings(phrases["phrase"].unique()).with_columns(thing=pl.col("key").rank("dense"))
    endings = endings.with_row_index("ending")
    named = phrases.join(endings.select("phrase", "ending", "thing"), on="phrase").filter(
        pl.len().over(THING) >= fewest
    )
    return named.hstack(endings.drop("phrase", "ending", "thing")[named["ending"]])


def thing_voices(phrases: pl.DataFrame, named: pl.DataFrame, config: AspectsConfig) -> pl.DataFrame:
    """Each person's latest word on each thing, as `voices` gives it."""
    by_review = named.group_by("row", "thing").agg(
        pl.first("place", "user", "day"), pl.any("is_target"), pl.sum("polarity")
    )
    reviews = phrases.unique("row").select("row", "place", "user", "day", thing=_ANYTHING)
    return voices(pl.concat([by_review, reviews], how="diagonal_relaxed"), "thing", config.voices)


def voices_on(text: str, phrases: pl.DataFrame, lexicon: PhraseLexicon, config: AspectsConfig) -> pl.DataFrame:
    """The voices on one thing, however `text` spells it."""
    named = name_things(phrases, lexicon, fewest=1).filter(key=lexicon.key_of(text))
    return thing_voices(phrases, named, config).filter(pl.col("thing") != _ANYTHING)


def count_things(named: pl.DataFrame, said: pl.DataFrame, lexicon: PhraseLexicon, fewest: int) -> pl.DataFrame:
    """A row for each thing that `fewest` people praise or fault, with the columns of `count_voices` and these:

    people and faded_people, who name it, and faded_reviewers, who name anything; praising_it and faulting_it, who
    judge the thing itself; text, stems, key, is_trimming and aspect; whole, the share of its uses in which no
    noun stands before it; usual, the share of all reviews that name it; and is_known, if the lexicon has met it.
    """
    is_target = pl.col("is_target")
    people = said.group_by(THING).agg(
        people=pl.len(),
        faded_people=pl.sum("weight").round(DIGITS),
        praising_it=(praises & is_target).sum(),
        faulting_it=(faults & is_target).sum(),
    )
    reviewers = people.filter(thing=_ANYTHING).select("place", faded_reviewers="faded_people")
    counts = count_voices(said, "thing").filter(pl.max_horizontal("positive", "negative") >= fewest)
    named = named.join(counts, on=THING, how="semi")
    aspects = named.filter(pl.col("aspect") >= 0).group_by(*THING, "aspect").len().sort("len", "aspect")
    return (
        counts.join(people, on=THING)
        .join(reviewers, on="place")
        .join(_spellings(named, lexicon), on=THING)
        .join(aspects.unique(THING, keep="last").drop("len"), on=THING, how="left")
    )


def _spellings(named: pl.DataFrame, lexicon: PhraseLexicon) -> pl.DataFrame:
    """A thing is written as is usual in the corpus, if anyone writes it so here, so that places share one term."""
    return (
        named.group_by(*THING, "ending")
        .agg(
            pl.first("text", "stems", "key", "is_trimming"),
            uses=pl.len(),
            whole=pl.sum("is_whole"),
            votes=spelling_votes.sum(),
        )
        .group_by(*THING, "text")
        .agg(pl.min("stems", "key", "is_trimming"), pl.sum("uses", "whole", "votes"))
        .join(lexicon.usage, on="key", how="left")
        .sort(pl.col("text").eq_missing(pl.col("usual_text")), "votes", "text")
        .group_by(THING)
        .agg(
            pl.last("text", "stems", "key", "is_trimming"),
            whole=pl.sum("whole") / pl.sum("uses"),
            is_known=pl.last("texts").is_not_null(),
            usual=(pl.last("texts").fill_null(1) + 1) / (lexicon.sampled + 2),
        )
    )
