"""The shape of each request. These structs both parse it and describe it in the OpenAPI document."""

import datetime as dt
from typing import Annotated, Literal

from msgspec import Meta, Struct, field

from pers_graph.service.ask import DEFAULT_LENGTH, LONGEST_LIST, PER_GROUP_DEPTH
from pers_graph.service.edits import LONGEST_ID, LONGEST_TEXT
from pers_graph.service.recommending import LARGEST_GROUP, USERS_A_BATCH

LARGEST_BODY = 1 << 20
MOST_TEXTS = 1000
MOST_USERS_FOUND = 100

Length = Annotated[int, Meta(ge=1, le=LONGEST_LIST, description="How many places.")]
Offset = Annotated[int, Meta(ge=0, lt=LONGEST_LIST, description="How many places to skip.")]
Latitude = Annotated[float, Meta(ge=-90, le=90, description="Degrees north. Goes with lon.")]
Longitude = Annotated[float, Meta(ge=-180, le=180, description="Degrees east. Goes with lat.")]
Name = Annotated[str, Meta(min_length=1, max_length=LONGEST_ID)]
Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]
OwnId = Annotated[Name, Meta(description="Made from the content unless given.")]


class Shape(Struct, forbid_unknown_fields=True):
    """A misspelt filter is refused: ignoring it would give a wrong list."""


class Listing(Shape, kw_only=True):
    n: Length = DEFAULT_LENGTH
    offset: Offset = 0
    explain: Annotated[Literal["core", "rank", "dense", "none"], Meta(description="How to group the list.")] = "core"
    per_group: (
        Annotated[int, Meta(ge=1, le=PER_GROUP_DEPTH, description="Fill each group with this many of the top 100.")]
        | None
    ) = None
    lat: Latitude | None = None
    lon: Longitude | None = None
    radius_km: Annotated[float, Meta(gt=0, description="Around lat and lon, or else around the user.")] | None = None
    city: Annotated[str, Meta(description="Only places in this city.")] | None = None
    categories: Annotated[tuple[str, ...], Meta(description="Only places of any of these categories.")] = field(
        default=(), name="category"
    )
    aspect: Annotated[str, Meta(description="Only places that stand out for this aspect.")] | None = None
    among: Annotated[tuple[str, ...], Meta(description="Choose from these place ids.")] | None = None
    exclude: Annotated[tuple[str, ...], Meta(description="Leave these place ids out.")] = ()


class NewcomerListing(Listing):
    likes: Annotated[tuple[str, ...], Meta(description="Ids of places that they like.")] = ()
    cares: Annotated[tuple[str, ...], Meta(description="Aspects that they care about.")] = ()


class GroupListing(Listing):
    user_ids: Annotated[list[str], Meta(min_length=1, max_length=LARGEST_GROUP, description="Who goes together.")]


class BatchListing(Listing):
    user_ids: Annotated[list[str], Meta(min_length=1, max_length=USERS_A_BATCH, description="A list for each.")]


class PlaceSearch(Shape):
    name: Annotated[str, Meta(description="Part of the name, in any case.")] | None = None
    aspect: Annotated[str, Meta(description="Only places praised for this aspect, best first.")] | None = None
    category: Annotated[str, Meta(description="Only places of this category.")] | None = None
    city: Annotated[str, Meta(description="Only places in this city.")] | None = None
    lat: Latitude | None = None
    lon: Longitude | None = None
    radius_km: Annotated[float, Meta(gt=0, description="Around lat and lon.")] | None = None
    closed: Annotated[bool, Meta(description="Include closed places.")] = False
    n: Length = 20
    offset: Offset = 0


class UserSearch(Shape):
    text: Annotated[str, Meta(description="A whole id, or the start of a name.")] = ""
    n: Annotated[int, Meta(ge=1, le=MOST_USERS_FOUND, description="How many users.")] = 20


class Texts(Shape):
    texts: Annotated[list[Text], Meta(max_length=MOST_TEXTS, description="Each of one sentence or many.")]


class NewReview(Shape, kw_only=True):
    user_id: Annotated[Name, Meta(description="An unknown user is created. Leave it out for no author.")] | None = None
    place_id: Name
    text: Annotated[Text, Meta(description="A review needs text, stars or both.")] = ""
    stars: Annotated[float, Meta(ge=1, le=5)] | None = None
    date: Annotated[dt.date, Meta(description="Today unless given.")] | None = None
    review_id: OwnId | None = None


class NewPlace(Shape):
    name: Name
    place_id: OwnId | None = None
    address: Name | None = None
    city: Name | None = None
    state: Name | None = None
    lat: Latitude | None = None
    lon: Longitude | None = None
    categories: Annotated[tuple[Name, ...], Meta(max_length=100)] = ()


class PlaceChange(Shape):
    open: Annotated[bool, Meta(description="false takes the place out of every list at once.")]


class Classified(Struct):
    """A text's polarity, from -1 to 1, on each aspect that it mentions."""

    aspects: dict[str, float]


class Health(Struct, omit_defaults=True):
    status: str
    build: str | None = None


class Failure(Struct):
    """`error` is the status in words. `message` names the cause and the cure."""

    status: int
    error: str
    message: str
