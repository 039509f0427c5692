"""The reviews of a place, or only those that count toward one of its claims."""

from typing import Annotated, Literal

import polars as pl
from msgspec import Meta, Struct

from pers_graph.aspects.mentions import MentionTables, faults, praises
from pers_graph.aspects.things import voices_on
from pers_graph.aspects.voices import aspect_voices
from pers_graph.errors import BadInput, unknown
from pers_graph.graph.connection import Graph
from pers_graph.graph.opinions import read_opinions, read_texts
from pers_graph.graph.phrases import read_phrases
from pers_graph.models.files import ModelCache
from pers_graph.recommend.lists import require_aspects
from pers_graph.recommend.options import DEFAULT_FOUND, LONGEST_LIST, check_page
from pers_graph.recommend.reads import read_evidence
from pers_graph.recommend.retrying import consistent
from pers_graph.results import PlaceReviews, Review

Side = Literal["positive", "negative"]
SIDES = {"positive": praises, "negative": faults, None: praises | faults}


class ReviewOptions(Struct, kw_only=True, forbid_unknown_fields=True):
    aspect: Annotated[str, Meta(description="Only the reviews that count toward this aspect.")] | None = None
    highlight: Annotated[str, Meta(description="Only those that count toward this highlight or complaint.")] | None = (
        None
    )
    side: Annotated[Side, Meta(description="Only those that praise it, or only those that fault it.")] | None = None
    review_id: Annotated[str, Meta(description="Only this review, such as the one behind a quote.")] | None = None
    n: Annotated[int, Meta(ge=1, le=LONGEST_LIST, description="How many reviews.")] = DEFAULT_FOUND
    offset: Annotated[int, Meta(ge=0, description="How many to skip.")] = 0

    def __post_init__(self) -> None:
        check_page(self.n)
        if self.offset < 0:
            raise BadInput("offset must be 0 or more.")
        if self.side not in SIDES:
            raise BadInput("side must be positive or negative.")
        if self.aspect is not None and self.highlight is not None:
            raise BadInput("Give an aspect or a highlight, not both.")
        if self.side and self.aspect is None and self.highlight is None:
            raise BadInput("side needs an aspect or a highlight.")


@consistent
def place_reviews(graph: Graph, models: ModelCache, place_id: str, options: ReviewOptions) -> PlaceReviews:
    """The newest first. They are counted by the code that makes the claims, so the totals agree."""
    model = models.served(graph)
    if not read_evidence(graph, model.id, [place_id], evidence=False):
        raise unknown("place", place_id)
    opinions = read_opinions(graph, "places", [place_id], model.record.reader)
    tables = MentionTables.of(opinions.reviews, opinions.analysis, [place_id])
    reviews = opinions.reviews.filter(~pl.col("is_tip"))
    if options.review_id is not None:
        reviews = reviews.filter(review=options.review_id)
    if options.aspect is not None:
        require_aspects(model, [options.aspect])
        voices = aspect_voices(tables.mentions, model.priors.config.voices)
        reviews = reviews.join(voices.filter(SIDES[options.side], aspect=options.aspect), on="row", how="semi")
    if options.highlight is not None:
        phrases = read_phrases(graph, tables.reviews, model.record.reader)
        voices = voices_on(options.highlight, phrases, model.text_model.lexicon, model.priors.config)
        reviews = reviews.join(voices.filter(SIDES[options.side]), on="row", how="semi")
    newest_first = reviews.sort("day", "row", descending=True, nulls_last=True)
    page = newest_first.slice(min(options.offset, reviews.height), options.n)
    polarities: dict[int, dict[str, float]] = {row: {} for row in page["row"]}
    for row, aspect, polarity in tables.mentions.join(page, "row", "semi")["row", "aspect", "polarity"].iter_rows():
        polarities[row][aspect] = polarity
    facts = page.select("row", "review", "user_id", pl.col("day").cast(pl.Date), "stars").iter_rows()
    found = [
        Review(review, user, date, stars, text or None, polarities[row])
        for (row, review, user, date, stars), text in zip(facts, read_texts(graph, page), strict=True)
    ]
    return PlaceReviews(place_id, reviews.height, found)
