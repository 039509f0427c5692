import polars as pl

from pers_graph.aspects.categories import Categories
from tests.aspects.talk import catalog, street

SIDELINES = ("Caterers", "Event Planning & Services")
TOWN = [
    *street(30, "Italian", "Restaurants"),
    *street(30, "Steakhouses", "Restaurants"),
    *street(30, "Seafood", "Restaurants"),
    *street(4, "Seafood", "Restaurants", *SIDELINES),
    *street(4, "Steakhouses", "Restaurants", *SIDELINES),
    *street(6, "Hotels", "Hotels & Travel", "Event Planning & Services"),
    *street(30, "Travel Agents", "Hotels & Travel"),
]


def fit(*places, texts=()):
    """These places come first, and each text is a review of the first."""
    reviews = pl.DataFrame({"place": [0] * len(texts), "text": texts}, {"place": pl.Int32, "text": pl.String})
    return Categories.fit(catalog([*places, *TOWN]), lambda _: [reviews])


def test_a_trattoria_that_also_caters_is_italian():
    assert fit(*street(1, "Restaurants", *SIDELINES, "Italian")).widening(0) == ["Italian", "Restaurants"]


def test_a_sideline_is_the_main_category_only_where_people_name_it():
    busy_sideline = street(30, "Italian", "Restaurants", *SIDELINES)
    caterer = street(1, "Restaurants", *SIDELINES)
    assert fit(*caterer, *busy_sideline, *street(90, "Italian", "Restaurants")).main[0] == "Restaurants"
    assert (
        fit(*caterer, *busy_sideline, *street(90, "Italian", "Restaurants"), texts=["Our caterer."]).main[0]
        == "Caterers"
    )


def test_its_reviews_or_its_name_decide_between_two_cuisines():
    both = ("Restaurants", "Seafood", "Steakhouses")
    assert fit(*street(1, *both), texts=["A fine steak.", "Huge steaks!", "Seafood too."]).main[0] == "Steakhouses"
    assert fit(*street(1, *both), texts=["Fresh seafood.", "Seafood galore.", "One steak."]).main[0] == "Seafood"
    assert fit(*street(1, *both, name="Harbour Seafood")).main[0] == "Seafood"
    assert fit(*street(1, *both, name="Harbour Steak")).main[0] == "Steakhouses"


def test_a_place_is_compared_with_the_kind_that_everyone_calls_it_even_if_it_is_not_listed_so():
    garden = street(1, "Seafood", "Restaurants", name="Garden Buffet")
    buffets = street(9, "Buffets", "Restaurants")
    called = fit(*garden, *buffets, texts=["A huge buffet.", "The best buffet in town."])
    assert called.widening(0) == ["Buffets", "Restaurants"] and called.main[0] == "Restaurants"
    assert fit(*garden, *buffets, texts=["Fresh oysters.", "A fine view."]).widening(0)[0] == "Seafood"


def test_a_heading_is_no_main_category():
    shops = [place for kind in ("Bakeries", "Delis", "Grocery", "Donuts") for place in street(6, kind, "Food")]
    categories = fit(*street(1, "Food", "Restaurants"), *shops, texts=["Good food."])
    assert categories.main[0] == "Restaurants" and categories.headings == {"Food"} and "Food" in categories.broad


def test_the_wider_category_is_a_real_one():
    categories = fit(*street(1, "Ramen", "Seafood", "Restaurants", name="Ramen Bay"), *street(1))
    assert categories.widening(0) == ["Ramen", "Restaurants"] and categories.widening(1) == []
    assert categories.parents["Hotels"] == "Hotels & Travel" and categories.broad == {"Restaurants"}
