"""Turns the rows of somebody's own reviews, whose columns are named for their fields, into batches."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import unquote_plus

import polars as pl

from pers_graph.tables import DISLIKED, LIKED, Batch, Table

from ..dates import is_relative
from ..records import with_all
from ..values import TRUTH, Converter, clean_ids, present
from .layout import PLACE_DETAILS, PLACE_FIELDS, Layout
from .sample import URL

SITES = "google tripadvisor opentable yelp booking.com expedia hotels.com agoda airbnb facebook qype zomato foursquare"
_SITE = "|".join(SITES.split())
_ANYONE = r"(?:travell?er|user|member|customer|guest|diner|reviewer|visitor)"
NOBODY = (
    rf"(?i)^\s*(?:anonym(?:ous|e|o)?|anon|unknown|guest|\[deleted\]|local guide"
    rf"|(?:(?:an?|anonymous|verified|deleted|unknown|former|{_SITE}) )+{_ANYONE}(?: from .*| on .*)?)\s*$"
)
# What sites and guests put in a half that they have nothing to say in.
NOTHING = (
    r"(?i)^\W*(?:no (?:negatives?|positives?|complaints?|comments?)"
    r"|nothing(?: really| at all| much| to (?:dislike|report))?"
    r"|none|nil|no|n[/ ]?a|null|nan|there are no comments available for this review)?\W*$"
)
OF_A_VISIT = ("review_id", "user_id", "user_name", "stars", "date", "text")
TOTAL = r"(?i)^\s*(?:grand )?totals?:?\s*$"
LONGEST_PLAIN_ID = 256  # Bytes. A longer URL is stored as its start and a digest.
KEPT_OF_LONG_ID, DIGEST_LENGTH = 100, 24
NAME_IN_URL = r"/(?:place|biz)/([^/?@]+)|-Reviews-(?:or\d+-)?([^-/]+)-"


def to_fields(rows: pl.DataFrame, layout: Layout) -> pl.DataFrame:
    """Besides the fields, `known_text` and `known_user` hold what a review's id is made from, where that differs."""
    rows = with_all(rows, [name for names in layout.columns.values() for name in names])
    fields = {field: pl.col(names[0]) for field, names in layout.columns.items() if names}
    texts = [pl.col(name) for name in layout.columns.get("text", ())]
    titles = [fields.pop("title")] if "title" in fields else []
    halves = [
        _half(mark, fields.pop(half)) for half, mark in (("liked", LIKED), ("disliked", DISLIKED)) if half in fields
    ]
    if parts := [*titles, *texts, *halves]:
        fields["text"] = _lines(parts)
    # Reviews may be stored already without their second text, or a title that has no plain name.
    titled = titles if layout.is_plain("title") else []
    if texts and layout.is_plain("text") and len(titled) + 1 < len(parts):
        known = _lines([*titled, texts[0]])
        fields["known_text"] = pl.coalesce(known, fields["text"]) if halves else known
    if "user_id" in fields and layout.may_be_stored_by_name():
        fields["known_user"] = _somebody(fields["user_name"])
    return rows.select("line", **fields)


def _somebody(author: pl.Expr) -> pl.Expr:
    return pl.when(~author.str.contains(NOBODY)).then(author)


def _lines(parts: list[pl.Expr]) -> pl.Expr:
    if len(parts) == 1:
        return parts[0]
    return pl.concat_str(parts, separator="\n", ignore_nulls=True).replace("", None)


def _half(mark: str, text: pl.Expr) -> pl.Expr:
    return pl.when(~text.str.contains(NOTHING)).then(mark + text.str.replace_all(r"\s+", " ").str.strip_chars())


def review_batches(rows: pl.DataFrame, converter: Converter) -> Iterator[Batch]:
    """`place` is the id of each row's place. Where a file has authors' names but no ids, the name is the id."""
    given = set(rows.columns)
    is_total = pl.col("place").str.contains(TOTAL).fill_null(False)
    if "text" in given:  # A petrol station may have that name.
        is_total &= pl.col("text").is_null()
    is_total &= pl.col("line") == pl.col("line").max()
    totals, rows = rows.filter(is_total).height, rows.filter(~is_total)
    visits = rows.filter(pl.any_horizontal(pl.col(*given & {*OF_A_VISIT}).is_not_null()))
    filled = with_all(visits, OF_A_VISIT)
    author = pl.col("user_id" if "user_id" in given else "user_name")
    columns = filled.select(
        "line",
        "stars",
        "date",
        "text",
        id=short_ids(filled["review_id"]),
        place_id=short_ids(filled["place"]),
        user_id=short_ids(filled.select(_somebody(author)).to_series()),
    )
    skipped = {"the row has only a place": rows.height - visits.height, "a spreadsheet's row of totals": totals}
    reviews = converter.batch(Table.reviews, columns, skipped)
    yield replace(reviews, known_by=_known_by(filled, reviews.rows))
    if "user_name" in given:
        users = reviews.rows.select("line", id="user_id", name=visits["user_name"]).drop_nulls()
        yield Batch(Table.users, users.unique("id", keep="last", maintain_order=True), reviews.file)
    if details := [field for field in ("place_name", "place_url", *PLACE_DETAILS) if field in given]:
        described = rows.select("line", "place", *details).filter(clean_ids(present(rows["place"])).is_not_null())
        yield place_batch(described.unique(["place", *details], keep="last", maintain_order=True), converter)


def _known_by(rows: pl.DataFrame, reviews: pl.DataFrame) -> pl.DataFrame | None:
    """A review keeps its id when a later load gives it a title or a date, or finds that its place has branches."""
    columns = {}
    if "known_text" in rows.columns:
        columns["text"] = rows["known_text"]
    if (relative := is_relative(rows["date"])).any():
        columns["date"] = reviews["date"].set(relative, None)
    # Without a text, equal ratings of two branches, or by two namesakes, would be taken for one review.
    for column, name in {"place_id": "known_place", "user_id": "known_user"}.items():
        if name in rows.columns:
            columns[column] = clean_ids(present(rows[name])).zip_with(rows["text"].is_not_null(), reviews[column])
    return pl.DataFrame(columns) if columns else None


def place_batch(rows: pl.DataFrame, converter: Converter) -> Batch:
    rows = with_all(rows, PLACE_FIELDS)
    closed = present(rows["closed"]).str.to_lowercase().replace_strict(TRUTH, default=None, return_dtype=pl.Boolean)
    nameless = rows["place_url"].set(rows["place_name"].is_not_null(), None)
    places = rows.with_columns(
        id=short_ids(rows["place"]),
        name=rows["place_name"].fill_null(_names_in(nameless)),
        open=rows["open"].fill_null((~closed).cast(pl.String)),
    )
    return converter.batch(Table.places, places)


def _names_in(urls: pl.Series) -> pl.Series:
    names = pl.select(pl.coalesce(urls.str.extract_groups(NAME_IN_URL).struct.unnest())).to_series()
    return names.replace({name: unquote_plus(name).replace("_", " ") for name in names.drop_nulls().unique()})


def short_ids(ids: pl.Series) -> pl.Series:
    long = ids.filter(ids.str.len_bytes() > LONGEST_PLAIN_ID).unique()
    if long.is_empty():
        return ids
    long = long.filter(long.str.contains(URL) | long.str.ends_with(")"))  # Or a name with its branch.
    digests = {text: hashlib.sha256(text.encode()).hexdigest()[:DIGEST_LENGTH] for text in long}
    return ids.replace({text: f"{text[:KEPT_OF_LONG_ID]}#{digest}" for text, digest in digests.items()})
