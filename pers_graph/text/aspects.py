"""The aspects that reviews are read for, from a TOML file."""

import hashlib
import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import msgspec

from pers_graph.errors import BadInput

PACKAGED_ASPECTS = Path(__file__).with_name("aspects.toml")
_ANYWHERE = ("service", "price", "amenities", "ambience", "location")
ASPECT_SETS = {
    "default": ("food", "service", "price", "amenities", "pet", "ambience", "location"),
    "shops": ("selection", "workmanship", *_ANYWHERE),
    "health": ("treatments", *_ANYWHERE),
    "outdoors": ("grounds", "activities", "food", "pet", *_ANYWHERE),
    "all": ("food", "selection", "workmanship", "treatments", "grounds", "activities", "pet", *_ANYWHERE),
}
_NAME = re.compile(r"[^\W\d_][\w -]{0,39}")


class Aspect(msgspec.Struct, frozen=True):
    name: str
    label: str  # "Popular for its prices"
    complaint: str  # "its prices"
    words: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()

    @property
    def seeds(self) -> tuple[str, ...]:
        """Its words, with its name among them."""
        return tuple(dict.fromkeys([self.name.replace("_", " ").lower(), *self.words]))

    @property
    def is_own(self) -> bool:
        """Whether the user gave it a meaning, by words or examples that no packaged aspect of its name has."""
        packaged = _packaged().get(self.name)
        return packaged is None or (self.words, self.examples) != (packaged.words, packaged.examples)


class _Table(msgspec.Struct, forbid_unknown_fields=True):
    reason: str = ""
    complaint: str = ""
    words: tuple[str, ...] = ()
    examples: tuple[str, ...] = ()


def load_aspects(source: str | Path | None = None) -> list[Aspect]:
    """The aspects of one of ASPECT_SETS, or of a file with a table for each. None gives the default set."""
    if source is None or source in ASPECT_SETS:
        return [_packaged()[name] for name in ASPECT_SETS[str(source or "default")]]
    if not Path(source).exists():
        raise BadInput(f"There is no file {source}. Give a TOML file of aspects, or one of: {', '.join(ASPECT_SETS)}.")
    return _read(Path(source))


@cache
def _packaged() -> dict[str, Aspect]:
    return {aspect.name: aspect for aspect in _read(PACKAGED_ASPECTS)}


def _read(path: Path) -> list[Aspect]:
    try:
        tables = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise BadInput(f"Cannot read the aspects in {path}: {error}. Give a UTF-8 TOML file.") from error
    if not tables:
        raise BadInput(f'{path} has no aspects. Add a table for each, such as [price] with words = ["cost"].')
    return [_aspect(name, table, path) for name, table in tables.items()]


def fingerprint(aspects: Sequence[Aspect]) -> str:
    """Equal for aspects that are the same in every field, and in the same order."""
    return hashlib.sha256(msgspec.json.encode(list(aspects))).hexdigest()[:16]


def _aspect(name: str, fields: object, path: Path) -> Aspect:
    where = f"Aspect {name!r} in {path}"
    if not _NAME.fullmatch(name):
        raise BadInput(f"{where} needs another name: a letter, then up to 39 letters, digits, spaces, _ or -.")
    try:
        table = msgspec.convert(fields, _Table)
    except msgspec.ValidationError as error:
        raise BadInput(
            f"{where}: {error}. An aspect is a table such as [price], with the strings reason and complaint "
            "and the lists words and examples."
        ) from error
    if not table.words and not table.examples:
        raise BadInput(f"{where} says nothing of what it means. Give it a few words, a few examples, or both.")
    if not all(any(map(str.isalpha, text)) for text in table.words + table.examples):
        raise BadInput(f"{where} has a word or example with no letters. Remove it.")
    spoken = name.replace("_", " ")
    return Aspect(
        name=name,
        label=table.reason.strip() or f"Praised for its {spoken}",
        complaint=table.complaint.strip() or f"its {spoken}",
        words=tuple(word.strip().lower() for word in table.words),
        examples=table.examples,
    )
