import random

import polars as pl
import pytest

from pers_graph.aspects.mentions import NEUTRAL_BAND
from pers_graph.progress import Progress
from pers_graph.settings import Settings
from pers_graph.text.aspects import load_aspects
from pers_graph.text.config import TextConfig
from pers_graph.text.training.pipeline import train_model

GYM_ASPECTS = """
[equipment]
reason = "Well equipped"
words = ["machine", "treadmill", "squat rack"]

[classes]
examples = ["The yoga class is a lot of fun.", "Spin classes are always full.", "I love the pilates sessions."]

[price]
words = ["membership", "fee"]
"""

GYM_TOPICS = [
    ["machines", "treadmills", "squat racks", "dumbbells and machines", "barbells and squat racks", "rowing machines"],
    ["yoga classes", "spin classes", "pilates sessions", "zumba classes", "boxing classes"],
    ["membership fees", "monthly fees", "prices"],
]
PRAISE, BLAME = ["great", "excellent", "fantastic", "very good"], ["terrible", "awful", "disappointing", "very bad"]
ASIDES = ["I joined in {}.", "My brother moved here in {}.", "I have been coming since {}."]


def gym_reviews(count):
    """Made-up reviews with no stars."""
    chance = random.Random(0)
    texts = []
    for _ in range(count):
        opinions = [
            f"{chance.choice(['The', 'Their', 'All the'])} {chance.choice(things)} are "
            f"{chance.choice(chance.choice([PRAISE, BLAME]))}."
            for things in chance.sample(GYM_TOPICS, 2)
        ]
        texts.append(" ".join([chance.choice(ASIDES).format(chance.choice(["May", "June", "spring"])), *opinions]))
    return pl.DataFrame({"text": texts, "stars": [None] * count}, schema={"text": pl.String, "stars": pl.Float32})


@pytest.fixture(scope="session")
def train():
    def train(sample, aspects):
        return train_model(
            sample, aspects, TextConfig(), corpus_size=len(sample), cache=Settings().cache, seed=0, progress=Progress()
        )

    return train


@pytest.fixture(scope="session")
def no_reviews():
    return gym_reviews(0)


@pytest.fixture(scope="session")
def model(train, no_reviews):
    """The least that a model can know: the packaged examples alone."""
    return train(no_reviews, load_aspects(None))


@pytest.fixture(scope="session")
def model_of_all(train, no_reviews):
    return train(no_reviews, load_aspects("all"))


@pytest.fixture(scope="session")
def gym_model(train, tmp_path_factory):
    path = tmp_path_factory.mktemp("aspects") / "gym.toml"
    path.write_text(GYM_ASPECTS)
    return train(gym_reviews(300), load_aspects(path))


@pytest.fixture(scope="session")
def signs():
    """The opinions that a model finds in a text, such as {"food": 1, "price": -1}. Neutral mentions are left out."""

    def signs(model, text):
        found = zip(model.aspects, model.classify([text])[0], strict=True)
        return {aspect.name: 1 if polarity > 0 else -1 for aspect, polarity in found if abs(polarity) > NEUTRAL_BAND}

    return signs
