"""Writes polarities as JSON lines."""

import json
from collections.abc import Sequence

import polars as pl

from pers_graph.text.tokens import Floats


def json_lines(polarities: Floats, names: Sequence[str]) -> str:
    """`{"aspects": {"food": 0.8}}` and a newline for each row of [sentences, aspects], leaving out NaN."""
    members = [
        f"{json.dumps(name)}: " + pl.nth(index).fill_nan(None).round(3).cast(pl.String)
        for index, name in enumerate(names)
    ]
    line = '{"aspects": {' + pl.concat_str(members, separator=", ", ignore_nulls=True) + "}}\n"
    return str(pl.DataFrame(polarities, orient="row").select(line.str.join()).item())
