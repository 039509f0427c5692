"""Finds what each place is praised and faulted for, among the things that its reviews name.

Given the lexicon, a place's own rows decide its highlights, so a write runs just what a build does.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import polars as pl

from pers_graph.aspects.config import AspectsConfig, HighlightsConfig
from pers_graph.aspects.mentions import faults, praises
from pers_graph.aspects.scores import DIGITS
from pers_graph.aspects.things import THING, count_things, name_things, thing_voices
from pers_graph.text.phrases.english import NUISANCES
from pers_graph.text.phrases.lexicon import PhraseLexicon
from pers_graph.text.tokens import flatten, split_words

SILENT_PEOPLE = 4  # are added to a place's reviewers, so that three out of three is not taken for everyone
OTHER_SPELLING = 0.3  # what is left of a quote's merit if it writes the thing otherwise than the claim does
HALF_A_PAIR = 0.25  # "lobster mac" gives way to "lobster mac and cheese" if this share as many people write that
_WITHOUT_FIRST_WORD, _BEFORE_AND = r"^\S+ (?:and |in )?(.+)", r"^(.+) and \S+$"
_ONLY_NAMES = r"^\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}*)+$"
SHORTEST_PART = 4  # letters of a word that also counts inside another, as "steak" does in "Steakhouses"


@dataclass(frozen=True)
class Highlights:
    claims: pl.DataFrame
    """A row an edge, each place's strongest first.

    The columns are place, is_praise, text, aspect (its position, or null), positive, negative, share, strength, and
    is_known, which is false for a phrase that the lexicon has not met.
    """
    witnesses: pl.DataFrame
    """The sentences that could prove them: place, subject (the text), is_praise, row, weight, start, end, quotable."""


def find_highlights(
    phrases: pl.DataFrame, places: pl.DataFrame, lexicon: PhraseLexicon, config: AspectsConfig, aspects: Sequence[str]
) -> Highlights:
    """`phrases` is as things.py describes, and `places` has place, name, city and categories."""
    rules = config.highlights
    named = name_things(phrases, lexicon, rules.min_people)
    said = thing_voices(phrases, named, config)
    things = _without_scraps(count_things(named, said, lexicon, rules.min_people), rules)
    vague = {number for number, name in enumerate(aspects) if name in config.claims.vague_aspects}
    claims = _distinct(_judge(things, rules), _own_words(places, lexicon), vague, rules)

    agrees = pl.when("is_praise").then(praises).otherwise(faults)
    agreeing = said.join(claims.select(*THING, "is_praise", subject="text"), on=THING).filter(agrees)
    spelling = pl.when(pl.col("text") == pl.col("subject")).then(1).otherwise(OTHER_SPELLING)
    witnesses = (
        named.filter(pl.col("quotable") > 0)
        .join(agreeing.select("row", "thing", "is_praise", "subject", "weight"), on=["row", "thing"])
        .filter(agrees)
        .select("place", "subject", "is_praise", "row", "weight", "start", "end", pl.col("quotable") * spelling)
        .sort("quotable", "start", descending=True)
        .unique(["row", "subject"], keep="first", maintain_order=True)
    )
    columns = ("place", "is_praise", "text", "aspect", "positive", "negative", "share", "strength", "is_known")
    return Highlights(claims.select(columns), witnesses)


def _without_scraps(things: pl.DataFrame, rules: HighlightsConfig) -> pl.DataFrame:
    """Leaves out names, "rib" where most people say "prime rib", and "sauce" where they all say which sauce."""
    kept = things.filter(pl.col("whole") >= rules.whole_share, ~pl.col("text").str.contains(_ONLY_NAMES))
    for shortened, share in ((_WITHOUT_FIRST_WORD, rules.longer_share), (_BEFORE_AND, HALF_A_PAIR)):
        longer = things.group_by("place", stems=pl.col("stems").str.extract(shortened)).agg(longer=pl.max("people"))
        kept = kept.join(longer, on=["place", "stems"], how="left")
        kept = kept.filter(pl.col("longer").fill_null(0) < share * pl.col("people")).drop("longer")
    return kept


def _judge(things: pl.DataFrame, rules: HighlightsConfig) -> pl.DataFrame:
    """Keeps what is clearly praised or faulted, the strongest first.

    A claim's strength is the share of reviewers who speak of the thing, times how surprising it is to hear of it
    anywhere, in bits. So neither "chicken" nor a dish that nobody orders comes first.
    """

    def is_borne_out(side: str, targets: str) -> pl.Expr:
        enough = (rules.target_share * pl.col(side)).clip(rules.min_targets)
        return (pl.col(side) >= rules.min_people) & (pl.col(targets) >= enough)

    liking, disliking = pl.col("faded_positive"), pl.col("faded_negative")
    is_praise = is_borne_out("positive", "praising_it") & (liking >= rules.praise_ratio * disliking)
    is_fault = is_borne_out("negative", "faulting_it") & (disliking >= rules.fault_ratio * liking)
    speaking = pl.when(is_praise).then(pl.col("faded_people") - disliking).otherwise(disliking)
    share = speaking / (pl.col("faded_reviewers") + SILENT_PEOPLE)
    is_a_draw = (pl.col("positive") >= rules.trimming_people) & (share >= rules.trimming_share)
    is_worth_praise = (is_a_draw | ~pl.col("is_trimming")) & ~pl.col("stems").is_in(list(NUISANCES))
    return (
        things.filter(
            (is_praise & is_worth_praise) | is_fault,
            share >= rules.min_share,
            share >= rules.min_lift * pl.col("usual"),
        )
        .with_columns(
            is_praise=is_praise, share=share.round(DIGITS), strength=(-share * pl.col("usual").log(2)).round(DIGITS)
        )
        .sort("place", "strength", "key", descending=[False, True, False])
    )


class _OwnWords(NamedTuple):
    """The stems of a place's name, and those of its name, city and categories together."""

    name: set[str]
    everything: str  # with a space on both sides of each

    def cover(self, stems: set[str]) -> bool:
        parts = (stem if len(stem) >= SHORTEST_PART else f" {stem} " for stem in stems)
        return len(stems & self.name) > 1 or all(part in self.everything for part in parts)


def _own_words(places: pl.DataFrame, lexicon: PhraseLexicon) -> dict[int, _OwnWords]:
    def stems(text: pl.Expr) -> list[list[str]]:
        words, lengths = flatten(split_words(places.select(text.fill_null("")).to_series()))
        flat, ends = lexicon.look_up(words)["stem"].to_list(), lengths.cumsum().tolist()
        return [flat[start:end] for start, end in zip([0, *ends], ends, strict=False)]

    kinds = pl.concat_str("city", pl.col("categories").list.join(" "), separator=" ", ignore_nulls=True)
    return {
        place: _OwnWords(set(name), f" {' '.join(name + rest)} ")
        for place, name, rest in zip(places["place"], stems(pl.col("name")), stems(kinds), strict=True)
    }


class _Claim(NamedTuple):
    is_praise: bool
    aspect: int | None
    key: str
    stems: set[str]

    def restates(self, other: "_Claim") -> bool:
        """As "soba" does "soba noodles", and "guac" "guacamole"."""
        shorter, longer = sorted((self.key, other.key), key=len)
        overlaps = longer.startswith(shorter) or longer.endswith(shorter)
        return overlaps or self.stems <= other.stems or other.stems <= self.stems


def _distinct(
    claims: pl.DataFrame, own_words: dict[int, _OwnWords], vague: set[int], rules: HighlightsConfig
) -> pl.DataFrame:
    """Each place's first few claims, without those that restate its name, its categories or a stronger claim.

    The first praise in each of the `vague` aspects is kept too, so that a reason can name what it means.
    """
    room = {True: rules.max_praised, False: rules.max_faulted}
    made: dict[int, list[_Claim]] = {}
    kept = []
    for place, is_praise, aspect, key, stems in claims["place", "is_praise", "aspect", "key", "stems"].iter_rows():
        claim, stronger = _Claim(is_praise, aspect, key, set(stems.split()) - {"and"}), made.setdefault(place, [])
        taken = [each.aspect for each in stronger if each.is_praise == is_praise]
        is_new = (
            (len(taken) < room[is_praise] or (is_praise and aspect in vague and aspect not in taken))
            and not own_words[place].cover(claim.stems)
            and not any(map(claim.restates, stronger))
        )
        kept.append(is_new)
        if is_new:
            stronger.append(claim)
    return claims.filter(pl.Series(kept, dtype=pl.Boolean))
