from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from pers_graph.aspects.mentions import MentionTables
from pers_graph.progress import Progress
from pers_graph.ranking.features.config import FeaturesConfig
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.history import Wording
from pers_graph.ranking.text_embedding import fit_embedder, with_texts
from tests.ranking.world import CHATTER, CUISINES, QUICK, make_corpus, train, visited


def writer_of(corpus, text):
    return replace(visited([30]), wording=Wording(np.array([30]), corpus.embedder.embed([text])))


def test_what_a_person_writes_turns_their_list(corpus, ranker):
    cuisines = corpus.places["categories"].list.last()
    lists = {name: ranker.rank([writer_of(corpus, f"I am a {name}fan")], Filters(), 20)[0].places for name in CUISINES}
    shares = np.array([[(cuisines.gather(places) == name).mean() for name in CUISINES] for places in lists.values()])
    assert np.diag(shares).mean() > shares.mean() + 0.05


def test_words_stand_in_for_missing_categories(corpus):
    bare = replace(corpus, places=corpus.places.with_columns(categories=None, name=None))
    words = train(bare, QUICK.overridden({"scorer": "popularity"})).snapshot.words
    busy = np.argsort(-np.bincount(corpus.visits["place"]))[:100]
    cuisines = corpus.places["categories"].list.last().to_numpy()[busy]
    alike, same = words.directions(busy) @ words.directions(busy).T, cuisines[:, None] == cuisines
    assert alike[same & ~np.eye(100, dtype=bool)].mean() > alike[~same].mean() + 0.1


def test_a_deleted_review_takes_its_words_with_it(corpus):
    assert not len(writer_of(corpus, "I like Sushi").without(30).wording.vectors)


def test_case_marks_and_unknown_words_make_no_difference(corpus):
    plain, marked, unknown, empty = corpus.embedder.embed(
        ["pizza sushi", "PIZZA,Sushi!! qwzx pizza", "qwzx \u732b", ""]
    )
    assert plain.any()
    assert np.array_equal(plain, marked)
    assert not unknown.any() and not empty.any()


def test_later_texts_teach_the_embedder_nothing():
    corpus = make_corpus(users=200)
    tables = MentionTables([], pl.Series(), corpus.visits.with_row_index("row").with_columns(is_tip=False), None)
    middle = corpus.visits["day"].median()

    def embedded(later_word):
        def read(reviews):
            return [
                f"{CHATTER[place % 31]} {CUISINES[place % 5]} {later_word if day > middle else 'secret ' + 'x' * row}"
                for row, place, day in reviews.select("row", "place", "day").iter_rows()
            ]

        return with_texts(corpus, tables, read, FeaturesConfig(), Progress())

    one, other = embedded("novelty"), embedded("pizza")
    assert np.array_equal(one.embedder.vectors, other.embedder.vectors)
    assert not np.array_equal(one.text_vectors, other.text_vectors)
    assert "secret" in one.embedder.words
    assert "xxx" not in one.embedder.words  # One review's own word is not kept.


@pytest.mark.parametrize("texts", [[], [""] * 30, ["the very same six words again"] * 30])
@pytest.mark.filterwarnings("error")
def test_too_little_text_gives_no_embedder(texts):
    embedder = fit_embedder(texts, np.arange(len(texts)), FeaturesConfig())
    assert embedder.embed(["anything"]).shape == (1, 0)
