"""What a place is praised and faulted for, from small tables of phrases."""

import polars as pl

from pers_graph.aspects.config import AspectsConfig
from pers_graph.aspects.highlights import find_highlights
from tests.aspects.talk import TODAY, YEAR
from tests.text.lexicons import lexicon

PLACES = pl.DataFrame(
    {"place": [0, 1], "name": ["Crêpe Corner Smokehouse", None], "city": "Town", "categories": [["Steakhouses"], []]}
)


def said(phrase, praise, faults=0, plain=0, **facts):
    """Each by a person of their own, unless `user` is given."""
    return [{"phrase": phrase, "polarity": sign} | facts for sign in [0.9] * praise + [-0.9] * faults + [0.0] * plain]


def highlights(rows):
    usual = {"place": 0, "day": TODAY, "aspect": 0, "is_target": True, "start": 0, "end": 9, "quotable": 0.5}
    table = pl.DataFrame([usual | {"row": number, "user": 1000 + number} | row for number, row in enumerate(rows)])
    return find_highlights(table, PLACES, lexicon(), AspectsConfig(), ["food", "service", "amenities"])


def claims(rows):
    return highlights(rows).claims.select("text", "is_praise", "positive", "negative").rows()


def test_praise_and_complaints_are_counted_across_spellings():
    rows = said("fish tacos", 2, 1) + said("fish taco", 3) + said("grilled fish tacos", 1) + said("wait", 1, 4)
    assert claims(rows) == [("wait", False, 1, 4), ("fish tacos", True, 6, 1)]


def test_a_thing_that_divides_people_is_neither():
    assert claims(said("brisket", 6, 5)) == []


def test_one_person_counts_once_by_their_latest_word():
    assert claims(said("brisket", 30, user=7)) == []
    changed_mind = said("brisket", 1, user=7, day=TODAY - 9) + said("brisket", 0, 1, user=7)
    assert claims(said("brisket", 4) + changed_mind) == [("brisket", True, 4, 1)]


def test_old_praise_gives_way_to_new_complaints():
    assert claims(said("brisket", 20, day=TODAY - 10 * YEAR) + said("brisket", 0, 12)) == [("brisket", False, 20, 12)]


def test_a_thing_that_is_only_named_in_passing_is_not_claimed():
    assert claims(said("water", 0, 9, is_target=False)) == []


def test_a_rare_thing_comes_before_one_that_is_named_everywhere():
    rows = said("guacamole", 10) + said("brisket", 8) + said("chicken", 12)
    assert [text for text, *_ in claims(rows)] == ["brisket", "guacamole"]


def test_the_places_name_and_category_are_no_highlights():
    rows = said("crepes", 9) + said("steak", 9) + said("crepe corner specials", 9) + said("lemon crepes", 4)
    assert [text for text, *_ in claims(rows)] == ["lemon crepes"]


def test_a_scrap_gives_way_to_the_whole_phrase_and_nothing_is_said_twice():
    assert [text for text, *_ in claims(said("prime rib", 8) + said("rib", 3))] == ["prime rib"]
    assert [text for text, *_ in claims(said("soba", 8) + said("soba noodles", 5))] == ["soba"]


def test_half_of_a_pair_gives_way_to_the_pair():
    rows = said("lobster mac", 8) + said("lobster mac and cheese", 4)
    assert [text for text, *_ in claims(rows)] == ["lobster mac and cheese"]


def test_a_trimming_is_a_highlight_only_where_many_praise_it():
    assert [text for text, *_ in claims(said("butter", 6) + said("brisket", 3))] == ["brisket"]
    assert [text for text, *_ in claims(said("honey butter", 6))] == ["honey butter"]
    assert [text for text, *_ in claims(said("butter", 20))] == ["butter"]


def test_no_place_is_known_for_its_wait():
    assert claims(said("wait", 9)) == []


def test_the_best_thing_of_a_vague_aspect_is_kept_beyond_the_first_five():
    dishes = [row for dish in ("brisket", "soba", "beans", "pie", "soup", "ribs") for row in said(dish, 9)]
    rows = dishes + said("patio", 4, aspect=2) + said("pool", 3, aspect=2) + said("delivery", 3, aspect=1)
    assert [text for text, *_ in claims(rows)][5:] == ["patio"]


def test_a_place_has_the_same_highlights_whatever_other_places_are_read_with_it():
    own = said("brisket", 5, 1, day=TODAY - 3 * YEAR) + said("wait", 0, 4)
    together = highlights(own + said("brisket", 0, 7, place=1) + said("beans", 3, place=1)).claims
    assert together.filter(place=0).equals(highlights(own).claims) and together.filter(place=1).height == 2


def test_witnesses_agree_with_their_claim_and_those_who_spell_it_so_come_first():
    rows = said("fish taco", 2) + said("fish tacos", 2, 1) + said("fish tacos", 1, quotable=0.0)
    assert sorted(highlights(rows).witnesses["row"][:2]) == [2, 3] and highlights(rows).witnesses.height == 4
