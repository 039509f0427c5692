import pytest

from pers_graph.errors import BadInput
from pers_graph.text.aspects import ASPECT_SETS, fingerprint, load_aspects
from pers_graph.text.training.written import aspects_in, read_examples


@pytest.fixture
def load(tmp_path):
    def load(toml):
        (tmp_path / "aspects.toml").write_text(toml)
        return load_aspects(tmp_path / "aspects.toml")

    return load


def test_the_default_aspects():
    names = [aspect.name for aspect in load_aspects(None)]
    assert names == ["food", "service", "price", "amenities", "pet", "ambience", "location"]


def test_the_packaged_examples_teach_every_aspect_of_every_set():
    packaged = [aspect for name in ASPECT_SETS for aspect in load_aspects(name)]
    assert aspects_in(read_examples()) == sorted({aspect.name for aspect in packaged})
    assert not any(aspect.is_own for aspect in packaged)


def test_an_unknown_set_is_answered_with_the_known_ones():
    with pytest.raises(BadInput, match="shops, health"):
        load_aspects("shop")


def test_wording_defaults_from_the_name(load):
    (aspect,) = load('[opening_hours]\nwords = [" Late "]')
    assert (aspect.label, aspect.complaint) == ("Praised for its opening hours", "its opening hours")
    assert aspect.seeds == ("opening hours", "late")


def test_the_fingerprint_follows_meaning_not_layout(load):
    first = fingerprint(load('[a]\nwords = ["x"]'))
    assert first == fingerprint(load("# a comment\n[a]\nwords=['x',]"))
    assert first != fingerprint(load('[a]\nwords = ["y"]'))


@pytest.mark.parametrize(
    ("toml", "message"),
    [
        ("", "has no aspects"),
        ("[a", "Cannot read"),
        ("[a]", "a few words"),
        ('a = "b"', "is a table"),
        ('[a]\nword = ["x"]', "unknown field `word`"),
        ('[a]\nwords = "x"', "words"),
        ('[a]\nwords = ["!"]', "no letters"),
        ('["<b>"]\nwords = ["x"]', "another name"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(load, toml, message):
    with pytest.raises(BadInput, match=message):
        load(toml)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(BadInput, match="absent"):
        load_aspects(tmp_path / "absent.toml")
