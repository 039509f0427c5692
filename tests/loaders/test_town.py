import polars as pl
import pytest

from pers_graph.loaders import yelp
from pers_graph.loaders.town import planted_qualities, write_events, write_town


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    folder = tmp_path_factory.mktemp("town")
    write_town(folder)
    return folder


def test_a_seed_fixes_the_town(tmp_path):
    def written(name, seed):
        write_town(tmp_path / name, seed=seed, reviews=300, places=20, users=40, cities=2)
        return [file.read_bytes() for file in sorted((tmp_path / name).iterdir())]

    assert written("a", 1) == written("b", 1) != written("c", 2)


def test_it_loads_whole(town, stage):
    staged = stage(yelp.read(town))
    stored = {table: count.stored for table, count in staged.summary.counts.items()}
    assert (stored["places"], stored["users"], stored["reviews"]) == (150, 500, 6000)
    assert min(stored["tips"], stored["checkins"], stored["friendships"]) > 100
    assert staged.rejects == []
    assert set(staged.column("places", "open")) == {True, False}


def test_reviews_speak_of_the_planted_qualities(town):
    reviews = pl.read_ndjson(town / "review.json").join(planted_qualities(), left_on="business_id", right_on="place_id")
    bargain, dear = (pl.col("text").str.contains(words).mean() for words in ("bargain|value", "overpriced|too steep"))
    strong, faulty = (
        reviews.filter(rule).select(bargain, dear.alias("dear")).row(0)
        for rule in (pl.col("price") > 2, pl.col("price") < -1)
    )
    assert strong[0] > 5 * strong[1]
    assert faulty[1] > 3 * faulty[0]


def test_places_differ_in_hours_and_reviews_speak_of_their_draws(town):
    places = pl.read_ndjson(town / "business.json")
    assert places["hours"].n_unique() >= 10
    reviews = pl.read_ndjson(town / "review.json").join(places, on="business_id")
    with_jazz = reviews.filter(pl.col("text").str.contains("live jazz"))
    assert with_jazz.height > 30 and set(with_jazz["attributes"].struct["LiveMusic"]) == {"True"}


def test_its_events_are_of_its_people_and_places(town, tmp_path):
    write_events(tmp_path / "events.csv")
    written = pl.read_csv(tmp_path / "events.csv")
    assert set(written["event"]) == {"view", "click", "save"}
    assert set(written["user"]) < set(pl.read_ndjson(town / "user.json")["user_id"])
    assert set(written["place"]) <= set(pl.read_ndjson(town / "business.json")["business_id"])


def test_with_long_tails_most_write_once_and_a_few_write_hundreds(tmp_path):
    write_town(tmp_path, reviews=35_000, places=800, users=10_000, sentences=1, long_tails=True)
    reviews = pl.read_ndjson(tmp_path / "review.json")
    by_user, by_place = (reviews[column].value_counts()["count"] for column in ("user_id", "business_id"))
    assert (reviews.height, len(by_user), by_user.median()) == (35_000, 10_000, 1)
    assert by_user.max() > 200 and by_place.max() > 10 * by_place.median()
