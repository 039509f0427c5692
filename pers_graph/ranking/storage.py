"""Nested dataclasses as a flat folder: a .npy file for each array, and one JSON file for the rest."""

import json
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np

from pers_graph.errors import Unavailable

INDEX = "ranker.json"
T = TypeVar("T")


def save(value: Any, folder: Path) -> None:
    plain = {}

    def write(part: Any, name: str) -> None:
        if is_dataclass(part):
            for field in fields(part):
                write(getattr(part, field.name), f"{name}.{field.name}")
        elif isinstance(part, np.ndarray):
            np.save(folder / f"{name}.npy", part, allow_pickle=False)
        else:
            plain[name] = part

    folder.mkdir(parents=True, exist_ok=True)
    write(value, "ranker")
    (folder / INDEX).write_text(json.dumps(plain), encoding="utf-8")


def load(kind: type[T], folder: Path) -> T:
    """Arrays are memory-mapped, so processes share them."""

    def read(part: Any, name: str) -> Any:
        if isinstance(part, type) and is_dataclass(part):
            return part(**{field.name: read(field.type, f"{name}.{field.name}") for field in fields(part)})
        return plain[name] if name in plain else np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))

    try:
        plain = json.loads((folder / INDEX).read_text(encoding="utf-8"))
        loaded: T = read(kind, "ranker")
    except (OSError, ValueError, EOFError) as error:
        raise Unavailable(f"The ranker in {folder} cannot be read ({error}). Run `pers build` again.") from error
    return loaded
