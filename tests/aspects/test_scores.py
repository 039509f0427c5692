import polars as pl

from pers_graph.aspects.scores import mean_strengths, score_places

LOVED, LUCKY, FAULTED, MIDDLING = range(4)
ROWS = [(LOVED, 0.9)] * 40 + [(LUCKY, 1.0)] + [(FAULTED, -0.8)] * 10 + [(MIDDLING, 0.7), (MIDDLING, 0.0)] * 20
VOICES = pl.DataFrame(ROWS, schema=["place", "polarity"], orient="row").with_columns(
    aspect=pl.lit("food"), mentions=1, weight=1.0
)
MEANS = mean_strengths(VOICES)


def scores(voices, means=MEANS):
    return dict(score_places(voices, means, shrinkage=8)["place", "score"].rows())


def test_one_rave_counts_for_less_than_steady_praise():
    scored = scores(VOICES)
    assert sorted(scored, key=scored.get) == [FAULTED, MIDDLING, LUCKY, LOVED]


def test_a_longer_opinion_counts_for_more_up_to_a_bound():
    few, many, endless = (scores(VOICES.with_columns(mentions=count))[LUCKY] for count in (1, 9, 500))
    assert few < many == endless


def test_faded_opinions_leave_a_place_nearer_the_average():
    fresh, faded = scores(VOICES), scores(VOICES.with_columns(weight=0.1))
    assert fresh[FAULTED] < faded[FAULTED] < faded[LOVED] < fresh[LOVED]


def test_a_build_with_no_mentions_can_score_a_later_review():
    assert scores(VOICES.head(1), mean_strengths(VOICES.clear()))[LOVED] > 0
