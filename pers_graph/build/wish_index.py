"""Writes the index of wishes. Builds and updates both take over from the last index whatever still holds."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import polars as pl
from numpy.typing import NDArray

from pers_graph import artifacts
from pers_graph.aspects.config import VoicesConfig
from pers_graph.aspects.mentions import MentionTables
from pers_graph.build.draft import Draft
from pers_graph.errors import Unavailable
from pers_graph.explain.quotes.candidates import established_users
from pers_graph.graph.connection import Runner
from pers_graph.graph.opinions import read_texts
from pers_graph.graph.wishes import read_nodes, read_withdrawals
from pers_graph.liking import LIKED_STARS
from pers_graph.models import BuildModels
from pers_graph.wishes.index import WishIndex, save_reviews
from pers_graph.wishes.indexing import checksum, index_texts
from pers_graph.wishes.model import MEANINGS
from pers_graph.wishes.reviews import describe_reviews, review_keys
from pers_graph.wishes.segment import Segment
from pers_graph.wishes.segment_files import SegmentWriter, link_files

TEXTS_A_BATCH = 20_000
SAMPLED_TEXTS = 400


class WishIndexer:
    """Indexes anew the reviews of some places: all of them in a build, and those that have changed in an update."""

    def __init__(self, runner: Runner, folder: Path, place_ids: Sequence[str], places: Sequence[int]) -> None:
        self._runner, self._folder, self._place_ids = runner, folder, place_ids
        self._places, self._writer = np.array(places, np.int64), SegmentWriter(folder)
        self._described: list[pl.DataFrame] = []
        self._ids = [pl.DataFrame(schema={"key": pl.Int64, "review": pl.String, "is_tip": pl.Boolean})]
        # Read before any text, so that a request notices whatever is erased from now on.
        self._withdrawals = read_withdrawals(runner, [place_ids[place] for place in places])[0]

    def take(self, texts: pl.DataFrame, segment: Segment) -> None:
        """A segment that was made while the texts, which are rows with `review` and `is_tip`, were analysed."""
        is_review = ~texts["is_tip"].to_numpy()
        self._writer.add(segment.keeping(is_review), review_keys(texts["review"].filter(is_review)))

    def describe(self, reviews: pl.DataFrame, established: pl.Series, config: VoicesConfig) -> None:
        """All the rows of `MentionTables.reviews` of some of the places, and which of their users have a history."""
        reviews = reviews.filter(~pl.col("is_tip"))
        ids = reviews["review"].to_list()
        reviews = reviews.with_columns(key=review_keys(ids), node=read_nodes(self._runner, ids))
        self._described.append(describe_reviews(reviews, established, config))
        self._ids.append(reviews.select("key", "review", "is_tip"))

    def finish(self, model: BuildModels, last: BuildModels | None) -> None:
        """Once all the places have been described."""
        reviews, described = pl.concat(self._ids), self._described
        withdrawals = np.zeros(len(self._place_ids), np.int64)
        if last:
            index = last.wishes.index
            if last.id == model.id:  # An update numbers places as its build did.
                others = index.reviews.table().filter(~pl.col("place").is_in(self._places))
                described = [others.join(reviews, on="key", how="anti"), *described]
                withdrawals[: len(index.withdrawals)] = index.withdrawals
            self._take_over(last, self._still_true(last, reviews, pl.concat(described)["key"].to_numpy()))
        withdrawals[self._places] = self._withdrawals
        missing = reviews.filter(~pl.col("key").is_in(self._writer.keys))
        for batch in missing.iter_slices(TEXTS_A_BATCH):
            segment = index_texts(model.text_model, read_texts(self._runner, batch))
            self._writer.add(segment, batch["key"].to_numpy())
        if not len(self._writer.keys):  # An index with no review still has a segment.
            self._writer.add(index_texts(model.text_model, []), self._writer.keys)
        segments = self._writer.finish()
        in_order = pl.DataFrame({"key": self._writer.keys}).join(pl.concat(described), on="key", maintain_order="left")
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


def write_wishes(draft: Draft, indexer: WishIndexer, tables: MentionTables) -> None:
    """The stage of a build."""
    from pers_graph.wishes.learning import learn_meanings

    folder, model, config = draft.folder / "wishes", draft.models(), draft.config
    indexer.describe(tables.reviews, established_users(tables.reviews, config.explain.quotes), config.aspects.voices)
    indexer.finish(model, _reusable(draft))
    liked = tables.reviews.filter((pl.col("stars") >= LIKED_STARS).fill_null(True))
    sample = read_texts(draft.graph, liked.gather_every(liked.height // SAMPLED_TEXTS + 1)) if liked.height else []
    meanings = learn_meanings(WishIndex(folder), model.text_model, sample, config.wishes, draft.settings.cache)
    artifacts.save(meanings, folder, MEANINGS)
    draft.seal("wishes")


def update_wishes(
    runner: Runner,
    served: BuildModels,
    model: BuildModels,
    folder: Path,
    changed: Sequence[int],
    batches: Sequence[tuple[pl.DataFrame, pl.Series]],
) -> None:
    """The step of an update. `batches` are arguments of `WishIndexer.describe`, which cover the `changed` places."""
    indexer = WishIndexer(runner, folder, model.place_ids, changed)
    for reviews, established in batches:
        indexer.describe(reviews, established, model.priors.config.voices)
    indexer.finish(model, served)
    link_files(served.wishes.folder, MEANINGS, folder, MEANINGS)


def _reusable(draft: Draft) -> BuildModels | None:
    """The last build, if its index is whole and was made by the same text model."""
    if draft.last and draft.last.record.reader == draft.record.reader:
        with suppress(Unavailable):
            return draft.last if draft.last.wishes else None
    return None
