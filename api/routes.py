"""The routes under /v1. Each docstring is that route's entry in the OpenAPI document."""

from msgspec.structs import asdict

from pers_graph import results
from pers_graph.client import Pers
from pers_graph.errors import BadInput
from pers_graph.events import Event, Preferences
from pers_graph.recommend.options import ListOptions, SearchOptions
from pers_graph.recommend.place_reviews import ReviewOptions
from pers_graph.results import Recommendations, Stored

from . import shapes
from .routing import Routes

PLACES_A_BATCH = 20_000

lists, lookups, writes = SECTIONS = Routes("Recommendations"), Routes("Look-ups"), Routes("Writes", writes=True)


@lists("GET", "/users/{user_id}/recommendations")
def recommend(pers: Pers, user_id: str, query: ListOptions) -> Recommendations:
    """Places for a user, each with a reason and a quote."""
    return pers.recommend(user_id, **asdict(query))


@lists("GET", "/users/{user_id}/recommendations/{place_id}")
def explain(pers: Pers, user_id: str, place_id: str) -> results.Verdict:
    """Why this place is recommended to this user, or why not."""
    return pers.explain(user_id, place_id)


@lists("GET", "/recommendations")
def recommend_new(pers: Pers, query: shapes.NewcomerListing) -> Recommendations:
    """Places for someone unknown.

    Give any of: places they like, aspects they care about, and where they are. Nothing is stored.
    """
    return pers.recommend_new(**asdict(query))


@lists("POST", "/recommendations/group")
def recommend_group(pers: Pers, body: shapes.GroupListing) -> Recommendations:
    """One list for people who go together."""
    return pers.recommend_group(**asdict(body))


@lists("POST", "/recommendations/batch")
def recommend_many(pers: Pers, body: shapes.BatchListing) -> list[Recommendations]:
    """A list for each of many users, in their order.

    The number of users times the depth of each list may be 20,000 at most.
    """
    if len(body.user_ids) * body.window.stop > PLACES_A_BATCH:
        raise BadInput(f"A batch may rank {PLACES_A_BATCH:,} places in all. Send fewer users, or ask for fewer places.")
    return list(pers.recommend_many(**asdict(body)))


@lists("GET", "/clusters/{cluster_id}/recommendations")
def recommend_cluster(pers: Pers, cluster_id: str, query: ListOptions) -> Recommendations:
    """One list for a cluster's most typical users."""
    return pers.recommend_cluster(cluster_id, **asdict(query))


@lists("GET", "/places/{place_id}/similar")
def similar(pers: Pers, place_id: str, query: ListOptions) -> Recommendations:
    """Places like this one."""
    return pers.similar(place_id, **asdict(query))


@lookups("GET", "/places")
def search_places(pers: Pers, query: SearchOptions) -> list[results.Found]:
    """Search places by name, aspect, category, distance and the filters of a list.

    They come by their score for the aspect, else by how well the name fits, by distance and by their reviews.
    """
    return pers.search(**asdict(query))


@lookups("GET", "/places/{place_id}")
def place(pers: Pers, place_id: str) -> results.PlaceDetail:
    """A place with its aspects: their counts, quotes and course over the years."""
    return pers.place(place_id)


@lookups("GET", "/places/{place_id}/reviews")
def place_reviews(pers: Pers, place_id: str, query: ReviewOptions) -> results.PlaceReviews:
    """A place's reviews, the newest first, or only those behind one of its claims."""
    return pers.place_reviews(place_id, **asdict(query))


@lookups("GET", "/categories")
def categories(pers: Pers, query: shapes.CategorySearch) -> list[results.Category]:
    """The categories, commonest first."""
    return pers.categories(query.city)


@lookups("GET", "/users")
def search_users(pers: Pers, query: shapes.UserSearch) -> list[results.UserDetail]:
    """Search users by id or name, most active first."""
    return pers.users(**asdict(query))


@lookups("GET", "/users/{user_id}")
def user(pers: Pers, user_id: str) -> results.UserDetail:
    """A user's tastes and cluster."""
    return pers.user(user_id)


@lookups("GET", "/aspects")
def aspects(pers: Pers) -> list[results.AspectDetail]:
    """The aspects and their terms."""
    return pers.aspects()


@lookups("GET", "/clusters")
def clusters(pers: Pers) -> list[results.Cluster]:
    """The clusters of users and places that share aspects."""
    return pers.clusters()


@lookups("POST", "/classify")
def classify(pers: Pers, body: shapes.Texts) -> list[shapes.Classified]:
    """Find the aspects that each text speaks of, and how kindly."""
    return list(map(shapes.Classified, pers.classify(body.texts)))


@writes("POST", "/reviews")
def add_review(pers: Pers, body: shapes.NewReview) -> Stored:
    """Add a review.

    It is analysed at once, and changes the place's aspects and the user's next list. Sent twice, it is stored once.
    """
    return pers.add_review(**asdict(body))


@writes("DELETE", "/reviews/{review_id}")
def delete_review(pers: Pers, review_id: str) -> None:
    """Delete a review and its quotes.

    Loading its dump again does not bring it back.
    """
    pers.delete_review(review_id)


@writes("PUT", "/blocked-quotes/{review_id}")
def block_quote(pers: Pers, review_id: str) -> None:
    """Stop quoting a review, without deleting it.

    It still counts toward claims. The block outlasts builds and loads.
    """
    pers.block_quote(review_id)


@writes("DELETE", "/blocked-quotes/{review_id}")
def unblock_quote(pers: Pers, review_id: str) -> None:
    """Let a review be quoted again, from the next update."""
    pers.unblock_quote(review_id)


@writes("POST", "/events")
def add_events(pers: Pers, body: Event | list[Event]) -> results.EventsStored:
    """Add a view, click, save, visit, booking or dismissal, or a list of them.

    They shape the user's next list. Sent twice, an event is stored once. One that cannot be stored is listed under
    `rejected`, and the others are stored. If none can be, the reply is the first one's error.
    """
    return pers.add_events(body if isinstance(body, list) else [body])


@writes("PUT", "/users/{user_id}")
def set_preferences(pers: Pers, user_id: str, body: Preferences) -> None:
    """Store what a user says that they like and care about.

    It replaces what they said before. An unknown user is created.
    """
    pers.set_preferences(user_id, **asdict(body))


@writes("PUT", "/users/{user_id}/list")
def store_list(pers: Pers, user_id: str) -> None:
    """Write a user's current list to the graph.

    Neo4j Browser can then show it, as RECOMMENDED edges.
    """
    pers.store_lists([user_id])


@writes("DELETE", "/users/{user_id}")
def delete_user(pers: Pers, user_id: str) -> None:
    """Delete a user with all that they wrote and did.

    Loading their dump again does not bring them back.
    """
    pers.delete_user(user_id)


@writes("POST", "/places")
def add_place(pers: Pers, body: shapes.NewPlace) -> Stored:
    """Add a place.

    It can be found and reviewed at once, and is recommended from the next update.
    """
    return pers.add_place(**body.given())


@writes("PATCH", "/places/{place_id}")
def edit_place(pers: Pers, place_id: str, body: shapes.PlaceChange) -> None:
    """Correct a place, or mark it closed.

    No load changes these fields again.
    """
    pers.edit_place(place_id, **body.given())


@writes("DELETE", "/places/{place_id}")
def delete_place(pers: Pers, place_id: str) -> None:
    """Delete a place with its reviews and tips.

    Loading its dump again does not bring it back.
    """
    pers.delete_place(place_id)


@writes("PUT", "/users/{user_id}/not-interested/{place_id}")
def hide_place(pers: Pers, user_id: str, place_id: str) -> None:
    """Keep a place out of a user's lists."""
    pers.set_interest(user_id, place_id, False)


@writes("DELETE", "/users/{user_id}/not-interested/{place_id}")
def unhide_place(pers: Pers, user_id: str, place_id: str) -> None:
    """Let a place back into a user's lists."""
    pers.set_interest(user_id, place_id, True)
