"""A floor on accuracy, for the model that has seen no review at all."""

from collections import defaultdict
from pathlib import Path

import pytest

SIGNS = {"+": 1, "-": -1}


def held_out():
    kinds = defaultdict(list)
    for line in Path(__file__).with_name("held_out.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            sentences = kinds[line.strip("[]")]
        elif "|" in line:
            labels, sentence = line.split("|")
            sentences.append(
                (sentence.strip(), {label[:-1]: SIGNS[label[-1]] for label in labels.split() if label[-1] in SIGNS})
            )
    return kinds


# A sentence counts only if every aspect and sign is right, and there is nothing more. Training differs with the
# processor and the number of threads, so each kind's floor is at least two sentences below what it scores.
FLOORS = {
    "plain": 0.5,
    "mixed": 0.5,
    "negation": 0.5,
    "praise by negation": 0.6,
    "used to be": 0.5,
    "another place": 0.3,
    "slang": 0.5,
    "emoji": 0.6,
    "neutral": 0.6,
    "no aspect": 0.4,
}
FLOOR_OF_ALL = 0.7  # Chance evens out over all the kinds, so this one can be nearer.


@pytest.mark.parametrize(
    ("kinds", "floor"),
    [
        *(pytest.param([kind], FLOORS[kind], id=kind) for kind in held_out()),
        pytest.param(list(held_out()), FLOOR_OF_ALL, id="all"),
    ],
)
def test_enough_sentences_are_read_exactly(model, signs, kinds, floor):
    sentences = [each for kind in kinds for each in held_out()[kind]]
    wrong = [sentence for sentence, expected in sentences if signs(model, sentence) != expected]
    assert len(sentences) - len(wrong) >= floor * len(sentences), wrong


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The staff were wonderful, the pasta was inedible.", {"service": 1, "food": -1}),
        ("No problems with the staff.", {"service": 1}),
        ("I wouldn't call the staff friendly.", {"service": -1}),
        ("The food is good, ambiance is average.", {"food": 1}),
        ("The apartment was spotless.", {"amenities": 1}),
        ("It is located inside the station on Elm Street.", {}),
    ],
)
def test_sentences_that_anyone_would_try(model, signs, sentence, expected):
    assert signs(model, sentence) == expected


OTHER_TRADES = {
    "The fairways and greens were in great shape.": {"grounds": 1},
    "The repair was sloppy, but the owner was polite.": {"workmanship": -1, "service": 1},
    "She gave me a fantastic haircut.": {"treatments": 1},
    "The store has a poor selection of tools.": {"selection": -1},
    "The guided tour was really entertaining.": {"activities": 1},
}


def test_other_kinds_of_place(model_of_all, signs):
    found = {sentence: signs(model_of_all, sentence) for sentence in OTHER_TRADES}
    assert not any("food" in each for each in found.values())
    wrong = [sentence for sentence, expected in OTHER_TRADES.items() if not found[sentence].items() >= expected.items()]
    assert len(wrong) <= 1, wrong  # Training differs a little with the number of threads.
