"""Which column of a file holds which field: as the user states, or else as its name says."""

import shlex
from collections.abc import Callable, Mapping, Sequence

from pers_graph.errors import BadInput

from ..records import squash
from ..values import PRICE_SIGNS, TRUTH
from .names import candidates, is_plain, words
from .sample import Sample

Stated = Mapping[str, str | Sequence[str]]  # A field's column; "" leaves the field out, and text may have several.

WHEREABOUTS = ("address", "city", "state", "latitude", "longitude")
PLACE_DETAILS = (*WHEREABOUTS, "categories", "open", "closed", "price")
PLACE_KEYS = ("place_id", "place_name", "place_url")
PLACE_FIELDS = (*PLACE_KEYS, *PLACE_DETAILS, "stars")
AUTHOR = ("user_id", "user_name")
TEXTS = ("text", "liked", "disliked")
REVIEW_FIELDS = ("review_id", *PLACE_KEYS, *AUTHOR, "stars", "date", "title", *TEXTS, *PLACE_DETAILS)
COLUMNS_LISTED = 40

NUMBER = r"^[-+\u2212]?[\d.,]+$"
_FITS: Mapping[str, Callable[[Sample, str], bool]] = {
    "stars": Sample.is_rating,
    "date": Sample.is_date,
    "place_name": Sample.could_name_places,
    "place_url": Sample.is_url,
    "latitude": lambda sample, name: sample.matches(name, NUMBER),
    "longitude": lambda sample, name: sample.matches(name, NUMBER),
    "price": lambda sample, name: sample.matches(name, rf"{PRICE_SIGNS}|^[1-4](?:\.0)?$"),
    **dict.fromkeys(("open", "closed"), lambda sample, name: sample.matches(name, f"(?i)^(?:{'|'.join(TRUTH)})$")),
    **dict.fromkeys(("title", "text", "liked", "disliked"), Sample.is_words),
}


def check_stated(stated: Stated, fields: Sequence[str], option: str) -> dict[str, list[str]]:
    if unknown := stated.keys() - set(fields):
        raise BadInput(
            f"{option} takes FIELD=COLUMN, and {min(unknown)!r} is no field. Choose from: {', '.join(fields)}."
        )
    listed = {
        field: [given] if isinstance(given, str) else list(dict.fromkeys(given)) for field, given in stated.items()
    }
    for field, columns in listed.items():
        if len(columns) > 1 and field != "text":
            raise BadInput(f"{option} gives {field} twice, as {columns[0]!r} and {columns[1]!r}. Keep one of them.")
    return {field: [column for column in columns if column] for field, columns in listed.items()}


class Layout:
    """The columns chosen so far for each field. A field with an empty list was left out on purpose."""

    def __init__(self, file: str, sample: Sample, stated: Mapping[str, list[str]], option: str) -> None:
        self.file, self.sample, self._option = file, sample, option
        self.columns = {field: [self._find(field, name) for name in names] for field, names in stated.items()}
        self.stated = frozenset(stated)
        self.remarks: list[str] = []

    def _find(self, field: str, wanted: str) -> str:
        for name in self.sample.names:
            if name == wanted or (squash(name) and squash(name) == squash(wanted)):
                return name
        raise BadInput(f"{self.file} has no column {wanted!r} for {field}. {self.listing()}")

    def column(self, *fields: str) -> str | None:
        """The column of the first of `fields` that has one."""
        return next((name for field in fields for name in self.columns.get(field, ())), None)

    def is_plain(self, field: str) -> bool:
        """Whether the field's column is stated or plainly named, as the ids of stored reviews and places assume."""
        name = self.column(field)
        return name is not None and (field in self.stated or is_plain(field, name))

    def may_be_stored_by_name(self) -> bool:
        """Whether a load that read only the plain columns would have made authors' names their ids."""
        return self.is_plain("user_name") and not self.is_plain("user_id") and any(map(self.is_plain, PLACE_KEYS))

    def is_open(self, field: str) -> bool:
        return field not in self.columns

    def unused(self) -> list[str]:
        used = {name for names in self.columns.values() for name in names}
        return [name for name in self.sample.names if name not in used]

    def filled(self) -> list[str]:
        return [name for name in self.unused() if not self.sample.is_empty(name)]

    def named(self, *spellings: str) -> str | None:
        """A column that is left, whose words are the first of `spellings` that any has."""
        return next((name for spelling in spellings for name in self.filled() if words(name) == spelling), None)

    def take(self, field: str, name: str) -> None:
        self.columns.setdefault(field, []).append(name)

    def take_by_name(self, field: str, among: Sequence[str] | None = None, of_places: bool = False) -> None:
        """The column with the best name, of those whose values fit the field."""
        if not self.is_open(field):
            return
        names = [name for name in self.filled() if among is None or name in among]
        for group in candidates(field, names, of_places):
            if fitting := [name for name in group if field not in _FITS or _FITS[field](self.sample, name)]:
                if field == "stars" and len(fitting) > 1 and not of_places:
                    raise self.ask(field, fitting, "the stars")
                self.take(field, fitting[0])
                return

    def take_despite_values(self, field: str, among: Sequence[str]) -> None:
        if self.is_open(field) and (groups := candidates(field, [name for name in self.unused() if name in among])):
            self.take(field, groups[0][0])

    def advice(self, field: str, name: str) -> str:
        return f"{self._option} {shlex.quote(f'{field}={name}')}"

    def ask(self, field: str, names: Sequence[str], what: str) -> BadInput:
        choices = (" " if field == "text" else " or ").join(self.advice(field, name) for name in names)
        return BadInput(
            f"{self.file} may have {what} in {' or '.join(map(repr, names))}, but that is not clear. "
            f"Pass {choices} to use it, or {self.advice(field, '')} to load without."
        )

    def listing(self) -> str:
        return f"Its columns are: {_some(self.sample.names)}."

    def describe(self) -> str:
        lines = [f"{self.file}:"]
        lines += [f"  {field:<11} <- {', '.join(names)}" for field, names in self.columns.items() if names]
        if unused := [name for name in self.unused() if name]:
            lines.append(f"  not loaded: {_some(unused)}")
        return "\n".join(lines + [f"  {remark}" for remark in self.remarks])


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - COLUMNS_LISTED} more" if len(names) > COLUMNS_LISTED else ""
    return ", ".join(names[:COLUMNS_LISTED]) + more
