"""JSON Lines, a block at a time."""

from collections.abc import Iterator
from operator import attrgetter
from typing import Any

import msgspec

from pers_graph.errors import BadInput

from .records import BLOCK_BYTES, BLOCK_ROWS, TRUNCATED, Picker, Records, as_text, from_objects, to_records
from .streams import RECORD_BYTES, File, decoded, too_long

NESTING = 32
SCALAR: Any = str | int | float | bool | None


def read_json_lines(file: File, picker: Picker) -> Iterator[Records]:
    first, block = 1, bytearray(BLOCK_BYTES)
    while size := file.stream.readinto(memoryview(block)[:BLOCK_BYTES]):
        block[size:] = file.stream.readline(RECORD_BYTES + 1)
        count = block.count(b"\n") + (not block.endswith(b"\n"))
        if alike := _all_alike(block, range(first, first + count), picker):
            yield alike
        else:
            yield from _one_by_one(file, bytes(block).split(b"\n"), first, picker)
        first += count


def _all_alike(block: bytearray, lines: range, picker: Picker) -> Records | None:
    """The usual case, at twice the speed: each line is a flat record with no other keys than the first one's."""
    if len(block) > RECORD_BYTES or len(lines) > 4 * BLOCK_ROWS:
        return None
    try:
        keys = list(msgspec.json.decode(block[: block.find(b"\n")], type=dict[str, SCALAR]))
        fields = [(f"field{at}", SCALAR, msgspec.field(default=None, name=key)) for at, key in enumerate(keys)]
        record = msgspec.defstruct("Record", fields, forbid_unknown_fields=True, gc=False)
        found = msgspec.json.Decoder(record).decode_lines(block)
    except (msgspec.DecodeError, ValueError):
        return None
    if len(found) != len(lines):
        return None
    columns = (
        as_text(name, list(map(attrgetter(f"field{keys.index(key)}"), found)))
        for key, name in picker.pick(keys).items()
    )
    return to_records(keys, columns, lines, [])


def _one_by_one(file: File, lines: list[bytes], first: int, picker: Picker) -> Iterator[Records]:
    unended = first + len(lines) - 1
    for start in range(0, len(lines), BLOCK_ROWS):
        objects, numbers, broken = _decode(file, lines[start : start + BLOCK_ROWS], first + start, unended)
        if first + start == 1 and broken and not objects and broken[0][1] != TRUNCATED:
            raise BadInput(
                f"{file.name} is not JSON Lines (line {broken[0][0]}: {broken[0][1]}). Save it with one object a line."
            )
        yield from_objects(objects, picker, numbers, broken)


def _decode(
    file: File, lines: list[bytes], first: int, unended: int
) -> tuple[list[dict[str, Any]], list[int], list[tuple[int, str, str]]]:
    decode = msgspec.json.Decoder(dict).decode
    objects, numbers, broken = [], [], []
    for number, line in enumerate(lines, first):
        if len(line) > RECORD_BYTES:
            raise too_long(file, number)
        try:
            found = decode(line)
            too_deep = (b"[" in line or line.find(b"{", 1) > 0) and deeper(found, NESTING)
        except RecursionError:
            too_deep = True
        except (msgspec.DecodeError, UnicodeDecodeError) as error:
            if number == unended and line.lstrip().startswith(b"{") and not line.rstrip().endswith(b"}"):
                broken.append((number, TRUNCATED, ""))
            elif line.strip():
                broken.append((number, str(error), decoded(file, line, number)))
            continue
        if too_deep:
            raise BadInput(f"{file.name}, line {number}: a record nests over the limit of {NESTING} deep. Remove it.")
        objects.append(found)
        numbers.append(number)
    return objects, numbers, broken


def deeper(value: dict[str, Any] | list[Any], limit: int) -> bool:
    inside = value.values() if isinstance(value, dict) else value
    return limit == 0 or any(deeper(item, limit - 1) for item in inside if type(item) in (dict, list))
