"""Saves a model, which is a dataclass, as a flat folder, and opens it again.

Each array is a .npy file, which is memory-mapped, so worker processes share one copy. Each table is an Arrow file,
and everything else goes into one JSON file. All their names start with `root`, so two models can share a folder.
"""

from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

import msgspec
import numpy as np
import polars as pl
from numpy.typing import NDArray

from pers_graph.config import Section
from pers_graph.errors import NeedsBuild

T = TypeVar("T")


def save(model: object, folder: Path, root: str = "model") -> None:
    """Fields may be arrays, lists of arrays, tables, dataclasses, settings, or what msgspec can write as JSON."""
    plain: dict[str, object] = {}

    def write(part: object, kind: Any, name: str) -> None:
        if is_dataclass(part):
            kinds = get_type_hints(type(part))
            for field in fields(part):
                write(getattr(part, field.name), kinds[field.name], f"{name}.{field.name}")
        elif isinstance(part, np.ndarray):
            np.save(folder / f"{name}.npy", part, allow_pickle=False)
        elif isinstance(part, pl.DataFrame):
            part.write_ipc(folder / f"{name}.arrow")
        elif isinstance(part, list) and _is_array_list(kind):
            plain[name] = len(part)
            for index, array in enumerate(part):
                write(array, np.ndarray, f"{name}.{index}")
        else:
            plain[name] = part

    folder.mkdir(parents=True, exist_ok=True)
    write(model, type(model), root)
    (folder / f"{root}.json").write_bytes(msgspec.json.encode(plain, enc_hook=Section.model_dump))


def load(model_type: type[T], folder: Path, root: str = "model") -> T:
    def read(kind: Any, name: str) -> Any:
        if isinstance(kind, type) and is_dataclass(kind):
            kinds = get_type_hints(kind)
            return kind(**{field.name: read(kinds[field.name], f"{name}.{field.name}") for field in fields(kind)})
        if kind is pl.DataFrame:
            return pl.read_ipc(folder / f"{name}.arrow")
        if _is_array_list(kind):
            return [read(np.ndarray, f"{name}.{index}") for index in range(msgspec.json.decode(plain[name], type=int))]
        if name in plain:
            return msgspec.json.decode(plain[name], type=kind, dec_hook=_read_section)
        return np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r"))

    try:
        plain = msgspec.json.decode((folder / f"{root}.json").read_bytes(), type=dict[str, msgspec.Raw])
        model: T = read(model_type, root)
    except (OSError, ValueError, KeyError, EOFError, msgspec.DecodeError) as error:
        raise NeedsBuild(f"The model in {folder} cannot be read ({error}). Run `pers build` again.") from error
    return model


def _is_array_list(kind: Any) -> bool:
    # Newer NumPy makes NDArray a type alias, which is then its own origin.
    return get_origin(kind) is list and get_origin(get_args(kind)[0]) in (np.ndarray, NDArray)


def _read_section(kind: type[Section], values: object) -> Section:
    return kind.model_validate(values)
