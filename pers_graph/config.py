"""What every component's settings share: typed fields, overrides from TOML or Python, and printing."""

import inspect
import textwrap
import tomllib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, Self

import msgspec
from pydantic import BaseModel, ConfigDict, ValidationError
from rapidfuzz import process

from pers_graph.errors import BadInput

Overrides = Mapping[str, Any]
COMMENT_WIDTH = 100


class Section(BaseModel):
    """A table of settings. The string under each field says what it does, and `pers config` prints that."""

    model_config = ConfigDict(frozen=True, extra="forbid", use_attribute_docstrings=True, allow_inf_nan=False)

    def overridden(self, overrides: Overrides) -> Self:
        """A copy that differs only in what `overrides` names, at any depth."""
        try:
            return self.model_validate(_merged(self.model_dump(), overrides))
        except ValidationError as error:
            problems = " ".join(self._explain(problem) for problem in error.errors())
            raise BadInput(f"{problems} `pers config` prints every setting.") from None

    def flattened(self) -> dict[str, Any]:
        """Each value under its dotted name, such as `ranking.fm.factors`."""
        flat: dict[str, Any] = {}
        for name, value in self:
            inner = value.flattened().items() if isinstance(value, Section) else [("", value)]
            flat |= {f"{name}.{key}".rstrip("."): each for key, each in inner}
        return flat

    def differences(self, other: Self) -> dict[str, Any]:
        """The overrides that turn `other` into this."""
        changed = ((name, value, getattr(other, name)) for name, value in self if value != getattr(other, name))
        return {name: new.differences(old) if isinstance(new, Section) else new for name, new, old in changed}

    def to_toml(self) -> str:
        return "\n".join(self._toml_lines(())).strip() + "\n"

    def _toml_lines(self, path: tuple[str, ...]) -> Iterator[str]:
        values = self.model_dump(mode="json")
        tables = {name: value for name, value in self if isinstance(value, Section)}
        for name, field in type(self).model_fields.items():
            if name not in tables:
                yield from _comment(field.description)
                yield f"{name} = {_toml_value(values[name])}"
        for name, table in tables.items():
            yield ""
            yield from _comment(inspect.getdoc(table))
            yield f"[{'.'.join((*path, name))}]"
            yield from table._toml_lines((*path, name))

    def _explain(self, problem: Mapping[str, Any]) -> str:
        name = ".".join(map(str, problem["loc"]))
        if problem["type"] != "extra_forbidden":
            return f"The setting {name} is wrong: {problem['msg']}."
        nearest = process.extractOne(name, list(self.flattened()))
        return f"There is no setting {name}." + (f" The nearest is {nearest[0]}." if nearest else "")


def read_overrides(path: Path) -> Overrides:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot read the settings in {path}: {error}") from error


def _merged(values: Overrides, overrides: Overrides) -> dict[str, Any]:
    merged = dict(values)
    for name, value in overrides.items():
        both_tables = isinstance(value, Mapping) and isinstance(values.get(name), Mapping)
        merged[name] = _merged(values[name], value) if both_tables else value
    return merged


def _comment(text: str | None) -> list[str]:
    return textwrap.wrap(" ".join((text or "").split()), COMMENT_WIDTH, initial_indent="# ", subsequent_indent="# ")


def _toml_value(value: object) -> str:
    """On one line, so that it stays under its comment. TOML spells strings, numbers and booleans as JSON does."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_toml_value(key)} = {_toml_value(each)}" for key, each in value.items()) + " }"
    if isinstance(value, list):
        return "[" + ", ".join(map(_toml_value, value)) + "]"
    return msgspec.json.encode(value).decode()
