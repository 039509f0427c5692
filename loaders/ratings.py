"""Ratings as sites spell them, and the scale that a file's ratings are on."""

import polars as pl

from pers_graph.errors import BadInput

Scale = tuple[float, float]  # The worst rating and the best.

FIVE_STARS: Scale = (1, 5)
TEN_POINTS: Scale = (1, 10)
STAR_DECIMALS = 4  # Ids are made from the stars, so they must not hang on a float's last bit.
NUMBER_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4", "five": "5"}
_NUMBER = r"\d+(?:[.,]\d+)?"
# One number, perhaps with the best that it could be, among words: "5 star rating", "Rated 4.0 of 5 bubbles", "8/10".
_OUT_OF = r"[\p{L}\s]*?(?:/|\b(?:of|von|de|sur|su)\b)\s*"
WORDED = rf"^[\p{{L}}\s:]*(?<rating>{_NUMBER})(?:{_OUT_OF}(?<best>{_NUMBER}))?[^\d%]*$"
BUBBLES = r"^.*\bbubble_(\d)(\d)$"  # The class of TripAdvisor's picture of a rating.

# This share of ratings above the scale, and at least so many, are no strays: the scale is another.
MANY_SHARE, MANY_AT_LEAST = 0.25, 2
STRAY_SHARE = 0.01
USUAL_TOPS = (5, 7, 10, 20, 50, 100)
ENOUGH_TO_SEE_THE_TOP = 50  # So many ratings on five stars would have a four or a five among them.
LOW_TOP = 3


def read_ratings(text: pl.Series) -> pl.DataFrame:
    """`rating`, and `best` where the value says what it is out of."""
    plain = text.cast(pl.Float64, strict=False)
    if plain.null_count() == text.null_count():
        return pl.DataFrame({"rating": plain}).with_columns(best=pl.lit(None, pl.Float64))
    words = text.str.to_lowercase().str.replace(BUBBLES, "${1}.${2}/5")
    for word, digit in NUMBER_WORDS.items():
        words = words.str.replace_all(rf"\b{word}\b", digit)
    parts = words.str.extract_groups(WORDED).struct.unnest()
    parts = parts.select(pl.all().str.replace(",", ".", literal=True).cast(pl.Float64, strict=False))
    drawn = text.str.extract("^([★⭐]+)☆*$").str.len_chars()
    percent = text.str.extract(rf"^({_NUMBER})\s*%$").cast(pl.Float64, strict=False)
    return parts.with_columns(rating=pl.coalesce(plain, "rating", drawn, percent))


def to_stars(text: pl.Series, scale: Scale) -> pl.Series:
    """From 1 to 5, and null for what is no rating on the scale."""
    low, high = scale
    rating, best = pl.col("rating"), pl.col("best").fill_null(high)
    stars = 1 + 4 * (rating - low) / (best - low)
    on_scale = rating.is_between(low, best) & (best > low)
    return read_ratings(text).select(pl.when(on_scale).then(stars.round(STAR_DECIMALS))).to_series()


def find_scale(file: str, text: pl.Series) -> Scale:
    """The scale of a file that states none: five stars or ten points. Any other is asked for."""
    ratings = _bare(text)
    if _many_above(ratings, FIVE_STARS):
        if _likely_scale(ratings) == TEN_POINTS:
            return TEN_POINTS
        check_scale(file, text, FIVE_STARS)
    if len(ratings) >= ENOUGH_TO_SEE_THE_TOP and ratings.n_unique() > 1 and (ratings <= LOW_TOP).all():
        low, high = ratings.sort()[[0, -1]]
        raise BadInput(
            f"No rating in {file} is above {high:g}. If that is the best, pass --scale {low:g}-{high:g}. "
            "If they are out of five, pass --scale 1-5."
        )
    return FIVE_STARS


def check_scale(file: str, text: pl.Series, scale: Scale) -> None:
    """On a wider scale, the rows that happen to fit this one would be stored wrong."""
    ratings = _bare(text)
    if _many_above(ratings, scale):
        low, high = _likely_scale(ratings)
        raise BadInput(
            f"Many ratings in {file} are above {scale[1]:g}, such as {ratings.filter(ratings > scale[1])[0]:g}. "
            f"State their scale, which looks like --scale {low:g}-{high:g}."
        )


def _bare(text: pl.Series) -> pl.Series:
    """The ratings that do not say what they are out of."""
    return read_ratings(text).filter(pl.col("best").is_null(), pl.col("rating").is_between(0, USUAL_TOPS[-1]))["rating"]


def _many_above(ratings: pl.Series, scale: Scale) -> bool:
    return (ratings > scale[1]).sum() >= max(MANY_AT_LEAST, MANY_SHARE * len(ratings))


def _likely_scale(ratings: pl.Series) -> Scale:
    lowest, nearly_highest = ratings.sort()[[0, -1 - int(STRAY_SHARE * len(ratings))]]
    top = next(top for top in USUAL_TOPS if top >= nearly_highest)
    if top <= TEN_POINTS[1]:
        return min(1, int(lowest)), top
    one_star, half_star = top / 5, top / 10  # Some sites multiply five stars by ten or twenty.
    return (one_star if lowest >= one_star and (ratings % half_star == 0).all() else 0), top
