"""A floor on accuracy, for the model that has seen no review at all."""

from collections import defaultdict
from pathlib import Path

import pytest

SIGNS = {"+": 1, "-": -1, "=": 0}


def held_out():
    kinds = defaultdict(list)
    for line in Path(__file__).with_name("held_out.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            sentences = kinds[line.strip("[]")]
        elif "|" in line:
            labels, sentence = line.split("|")
            sentences.append((sentence.strip(), {label[:-1]: SIGNS[label[-1]] for label in labels.split()}))
    return kinds


@pytest.mark.parametrize(("kind", "floor"), [("plain", 0.4), ("no aspect", 0.6)])
def test_most_sentences_of_a_kind_are_read_exactly(model, signs, kind, floor):
    sentences = held_out()[kind]
    wrong = [sentence for sentence, expected in sentences if signs(model, sentence) != expected]
    assert len(wrong) <= (1 - floor) * len(sentences), wrong
