"""An inverted index: the rows that bear each category, city or attribute."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any

import msgspec
import numpy as np
from numpy.typing import NDArray

from pers_graph.errors import BadInput
from pers_graph.names import match_key

Flags = NDArray[np.bool_]
NAMES_SUGGESTED = 3
LEAST_LIKENESS = 60  # of 100, for a name to be suggested
ABSENT = ("false", "no", "none", "")  # values, as match keys, by which a place lacks an attribute

_key = lru_cache(maxsize=16_384)(match_key)


class Labels:
    """Spellings with one match key are one label."""

    def __init__(self, kind: str) -> None:
        self._kind = kind
        self._rows: dict[str, dict[str, array[int]]] = {}  # by key, then by spelling

    def add(self, row: int, names: Iterable[str]) -> None:
        for name in names:
            self._rows.setdefault(_key(name) or name, {}).setdefault(name, array("i")).append(row)

    def bearing(self, name: str, current: Flags) -> Flags:
        """[rows] which of the `current` rows bear the label. One that none bears is refused."""
        marked = np.zeros(len(current), bool)
        for rows in self._rows.get(match_key(name) or name, {}).values():
            marked[np.array(rows)] = True
        marked &= current
        if not marked.any():
            raise BadInput(f"No place has the {self._kind} {name[:100]!r}. {self._suggestion(name, current)}".strip())
        return marked

    def spellings(self) -> Iterator[tuple[str, "array[int]"]]:
        """Each with the rows that bear it, retired ones too."""
        return (each for spellings in self._rows.values() for each in spellings.items())

    def counts(self, counted: Flags) -> Counter[str]:
        """How many of those rows bear each label, under its commonest spelling."""
        counts: Counter[str] = Counter()
        for spellings in self._rows.values():
            kept = {name: np.array(rows)[counted[np.array(rows)]] for name, rows in sorted(spellings.items())}
            counts[max(kept, key=lambda name: len(kept[name]))] = len(np.unique(np.concatenate(list(kept.values()))))
        return +counts

    def _suggestion(self, name: str, current: Flags) -> str:
        from rapidfuzz import fuzz, process

        names = [known for known, _ in self.counts(current).most_common() if not known.endswith(("=true", "=false"))]
        key = match_key(name)
        alike = process.extract(name, names, scorer=fuzz.ratio, processor=match_key, score_cutoff=LEAST_LIKENESS)
        holding = [known for known in names if key and key in match_key(known)]
        if nearest := list(dict.fromkeys([*holding, *(known for known, _, _ in alike)])):
            return f"The nearest are: {', '.join(nearest[:NAMES_SUGGESTED])}."
        return f"The commonest are: {', '.join(names[:NAMES_SUGGESTED])}." if names else ""


def attribute_labels(stored: str | None) -> Iterator[str]:
    """The name of each attribute that a place has, and NAME=VALUE for each value."""
    try:
        attributes = msgspec.json.decode(stored or "{}", type=dict[str, msgspec.Raw])
    except msgspec.DecodeError:  # A loader of your own may store anything.
        return
    for name, value in attributes.items():
        yield from _labels_of(name, bytes(value))


@lru_cache(maxsize=4096)
def _labels_of(name: str, stored: bytes) -> list[str]:
    value = msgspec.json.decode(stored)
    if isinstance(value, dict):  # such as the kinds of parking, each true or false
        value = [part for part, held in value.items() if _is_present(held)]
    values = value if isinstance(value, list) else [] if value is None else [value]
    labels = [f"{name}={str(each).lower() if isinstance(each, bool) else each}" for each in values]
    return [name, *labels] if any(map(_is_present, values)) else labels


def _is_present(value: Any) -> bool:
    return bool(value) and match_key(str(value)) not in ABSENT
