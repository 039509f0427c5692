"""TripAdvisor's hotel reviews as Wang, Lu and Zhai published them: a file a hotel, in one of three layouts."""

import html
import re
from collections.abc import Iterator
from typing import Any

import msgspec
import polars as pl

from pers_graph.errors import BadInput
from pers_graph.tables import Batch, Table

from .files import Paths, files
from .records import BLOCK_BYTES, TRUNCATED, as_text
from .streams import RECORD_BYTES, File, decoded
from .values import Converter, as_json

SUFFIXES = (".txt", ".dat", ".json")
REVIEW_OVERHEAD_BYTES = 100
HOTEL_BYTES = 4 * RECORD_BYTES
NOBODY = re.compile(r"a tripadvisor member|lass=.*|posted by .*|anonymous", re.IGNORECASE)
STUB = "showReview("  # The scraper got the link that would have shown the text.
RATED = ("Overall", "Value", "Rooms", "Location", "Cleanliness", "Check in / front desk", "Service", "Business service")
NOT_RATED = ("-1", "0", "-1.0", "0.0", "")
TAGS = {
    tag.lower(): tag
    for tag in (
        *RATED,
        "Author",
        "Content",
        "Date",
        "Rating",
        "No. Reader",
        "No. Helpful",
        "Overall Rating",
        "Avg. Price",
        "URL",
    )
}
TAGGED = re.compile(r"\s*<([^>]*)>(.*)", re.DOTALL)
PLACE = ("id", "name", "address", "city", "state", "stars", "attributes")
REVIEW = ("id", "user_id", "place_id", "stars", "date", "text", "sub_ratings", "problem")

Row = dict[str, Any]


def read(path: Paths, *, encoding: str | None = None) -> Iterator[Batch]:
    hotels: list[Row] = []
    reviews: list[Row] = []
    size = 0
    for file in files(path, SUFFIXES, encoding):
        numbers = re.findall(r"\d+", file.path.stem)
        if not numbers:
            yield Batch(Table.other, note=f"{file.name} has no hotel's number in its name, and was left out.")
            continue
        hotel, found = _json(file) if file.path.suffix == ".json" else _tagged(file)
        if not hotel and not found:
            yield Batch(Table.other, note=f"{file.name} holds no TripAdvisor reviews, and was left out.")
            continue
        hotel_id = max(numbers, key=len)  # Not the 1 of "hotel_72572 (1).dat".
        hotels.append(hotel | {"file": file.name, "id": hotel_id})
        reviews += (review | {"file": file.name, "place_id": hotel_id} for review in found)
        # Files are small and many, and each batch has a fixed cost.
        if (size := size + sum(REVIEW_OVERHEAD_BYTES + len(review["text"] or "") for review in found)) > BLOCK_BYTES:
            yield from _batches(hotels, reviews)
            hotels, reviews, size = [], [], 0
    yield from _batches(hotels, reviews)


def _batches(hotels: list[Row], reviews: list[Row]) -> Iterator[Batch]:
    if hotels:
        converter = Converter(f"{hotels[0]['file']} or a file after it")
        yield converter.batch(Table.places, _table(hotels, PLACE).with_columns(categories=pl.lit(["Hotels"])))
        yield converter.batch(Table.reviews, _table(reviews, REVIEW))
        if odd := sum(review.get("odd_sub_rating", False) for review in reviews):
            yield Batch(Table.reviews, missing={"a sub-rating: it is not from 1 to 5": odd})


def _table(rows: list[Row], columns: tuple[str, ...]) -> pl.DataFrame:
    lines = pl.Series("line", [row.get("line") for row in rows], dtype=pl.Int64)
    return pl.DataFrame([lines, *(as_text(name, [row.get(name) for row in rows]) for name in ("file", *columns))])


def _review(line: int, author: str, text: str, date: str | None, ratings: dict[str, Any]) -> Row:
    given = {name: value for name, rating in ratings.items() if (value := str(rating).strip()) not in NOT_RATED}
    stars = given.pop("Overall", None)
    readable = {name: float(value) for name, value in given.items() if re.fullmatch(r"[1-5](\.\d+)?", value)}
    return {
        "line": line,
        "user_id": None if NOBODY.fullmatch(author.strip()) else author,
        "stars": stars,
        "date": date,
        "text": None if STUB in text else text.strip(),
        "sub_ratings": as_json(readable),
        "odd_sub_rating": len(readable) < len(given),
    }


def _tagged(file: File) -> tuple[Row, list[Row]]:
    """Lines of "<Tag>value". An author, or a tag that comes again, starts the next review."""
    head: Row = {}
    records: list[Row] = []
    record, tag, size = head, "", 0
    for number, line in enumerate(file.lines(), 1):
        if (size := size + len(line)) > HOTEL_BYTES:
            raise _too_big(file)
        tagged = TAGGED.match(line)
        if tagged and tagged[1].lower() in TAGS:
            tag = TAGS[tagged[1].lower()]
            if tag == "Author" or tag in record or (tag == "Content" and record is head):
                records.append(record := {"line": number})
            record[tag] = [tagged[2]]
        elif tag == "Content" and not line.startswith("<img"):
            record[tag].append(line)
    fields = {tag: lines[0].strip() for tag, lines in head.items()}
    hotel = _from_url(fields.get("URL", "")) | {"attributes": _price(fields.get("Avg. Price"))} if head else {}
    if fields.get("Overall Rating", "") not in NOT_RATED:
        hotel["stars"] = fields["Overall Rating"]
    return hotel, [_tagged_review(record, last=record is records[-1]) for record in records]


def _tagged_review(record: Row, last: bool) -> Row:
    line = record.pop("line")
    fields = {tag: "".join(lines).replace("\r\n", "\n") for tag, lines in record.items()}
    ratings = dict(zip(RATED, fields.get("Rating", "").split(), strict=False)) | {
        tag: fields[tag] for tag in RATED if tag in fields
    }
    review = _review(line, fields.get("Author", ""), fields.get("Content", ""), fields.get("Date"), ratings)
    if last and len(ratings) < len(RATED) and not (ratings and fields[next(reversed(fields))].endswith("\n")):
        review["problem"] = TRUNCATED
    return review


def _from_url(url: str) -> Row:
    found = re.search(r"-([^-]+)-[^-]+\.html", url)
    return {"name": found[1].replace("_", " ")} if found else {}


def _price(price: str | None) -> str | None:
    return as_json({"price": price} if price and re.search(r"\d", price) else {})


def _too_big(file: File) -> BadInput:
    return BadInput(f"{file.name} is over the limit of {HOTEL_BYTES >> 20} MiB for one hotel. Remove it.")


class _Review(msgspec.Struct, rename="pascal"):
    review_id: str | int | None = msgspec.field(default=None, name="ReviewID")
    author: str | None = None
    title: str | None = None
    content: str | None = None
    date: str | None = None
    ratings: dict[str, str | int | float] = {}


class _Hotel(msgspec.Struct, rename="pascal"):
    reviews: list[msgspec.Raw]
    hotel_info: dict[str, str | int | float | None] = {}


def _json(file: File) -> tuple[Row, list[Row]]:
    """A review's "line" is its place in the list."""
    data = file.stream.read(HOTEL_BYTES + 1)
    if len(data) > HOTEL_BYTES:
        raise _too_big(file)
    try:
        found = msgspec.json.decode(decoded(file, data), type=_Hotel)
    except (msgspec.DecodeError, RecursionError) as error:
        raise BadInput(f"{file.name} is truncated, or not a hotel's JSON ({error}). Download it again.") from error
    info = {key: str(value) for key, value in found.hotel_info.items() if value is not None}
    hotel = _from_url(info.get("HotelURL", "")) | {"attributes": _price(info.get("Price"))}
    if "Name" in info:
        hotel["name"] = html.unescape(info["Name"])
    for column, part in {"address": "street-address", "city": "locality", "state": "region"}.items():
        if marked := re.search(f'property="v:{part}">([^<]*)', info.get("Address", "")):
            hotel[column] = html.unescape(marked[1])
    return hotel, [_json_review(number, raw) for number, raw in enumerate(found.reviews, 1)]


def _json_review(number: int, raw: msgspec.Raw) -> Row:
    try:
        review = msgspec.json.decode(raw, type=_Review)
    except msgspec.DecodeError as error:
        return {"line": number, "problem": str(error), "text": bytes(raw).decode(errors="replace")}
    text = "\n".join(filter(None, ((review.title or "").strip("“” "), review.content)))
    return _review(number, review.author or "", text, review.date, review.ratings) | {"id": review.review_id}
