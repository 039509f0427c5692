"""What PERS answers with. The command line's JSON and the HTTP API's bodies are these structs as they stand.

The descriptions of their fields make the API's reference.
"""

import datetime as dt
from typing import TYPE_CHECKING, Annotated, Any

from msgspec import Meta, Struct

if TYPE_CHECKING:
    import polars as pl

_SINGULAR_ENDINGS = ("ss", "us", "gras")

PlaceId = Annotated[str, Meta(description="The place's id.")]
UserId = Annotated[str, Meta(description="The user's id.")]
BuildId = Annotated[str, Meta(description="The id of the build that answered, with the number of any update.")]
PlaceName = Annotated[str | None, Meta(description="The place's name.")]
AspectName = Annotated[str, Meta(description='The name of an aspect, such as "service".')]
Praisers = Annotated[int, Meta(description="How many people praise it.")]
Critics = Annotated[int, Meta(description="How many people fault it.")]
StillOpen = Annotated[bool, Meta(description="false if it has closed down.")]
ClusterOf = Annotated[str | None, Meta(description="The id of its cluster. null if reviews say too little.")]
Polarities = Annotated[dict[str, float], Meta(description="The text's polarity, from -1 to 1, on each aspect in it.")]
OpenUntil = Annotated[dt.datetime | None, Meta(description="With open_at: the local time at which it closes.")]
Opening = Annotated[
    str | None, Meta(description='With open_at: "open until 2:00", "open 24 hours" or "hours unknown".')
]


class Quote(Struct):
    """A sentence, word for word from a review of the place, with that review's date and stars."""

    review_id: Annotated[str, Meta(description="The review that holds it.")]
    text: Annotated[str, Meta(description="As its author wrote it. Escape it in HTML.")]
    date: Annotated[dt.date | None, Meta(description="When the review was written.")] = None
    stars: Annotated[float | None, Meta(description="The review's stars, from 1 to 5.")] = None

    @property
    def source(self) -> str:
        """Such as "5 stars, May 2013". Empty if neither is known."""
        stars = [] if self.stars is None else [f"{self.stars:g} {'star' if self.stars == 1 else 'stars'}"]
        month = [] if self.date is None else [f"{self.date:%B %Y}"]
        return ", ".join(stars + month)


class Comparison(Struct):
    """How a place scores on an aspect beside others of its kind."""

    category: Annotated[str | None, Meta(description="The category of the other places. null means any.")]
    scope: Annotated[
        str, Meta(description='Where they are: within a distance such as "10 km", or in the same "city" or "source".')
    ]
    peers: Annotated[int, Meta(description="How many other places it is compared with.")]
    beaten: Annotated[int, Meta(description="How many of those score lower.")]
    percentile: Annotated[int, Meta(description="`beaten` as a percentage of `peers`.")]


Proof = Annotated[Quote | None, Meta(description="A sentence that proves it. null if none is fit to be shown.")]
Compared = Annotated[Comparison | None, Meta(description="How it ranks among like places. null if they are too few.")]


class Reason(Struct):
    """One claim about one aspect, with its proof."""

    aspect: AspectName
    reason: Annotated[str, Meta(description="The claim as a sentence to show.")]
    positive: Praisers
    negative: Critics
    quote: Proof
    comparison: Compared


class Highlight(Struct):
    """A thing that a place is praised or faulted for."""

    text: Annotated[str, Meta(description='The thing, such as "fish tacos".')]
    aspect: Annotated[str | None, Meta(description="The aspect that it belongs to, if any.")]
    positive: Praisers
    negative: Critics
    quote: Proof

    @property
    def praise(self) -> str:
        """The sentence that presents it as a highlight."""
        pronoun = "them" if self.text.endswith("s") and not self.text.endswith(_SINGULAR_ENDINGS) else "it"
        return f"Known for its {self.text}: {self.positive:,} people praise {pronoun}"


class Because(Struct):
    """A place that the user liked and that counts toward this one."""

    place_id: PlaceId
    name: PlaceName
    link: Annotated[str | None, Meta(description='What the two places have in common, such as "another Thai place".')]


class WishPart(Struct):
    """One thing that a wish asks for or rules out."""

    text: Annotated[str, Meta(description="The words of the wish that name it.")]
    wanted: Annotated[bool, Meta(description="false if the wish rules it out.")]
    terms: Annotated[list[str], Meta(description="The words that reviews use for it.")]


class Wish(Struct):
    """How a wish was understood."""

    text: Annotated[str, Meta(description="The wish as it was given.")]
    parts: Annotated[list[WishPart], Meta(description="What it asks for and rules out.")]
    unknown: Annotated[list[str], Meta(description="Its words that no review uses.")]
    summary: Annotated[str, Meta(description="A sentence to show. It also says when nothing fits.")]


class WishEvidence(Struct):
    """Why a place fits one wanted part of a wish."""

    part: Annotated[str, Meta(description="The `text` of that part.")]
    reason: Annotated[str, Meta(description="A sentence to show.")]
    people: Annotated[int, Meta(description="How many people speak of it without complaint.")]
    listed: Annotated[str | None, Meta(description="The place's name, category or attribute, if that says so too.")]
    quote: Proof


class Place(Struct):
    """A restaurant, shop, hotel or other place. What its source did not give is null."""

    place_id: PlaceId
    name: PlaceName
    address: Annotated[str | None, Meta(description="Its street address.")]
    city: Annotated[str | None, Meta(description="Its city.")]
    lat: Annotated[float | None, Meta(description="Degrees north.")]
    lon: Annotated[float | None, Meta(description="Degrees east.")]
    categories: Annotated[list[str], Meta(description="All of its categories.")]
    stars: Annotated[float | None, Meta(description="From 1 to 5: the mean of each reviewer's latest stars.")]
    price: Annotated[float | None, Meta(description="Its price level, from 1 ($) to 4 ($$$$).")]
    category: Annotated[str | None, Meta(description="The one category that a visitor would name.")]


class Item(Place):
    """A recommended place."""

    rank: Annotated[int, Meta(description="Its position in the whole list, from 1.")]
    score: Annotated[float, Meta(description="Higher is better. Compare it only within a list.")]
    distance_km: Annotated[
        float | None, Meta(description="From lat and lon, or else from the user's usual places or the city asked for.")
    ]
    aspect: Annotated[str | None, Meta(description="The aspect that `reason` names. null for an all-rounder.")] = None
    reason: Annotated[str | None, Meta(description="Why to go, as a sentence. null if nothing is praised.")] = None
    positive: Annotated[int | None, Meta(description="How many people praise what `reason` names.")] = None
    negative: Annotated[int | None, Meta(description="How many people fault it.")] = None
    quote: Proof = None
    comparison: Compared = None
    other_reasons: Annotated[list[Reason], Meta(description="Its reasons for the other groups that hold it.")] = []
    caveat: Annotated[Reason | None, Meta(description="A complaint that this person should know of.")] = None
    because: Annotated[Because | None, Meta(description="A liked place that led to this one.")] = None
    highlight: Annotated[Highlight | None, Meta(description="A dish or other thing that it is known for.")] = None
    open_until: OpenUntil = None
    opening: Opening = None
    evidence: Annotated[list[WishEvidence], Meta(description="With want: why it fits each part of the wish.")] = []

    @property
    def warning(self) -> str | None:
        """The sentence that presents its caveat, after any praise."""
        if self.caveat is None:
            return None
        return f"But {self.caveat.reason}" if self.highlight or self.reason or self.evidence else self.caveat.reason


class Group(Struct):
    """Places that share a reason."""

    aspects: Annotated[list[str], Meta(description='What the places share. Empty for "Others".')]
    label: Annotated[str, Meta(description="A heading to show.")]
    place_ids: Annotated[list[str], Meta(description="Its places, in the method's order.")]


ROW_COLUMNS = (
    *("user_id", "place_id", "rank", "score", "aspect", "reason", "name"),
    *("quote", "review_id", "caveat", "because", "distance_km", "quote_date", "quote_stars", "because_link"),
    *("highlight", "highlight_quote", "opening", "evidence", "evidence_quote"),
)


class Recommendations(Struct):
    """A list of places."""

    user_id: Annotated[str | None, Meta(description="Whose list it is. null unless it is for one user.")]
    build: BuildId
    items: Annotated[list[Item], Meta(description="The places, the best first.")]
    groups: Annotated[list[Group], Meta(description="The places by reason. One may be in several groups.")]
    wish: Annotated[Wish | None, Meta(description="With want: how the wish was understood.")] = None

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
    """Why a place is recommended to a user, or why not."""

    user_id: UserId
    build: BuildId
    place: Annotated[Place, Meta(description="The place that was asked about.")]
    recommended: Annotated[bool, Meta(description="Whether it is among the user's first ten.")]
    summary: Annotated[str, Meta(description="The verdict as a sentence to show.")]
    rank: Annotated[int | None, Meta(description="Its position in the user's list. null if a rule keeps it out.")]
    score: Annotated[float | None, Meta(description="As in a list. null if the ranker does not know it yet.")]
    contributions: Annotated[dict[str, float], Meta(description="The parts of the score. They add up to it.")]
    because: Annotated[list[Because], Meta(description="Liked places that count toward it.")]
    reasons: Annotated[list[Reason], Meta(description="What it is praised for, the most fitting first.")]
    caveat: Annotated[Reason | None, Meta(description="A complaint that this user should know of.")]
    highlight: Annotated[Highlight | None, Meta(description="A dish or other thing that it is known for.")]


class Year(Struct):
    """The people who praised and faulted an aspect in one year: at a place, and at those that it is compared with."""

    year: Annotated[int, Meta(description="The calendar year.")]
    positive: Praisers
    negative: Critics
    peers_positive: Annotated[int | None, Meta(description="The same at the other places, added up.")]
    peers_negative: Annotated[int | None, Meta(description="The same at the other places, added up.")]


class PlaceAspect(Struct):
    """What a place's reviews say of one aspect."""

    aspect: AspectName
    positive: Praisers
    negative: Critics
    score: Annotated[float, Meta(description="How good the reviews say it is, from -1 to 1.")]
    lift: Annotated[float, Meta(description="Its share of the place's praise, over the usual share.")]
    praised: Annotated[bool, Meta(description="Whether it is clearly praised, and so may be a reason.")]
    stands_out: Annotated[bool, Meta(description="Whether it is also praised more than is usual.")]
    faulted: Annotated[bool, Meta(description="Whether it is clearly faulted.")]
    reason: Annotated[str | None, Meta(description="The claim as a sentence, if it is praised or faulted.")]
    quote: Proof
    comparison: Compared
    quotes: Annotated[list[Quote], Meta(description="All the sentences that prove the claim, the best first.")]
    years: Annotated[list[Year], Meta(description="The counts for each year, the earliest first.")]


class PlaceDetail(Place):
    """A place with all that is known of it."""

    open: StillOpen
    state: Annotated[str | None, Meta(description="Its state or province.")]
    hours: Annotated[Any, Meta(description='Such as {"Monday": "11:00-22:00"}. null if unknown.')]
    attributes: Annotated[Any, Meta(description='Such as {"OutdoorSeating": true}. null if unknown.')]
    checkins: Annotated[int | None, Meta(description="How many check-ins its source counted.")]
    reviews: Annotated[int, Meta(description="How many reviews it has.")]
    cluster: ClusterOf
    aspects: Annotated[list[PlaceAspect], Meta(description="What reviews say of each, the most discussed first.")]
    highlights: Annotated[list[Highlight], Meta(description="Things that it is praised for, the strongest first.")]
    complaints: Annotated[list[Highlight], Meta(description="Things that it is faulted for, the strongest first.")]


class Review(Struct):
    """A review as it was written: unlike a quote, it has not been checked."""

    review_id: Annotated[str, Meta(description="The review's id.")]
    user_id: Annotated[str | None, Meta(description="Its author, if it has one.")]
    date: Annotated[dt.date | None, Meta(description="When it was written.")]
    stars: Annotated[float | None, Meta(description="From 1 to 5.")]
    text: Annotated[str | None, Meta(description="The whole text. Escape it in HTML.")]
    aspects: Polarities


class PlaceReviews(Struct):
    """One page of a place's reviews."""

    place_id: PlaceId
    total: Annotated[int, Meta(description="How many reviews match, on all pages.")]
    reviews: Annotated[list[Review], Meta(description="This page of them, the newest first.")]


class Found(Place):
    """A place that a search found."""

    open: StillOpen
    distance_km: Annotated[float | None, Meta(description="From lat and lon, if given.")]
    reason: Annotated[str | None, Meta(description="With `aspect`: the claim as a sentence.")]
    open_until: OpenUntil = None
    opening: Opening = None


class Category(Struct):
    """A kind of place."""

    name: Annotated[str, Meta(description="As the filters take it.")]
    places: Annotated[int, Meta(description="How many places have it and have not closed down.")]


class Taste(Struct):
    """How much a user's reviews speak of an aspect."""

    aspect: AspectName
    mentions: Annotated[int, Meta(description="How many of the user's reviews mention it.")]
    praise: Annotated[int, Meta(description="How many of them praise it.")]
    weight: Annotated[float, Meta(description="Its share of all the user's mentions, from 0 to 1.")]
    lift: Annotated[float, Meta(description="That share over the usual one. Above 1, they care more than most.")]


class UserDetail(Struct):
    """A user, and what they care about."""

    user_id: UserId
    name: Annotated[str | None, Meta(description="The user's name.")]
    reviews: Annotated[int, Meta(description="How many reviews they have written.")]
    tastes: Annotated[list[Taste], Meta(description="What their reviews speak of, the highest lift first.")]
    cluster: ClusterOf
    likes: Annotated[list[str], Meta(description="Ids of the places that they said they like.")] = []
    cares: Annotated[list[str], Meta(description="The aspects that they said they care about.")] = []
    events: Annotated[dict[str, int], Meta(description="How many events of each kind are stored for them.")] = {}


class Cluster(Struct):
    """The users and places whose strongest shingle is this set of aspects."""

    cluster_id: Annotated[str, Meta(description="Its aspects, joined by +.")]
    aspects: Annotated[list[str], Meta(description="What its users care about and its places stand out for.")]
    users: Annotated[int, Meta(description="How many users it has.")]
    places: Annotated[int, Meta(description="How many places it has.")]


class AspectDetail(Struct):
    """A side of places that reviews judge, such as food or service."""

    name: Annotated[str, Meta(description="As filters and reasons spell it.")]
    label: Annotated[str, Meta(description="The words with which a reason praises it.")]
    share: Annotated[float, Meta(description="Its share of all mentions, from 0 to 1.")]
    citable: Annotated[bool, Meta(description="false if it is too rare here to be given as a reason.")]
    terms: Annotated[list[str], Meta(description="The words that reviews use for it, the commonest first.")]


class Stored(Struct):
    """The outcome of a write."""

    id: Annotated[str, Meta(description="The id of the review or place.")]
    created: Annotated[bool, Meta(description="false if it was there already.")]
    aspects: Polarities = {}


class RejectedEvent(Struct):
    """An event that could not be stored."""

    index: Annotated[int, Meta(description="Its position in the batch, from 0.")]
    reason: Annotated[str, Meta(description="What is wrong with it.")]


class EventsStored(Struct):
    """The outcome of sending events."""

    stored: Annotated[int, Meta(description="How many events were new.")]
    repeated: Annotated[int, Meta(description="How many were known already.")]
    rejected: Annotated[list[RejectedEvent], Meta(description="Those that could not be stored.")]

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


class UpdateSummary(Struct):
    """`reviews` counts new reviews and tips, and `places` and `users` those that had changed. If the models were due,
    `full_build` tells of the build that ran instead, and `reason` says why."""

    build: str
    reviews: int = 0
    places: int = 0
    new_places: int = 0
    users: int = 0
    seconds: dict[str, float] = {}
    full_build: BuildSummary | None = None
    reason: str | None = None


class Freshness(Struct):
    """How current the served data is. Ages count from the start of the last update or build, and of the last build."""

    build: str
    data_age_seconds: float
    build_age_seconds: float
    pending_changes: int  # places and users that await an update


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
