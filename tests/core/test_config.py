import tomllib

import pytest
from pydantic import Field

from pers_graph.config import Section, read_overrides
from pers_graph.errors import BadInput


class Oven(Section):
    """How bread is baked."""

    minutes: int = Field(40, ge=1)
    """How long."""
    heats: tuple[float, ...] = (230.0, 1e-7)
    """Degrees, in turn."""
    weights: dict[str, float] = Field({"rye: dark": 0.5})
    """Of each flour."""


class Bakery(Section):
    oven: Oven = Oven()
    name: str = 'The "Crust"'
    """Over the door."""


def test_printed_settings_read_back_the_same():
    text = Bakery().to_toml()
    assert "# How bread is baked.\n[oven]\n# How long.\nminutes = 40\n" in text
    assert Bakery(name="", oven=Oven(minutes=1)).overridden(tomllib.loads(text)) == Bakery()


def test_overrides_change_only_what_they_name(tmp_path):
    (tmp_path / "own.toml").write_bytes(b"\xef\xbb\xbf[oven]\r\nminutes = 5\r\n")
    changed = Bakery(name="Crumb").overridden(read_overrides(tmp_path / "own.toml"))
    assert changed == Bakery(name="Crumb", oven=Oven(minutes=5))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        ({"oven": {"minuets": 5}}, "no setting oven.minuets. The nearest is oven.minutes"),
        ({"oven": {"minutes": 0}}, "oven.minutes is wrong: Input should be greater than or equal to 1"),
        ({"oven": 3}, "oven is wrong"),
    ],
)
def test_a_wrong_setting_is_named(overrides, message):
    with pytest.raises(BadInput, match=message):
        Bakery().overridden(overrides)


def test_a_file_that_is_not_toml_names_its_line(tmp_path):
    (tmp_path / "own.toml").write_text("[oven]\nminutes: 5\n")
    with pytest.raises(BadInput, match=r"own\.toml.*line 2"):
        read_overrides(tmp_path / "own.toml")
