"""What PERS answers with. The command line's JSON and the HTTP API's bodies are these structs as they stand."""

import datetime as dt
from typing import TYPE_CHECKING, Any

from msgspec import Struct

if TYPE_CHECKING:
    import polars as pl

_SINGULAR_ENDINGS = ("ss", "us", "gras")


class Quote(Struct):
    """A sentence, word for word from a review of the place, with that review's date and stars."""

    review_id: str
    text: str
    date: dt.date | None = None
    stars: float | None = None

    @property
    def source(self) -> str:
        """Such as "5 stars, May 2013". Empty if neither is known."""
        stars = [] if self.stars is None else [f"{self.stars:g} {'star' if self.stars == 1 else 'stars'}"]
        month = [] if self.date is None else [f"{self.date:%B %Y}"]
        return ", ".join(stars + month)


class Comparison(Struct):
    """The place scores above `beaten` of `peers` other places of `category` (null: any) within `scope`."""

    category: str | None
    scope: str
    peers: int
    beaten: int
    percentile: int


class Reason(Struct):
    """One claim about one aspect, with its proof. `positive` and `negative` count people."""

    aspect: str
    reason: str
    positive: int
    negative: int
    quote: Quote | None
    comparison: Comparison | None


class Highlight(Struct):
    """A thing that a place is praised or faulted for. `positive` and `negative` count people.

    `aspect` is null for a thing that belongs to none, and `quote` where no sentence is fit to be shown.
    """

    text: str
    aspect: str | None
    positive: int
    negative: int
    quote: Quote | None

    @property
    def praise(self) -> str:
        """The sentence that presents it as a highlight."""
        pronoun = "them" if self.text.endswith("s") and not self.text.endswith(_SINGULAR_ENDINGS) else "it"
        return f"Known for its {self.text}: {self.positive:,} people praise {pronoun}"


class Because(Struct):
    """A place that the user liked and that counts toward this one. `link` says what the two have in common."""

    place_id: str
    name: str | None
    link: str | None


class WishPart(Struct):
    """One thing that a wish asks for, or rules out if not `wanted`. `terms` are the reviews' words for it."""

    text: str
    wanted: bool
    terms: list[str]


class Wish(Struct):
    """How a wish was understood, with `summary` as a sentence to show. No review uses the `unknown` words."""

    text: str
    parts: list[WishPart]
    unknown: list[str]
    summary: str


class WishEvidence(Struct):
    """Why a place fits one wanted part of a wish, with `reason` as a sentence to show.

    `people` counts those who speak of it without complaint. `listed` is the place's name, category or attribute if
    that says so too, and `quote` is null where no sentence is fit to be shown.
    """

    part: str
    reason: str
    people: int
    listed: str | None
    quote: Quote | None


class Place(Struct):
    """`stars` follow its reviews. `category` is the one of its categories that a visitor would name."""

    place_id: str
    name: str | None
    address: str | None
    city: str | None
    lat: float | None
    lon: float | None
    categories: list[str]
    stars: float | None
    price: float | None
    category: str | None


class Item(Place):
    """A recommended place. `aspect` is null for an all-rounder, and `reason` too where the reviews support no claim."""

    rank: int
    score: float
    distance_km: float | None
    aspect: str | None = None
    reason: str | None = None
    positive: int | None = None
    negative: int | None = None
    quote: Quote | None = None
    comparison: Comparison | None = None
    other_reasons: list[Reason] = []
    caveat: Reason | None = None
    because: Because | None = None
    highlight: Highlight | None = None
    # With `open_at`: when it closes, and that in words, which may also be "open 24 hours" or "hours unknown".
    open_until: dt.datetime | None = None
    opening: str | None = None
    evidence: list[WishEvidence] = []  # with `want`


class Group(Struct):
    """Places that share a reason. The group "Others" has no aspects."""

    aspects: list[str]
    label: str
    place_ids: list[str]


ROW_COLUMNS = (
    *("user_id", "place_id", "rank", "score", "aspect", "reason", "name"),
    *("quote", "review_id", "caveat", "because", "distance_km", "quote_date", "quote_stars", "because_link"),
    *("highlight", "highlight_quote", "opening", "evidence", "evidence_quote"),
)


class Recommendations(Struct):
    user_id: str | None
    build: str
    items: list[Item]
    groups: list[Group]
    wish: Wish | None = None  # with `want`

    def rows(self) -> list[dict[str, Any]]:
        """A flat row for each item, with the keys of ROW_COLUMNS."""
        return [
            {
                "user_id": self.user_id,
                "place_id": item.place_id,
                "rank": item.rank,
                "score": item.score,
                "aspect": item.aspect,
                "reason": item.reason,
                "name": item.name,
                "quote": item.quote and item.quote.text,
                "review_id": item.quote and item.quote.review_id,
                "caveat": item.caveat and item.caveat.reason,
                "because": item.because and (item.because.name or item.because.place_id),
                "distance_km": item.distance_km,
                "quote_date": item.quote and item.quote.date,
                "quote_stars": item.quote and item.quote.stars,
                "because_link": item.because and item.because.link,
                "highlight": item.highlight and item.highlight.text,
                "highlight_quote": item.highlight and item.highlight.quote and item.highlight.quote.text,
                "opening": item.opening,
                "evidence": "; ".join(each.reason for each in item.evidence) or None,
                "evidence_quote": next((each.quote.text for each in item.evidence if each.quote), None),
            }
            for item in self.items
        ]

    def to_frame(self) -> "pl.DataFrame":
        import polars as pl

        return pl.DataFrame(self.rows(), schema=ROW_COLUMNS, infer_schema_length=None)


class Verdict(Struct):
    """Why a place is recommended to a user, or why not. `contributions` add up to `score`."""

    user_id: str
    build: str
    place: Place
    recommended: bool
    summary: str
    rank: int | None
    score: float | None
    contributions: dict[str, float]
    because: list[Because]
    reasons: list[Reason]
    caveat: Reason | None
    highlight: Highlight | None


class Year(Struct):
    """The people who praised and faulted an aspect in one year: at a place, and at those that it is compared with."""

    year: int
    positive: int
    negative: int
    peers_positive: int | None
    peers_negative: int | None


class PlaceAspect(Struct):
    """What a place's reviews say of one aspect. `reason` is null unless it is clearly praised or faulted."""

    aspect: str
    positive: int
    negative: int
    score: float
    lift: float
    praised: bool
    stands_out: bool
    faulted: bool
    reason: str | None
    quote: Quote | None
    comparison: Comparison | None
    quotes: list[Quote]
    years: list[Year]


class PlaceDetail(Place):
    open: bool
    state: str | None
    hours: Any
    attributes: Any
    checkins: int | None
    reviews: int
    cluster: str | None
    aspects: list[PlaceAspect]
    highlights: list[Highlight]
    complaints: list[Highlight]


class Review(Struct):
    """A review as it was written: unlike a quote, it has not been checked. `aspects` gives its polarity on each."""

    review_id: str
    user_id: str | None
    date: dt.date | None
    stars: float | None
    text: str | None
    aspects: dict[str, float]


class PlaceReviews(Struct):
    """One page of a place's reviews, out of the `total` that match."""

    place_id: str
    total: int
    reviews: list[Review]


class Found(Place):
    """A place that a search found."""

    open: bool
    distance_km: float | None
    reason: str | None
    open_until: dt.datetime | None = None
    opening: str | None = None


class Category(Struct):
    """`places` counts those that have not closed down."""

    name: str
    places: int


class Taste(Struct):
    """How many of a user's reviews mention and praise an aspect: `weight` of all mentions, `lift` times the usual."""

    aspect: str
    mentions: int
    praise: int
    weight: float
    lift: float


class UserDetail(Struct):
    user_id: str
    name: str | None
    reviews: int
    tastes: list[Taste]
    cluster: str | None
    likes: list[str] = []  # as they stated, like `cares`
    cares: list[str] = []


class Cluster(Struct):
    """The users and places whose strongest shingle is this set of aspects."""

    cluster_id: str
    aspects: list[str]
    users: int
    places: int


class AspectDetail(Struct):
    """`share` is of all mentions. An aspect that is not `citable` is too rare here to be given as a reason."""

    name: str
    label: str
    share: float
    citable: bool
    terms: list[str]


class Stored(Struct):
    """The outcome of a write. `created` is false if the id was there already."""

    id: str
    created: bool
    aspects: dict[str, float] = {}


class RejectedEvent(Struct):
    """`index` is its position in the batch, from 0."""

    index: int
    reason: str


class EventsStored(Struct):
    """How many events were new and how many were known already, and those that could not be stored."""

    stored: int
    repeated: int
    rejected: list[RejectedEvent]

    @property
    def created(self) -> bool:
        return self.stored > 0


class BuildSummary(Struct):
    """`analysed` counts the texts that were new to the text model, and `other_language` those of them that it did not
    read because they are not in English. `notes` say what the data lacked."""

    build: str
    places: int
    users: int
    reviews: int
    analysed: int
    stored_lists: int
    notes: list[str]
    seconds: dict[str, float]
    other_language: int = 0


class DatabaseStatus(Struct, omit_defaults=True):
    """The local Neo4j. One that is stopped has only the first two fields."""

    running: bool
    home: str
    pid: int | None = None
    uri: str | None = None
    browser: str | None = None
    username: str | None = None
    password_file: str | None = None
    log: str | None = None
