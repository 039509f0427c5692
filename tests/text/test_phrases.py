"""Which runs of words are taken for things, and which spellings are one thing."""

import polars as pl
import pytest

from pers_graph import artifacts
from pers_graph.text.phrases.chunking import find_phrases
from pers_graph.text.phrases.lexicon import PhraseLexicon
from pers_graph.text.phrases.words import Words
from pers_graph.text.sentences import split_sentences
from pers_graph.text.tokens import flatten, split_words
from tests.text.lexicons import lexicon


def found(text, known=None):
    return find_phrases(Words(*flatten(split_words(split_sentences([text])["sentence"]))), known or lexicon())


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("The rooftop pool was lovely.", ["rooftop pool"]),
        ("We loved their amazing smoked brisket!", ["smoked brisket"]),
        ("The street noise kept us awake.", ["street noise"]),
        ("The duck fat fries were crisp.", ["duck fat fries"]),
        ("The adobada was superb.", ["adobada"]),
        ("Their mac & cheese is rich.", ["mac & cheese"]),
        ("The pad Thai is good during the happy hour.", ["pad thai", "happy hour"]),
        ("The wait was endless.", ["wait"]),
        ("The wine list is short, but the selection is good.", ["wine list"]),
        ("I had a bowl of soup.", ["soup"]),
        ("I loved the pool. Towels were extra.", ["pool", "towels"]),
    ],
)
def test_things_are_found_whole(text, phrases):
    assert found(text)["phrase"].to_list() == phrases


@pytest.mark.parametrize(
    "text",
    [
        "The food was great and the place is lovely.",
        "The owner, the cashier and the barista were kind.",
        "Marisol was great, and so was Zbigniew.",
        "The diner was good.",
        "We love Juniper Square.",
        "We could not wait.",
        "It is near the harbour, and there is no noise.",
        "The 4711 was great, the 寿司 was great, the 🍕 was great.",
        "",
    ],
)
def test_people_names_the_place_and_its_setting_are_no_things(text):
    assert found(text).is_empty()


@pytest.mark.parametrize(
    ("text", "targets"),
    [
        ("The brisket was tender.", [True]),
        ("What a great patio.", [True]),
        ("We had the brisket. It was tender.", [True]),
        ("We loved the brisket and the beans.", [True, True]),
        ("They never brought the water.", [False]),
        ("That was a terrible shock.", [False]),
        ("Ginger was lovely.", [False]),
    ],
)
def test_a_thing_is_a_target_only_where_it_is_itself_judged(text, targets):
    assert found(text)["is_target"].to_list() == targets


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("fish taco", "Fish Tacos"),
        ("cheese cake", "cheesecakes"),
        ("crème brûlée", "creme brulee"),
        ("mac & cheese", "mac and cheese"),
        ("omelette", "omelets"),
        ("guacamoli", "guacamole"),
        ("cannoli", "canolis"),
    ],
)
def test_spellings_of_one_thing_share_a_key(one, other):
    assert lexicon().key_of(one) == lexicon().key_of(other)


def test_different_things_do_not():
    things = ["batter", "butter", "beef", "beer", "suit", "suite", "pie", "pi", "glass", "grass"]
    assert len(set(map(lexicon().key_of, things))) == len(things)


def test_a_phrase_is_a_kind_of_each_of_its_endings():
    def endings(phrase):
        return lexicon().endings(pl.Series([phrase]))["text"].to_list()

    assert endings("grilled fish tacos") == ["tacos", "fish tacos", "grilled fish tacos"]
    assert endings("truffle mac & cheese") == ["mac and cheese", "truffle mac and cheese"]
    assert endings("pad thai") == ["pad Thai"] and endings("wine list") == ["wine list"]


def test_a_word_that_is_bound_to_its_pair_is_not_cut_from_it():
    reviews = ("We shared the mac and cheese. The cheese was sharp.",) * 60
    assert found("The lobster mac and cheese was rich.", lexicon(reviews))["phrase"].to_list() == [
        "lobster mac and cheese"
    ]


def test_a_lexicon_that_saw_no_review_still_finds_things(tmp_path):
    artifacts.save(lexicon(()), tmp_path)
    text = "The king bed was comfortable, but the shower pressure was weak."
    assert found(text, artifacts.load(PhraseLexicon, tmp_path))["phrase"].to_list() == ["king bed", "shower pressure"]


def test_a_thing_in_the_neighbourhood_is_not_judged_as_the_places_own(model):
    _, phrases = model.analyse(["There is a great bakery around the corner.", "The bakery is great."])
    assert phrases.filter(phrase="bakery").select("is_target", pl.col("quotable") > 0).rows() == [
        (False, False),
        (True, True),
    ]


def test_each_thing_gets_its_own_opinion_and_a_sentence_that_holds_it(model):
    text = "We went in May. The soup was delicious but the bread was awful. I had the brisket. It was wonderful."
    _, phrases = model.analyse(["Nothing to say.", text])
    views = phrases.rows_by_key("phrase", named=True, unique=True)
    assert set(phrases["row"]) == {1} and set(views) == {"soup", "bread", "brisket"}
    assert min(views["soup"]["polarity"], views["brisket"]["polarity"]) > 0.2 > -0.2 > views["bread"]["polarity"]
    assert all(phrase in text[view["start"] : view["end"]] for phrase, view in views.items())
    assert views["soup"]["quotable"] > 0 == views["brisket"]["quotable"]
    assert model.aspects[views["soup"]["aspect"]].name == "food"
