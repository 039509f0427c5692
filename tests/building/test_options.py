"""Real builds with each of the options, on two sources."""

import json
import tomllib

import polars as pl
import pytest

from pers_graph import Pers
from pers_graph.loaders.town import write_town

pytestmark = pytest.mark.slow

ASPECTS = """
[food]
words = ["burrito"]

[staff]
reason = "Kind staff"
words = ["staff", "waiter", "server", "porter"]
"""
LODGE_TEXTS = ["The porter was so helpful.", "Our porter was rude.", "The porridge was delicious."]


def terms(pers):
    return {term for aspect in pers.aspects() for term in aspect.terms}


def test_options_take_effect_are_kept_and_an_unloaded_source_is_forgotten(scratch_home, graph, tmp_path):
    home, pers = scratch_home, Pers(scratch_home.settings, graph)
    write_town(tmp_path)
    pers.load("yelp", tmp_path, category=["Pizza", "Mexican"])
    stays = [(f"lodge{stay % 5}", f"guest{stay % 70}", 4, LODGE_TEXTS[stay % 3]) for stay in range(210)]
    pers.load("csv", pl.DataFrame(stays, ["place", "user", "rating", "text"], orient="row"), source="lodges")
    (tmp_path / "aspects.toml").write_text(ASPECTS)
    (tmp_path / "own.toml").write_text('[ranking]\nscorer = "popularity"\n[build]\nstored_list_reviews = 1000\n')

    options = ("--aspects", tmp_path / "aspects.toml", "--config", tmp_path / "own.toml", "--linking", "paper")
    first = json.loads(home.pers("build", *options, "--all-users", "--format", "json").stdout)
    assert [aspect.name for aspect in pers.aspects()] == ["food", "staff"] and "porter" in terms(pers)
    assert first["stored_lists"] == pers.query("MATCH (u:User) RETURN count(u) AS users")[0]["users"]
    assert any("aspects.linking" in note and "ranking.scorer" in note for note in first["notes"])
    assert tomllib.loads(home.pers("config", "--built").stdout)["ranking"]["scorer"] == "popularity"
    assert {item.place_id[:5] for item in pers.recommend("guest1").items} <= {"lodge"}
    user = pers.users(n=1)[0].user_id
    answer = pers.recommend(user)
    grouped = {(place, aspect) for group in answer.groups for place in group.place_ids for aspect in group.aspects}
    assert grouped == {
        (item.place_id, each.aspect)
        for item in answer.items
        for each in pers.place(item.place_id).aspects
        if each.positive > each.negative
    }

    second = pers.build()
    assert (second.analysed, second.stored_lists) == (0, 0) and pers.config(built=True).aspects.linking == "paper"

    pers.unload("lodges")
    third = pers.build()
    assert third.analysed == third.reviews and "porter" not in terms(pers)
    assert not pers.query("MATCH (t:Term {text: 'porter'}) RETURN t")
