"""Maps a safetensors file into memory, so that worker processes share one copy."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

_TYPES = {"I8": "i1", "I16": "<i2", "F32": "<f4", "F64": "<f8"}


def map_arrays(path: Path) -> dict[str, NDArray[Any]]:
    """Read-only views of the file. The library's own NumPy loader copies."""
    raw = np.asarray(np.memmap(path, mode="r"))
    body = 8 + int.from_bytes(raw[:8].tobytes(), "little")
    return {
        name: raw[body:][slice(*entry["data_offsets"])].view(_TYPES[entry["dtype"]]).reshape(entry["shape"])
        for name, entry in json.loads(raw[8:body].tobytes()).items()
    }
