from pathlib import Path

import numpy as np

from pers_graph.text.tokens import Vocabulary, words_in
from pers_graph.text.training.composed import from_templates, join_pairs
from pers_graph.text.training.labelled import COMPLAINT, PRAISE
from pers_graph.text.training.written import Clause, aspects_in, label_examples, read_examples, texts_of


def test_a_label_inside_a_line_holds_until_the_next(tmp_path):
    (tmp_path / "more.txt").write_text("[noise-]\nLoud.\n[food+] Good soup, [noise-] loud band.\n")
    examples = read_examples(tmp_path / "more.txt")
    assert "noise" in aspects_in(examples)
    labels = label_examples(examples[-2:], ["food", "noise"], Vocabulary([]))
    assert labels.mentioned[:, :2].tolist() == [[0, 1], [1, 1]]
    assert labels.polarity[1, :2].argmax(axis=1).tolist() == [PRAISE, COMPLAINT]
    assert labels.word_polarity.argmax(axis=1).tolist() == [COMPLAINT, *[PRAISE] * 3, *[COMPLAINT] * 2]


def test_joined_sentences_keep_each_parts_labels():
    vocabulary = Vocabulary(["tasty", "rude"])
    examples = [[Clause("tasty", {"food": PRAISE})], [Clause("rude", {"service": COMPLAINT})]]
    names = ["food", "service"]
    joined = join_pairs(label_examples(examples, names, vocabulary), 50, names, vocabulary, np.random.default_rng(0))
    for column, (word, sign) in enumerate([("tasty", PRAISE), ("rude", COMPLAINT)]):
        is_word = vocabulary.mask([word])
        has_word = joined.sentences.total(is_word) > 0
        assert (joined.mentioned[:, column] == has_word).all()
        assert (joined.polarity[has_word, column, sign] > 0.9).all()
        assert (joined.word_polarity[is_word[joined.sentences.ids], sign] > 0.9).all()
    assert joined.mentioned[:, :2].all(axis=1).any()


def test_templates_leave_no_slot_unfilled():
    texts = texts_of(from_templates(3000, {"gear": ["treadmill"]}, seed=0))
    assert not any("{" in text for text in texts)
    assert "treadmill" in words_in(texts)


def test_no_held_out_sentence_is_trained_on():
    lines = Path(__file__).with_name("held_out.txt").read_text(encoding="utf-8").splitlines()
    held_out = {line.split("|")[1].strip().lower() for line in lines if "|" in line}
    assert not held_out & {text.lower() for text in texts_of(read_examples())}
