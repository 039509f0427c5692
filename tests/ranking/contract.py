"""What every scorer must do. A test class inherits it, and sets `name`."""

from dataclasses import replace

import numpy as np
import pytest

from pers_graph.ranking.filters import ANYWHERE, Filters
from pers_graph.ranking.history import History
from pers_graph.ranking.ranker import Ranker
from pers_graph.ranking.scorer import Query
from tests.ranking.world import CHAIN, CLOSED, QUICK, RUDE, in_city, make_corpus, train, visited

LOCAL = visited([30, 31, 32], mentioning="service")


class ScorerContract:
    name: str

    @pytest.fixture(scope="class")
    @classmethod
    def small(cls):
        return make_corpus(users=200)

    @pytest.fixture(scope="class")
    @classmethod
    def built(cls, small):
        return train(small, QUICK.overridden({"scorer": cls.name}))

    def scores(self, ranker, history=LOCAL, places=None):
        region = ranker.catalog.regions[history.places[0]] if len(history.places) else ANYWHERE
        places = np.arange(len(ranker.catalog)) if places is None else places
        return ranker.scorer.score(Query(history, region, ranker.snapshot), places)

    @pytest.mark.parametrize("history", [LOCAL, History(), visited([30], np.nan, np.nan)])
    def test_every_place_gets_a_finite_score(self, built, history):
        scores = self.scores(built, history)
        assert scores.shape == (len(built.catalog),)
        assert np.isfinite(scores).all()

    def test_places_differ(self, built):
        assert np.ptp(self.scores(built)) > 0

    def test_a_score_does_not_depend_on_the_other_places(self, built):
        some = np.array([90, 5, 500])
        assert self.scores(built, places=some) == pytest.approx(self.scores(built)[some], abs=1e-4)

    def test_the_same_seed_gives_the_same_scores(self, small, built):
        assert np.array_equal(self.scores(train(small, built.state.config)), self.scores(built))

    def test_saved_files_give_the_same_scores(self, built, tmp_path):
        built.save(tmp_path)
        assert all(path.is_file() for path in tmp_path.iterdir())
        assert np.array_equal(self.scores(Ranker.open(tmp_path)), self.scores(built))

    def test_regions_filters_and_rules_hold(self, small, built):
        (ranking,) = built.rank([LOCAL], Filters(), 1000)
        places = set(ranking.places)
        assert places - set(CHAIN) == set(in_city(small, "Alden")) - {*CHAIN, *CLOSED, *LOCAL.places, RUDE}
        assert len(places & set(CHAIN)) == 1
        assert (np.diff(ranking.scores) <= 0).all()
        assert set(built.rank_group([LOCAL, History()], Filters(city="Brill"), 5).places) < set(in_city(small, "Brill"))

    def test_contributions_add_up_to_the_score(self, built):
        (ranking,) = built.rank([LOCAL], Filters(), 3)
        breakdown = built.breakdown(LOCAL, int(ranking.places[2]))
        assert breakdown.rank == 3
        assert sum(breakdown.contributions.values()) == pytest.approx(ranking.scores[2], abs=1e-3)

    @pytest.mark.parametrize("reviews", [0, 5])
    def test_it_trains_on_next_to_nothing(self, small, built, reviews):
        thin = train(small.only(np.arange(len(small.visits)) < reviews), built.state.config)
        assert np.isfinite(self.scores(thin)).all()

    def test_it_trains_without_stars_dates_or_authors(self, small, built):
        bare = replace(small, visits=small.visits.with_columns(stars=None, day=None, user=-1))
        assert np.isfinite(self.scores(train(bare, built.state.config))).all()
