import pytest

from pers_graph.ranking.histories import histories
from tests.ranking.world import make_corpus, train


@pytest.fixture(scope="package")
def corpus():
    return make_corpus()


@pytest.fixture(scope="package")
def ranker(corpus):
    return train(corpus)


@pytest.fixture(scope="package")
def people(corpus):
    return histories(corpus, range(60))
