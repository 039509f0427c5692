"""Writes the index of wishes. Builds and updates both take over from the last index whatever still holds."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pers_graph.errors import Unavailable
from pers_graph.graph.connection import Runner
from pers_graph.graph.opinions import read_texts
from pers_graph.graph.wishes import read_nodes, read_withdrawals
from pers_graph.models import BuildModels
from pers_graph.wishes.index import save_reviews
from pers_graph.wishes.indexing import checksum, index_texts
from pers_graph.wishes.reviews import describe_reviews, review_keys
from pers_graph.wishes.segment import Segment
from pers_graph.wishes.segment_files import SegmentWriter

TEXTS_A_BATCH = 20_000


class WishIndexer:
    """Indexes anew the reviews of some places: all of them in a build, and those that have changed in an update."""

    def __init__(self, runner: Runner, folder: Path, place_ids: Sequence[str], places: Sequence[int]) -> None:
        self._runner, self._folder, self._place_ids = runner, folder, place_ids
        self._places, self._writer = np.array(places, np.int64), SegmentWriter(folder)
        # Read before any text, so that a request notices whatever is erased from now on.
        self._withdrawals = read_withdrawals(runner, [place_ids[place] for place in places])[0]

    def take(self, texts: pl.DataFrame, segment: Segment) -> None:
        """A segment that was made while the texts, which are rows with `review` and `is_tip`, were analysed."""
        is_review = ~texts["is_tip"].to_numpy()
        self._writer.add(segment.keeping(is_review), review_keys(texts["review"].filter(is_review)))

    def finish(
        self, model: BuildModels, last: BuildModels | None, reviews: pl.DataFrame, established: pl.Series
    ) -> None:
        """`reviews` are all the rows of `MentionTables.reviews` of the places, and `established` some of their users."""
        reviews = reviews.filter(~pl.col("is_tip"))
        ids = reviews["review"].to_list()
        reviews = reviews.with_columns(key=review_keys(ids), node=read_nodes(self._runner, ids))
        described = describe_reviews(reviews, established, model.priors.config.voices)
        withdrawals = np.zeros(len(self._place_ids), np.int64)
        if last:
            index = last.wishes.index
            if last.id == model.id:  # An update numbers places as its build did.
                others = index.reviews.table().filter(~pl.col("place").is_in(self._places))
                described = pl.concat([others.join(described, on="key", how="anti"), described])
                withdrawals[: len(index.withdrawals)] = index.withdrawals
            self._take_over(last, self._still_true(last, reviews, described["key"].to_numpy()))
        withdrawals[self._places] = self._withdrawals
        missing = reviews.filter(~pl.col("key").is_in(self._writer.keys))
        for batch in missing.iter_slices(TEXTS_A_BATCH):
            segment = index_texts(model.text_model, read_texts(self._runner, batch))
            self._writer.add(segment, batch["key"].to_numpy())
        segments = self._writer.finish()
        in_order = pl.DataFrame({"key": self._writer.keys}).join(described, on="key", maintain_order="left")
        save_reviews(self._folder, segments, in_order, withdrawals)

    def _still_true(self, last: BuildModels, reviews: pl.DataFrame, keys: NDArray[np.int64]) -> NDArray[np.bool_]:
        """[the last index's reviews] Where a place has had a review withdrawn, another may have been reworded."""
        index = last.wishes.index
        kept = np.isin(index.reviews.key, keys) & ~np.isin(index.reviews.key, self._writer.keys)
        now = dict(zip((self._place_ids[place] for place in self._places), self._withdrawals.tolist(), strict=True))
        before = zip(last.place_ids, index.withdrawals.tolist(), strict=False)
        is_touched = np.array([now.get(place, count) != count for place, count in before], bool)
        at = np.flatnonzero(kept & is_touched[index.reviews.place])
        doubted = pl.DataFrame({"at": at, "key": index.reviews.key[at]}).join(reviews, on="key")
        for batch in doubted.iter_slices(TEXTS_A_BATCH):
            at = batch["at"].to_numpy()
            kept[at] = index.checksums(at) == list(map(checksum, read_texts(self._runner, batch)))
        return kept

    def _take_over(self, last: BuildModels, kept: NDArray[np.bool_]) -> None:
        index = last.wishes.index
        for number, (segment, own) in enumerate(zip(index.segments, index.review_slices, strict=True)):
            keys = index.reviews.key[own][kept[own]]
            if kept[own].all():
                self._writer.take_over(last.wishes.folder, number, segment, keys)
            else:
                self._writer.add(segment.keeping(kept[own]), keys)


def reusable(last: BuildModels | None, reader: str) -> BuildModels | None:
    """The last build, if its index is whole and was made by the same text model."""
    if last and last.record.reader == reader:
        with suppress(Unavailable):
            return last if last.wishes else None
    return None
