import io
import json
import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

from pers_graph.errors import Unavailable
from pers_graph.text.lines import classify_lines
from pers_graph.text.model import AspectSentimentModel
from pers_graph.text.quotes import readability

REVIEWS = [
    "Café night 😀  The pasta was delicious and the bread was wonderful. Tasty! The waiter was rude to us.",
    "We came on a Tuesday.",
    "",
    "Prices are very reasonable.",
]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The soup was delicious but our waitress was rude.", {"food": 1, "service": -1}),
        ("Although the staff were friendly, it is overpriced.", {"service": 1, "price": -1}),
        ("The shower was dirty and broken.", {"amenities": -1}),
        ("A short walk from the subway, so the location is ideal.", {"location": 1}),
        ("They love dogs and gave our puppy a treat.", {"pet": 1}),
        ("My cousin and I came on a Tuesday.", {}),
        ("", {}),
    ],
)
def test_each_aspect_has_its_own_polarity(model, signs, sentence, expected):
    assert signs(model, sentence) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "La pizza estaba muy buena y el menu es excelente.",
        "Le service est très bien et la location est parfaite.",
        "Das Hotel hat einen Pool und der Service war sehr gut.",
        "房间很干净。服务很好。",
        "Отличный сервис и очень вкусная pizza",
    ],
)
def test_other_languages_get_no_aspects(model, signs, sentence):
    assert signs(model, sentence) == {}


def test_foreign_dishes_in_english_are_read(model, signs):
    assert signs(model, "The pollo con mole and pico de gallo were delicious.")["food"] == 1


def test_a_review_has_a_row_and_a_quote_for_each_aspect(model):
    found = model.read(REVIEWS)
    assert found.select("row", "aspect", pl.col("polarity") > 0, "mentions").rows() == [
        (0, "food", True, 2),
        (0, "service", False, 1),
        (3, "price", True, 1),
    ]
    assert [REVIEWS[row][start:end] for row, start, end in found.select("row", "start", "end").rows()] == [
        "The pasta was delicious and the bread was wonderful.",
        "The waiter was rude to us.",
        "Prices are very reasonable.",
    ]
    assert 1 >= found["quotable"][0] > found["quotable"][2] > 0


@pytest.mark.parametrize(
    "poor",
    [
        "Good.",
        "But the noodles are made by hand and have a lovely bite.",
        "the noodles are made by hand and have a lovely bite",
        "I heard the noodles are made by hand and have a lovely bite.",
        "The noodles are made by hand, as www.example.com says.",
        "The noodles are made by hand" + " and have a lovely bite" * 9 + ".",
    ],
)
def test_a_quote_must_stand_alone(poor):
    sentences = pl.lit(pl.Series(["The noodles are made by hand and have a lovely bite.", poor]))
    good, bad = pl.select(readability(sentences)).to_series()
    assert bad < good / 2


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Liked: Location\nDisliked: The staff", {"location": 1, "service": -1}),
        ("Liked: The staff\nDisliked: Breakfast. The bed.", {"service": 1, "food": -1, "amenities": -1}),
        ("Disliked: Nothing, the staff were lovely", {"service": 1}),
        ("Disliked: The staff were lovely and so helpful, no complaints", {"service": 1}),
    ],
)
def test_a_half_gives_its_sense_to_what_it_names(model, signs, text, expected):
    assert signs(model, text) == expected


def test_each_phrase_has_its_own_opinion(model):
    parsed = model.parse(
        [
            "Hola, los tacos son muy buenos.",
            "The fish tacos were superb but the salsa was bland, and our waiter was kind.",
        ]
    )
    words = parsed.words.to_list()
    first = np.array([words.index(word) for word in ("tacos", "fish", "salsa", "waiter")])
    aspects, polarities = parsed.opinions(first, first + np.array([1, 2, 1, 1]))
    assert [[*parsed.names, None][aspect] for aspect in aspects] == [None, "food", "food", "service"]
    assert polarities.round().tolist() == [0, 1, -1, 1]


def test_classify_agrees_with_read(model):
    polarities = model.classify(REVIEWS)
    np.testing.assert_allclose(polarities[np.isfinite(polarities)], model.read(REVIEWS)["polarity"], atol=6e-4)


def test_texts_in_other_languages_are_counted(model):
    texts = [
        *REVIEWS,
        "La comida estaba muy buena.",
        "房间很干净。",
        "Das Zimmer war sehr klein und es ist laut. Rude staff.",
    ]
    assert model.count_foreign(texts, model.read(texts)["row"]) == 2


def test_a_text_reads_the_same_in_any_batch(model):
    together = model.read(["so " * 300 + "good food", *REVIEWS * 15_000, REVIEWS[0]])
    assert_frame_equal(together.filter(row=60_001).drop("row"), model.read(REVIEWS[:1]).drop("row"))


def test_no_texts_give_no_rows(model):
    assert model.read([]).schema == model.read([""]).schema == model.read(REVIEWS).schema
    assert model.classify([]).shape == (0, 7)


def test_a_saved_reader_reads_the_same_without_torch_or_spacy(model, tmp_path):
    model.save(tmp_path)
    opened = AspectSentimentModel.open(tmp_path)
    assert opened.aspects == model.aspects
    assert_frame_equal(opened.terms, model.terms)
    np.testing.assert_array_equal(opened.classify(REVIEWS), model.classify(REVIEWS))
    script = (
        "import sys, pathlib; from pers_graph.text.model import AspectSentimentModel;"
        "AspectSentimentModel.open(pathlib.Path(sys.argv[1])).read(['Fine.']);"
        "assert not {'torch', 'transformers', 'spacy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)


def test_a_damaged_model_names_the_cure(model, tmp_path):
    model.save(tmp_path)
    arrays = max(tmp_path.glob("*.npy"), key=lambda path: path.stat().st_size)
    arrays.write_bytes(arrays.read_bytes()[:5000])
    with pytest.raises(Unavailable, match="pers build"):
        AspectSentimentModel.open(tmp_path)


def test_classify_answers_every_line(model):
    answers = classify_lines(model, io.BytesIO(b"Delicious pizza!\r\n\n\xff\xfe\nRude\rstaff"), batch=3)
    found = [json.loads(line)["aspects"] for line in "".join(answers).splitlines()]
    assert [list(each) for each in found] == [["food"], [], [], ["service"]]
    assert found[0]["food"] > 0 > found[3]["service"]
