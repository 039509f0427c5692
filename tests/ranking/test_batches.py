from dataclasses import replace

import numpy as np
import pytest

from pers_graph.ranking.features.pairs import Candidates, pair_features
from pers_graph.ranking.features.users import make_profile, make_profiles
from pers_graph.ranking.history import History
from tests.ranking.world import in_city, visited, with_events


@pytest.mark.filterwarnings("error")
def test_a_batch_gives_each_person_the_features_that_they_get_alone(corpus, ranker, people):
    snapshot, region = ranker.snapshot, int(ranker.catalog.regions[0])
    odd = [
        History(),
        visited(in_city(corpus, "Brill")[:3]),
        visited(range(200), day=np.nan),
        with_events(History(), "dismissal", [5]),
        replace(with_events(visited([0, 10]), "save", [1, 2]), friend_places=np.array([0, 0, 3])),
    ]
    histories = [*odd, *people[:20]]
    places = np.random.default_rng(0).integers(len(snapshot.catalog), size=(len(histories), 30))
    places[:, :12] = np.arange(12)
    batch = make_profiles(snapshot, histories, region)
    together = pair_features(snapshot, batch, Candidates.gather(snapshot, places))
    for row, history in enumerate(histories):
        alone = make_profile(snapshot, history, region)
        assert batch.features.values[row] == pytest.approx(alone.features.values, abs=1e-4)
        for name, values in pair_features(snapshot, alone, Candidates.gather(snapshot, places[row])).items():
            assert together[name][row] == pytest.approx(values, abs=1e-3), name
