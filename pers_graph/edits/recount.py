"""Adds one more person's review to the counts of a busy place, without reading the place's other reviews.

One review among hundreds hardly moves the scores, stars and highlights, so those wait for the next update.
"""

from collections import defaultdict
from typing import Any

import polars as pl

from pers_graph.aspects.mentions import faults, praises
from pers_graph.aspects.places import YEARLY
from pers_graph.edits.edges import revise_known_for
from pers_graph.explain import wording
from pers_graph.graph.connection import Runner
from pers_graph.models import BuildModels


def count_in(transaction: Runner, model: BuildModels, place_id: str, mentions: pl.DataFrame) -> None:
    """`mentions` are those of one review, whose author had not reviewed the place."""
    stored = transaction.read("edit/claims", build=model.id, place=place_id)
    claims = {claim["aspect"]: claim for (claim,) in stored}
    views = mentions.filter(praises | faults).select("aspect", praises, pl.col("day").cast(pl.Date).dt.year())
    for aspect, is_praise, year in views.iter_rows():
        if claim := claims.get(aspect):
            side = "positive" if is_praise else "negative"
            claim[side] += 1
            claim["reviewers"] += 1
            if year is not None:
                _count_in_year(claim, year, is_praise)
            claim["reason"] = wording.reason(model.priors.aspects[aspect], defaultdict(lambda: None, claim))
    revise_known_for(transaction, model.id, {place_id: list(claims.values())}, model.priors)


def _count_in_year(claim: dict[str, Any], year: int, is_praise: bool) -> None:
    counts = {each: sides for each, *sides in zip(*(claim.get(name, ()) for name in YEARLY), strict=True)}
    counts.setdefault(year, [0, 0])[0 if is_praise else 1] += 1
    rows = [(each, *counts[each]) for each in sorted(counts)]
    claim.update(zip(YEARLY, map(list, zip(*rows, strict=True)), strict=True))
