import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pers_graph.text.sentences import LONGEST, split_sentences
from pers_graph.text.tokens import SPECIAL_WORDS, Vocabulary, plain, split_words


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Lee paid $4.50 at 9 p.m. on Main St. today.", "Cheap!"],
        ["It was... fine.", "Really?!", "Yes..."],
        ["We waited...", "Nobody came."],
        ["Loved it 😍😍", "staff were sweet 👍", "back soon"],
        ['She said "no."', "We left (at last!) and went home."],
        ["See example.com for the menu."],
    ],
)
def test_sentences_end_where_a_reader_would_end_them(sentences):
    assert split_sentences([" ".join(sentences)])["sentence"].to_list() == sentences


def test_line_breaks_and_missing_spaces_end_sentences():
    assert split_sentences(["good food\r\n\nslow staff.Nice view"])["sentence"].to_list() == [
        "good food",
        "slow staff.",
        "Nice view",
    ]


@pytest.mark.parametrize("text", ["no stop in sight " * 200, "x" * 5000])
def test_a_text_with_no_full_stop_is_cut_up(text):
    assert split_sentences([text])["sentence"].str.len_chars().max() <= LONGEST


PIECES = st.sampled_from(["a", "É", "Dr.", ".", "...", "!", " ", "\n", "\u00a0", "😀", "4.5", '"', ")", "word " * 90])


@settings(deadline=None, derandomize=True)
@given(st.lists(st.lists(PIECES).map("".join), max_size=4))
def test_offsets_point_into_the_original_and_nothing_is_lost(texts):
    found = split_sentences(texts)
    assert [texts[row][start:end] for row, _, start, end in found.iter_rows()] == found["sentence"].to_list()
    assert "".join("".join(found["sentence"]).split()) == "".join("".join(texts).split())


@pytest.mark.parametrize(
    ("sentence", "lengths"),
    [
        ("great tacos but we waited", [2, 3]),
        ("but it was good though", [5]),
        ("although it is small, we liked it", [4, 4]),
        ("although it is small", [4]),
        ("word " * 70, [64, 6]),
        ("...", []),
    ],
)
def test_clauses_break_where_an_opinion_may_turn(sentence, lengths):
    sentences = ["", sentence, "and so, on"]
    vocabulary = Vocabulary([*SPECIAL_WORDS, *set(" ".join(plain(sentences)).split())])
    clauses = vocabulary.cut(vocabulary.whole(split_words(pl.Series(sentences))))
    assert clauses.lengths[clauses.sentence == 1].tolist() == lengths
