import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pers_graph.text.sentences import LONGEST, split_sentences
from pers_graph.text.tokens import split_words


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
    assert [texts[row][start:end] for row, _, start, end, _ in found.iter_rows()] == found["sentence"].to_list()
    assert "".join("".join(found["sentence"]).split()) == "".join("".join(texts).split())


@pytest.mark.parametrize("tag", ["<br>", "<BR/>", "<br />", "\r<br/><br/>"])
def test_an_html_break_ends_a_sentence(tag):
    text = f"good food{tag}slow staff"
    assert [text[start:end] for start, end in split_sentences([text])["start", "end"].rows()] == [
        "good food",
        "slow staff",
    ]


def test_a_half_lasts_to_the_end_of_its_line():
    texts = ["Fine\nLiked: Pool. Bar<br>Spa\nDisliked: The staff\nBye. Liked: no mark", "Disliked: Noise", "Next"]
    assert split_sentences(texts)["sentence", "half"].rows() == [
        ("Fine", 0),
        ("Pool.", 1),
        ("Bar", 1),
        ("Spa", 1),
        ("The staff", -1),
        ("Bye.", 0),
        ("Liked: no mark", 0),
        ("Noise", -1),
        ("Next", 0),
    ]


def test_words_marks_and_emoji_are_told_apart():
    (words,) = split_words(pl.Series(["So-so - didn\u2019t love it… 👍🏽👎 :( B&B"])).to_list()
    assert words == ["so", "so", "—", "didn't", "love", "it", "...", "👍", "👎", ":(", "b", "&", "b"]
