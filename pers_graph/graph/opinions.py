"""Reviews and tips as tables, and their analysis as properties on their nodes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any, Literal

import numpy as np
import polars as pl

from pers_graph.graph.connection import Runner
from pers_graph.graph.phrases import StoredPhrases, phrase_lists
from pers_graph.progress import Advance

OWNERS_A_QUERY = 500
ROWS_A_TABLE = 100_000
REVIEW_COLUMNS = pl.Schema(
    {
        "review": pl.String(),
        "user_id": pl.String(),
        "place_id": pl.String(),
        "is_tip": pl.Boolean(),
        "stars": pl.Float32(),
        "day": pl.Int32(),
    }
)
ANALYSIS_COLUMNS = pl.Schema(
    {
        "row": pl.UInt32(),
        "aspect": pl.Categorical(),
        "polarity": pl.Float64(),
        "mentions": pl.Int32(),
        "start": pl.Int32(),
        "end": pl.Int32(),
        "quotable": pl.Float64(),
    }
)


@dataclass(frozen=True)
class Opinions:
    """`reviews` has REVIEW_COLUMNS, `row` and `unread`; `analysis` has ANALYSIS_COLUMNS and points at `row`."""

    reviews: pl.DataFrame
    analysis: pl.DataFrame


def read_opinions(
    runner: Runner,
    of: Literal["places", "users", "reviews"],
    ids: Sequence[str],
    reader: str | None,
    advance: Advance | None = None,
) -> Opinions:
    """In an order that the data alone decides. A text that `reader` has not analysed is unread."""
    reviews, analyses, first = [], [], 0
    for rows in _row_batches(runner, of, ids, reader, advance):
        *columns, stored = zip(*rows, strict=True) if rows else [()] * (len(REVIEW_COLUMNS) + 1)
        table = pl.DataFrame(dict(zip(REVIEW_COLUMNS, columns, strict=True)), schema=REVIEW_COLUMNS)
        unread = pl.Series([each is True for each in stored], dtype=pl.Boolean)
        reviews.append(table.with_columns(unread=unread).with_row_index("row", first))
        analyses.append(_analysis_table(stored, first))
        first += len(rows)
    return Opinions(pl.concat(reviews), pl.concat(analyses))


def _row_batches(
    runner: Runner, of: str, ids: Sequence[str], reader: str | None, advance: Advance | None
) -> Iterator[list[list[Any]]]:
    rows: list[list[Any]] = []
    for start in range(0, len(ids), OWNERS_A_QUERY):
        owners = ids[start : start + OWNERS_A_QUERY]
        for (owned,) in runner.read(f"build/opinions_of_{of}", ids=owners, reader=reader):
            whole = (row for row in owned if row[0] is not None)  # One may be deleted as it is read.
            rows += sorted(whole, key=lambda row: (row[0], row[3]))
        if advance:
            advance(len(owners))
        if len(rows) >= ROWS_A_TABLE:
            yield rows
            rows = []
    yield rows


def _analysis_table(stored: Sequence[Any], first: int) -> pl.DataFrame:
    rows = [row for row, each in enumerate(stored) if not isinstance(each, bool)]
    aspects, polarities, mentions, spans, quotable = (
        list(chain.from_iterable(stored[row][field] for row in rows)) for field in range(5)
    )
    owners = np.repeat(np.array(rows, np.uint32) + first, [len(stored[row][0]) for row in rows])
    columns = (owners, aspects, polarities, mentions, spans[::2], spans[1::2], quotable)
    return pl.DataFrame(dict(zip(ANALYSIS_COLUMNS, columns, strict=True)), schema=ANALYSIS_COLUMNS)


def read_texts(runner: Runner, reviews: pl.DataFrame) -> list[str]:
    """The text of each row of `review` and `is_tip`; empty for one that has been deleted since."""
    texts = [""] * reviews.height
    (found,) = runner.read("build/texts", ids=reviews["review"].to_list(), tips=reviews["is_tip"].to_list())
    for index, text in zip(*found, strict=True):
        texts[index] = text
    return texts


def write_analysis(
    runner: Runner,
    reviews: pl.DataFrame,
    analysis: pl.DataFrame,
    phrases: pl.DataFrame,
    reader: str,
    *,
    for_build: bool = True,
) -> StoredPhrases:
    """The tables are in order of `row`. A text that mentions nothing gets empty lists, so it is not read again."""
    aspects, polarities, mentions, quotable = (
        analysis[name].to_list() for name in ("aspect", "polarity", "mentions", "quotable")
    )
    spans = analysis.select("start", "end").to_numpy().ravel().tolist()
    ends = np.searchsorted(analysis["row"].to_numpy(), reviews["row"].to_numpy(), "right").tolist()
    rows = [
        (review, is_tip, aspects[a:b], polarities[a:b], mentions[a:b], spans[2 * a : 2 * b], quotable[a:b])
        for review, is_tip, a, b in zip(reviews["review"], reviews["is_tip"], [0, *ends], ends, strict=False)
    ]
    lists = phrase_lists(reviews["row"], phrases)
    with_phrases = [row + own for row, own in zip(rows, lists, strict=True)]
    runner.write("build/write_analysis", rows=with_phrases, reader=reader, forBuild=for_build)
    return {row[0]: own[:2] for row, own in zip(rows, lists, strict=True) if not row[1]}
