import math

import numpy as np
import pytest

from pers_graph.errors import BadInput, NotFound
from pers_graph.evaluation.on_graph import read_reviews
from pers_graph.progress import Progress
from pers_graph.ranking.config import RankingConfig
from pers_graph.ranking.histories import histories
from pers_graph.recommend.lists import Subject
from pers_graph.recommend.reads import read_people, read_stored


def ids(answer):
    return [item.place_id for item in answer.items]


@pytest.fixture(scope="module")
def regulars(pers):
    rows = pers.query("MATCH (u:User)-[:RECOMMENDED {rank: 1}]->() RETURN u.id AS id ORDER BY id LIMIT 40")
    return [row["id"] for row in rows]


@pytest.mark.parametrize("method", ["core", "rank", "dense", "none"])
def test_a_stored_list_is_the_live_answer(pers, regulars, method):
    assert all(read_stored(pers.graph, user, method) for user in regulars)
    live = list(pers.recommend_many(regulars, explain=method))
    assert [pers.recommend(user, explain=method) for user in regulars] == live


def test_every_user_gets_a_full_list_of_open_new_places(pers):
    users = pers.query("MATCH (u:User) RETURN u.id AS id, [(u)-[:WROTE]->()-[:REVIEWS]->(p) | p.id] AS been")
    closed = {row["id"] for row in pers.query("MATCH (p:Place {open: false}) RETURN p.id AS id")}
    assert closed and any(not user["been"] for user in users)
    for user, answer in zip(users, pers.recommend_many(user["id"] for user in users), strict=True):
        assert [item.rank for item in answer.items] == list(range(1, 11))
        assert not set(ids(answer)) & {*closed, *user["been"]}


@pytest.mark.parametrize("method", ["core", "rank", "dense"])
def test_groups_cover_the_list_and_each_has_its_reasons(pers, regulars, method):
    for answer in pers.recommend_many(regulars, explain=method):
        items = {item.place_id: item for item in answer.items}
        assert {place for group in answer.groups for place in group.place_ids} == set(items)
        for group in answer.groups:
            for item in map(items.get, group.place_ids):
                assert set(group.aspects) <= {item.aspect, *(other.aspect for other in item.other_reasons)}


def test_the_method_changes_neither_places_nor_their_aspects(pers, regulars):
    answers = [pers.recommend(regulars[0], explain=method) for method in ("core", "rank", "dense")]
    assert len({tuple((item.place_id, item.aspect) for item in answer.items) for answer in answers}) == 1


def test_pages_join_up(pers, regulars):
    pages = [pers.recommend(regulars[0], n=4, offset=offset) for offset in (0, 4, 8, 12)]
    whole = pers.recommend(regulars[0], n=16)
    assert [(i.rank, i.place_id) for page in pages for i in page.items] == [(i.rank, i.place_id) for i in whole.items]


@pytest.mark.parametrize("method", ["core", "rank", "dense"])
def test_per_group_fills_each_group_from_the_top_hundred(pers, regulars, method):
    answer, top = (
        pers.recommend(regulars[0], per_group=3, explain=method),
        pers.recommend(regulars[0], n=100, explain=method),
    )
    assert [(g.aspects, g.place_ids) for g in answer.groups] == [
        (g.aspects, g.place_ids[:3]) for g in top.groups if g.aspects
    ]
    assert set(ids(answer)) == {place for group in answer.groups for place in group.place_ids}


def test_filters(pers, regulars):
    user = regulars[0]
    usual = pers.recommend(user, n=30)
    first = usual.items[0]
    near = pers.recommend(user, lat=first.lat, lon=first.lon, radius_km=2)
    assert near.items and all(item.distance_km <= 2 for item in near.items)
    mexican = pers.recommend(user, categories=["mexican"], n=5)
    assert len(mexican.items) == 5 and all("Mexican" in item.categories for item in mexican.items)
    cheap = pers.recommend(user, aspect="price")
    assert [item.aspect for item in cheap.items] == ["price"] * 10
    assert set(ids(pers.recommend(user, among=ids(usual)[25:]))) == set(ids(usual)[25:])
    assert ids(pers.recommend(user, exclude=[first.place_id], n=3)) == ids(usual)[1:4]
    assert pers.recommend(user, among=[]).items == []


def test_someone_new(pers):
    popular, caring = pers.recommend_new(), pers.recommend_new(cares=["pet"])
    assert len(popular.items) == 10
    assert sum(i.aspect == "pet" for i in caring.items) > sum(i.aspect == "pet" for i in popular.items)
    liked = popular.items[0].place_id
    following = pers.recommend_new(likes=[liked])
    assert liked not in ids(following) and {i.because.place_id for i in following.items if i.because} == {liked}


def test_a_group_goes_where_none_of_them_has_been(pers, regulars):
    been = pers.query("MATCH (u)-[:WROTE]->()-[:REVIEWS]->(p) WHERE u.id IN $ids RETURN p.id AS id", ids=regulars[:2])
    answer = pers.recommend_group(regulars[:2])
    assert len(answer.items) == 10 and not set(ids(answer)) & {row["id"] for row in been}


def test_clusters_hold_users_and_get_lists(pers):
    clusters = pers.clusters()
    assert len(clusters) > 5 and sum(c.users for c in clusters) > 200 and sum(c.places for c in clusters) > 50
    answer = pers.recommend_cluster(clusters[0].cluster_id)
    assert len(answer.items) == 10 and sum(item.aspect in clusters[0].aspects for item in answer.items) >= 5


def test_similar_places_share_a_category(pers):
    place = pers.search(category="Mexican")[0]
    similar = pers.similar(place.place_id, n=5)
    assert place.place_id not in ids(similar) and sum("Mexican" in item.categories for item in similar.items) >= 3


def test_why_and_why_not(pers, regulars):
    user = regulars[0]
    listed = pers.recommend(user, n=12).items
    verdict = pers.explain(user, listed[2].place_id)
    assert (verdict.recommended, verdict.rank, verdict.reasons[0].reason) == (True, 3, listed[2].reason)
    assert math.isclose(sum(verdict.contributions.values()), listed[2].score, abs_tol=2e-3)
    assert "ranks 12" in pers.explain(user, listed[11].place_id).summary
    been = pers.query("MATCH ({id: $id})-[:WROTE]->()-[:REVIEWS]->(p {open: true}) RETURN p.id AS id", id=user)[0]["id"]
    assert "already reviewed" in pers.explain(user, been).summary


def test_search(pers):
    place = pers.search()[0]
    assert place.place_id in [found.place_id for found in pers.search(place.name[1:].upper())]
    near = pers.search(lat=place.lat, lon=place.lon, radius_km=1)
    distances = [found.distance_km for found in near]
    assert near[0].place_id == place.place_id and distances == sorted(distances) and distances[-1] <= 1
    cheap = [pers.place(found.place_id) for found in pers.search(aspect="price")]
    scores = [each.score for detail in cheap for each in detail.aspects if each.aspect == "price"]
    assert len(scores) == 20 and scores == sorted(scores, reverse=True)


@pytest.mark.parametrize(
    "options",
    [
        {"n": 0},
        {"n": 1001},
        {"explain": "x"},
        {"lat": 1},
        {"lat": math.nan, "lon": 0},
        {"radius_km": 0},
        {"aspect": "x"},
    ],
    ids=str,
)
def test_bad_arguments_are_named(pers, options):
    with pytest.raises(BadInput, match=next(iter(options))):
        pers.recommend("u1", **options)


def test_unknown_ids_are_named(pers):
    calls = [pers.recommend, pers.similar, pers.place, pers.user, pers.recommend_cluster]
    calls += [
        lambda id: pers.recommend_new([id]),
        lambda id: pers.explain("u1", id),
        lambda id: pers.recommend_group([id]),
    ]
    for call in calls:
        with pytest.raises(NotFound, match="nobody"):
            call("nobody' }) RETURN 1 //")


def test_cities_and_names_are_found_in_any_case_and_agree_with_other_searches(pers):
    city = pers.search()[0].city
    assert pers.search(city=city.swapcase(), aspect="price") == pers.search(aspect="price") != []
    with pytest.raises(BadInput, match=f"The nearest are: {city}"):
        pers.search(city=city[:-1])
    user = pers.user("u1")
    assert user in pers.users(user.name.swapcase(), n=100) and pers.users("u1") == [user]
    assert all(found.name.startswith(user.name) for found in pers.users(user.name.upper()))


def test_training_and_serving_see_the_same_history(pers):
    reviews, model = read_reviews(pers.graph, RankingConfig(), Progress()), pers.models.served(pers.graph)
    users = reviews.tables.user_ids[:80].to_list()
    people = read_people(pers.graph, users)[1]

    def described(history):
        rows = np.column_stack([history.places, history.stars, history.days, history.polarity])
        wording = [vector for vector in history.wording.vectors.tolist() if any(vector)]
        return sorted(map(repr, rows.tolist())), sorted(history.friend_places.tolist()), wording

    trained = [described(history) for history in histories(reviews.corpus, range(len(users)))]
    assert [described(Subject.of(people[user], model).history) for user in users] == trained
    assert any(friend_places and wording for _, friend_places, wording in trained)
