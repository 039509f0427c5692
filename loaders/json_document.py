"""A file that is one JSON value: an array of records, perhaps under some keys. A record's "line" is its position."""

import json
import re
from collections.abc import Iterator
from itertools import islice
from typing import Any

from pers_graph.errors import BadInput

from .json_lines import NESTING, deeper
from .records import BLOCK_ROWS, REVIEWS_KEY, Picker, Records, from_objects
from .streams import File, decoded

DOCUMENT_BYTES = 256 << 20
KEY_COLUMN = "key"  # Says which key a record stood under, where there are several.
# Half of an emoji, left by a program that cut a text short. A whole one matches the first branch, and stays.
HALF_A_PAIR = re.compile(r"(?i)(\\\\|\\ud[89ab]..\\ud[c-f]..)|\\ud[89a-f]..")


def read_json_document(file: File, picker: Picker) -> Iterator[Records]:
    objects = _records(_parse(file), picker)
    first = 1
    while block := list(islice(objects, BLOCK_ROWS)):
        numbered = list(enumerate(block, first))
        records = {number: found for number, found in numbered if isinstance(found, dict)}
        broken = [(number, "it is no object", str(found)) for number, found in numbered if number not in records]
        yield from_objects(list(records.values()), picker, list(records), broken)
        first += len(block)


def _parse(file: File) -> list[Any]:
    """Each value in the file, since some programs print one after another. Python's NaN is read as null."""
    content = file.stream.read(DOCUMENT_BYTES + 1)
    if len(content) > DOCUMENT_BYTES:
        raise BadInput(
            f"{file.name} is over the limit of {DOCUMENT_BYTES >> 20} MiB for one JSON value. "
            "Save it with one object a line; `jq -c '.[]'` does that to an array."
        )
    text = HALF_A_PAIR.sub(r"\1", decoded(file, content)).rstrip()
    decoder, values, end = json.JSONDecoder(parse_constant=lambda _: None, strict=False), [], 0
    try:
        while start := re.compile(r"\S").search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
        too_deep = deeper(values, NESTING + 1)
    except RecursionError:
        too_deep = True
    except json.JSONDecodeError as error:
        raise BadInput(
            f"{file.name}, line {error.lineno}: the JSON is damaged or truncated ({error.msg}). "
            "Mend it there, or download it again."
        ) from error
    if too_deep:
        raise BadInput(f"{file.name} nests over the limit of {NESTING} deep. Remove the record that does.")
    return values


def _records(value: Any, picker: Picker) -> Iterator[Any]:
    if isinstance(value, list):
        for item in value:
            yield from _records(item, picker)
    elif not isinstance(value, dict) or not (inside := _wrapped(value, picker)):
        yield value
    elif len(inside) == 1:
        yield from _records(list(inside.values()), picker)
    else:
        for key, part in inside.items():
            for found in _records(part, picker):
                yield {KEY_COLUMN: key} | found if isinstance(found, dict) else found


def _wrapped(value: dict[str, Any], picker: Picker) -> dict[str, Any]:
    """The parts of an object that hold records, if it is only their wrapping."""
    lists = {key: part for key, part in value.items() if _is_records(part)}
    if any(map(REVIEWS_KEY.search, lists)) or picker.count_known(value.keys() - lists.keys()) > 1:
        return {}
    objects = {key: part for key, part in value.items() if isinstance(part, dict)}
    if len(objects) == len(value) and not picker.count_known(value):  # Each record stands under its id.
        return objects
    return lists or {key: part for key, part in objects.items() if any(map(_is_records, part.values()))}


def _is_records(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], dict)
