"""Writes segments to a folder as they fill, so that indexing needs the same memory for any number of reviews."""

import os
import shutil
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pers_graph import artifacts
from pers_graph.wishes.segment import Segment, merge

# A full segment holds about 400,000 reviews. Its positions must fit 32 bits, which allows 67 million sentences.
FULL_POSTINGS, FULL_SENTENCES = 32_000_000, 16_000_000
SMALL_POSTINGS = 2_000_000  # A smaller segment is merged again at each update, so that segments stay few.


def open_segments(folder: Path, count: int) -> list[Segment]:
    return [artifacts.load(Segment, folder, _root(number)) for number in range(count)]


def link_files(source: Path, root: str, folder: Path, new_root: str) -> None:
    """Shares the files of a saved model, which never change."""
    for path in source.glob(f"{root}.*"):
        target = folder / (new_root + path.name.removeprefix(root))
        try:
            os.link(path, target)
        except OSError:  # Not every file system has hard links.
            shutil.copyfile(path, target)


class SegmentWriter:
    """Each segment comes with the keys of its reviews."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._saved: list[NDArray[np.int64]] = []
        self._waiting: list[tuple[Segment, NDArray[np.int64]]] = []

    @property
    def keys(self) -> NDArray[np.int64]:
        """In the order of the segments."""
        return np.concatenate([np.empty(0, np.int64), *self._saved, *(keys for _, keys in self._waiting)])

    def add(self, segment: Segment, keys: NDArray[np.int64]) -> None:
        self._waiting.append((segment, keys))
        postings, sentences = np.sum([(len(each.positions), len(each.merits)) for each, _ in self._waiting], axis=0)
        if postings >= FULL_POSTINGS or sentences >= FULL_SENTENCES:
            self._save()

    def take_over(self, source: Path, number: int, segment: Segment, keys: NDArray[np.int64]) -> None:
        """Adds a whole segment that is saved in another folder."""
        if len(segment.positions) < SMALL_POSTINGS:
            self.add(segment, keys)
        else:
            link_files(source, _root(number), self._folder, _root(len(self._saved)))
            self._saved.append(keys)

    def finish(self) -> list[Segment]:
        if self._waiting:
            self._save()
        return open_segments(self._folder, len(self._saved))

    def _save(self) -> None:
        segments, keys = zip(*self._waiting, strict=True)
        artifacts.save(merge(segments), self._folder, _root(len(self._saved)))
        self._saved.append(np.concatenate(keys))
        self._waiting = []


def _root(number: int) -> str:
    return f"segment{number}"
