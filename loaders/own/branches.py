"""Ids for places that a file knows only by name. The name is the id, unless several places share it."""

import polars as pl

from ..records import with_all
from ..values import degrees, present

CLUES = ("place_id", "place_name", "place_url", "address", "city", "state", "latitude", "longitude")
WRITTEN = ("street", "town", "region")
# Each clue that may be filled in, and what besides the name must agree for that.
FILLED_IN_TURN = (
    ("given",),
    ("page",),
    ("street", "town"),
    ("street",),
    ("town", "street"),
    ("region", "street", "town"),
)
SAME_SPOT_DEGREES = 0.002  # About 200 m. Two sources seldom put one door further apart.
POINT_DECIMALS = 3
STREET_WORDS = {"street": "st", "road": "rd", "avenue": "ave", "boulevard": "blvd", "drive": "dr", "lane": "ln"}
# What a site adds to the address of a place for its further pages of reviews.
PAGING = r"-or\d+|[?&;](?:start|page|offset|pagenum|sort_by|osq)=[^&;#]*|#.*$"


def clues_in(rows: pl.DataFrame) -> pl.DataFrame:
    return with_all(rows, CLUES).select(CLUES)


def ids_of(rows: pl.DataFrame, places: pl.DataFrame) -> pl.Series:
    """`places` is what `name_places` made of the clues in `rows`, among others."""
    return clues_in(rows).join(places, on=CLUES, how="left", nulls_equal=True, maintain_order="left")["id"]


def name_places(clues: pl.DataFrame) -> pl.DataFrame:
    """The rows of `CLUES`, each with the `id` of its place. Neither their order nor their counts matter."""
    known = _completed(_tidied(clues))
    name = pl.col("spelt").min().over("name")
    with_branch = pl.when(_varies("branch", "name")).then(name + " (" + pl.col("branch") + ")")
    # An id under an unusual name is needed only where it disagrees with the names, which may be stored as ids already.
    disagrees = _varies("given", "name") | _varies("name", "given") | pl.col("name").is_null()
    place = pl.when(pl.col("given").is_null()).then(pl.coalesce(with_branch, name)).when(disagrees).then("given")
    return known.with_columns(branch=_branch(known)).select(*CLUES, id=place.otherwise(name))


def _tidied(clues: pl.DataFrame) -> pl.DataFrame:
    said = pl.DataFrame([present(clues[clue]) for clue in CLUES])
    spelt = pl.when(pl.col("place_id").is_null()).then("place_name").otherwise(_fill("place_name", "place_id"))
    tidy = said.with_columns(spelt=spelt).select(
        "spelt",
        name=_plain("spelt"),
        given="place_id",
        street=_plain("address", STREET_WORDS),
        town=_plain("city"),
        region=_plain("state"),
        page=pl.col("place_url").str.replace_all(PAGING, ""),
        north=degrees("latitude", said["latitude"]).replace(0, None),
        east=degrees("longitude", said["longitude"]).replace(0, None),
    )
    return clues.hstack(tidy)


def _completed(known: pl.DataFrame) -> pl.DataFrame:
    """A row that lacks a clue belongs to the only branch that fits its others."""
    for clue, *others in FILLED_IN_TURN:
        known = known.with_columns(_fill(clue, "name", *others))
    return known


def _branch(known: pl.DataFrame) -> pl.Series:
    """Coordinates count only among rows that read alike, and a page only where nothing gives the spot."""
    spread = pl.max_horizontal(pl.col(axis).max() - pl.col(axis).min() for axis in ("north", "east"))
    point = pl.format("{} {}", pl.col("north").round(POINT_DECIMALS), pl.col("east").round(POINT_DECIMALS))
    far_apart = spread.over("name", *WRITTEN) > SAME_SPOT_DEGREES
    unlocated = pl.all_horizontal(pl.col("street", "north").is_null()).all().over("name")
    parts = [*WRITTEN, pl.when(far_apart).then(point), pl.when(unlocated).then("page")]
    return known.select(pl.concat_str(parts, separator=", ", ignore_nulls=True).replace("", None)).to_series()


def has_branches(clues: pl.DataFrame) -> pl.Series:
    """Whether the name in each row stands for several places."""
    return name_places(clues).select(pl.col("id").n_unique().over(_plain("place_name")) > 1).to_series()


def _varies(column: str, among: str) -> pl.Expr:
    return pl.col(column).n_unique().over(among) > 1


def _plain(column: str, spellings: dict[str, str] | None = None) -> pl.Expr:
    """Without case, commas, full stops and repeated spaces."""
    words = pl.col(column).str.normalize("NFC").str.to_lowercase().str.extract_all(r"[^\s.,]+")
    return words.list.eval(pl.element().replace(spellings or {})).list.join(" ")


def _fill(clue: str, *among: str) -> pl.Expr:
    only = pl.when(pl.col(clue).drop_nulls().n_unique() == 1).then(pl.col(clue).max()).over(among)
    return pl.col(clue).fill_null(only)
