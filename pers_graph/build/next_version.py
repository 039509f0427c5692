"""The model parts that an update writes anew, beside those that are served."""

import shutil
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import msgspec
import numpy as np
import polars as pl

from pers_graph import artifacts
from pers_graph.aspects.claims import standout_flags
from pers_graph.graph.connection import Graph
from pers_graph.graph.corpus import read_places
from pers_graph.models.files import BuildModels, seal
from pers_graph.ranking.corpus import fault_flags


class NextVersion:
    """Places keep their numbers until the next build: new ones come last, and a removed one stays as if closed."""

    def __init__(self, graph: Graph, served: BuildModels) -> None:
        self._graph, self._served = graph, served
        known = pl.Series("id", served.place_ids, pl.String).to_frame()
        stored = read_places(graph)
        places = pl.concat(
            [
                known.join(stored, on="id", how="left", maintain_order="left"),
                stored.join(known, on="id", how="anti", maintain_order="left"),
            ]
        )
        self.removed: list[int] = places["source"].is_null().arg_true().to_list()
        self.places = places.with_columns(pl.col("open").fill_null(False))
        added = ((0, 0), (0, places.height - known.height))
        self.faulted = np.pad(served.ranker.state.faulted, added)
        self._lists = replace(served.lists, place_ids=places["id"].to_list(), standouts=np.pad(served.standouts, added))
        self.faulted[:, self.removed] = self._lists.standouts[:, self.removed] = False
        self._models = served.following(self._lists)
        self._written: list[Path] = []

    def models(self) -> BuildModels:
        """With the new places. Its ranker is not there until `finish`."""
        return self._models

    def take_claims(self, place_ids: Sequence[str], claims: pl.DataFrame) -> None:
        """`claims` holds all those of these places."""
        places, names, count = self._models.numbers(place_ids), self._served.priors.names, self.places.height
        self.faulted[:, places] = fault_flags(claims, names, count)[:, places]
        self._lists.standouts[:, places] = standout_flags(claims, names, count)[:, places]

    def folder(self, part: str) -> Path:
        """Where to write a part. A killed update may have left some of it."""
        folder = self._served.folder / self._models.as_updated(part)
        shutil.rmtree(folder, ignore_errors=True)
        self._written.append(folder)
        return folder

    def finish(self) -> None:
        """Record the new parts, and delete those of earlier updates than the served one."""
        artifacts.save(self._lists, self.folder("lists"))
        served = self._served
        kept = {
            name: files
            for name, files in served.checksums.items()
            if name.partition(".")[2] in ("", str(served.updates))
        }
        kept |= {folder.name: seal(folder) for folder in self._written}
        self._graph.write("update/describe", build=served.id, files=msgspec.json.encode(kept).decode())
        for folder in served.folder.glob("*/"):
            if folder.name not in kept:
                shutil.rmtree(folder)
