import pytest

from pers_graph.wishes.parsing import parse, split_wish


@pytest.mark.parametrize(
    ("wish", "telling"),
    [
        ("I want somewhere quiet with good dumplings, please", "quiet dumplings"),
        ("ramen but not too spicy", "ramen -spicy"),
        ("no pizza or pasta, just salad", "-pizza -pasta salad"),
        ("anything but burgers", "-burgers"),
        ("a flat without stairs near the park", "flat -stairs park"),
        ("not that loud", "-loud"),
        ("nothing but oysters", "oysters"),
        ("curry, I don't mind a queue", "curry queue"),
        ("all you can eat ribs", "all you can eat ribs"),
        ("?!", ""),
    ],
)
def test_what_is_wanted_and_what_is_ruled_out(wish, telling):
    words = parse(split_wish(wish))
    assert " ".join(word.text if word.wanted else f"-{word.text}" for word in words if word.tells) == telling
