"""The shape of each request. These structs both parse it and describe it in the OpenAPI document."""

from typing import Annotated, Any

from msgspec import UNSET, Meta, Struct, UnsetType
from msgspec.structs import asdict

from pers_graph.events import Preferences
from pers_graph.limits import LONGEST_ID, LONGEST_NAME, LONGEST_POSTED_TEXT, MOST_CATEGORIES, RANGES
from pers_graph.recommend.options import (
    DEFAULT_FOUND,
    LARGEST_GROUP,
    City,
    Latitude,
    ListOptions,
    Longitude,
    Price,
    Stars,
)
from pers_graph.recommend.recommender import USERS_A_BATCH
from pers_graph.results import Polarities

LARGEST_BODY = 1 << 20
MOST_TEXTS = 1000
MOST_USERS_FOUND = 100

Id = Annotated[str, Meta(min_length=1, max_length=LONGEST_ID)]
Name = Annotated[str, Meta(min_length=1, max_length=LONGEST_NAME)]
PlaceName = Annotated[Name, Meta(description="The place's name.")]
Categories = Annotated[tuple[Name, ...], Meta(max_length=MOST_CATEGORIES, description='Such as ["Pizza", "Bars"].')]
Checkins = Annotated[int, Meta(ge=0, le=RANGES["checkins"][1], description="How many check-ins it has had.")]
Text = Annotated[str, Meta(max_length=LONGEST_POSTED_TEXT)]
OwnId = Annotated[Id, Meta(description="An id of your own. Made from the content unless given.")]
Hours = Annotated[
    dict[str, str], Meta(description='Such as {"Monday": "11:00-14:00,17:00-02:00"}. Leave out a closed day.')
]
Attributes = Annotated[dict[str, Any], Meta(description='All of them, such as {"OutdoorSeating": true}.')]
Day = Annotated[
    str, Meta(description="A day such as 2024-05-31, or a timestamp, from 1900 to tomorrow. Today unless given.")
]


class Shape(Struct, forbid_unknown_fields=True):
    """A misspelt filter is refused: ignoring it would give a wrong list."""


class NewcomerListing(ListOptions):
    likes: Annotated[tuple[str, ...], Meta(description="Ids of places that they like.")] = ()
    cares: Annotated[tuple[str, ...], Meta(description="Aspects that they care about.")] = ()


class GroupListing(ListOptions):
    """People who go together, and the options of their list."""

    user_ids: Annotated[tuple[str, ...], Meta(max_length=LARGEST_GROUP, description="Who goes together.")] = ()
    guests: Annotated[tuple[Preferences, ...], Meta(description="Those who come along and are no users.")] = ()


class BatchListing(ListOptions):
    """Many users, and the options of their lists."""

    user_ids: Annotated[list[str], Meta(min_length=1, max_length=USERS_A_BATCH, description="A list for each.")]


class UserSearch(Shape):
    text: Annotated[str, Meta(description="A whole id, or the start of a name.")] = ""
    n: Annotated[int, Meta(ge=1, le=MOST_USERS_FOUND, description="How many users.")] = DEFAULT_FOUND


class CategorySearch(Shape):
    city: City | None = None


class Texts(Shape):
    """Texts to analyse. They are not stored."""

    texts: Annotated[list[Text], Meta(max_length=MOST_TEXTS, description="Each of one sentence or many.")]


class NewReview(Shape, kw_only=True):
    """A review to store."""

    user_id: Annotated[Id, Meta(description="An unknown user is created. Leave it out for no author.")] | None = None
    place_id: Annotated[Id, Meta(description="The place that it is about.")]
    text: Annotated[Text, Meta(description="A review needs text, stars or both.")] = ""
    stars: Annotated[Stars, Meta(description="The author's rating.")] | None = None
    date: Day | None = None
    review_id: OwnId | None = None


class PlaceFields(Shape, kw_only=True):
    address: Annotated[Name, Meta(description="Its street address.")] | UnsetType | None = UNSET
    city: Annotated[Name, Meta(description="Its city.")] | UnsetType | None = UNSET
    state: Annotated[Name, Meta(description="Its state or province.")] | UnsetType | None = UNSET
    lat: Latitude | UnsetType | None = UNSET
    lon: Longitude | UnsetType | None = UNSET
    categories: Categories | UnsetType | None = UNSET
    open: Annotated[bool, Meta(description="false takes the place out of every list at once.")] | UnsetType = UNSET
    stars: Annotated[Stars, Meta(description="These count until reviewers give their own.")] | UnsetType | None = UNSET
    price: Annotated[Price, Meta(description="From 1 ($) to 4 ($$$$).")] | UnsetType | None = UNSET
    checkins: Checkins | UnsetType | None = UNSET
    hours: Hours | UnsetType | None = UNSET
    attributes: Attributes | UnsetType | None = UNSET

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in asdict(self).items() if value is not UNSET}


class NewPlace(PlaceFields):
    """A place to store."""

    name: PlaceName
    place_id: OwnId | None = None


class PlaceChange(PlaceFields):
    """Changes to a place. A field that is left out stays as it is. null empties it."""

    name: PlaceName | UnsetType = UNSET


class Classified(Struct):
    """What one text says."""

    aspects: Polarities


class Health(Struct, omit_defaults=True):
    """The answer to a probe."""

    status: Annotated[str, Meta(description='"ok" from /healthz, and "ready" from /readyz.')]
    build: (
        Annotated[str, Meta(description="The served build's id. Only /readyz tells it, and only to a reader.")] | None
    ) = None


class Failure(Struct):
    """The body of every error."""

    status: Annotated[int, Meta(description="The HTTP status.")]
    error: Annotated[str, Meta(description="The status in words.")]
    message: Annotated[str, Meta(description="The cause, and the cure.")]
