"""Which sentences prove a claim at a glance."""

import polars as pl
import pytest

from pers_graph.explain.quotes.plainness import has_praise, judges_thing, stands_alone


@pytest.mark.parametrize(
    ("sentence", "phrase", "is_plain"),
    [
        ("The smoked brisket here is tender.", "brisket", True),
        ("Lovely staff, and their Mac & Cheese was rich.", "mac and cheese", True),
        ("We had a superb fish taco.", "fish tacos", True),
        ("I loved the rooftop pool!", "pool", True),
        ("The tacos were superb.", "fish tacos", False),
        ("The bread that came with the soup was superb.", "soup", False),
        ("It is a great lunch spot with a patio.", "patio", False),
        ("The mimosas are on the menu.", "mimosas", False),
        ("They have a great pool table.", "pool", False),
        ("The brisket was tender as well.", "brisket", False),
        ("The brisket was tender.. i mean it .", "brisket", False),
    ],
)
def test_a_plain_proof_judges_the_whole_phrase_and_stands_alone(sentence, phrase, is_plain):
    text = pl.col("text")
    table = pl.DataFrame({"text": [sentence], "phrase": [phrase]})
    assert table.select(stands_alone(text) & judges_thing(text, pl.col("phrase"))).item() == is_plain


def test_a_mere_report_is_no_praise():
    sentences = pl.Series("text", ["A waiter brought the quiche over.", "Their quiche, my favorite, sold out."])
    assert sentences.to_frame().select(has_praise(pl.col("text"))).to_series().to_list() == [False, True]
