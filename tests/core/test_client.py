import inspect

import pytest

from pers_graph import Pers
from pers_graph.recommend.options import ListKeywords, ListOptions, SearchKeywords, SearchOptions
from pers_graph.settings import Settings


def test_editors_are_shown_every_option():
    assert tuple(ListKeywords.__annotations__) == ListOptions.__struct_fields__
    assert {"name", *SearchKeywords.__annotations__} == set(SearchOptions.__struct_fields__)


@pytest.mark.parametrize("name", [name for name in vars(Pers) if name.startswith(("recommend", "similar"))])
def test_lists_take_typed_keywords(name):
    assert "ListKeywords" in str(inspect.signature(getattr(Pers, name)))


def test_a_dry_run_starts_no_server(tmp_path):
    (tmp_path / "visits.csv").write_text("place,user,rating\nCafe,ann,5\n")
    with Pers(Settings(home=tmp_path / "home")) as pers:
        summary = pers.load("csv", tmp_path / "visits.csv", dry_run=True)
    assert summary.counts["reviews"].stored == 1 and not (tmp_path / "home").exists()
