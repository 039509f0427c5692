import numpy as np
import pytest

from pers_graph.text.aspects import load_aspects

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The treadmills are excellent but the yoga class was awful.", {"equipment": 1, "classes": -1}),
        ("The squat rack is terrible.", {"equipment": -1}),
        ("Their dumbbells are great.", {"equipment": 1}),
        ("Zumba classes are fantastic.", {"classes": 1}),
        ("It is too expensive.", {"price": -1}),
        ("My sister joined in June.", {}),
        ("The pizza was delicious.", {}),
    ],
)
def test_aspects_of_another_domain_are_learnt_without_stars(gym_model, signs, sentence, expected):
    assert signs(gym_model, sentence) == expected


def test_terms_are_placed_in_their_aspects(gym_model):
    placed = {term: aspect for aspect, term, _ in gym_model.terms.rows()}
    assert placed.items() >= {"treadmill": "equipment", "class": "classes", "fee": "price"}.items()
    assert "brother" not in placed
    assert all(terms["count"].is_sorted(descending=True) for terms in gym_model.terms.partition_by("aspect"))


def test_the_same_seed_gives_the_same_model(model, train, no_reviews):
    np.testing.assert_array_equal(train(no_reviews, load_aspects(None)).cnn.head, model.cnn.head)
