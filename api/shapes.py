"""The shape of each request. These structs both parse it and describe it in the OpenAPI document."""

import datetime as dt
from typing import Annotated

from msgspec import Meta, Struct

from pers_graph.recommend.options import DEFAULT_FOUND, LARGEST_GROUP, Latitude, ListOptions, Longitude
from pers_graph.recommend.recommender import USERS_A_BATCH
from pers_graph.service.edits import LONGEST_ID, LONGEST_TEXT

LARGEST_BODY = 1 << 20
MOST_TEXTS = 1000
MOST_USERS_FOUND = 100

Name = Annotated[str, Meta(min_length=1, max_length=LONGEST_ID)]
Text = Annotated[str, Meta(max_length=LONGEST_TEXT)]
OwnId = Annotated[Name, Meta(description="Made from the content unless given.")]


class Shape(Struct, forbid_unknown_fields=True):
    """A misspelt filter is refused: ignoring it would give a wrong list."""


class NewcomerListing(ListOptions):
    likes: Annotated[tuple[str, ...], Meta(description="Ids of places that they like.")] = ()
    cares: Annotated[tuple[str, ...], Meta(description="Aspects that they care about.")] = ()


class GroupListing(ListOptions):
    user_ids: Annotated[list[str], Meta(min_length=1, max_length=LARGEST_GROUP, description="Who goes together.")]


class BatchListing(ListOptions):
    user_ids: Annotated[list[str], Meta(min_length=1, max_length=USERS_A_BATCH, description="A list for each.")]


class UserSearch(Shape):
    text: Annotated[str, Meta(description="A whole id, or the start of a name.")] = ""
    n: Annotated[int, Meta(ge=1, le=MOST_USERS_FOUND, description="How many users.")] = DEFAULT_FOUND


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
