"""Options that several commands share."""

from unittest.mock import MagicMock

import pytest
from typer.testing import CliRunner

from pers_graph import Pers
from pers_graph.cli import create_app
from pers_graph.errors import NotFound
from pers_graph.recommend.options import FilterKeywords

OPTIONS = "--open-at 2027-01-08T19:30 --unknown-hours --max-price 2 --min-stars 4 --attribute WiFi --not-category Bars"
KEYWORDS = {
    "open_at": "2027-01-08T19:30",
    "unknown_hours": True,
    "max_price": 2,
    "min_stars": 4.0,
    "attribute": ["WiFi"],
    "not_category": ["Bars"],
}


@pytest.mark.parametrize("command", ["recommend", "similar", "search"])
def test_a_command_passes_on_every_filter(command, monkeypatch):
    opened = MagicMock()
    method = getattr(opened.return_value.__enter__.return_value, command)
    method.side_effect = NotFound
    monkeypatch.setattr(Pers, "open", opened)
    CliRunner().invoke(create_app(), [command, "some-id", *OPTIONS.split()])
    assert method.call_args.args == ("some-id",)
    assert {name: method.call_args.kwargs[name] for name in FilterKeywords.__annotations__} == KEYWORDS
