import msgspec
import polars as pl
from polars.testing import assert_frame_equal

from pers_graph.aspects.scores import mean_strengths, score_places

LOVED, LUCKY, FAULTED, MIDDLING = range(4)
ROWS = [(LOVED, 0.9)] * 40 + [(LUCKY, 1.0)] + [(FAULTED, -0.8)] * 10 + [(MIDDLING, 0.7), (MIDDLING, 0.0)] * 20
MENTIONS = pl.DataFrame(ROWS, schema=["place", "polarity"], orient="row").with_columns(
    aspect=pl.lit("food"), mentions=1
)
USUAL = mean_strengths(MENTIONS)


def test_one_rave_counts_for_less_than_steady_praise():
    scored = score_places(MENTIONS, USUAL, 8)
    assert scored.sort("score")["place"].to_list() == [FAULTED, MIDDLING, LUCKY, LOVED]
    assert scored.select("positive", "negative").rows() == [(40, 0), (1, 0), (0, 10), (20, 0)]


def test_a_longer_opinion_counts_for_more_up_to_a_bound():
    few, many, endless = (
        score_places(MENTIONS.with_columns(mentions=count), USUAL, 8)["score"][LUCKY] for count in (1, 9, 500)
    )
    assert few < many == endless


def test_a_place_scores_the_same_alone_with_a_stored_usual():
    stored = msgspec.json.decode(msgspec.json.encode(USUAL))
    assert_frame_equal(
        score_places(MENTIONS.filter(place=LUCKY), stored, 8), score_places(MENTIONS, USUAL, 8).filter(place=LUCKY)
    )


def test_a_build_with_no_mentions_can_score_a_later_review():
    assert score_places(MENTIONS.head(1), mean_strengths(MENTIONS.clear()), 8)["score"].item() > 0
