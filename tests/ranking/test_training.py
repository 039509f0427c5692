from dataclasses import replace

import numpy as np
import polars as pl
import pytest
import torch

from pers_graph.errors import BadInput
from pers_graph.progress import Progress
from pers_graph.ranking import cataloguing
from pers_graph.ranking.calendar import last_day
from pers_graph.ranking.features.table import FeatureTable, coordinate_names, vector_of
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.fm import machine
from pers_graph.ranking.fm.examples import cutoffs, make_examples
from pers_graph.ranking.fm.learning import FieldLearner, fit_encoding, prior_field
from pers_graph.ranking.fm.scorer import FmScorer
from pers_graph.ranking.histories import histories
from pers_graph.ranking.history import History
from pers_graph.ranking.ranker import Ranker
from pers_graph.ranking.training import kept_embedder, training_data
from tests.ranking.world import QUICK, TODAY, in_city, make_corpus, train, visited, with_reviews


def make_catalog(corpus):
    return cataloguing.make_catalog(corpus, QUICK.regions)


def lists(ranker, people):
    return [ranked.places.tolist() for ranked in ranker.rank(people, Filters(), 10)]


def without(corpus, table, *columns):
    return replace(corpus, **{table: getattr(corpus, table).with_columns(**dict.fromkeys(columns, None))})


def test_no_feature_sees_the_future(corpus):
    """Rewrite all that came after a cut, bar the answers themselves. No example of that cut may change."""

    def examples(corpus):
        data, rng = training_data(corpus, QUICK, seed=0, progress=Progress()), np.random.default_rng(0)
        cutoff = next(cutoffs(data.timeline, QUICK.fm.examples, rng))
        return cutoff.days_ago, make_examples(data, cutoff, rng)

    def rewritten(since):
        future = corpus.visits["day"].to_numpy() > since
        stars = np.where(
            future, np.where(corpus.visits["stars"] >= 4, 9 - corpus.visits["stars"], 1), corpus.visits["stars"]
        )
        changed = replace(
            corpus,
            places=corpus.places.with_columns(~pl.col("open"), pl.col("checkins").reverse()),
            visits=corpus.visits.with_columns(stars=stars),
            polarity=np.where(future[:, None], -corpus.polarity, corpus.polarity),
            text_vectors=np.where(future[:, None], -corpus.text_vectors, corpus.text_vectors),
        )
        return with_reviews(
            changed,
            user=[0, 1, -1],
            place=[corpus.visits["place"][0], 6, 5],
            day=[since + 1] * 3,
            stars=[1.0, 2.0, 5.0],
        )

    days_ago, original = examples(corpus)
    cut = TODAY - int(days_ago)
    _, same = examples(rewritten(cut))
    for name in ("users", "items", "pairs"):
        assert np.array_equal(getattr(same, name).values, getattr(original, name).values), name
    assert np.array_equal(same.item_rows, original.item_rows)
    assert np.array_equal(same.liked, original.liked)
    _, different = examples(rewritten(cut - 1))
    assert not np.array_equal(different.items.values, original.items.values)


def test_the_machine_is_a_factorization_machine_in_both_torch_and_numpy():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(50, 3)).astype(np.float32)
    learner = FieldLearner(prior_field(list("abc"), {"a": 1, "c": -2}, 4), fit_encoding(features, (0, 0.5, 1)), rng)
    learner.weights.data = torch.from_numpy(rng.normal(size=learner.weights.shape).astype(np.float32))
    field = learner.learned()
    inputs, factors = field.encoding.encode(features.T).T, field.weights[1:]
    pairwise = np.einsum("ri,ij,rj->r", inputs, np.triu(factors.T @ factors, 1), inputs)
    expected = features @ field.prior_weights + inputs @ field.weights[0] + pairwise
    assert machine.score(field.sums(features.T)) == pytest.approx(expected, abs=1e-3)
    assert machine.score(learner(features).detach().numpy()) == pytest.approx(expected, abs=1e-3)


@pytest.mark.slow
def test_the_same_reviews_in_any_order_give_the_same_lists(corpus, ranker, people):
    backwards = replace(
        corpus, visits=corpus.visits.reverse(), polarity=corpus.polarity[::-1], text_vectors=corpus.text_vectors[::-1]
    )
    assert lists(train(backwards), people) == lists(ranker, people)


@pytest.mark.slow
def test_stray_dates_barely_move_the_lists(corpus, ranker, people):
    days = [TODAY + 3000, TODAY + 3001, TODAY + 3005, TODAY + 33_000, TODAY - 365_000]
    strayed = train(with_reviews(corpus, user=range(100, 105), place=range(100, 105), day=days, stars=[5.0] * 5))
    assert abs(strayed.now - ranker.now) <= 1
    kept = [len(set(a) & set(b)) for a, b in zip(lists(strayed, people), lists(ranker, people), strict=True)]
    assert np.mean(kept) >= 8.5


def test_the_last_day_of_a_small_dump_ignores_later_reviews():
    assert last_day(np.concatenate([np.arange(1000.0, 1100.0), [5000, 5001, 5002, np.nan]])) == 1099


def test_an_old_city_keeps_its_own_last_day(corpus):
    old = pl.col("place").is_in(in_city(corpus, "Brill").tolist())
    shifted = replace(corpus, visits=corpus.visits.with_columns(pl.col("day") - 3000 * old))
    ends = make_catalog(shifted).last_days
    assert ends[in_city(corpus, "Brill")] == pytest.approx(TODAY - 3000, abs=5)
    assert ends[in_city(corpus, "Alden")] == pytest.approx(TODAY, abs=5)


def test_places_without_coordinates_go_by_source_and_city(corpus):
    places = corpus.places.head(6).with_columns(
        source=pl.Series(["a", "a", "a", "b", "b", "c"]),
        city=pl.Series(["Alden", "alden", "Brill", None, None, None]),
        lat=pl.Series([40.0, None, None, None, None, None]),
    )
    regions = make_catalog(replace(corpus, places=places, visits=corpus.visits.clear())).regions
    assert (regions[0], regions[3]) == (regions[1], regions[4])
    assert len(set(regions)) == 4


def test_an_outlying_or_misplaced_place_is_not_left_alone(corpus):
    lat, city = corpus.places["lat"].to_numpy().copy(), corpus.places["city"].to_list()
    lat[:3], city[:3] = [40.5, 0.0, 60.0], ["Outskirts", "Alden", "Far Away"]
    places = corpus.places.with_columns(lat=lat, city=pl.Series(city))
    regions = make_catalog(replace(corpus, places=places)).regions
    assert regions[0] == regions[1] == regions[3] != regions[2]


def only_recent(corpus):
    return corpus.only(corpus.visits["day"].to_numpy() > TODAY - 100)


@pytest.mark.parametrize(
    ("thin", "note"),
    [
        (lambda corpus: without(corpus, "places", "lat", "lon"), "coordinates"),
        (lambda corpus: without(corpus, "places", "name", "categories", "price", "checkins", "open"), "category"),
        (lambda corpus: without(corpus, "visits", "stars"), "stars"),
        (lambda corpus: without(corpus, "visits", "day"), "date"),
        (lambda corpus: replace(corpus, friendships=corpus.friendships[:0]), "friendships"),
        (lambda corpus: replace(corpus, polarity=corpus.polarity * np.nan), "aspect"),
        (lambda corpus: replace(corpus, visits=corpus.visits.with_columns(user=-1)), "fixed weights"),
        (only_recent, "span only"),
        (lambda corpus: corpus.only(np.arange(len(corpus.visits)) < 5), "fixed weights"),
        (lambda corpus: corpus.only(np.zeros(len(corpus.visits), bool)), "fixed weights"),
    ],
)
@pytest.mark.filterwarnings("error")
def test_thin_data_still_builds_and_says_what_was_missing(ranker, thin, note, tmp_path):
    corpus = thin(make_corpus(users=120))
    train(corpus, QUICK).save(tmp_path)
    thinned = Ranker.open(tmp_path)
    assert any(note in line for line in thinned.notes)
    assert not ranker.notes
    people = [History(), History(position=(40.0, -80.0), cares=["food"]), visited([3]), *histories(corpus, range(5))]
    for ranked in [*thinned.rank(people, Filters(), 10), thinned.similar(3, Filters(), 10)]:
        assert len(ranked.places) == 10
        assert np.isfinite(ranked.scores).all()
    assert np.isfinite(thinned.breakdown(people[2], 4).score)


def test_check_ins_order_places_that_nobody_has_reviewed(corpus):
    places = (
        without(corpus, "places", "lat", "lon", "categories")
        .places.tail(4)
        .with_columns(checkins=pl.Series([3, 90, 0, 20]))
    )
    unreviewed = train(
        replace(corpus.only(np.zeros(len(corpus.visits), bool)), places=places, faulted=corpus.faulted[:, -4:])
    )
    assert lists(unreviewed, [History()]) == [[1, 3, 0, 2]]


def test_weights_are_kept_only_for_the_same_settings_and_nearly_the_same_reviews():
    corpus = make_corpus(users=200)
    last, draws = train(corpus, QUICK), np.random.default_rng(0).random(len(corpus.visits))

    def keeps(corpus, config=QUICK, seed=0):
        return train(corpus, config, seed, last).scorer.weights is last.scorer.weights

    barely = train(corpus.only(draws >= 0.02), QUICK, last=last)
    assert barely.scorer.weights is last.scorer.weights
    assert not np.array_equal(barely.snapshot.items.values, last.snapshot.items.values)
    assert not keeps(corpus.only(draws >= 0.2))
    assert not keeps(replace(corpus, visits=corpus.visits.with_columns(pl.col("place").reverse())))  # as many as before
    assert not keeps(corpus, seed=1)
    assert not keeps(replace(corpus, embedder=replace(corpus.embedder, vectors=-corpus.embedder.vectors)))
    assert kept_embedder(last, corpus.only(draws >= 0.02), QUICK, seed=0) is corpus.embedder
    assert kept_embedder(last, corpus.only(draws >= 0.2), QUICK, seed=0) is None
    assert not keeps(corpus, QUICK.overridden({"fm": {"factors": 8}}))


def test_features_are_matched_by_name_and_not_by_position(corpus, ranker):
    data = training_data(corpus, ranker.state.config, seed=0, progress=Progress())
    items = data.snapshot.items
    backwards = replace(data.snapshot, items=FeatureTable(items.names[::-1], items.values[:, ::-1]))
    scorer = FmScorer.with_weights(ranker.scorer.weights, replace(data, snapshot=backwards))
    assert np.array_equal(scorer.item_sums, ranker.scorer.item_sums)


def test_a_kind_of_feature_can_be_left_out():
    corpus = make_corpus(users=200)
    ranker = train(corpus, QUICK.overridden({"fm": {"without": ["distance"]}}))
    parts = ranker.breakdown(visited([30, 31]), 40).contributions
    assert parts["distance"] == 0 != parts["category"]
    with pytest.raises(BadInput, match=r"'weather'.*distance"):
        train(corpus, QUICK.overridden({"fm": {"without": ["weather"]}}))


def test_the_coordinates_of_a_vector_share_one_scale():
    sample = np.random.default_rng(0).normal(size=(500, 3)) * [1, 0.2, 1]
    encoding = fit_encoding(sample, (0, 0.5, 1), [*coordinate_names("words: said", 2), "distance: far"])
    assert encoding.features.tolist() == [0, 1, 2, 2]
    assert encoding.scales[0] == pytest.approx(encoding.scales[1])


def test_word_coordinates_are_read_only_where_most_visits_have_a_text(corpus, ranker):
    def coordinates(ranker):
        fields = ranker.scorer.weights.machine
        return [name for name in (*fields.user.names, *fields.item.names) if vector_of(name)]

    assert len(coordinates(ranker)) == 3 * corpus.text_vectors.shape[1] > 0
    small = make_corpus(users=120)
    one_in_four = np.arange(len(small.visits))[:, None] % 4 == 0
    terse = train(replace(small, text_vectors=small.text_vectors * one_in_four), QUICK)
    assert terse.scorer.weights.learned
    assert not coordinates(terse)
    assert np.isfinite(terse.breakdown(visited([30, 31]), 40).score)
