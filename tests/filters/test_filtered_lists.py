import pytest

from pers_graph.errors import BadInput

EVERY_PLACE = 1000


def ids(answer):
    return [item.place_id for item in answer.items]


@pytest.mark.parametrize(
    ("filters", "passes"),
    [
        ({"max_price": 2}, lambda place: place.price <= 2),
        ({"min_stars": 4}, lambda place: place.stars >= 4),
        ({"attribute": ["dogs allowed"]}, lambda place: place.attributes["DogsAllowed"]),
        ({"not_category": ["restaurants"]}, lambda place: "Restaurants" not in place.categories),
    ],
)
def test_every_kind_of_list_is_filtered(pers, filters, passes):
    usual = ids(pers.recommend("u1", n=EVERY_PLACE, explain="none"))
    wanted = {place for place in usual if passes(pers.place(place))}
    assert wanted < set(usual)
    assert wanted <= set(ids(pers.recommend("u1", n=EVERY_PLACE, explain="none", **filters)))
    for answer in (
        pers.recommend("u1", **filters),
        pers.recommend_new(cares=["food"], **filters),
        pers.recommend_group(["u1", "u2"], **filters),
        pers.similar("p1", **filters),
        *pers.recommend_many(["u2"], **filters),
    ):
        assert len(answer.items) == 10 and all(passes(pers.place(place)) for place in ids(answer))


def test_an_unknown_name_is_refused_with_the_nearest(pers):
    with pytest.raises(BadInput, match="The nearest are: Mexican"):
        pers.recommend("u1", categories=["Mexcian"])
    with pytest.raises(BadInput, match="The nearest are: DogsAllowed"):
        pers.recommend("u1", attribute=["DogAllowed"])


@pytest.mark.slow
def test_the_terminal_says_until_when(pers, town):
    (item,) = pers.recommend("u1", n=1, open_at="2027-01-08T19:30").items
    assert item.open_until.strftime("%H:%M") == pers.place(item.place_id).hours["Friday"][-5:]
    assert f" · {item.opening}" in town.pers("recommend", "u1", "-n", 1, "--open-at", "2027-01-08T19:30").stdout
    assert item.place_id in town.pers("search", item.name.lower(), "--open-at", "2027-01-08T19:30").stdout


def test_an_edit_holds_at_once_and_a_removed_place_leaves_stored_lists(spare_town):
    pers, filters = spare_town.service, {"open_at": "2027-01-08T04:00", "max_price": 1}
    user = pers.query("MATCH (u:User)-[:RECOMMENDED {rank: 1}]->() RETURN u.id AS id ORDER BY id DESC")[0]["id"]
    # One that other tests do not name.
    place = max(pers.recommend(user).items, key=lambda item: int(item.place_id[1:])).place_id
    assert place not in ids(pers.recommend(user, **filters))
    pers.edit_place(place, hours={"Friday": "03:00-05:00"}, price=1, categories=["Falconry"])
    assert ids(pers.recommend(user, categories=["falconry"], **filters)) == [place]
    assert place not in ids(pers.recommend(user, not_category=["Falconry"]))
    pers.delete_place(place)
    after = ids(pers.recommend(user))
    assert len(after) == 10 and place not in after
