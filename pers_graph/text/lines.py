"""Writes polarities as JSON lines."""

import json
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

import polars as pl

from pers_graph.text.model import AspectSentimentModel
from pers_graph.text.tokens import Floats


def classify_lines(model: AspectSentimentModel, lines: Iterable[bytes], batch: int) -> Iterator[str]:
    """The JSON lines for each `batch` of UTF-8 lines."""
    names, left = [aspect.name for aspect in model.aspects], iter(lines)
    while texts := [line.decode(errors="replace") for line in islice(left, batch)]:
        yield _json_lines(model.classify(texts), names)


def _json_lines(polarities: Floats, names: Sequence[str]) -> str:
    """`{"aspects": {"food": 0.8}}` and a newline for each row of [sentences, aspects], leaving out NaN."""
    members = [
        f"{json.dumps(name)}: " + pl.nth(index).fill_nan(None).cast(pl.String) for index, name in enumerate(names)
    ]
    line = '{"aspects": {' + pl.concat_str(members, separator=", ", ignore_nulls=True) + "}}\n"
    return str(pl.DataFrame(polarities, orient="row").select(line.str.join()).item())
