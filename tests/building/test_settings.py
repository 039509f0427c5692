"""Which settings a build uses, and when it keeps the last text model."""

import tomllib
from dataclasses import replace

import msgspec
import pytest

from pers_graph import Pers
from pers_graph.build.plan import BuildOptions, why_retrain
from pers_graph.config import Section
from pers_graph.errors import BadInput, NeedsBuild
from pers_graph.graph.builds import BuildRecord
from pers_graph.graph.history import DataHistory
from pers_graph.models.config import Config
from pers_graph.models.files import MODEL_FORMAT, BuildModels
from pers_graph.text.aspects import load_aspects

ASPECTS = load_aspects()
LAST = BuildRecord(
    id="last",
    model_format=MODEL_FORMAT,
    files='{"reader": {}}',
    aspects=msgspec.json.encode(ASPECTS).decode(),
    settings=Config().model_dump_json(),
    overrides='{"seed": 7, "aspects": {"linking": "paper"}}',
    reader="abc",
    trained_on=1000,
    unloads=0,
    turnover=1000,
)


def sections(section):
    yield section
    for _, value in section:
        if isinstance(value, Section):
            yield from sections(value)


def test_every_setting_is_documented():
    undocumented = [
        f"{type(section).__name__}.{name}"
        for section in sections(Config())
        for name, field in type(section).model_fields.items()
        if not (field.description or (isinstance(field.default, Section) and type(field.default).__doc__))
    ]
    assert undocumented == []


def test_what_pers_config_prints_reads_back_as_the_defaults(scratch_home, tmp_path):
    printed = scratch_home.pers("config").stdout
    assert tomllib.loads(printed) == Config().model_dump(mode="json")
    (tmp_path / "all.toml").write_text(printed)
    assert Pers(scratch_home.settings).config(tmp_path / "all.toml").differences(Config()) == {}


def test_later_builds_keep_what_was_changed_until_told_otherwise():
    def chosen(**options):
        return BuildOptions(**options).choose_config(LAST).differences(Config())

    assert chosen() == {"seed": 7, "aspects": {"linking": "paper"}}
    assert chosen(seed=0) == {"aspects": {"linking": "paper"}}
    assert chosen(linking="standout") == {"seed": 7}
    assert chosen(config={"build": {"text_growth": 2}}) == {"build": {"text_growth": 2}}
    assert chosen(config="default") == {}


@pytest.mark.parametrize("options", [{"seed": -1}, {"linking": "all"}, {"config": {"ranking": {"scorer": "magic"}}}])
def test_wrong_options_are_refused_before_any_work(options):
    with pytest.raises(BadInput):
        BuildOptions(**options).choose_config(None)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({}, None),
        ({"texts": 5000, "turnover": 5000}, None),
        ({"overrides": {"ranking": {"scorer": "ease"}}}, None),
        ({"overrides": {"seed": 1}}, "seed"),
        ({"overrides": {"text": {"teacher": "another"}}}, "settings"),
        ({"aspects": ASPECTS[1:]}, "aspects"),
        ({"unloads": 1}, "unloaded"),
        ({"texts": 10_001, "turnover": 10_001}, "only 1,000"),
        ({"texts": 1000, "turnover": 2200}, "have gone"),
        ({"texts": 400, "turnover": 1600}, "have gone"),
        ({"model_format": MODEL_FORMAT - 1}, "another release"),
    ],
)
def test_a_text_model_is_kept_only_while_it_fits(tmp_path, change, reason):
    now = {"overrides": {}, "aspects": ASPECTS, "texts": 1000, "unloads": 0, "turnover": 1000} | change
    last = BuildModels(tmp_path, replace(LAST, model_format=change.get("model_format", MODEL_FORMAT)))
    history = DataHistory(now["unloads"], now["turnover"])
    found = why_retrain(last, now["aspects"], Config().overridden(now["overrides"]), now["texts"], history)
    assert found is None if reason is None else reason in found


def test_models_of_another_release_ask_for_a_build(tmp_path):
    with pytest.raises(NeedsBuild, match="pers build"):
        BuildModels(tmp_path, replace(LAST, model_format=1)).preload(writes=False)
