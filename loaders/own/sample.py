"""What the values in a file's first rows say about each column."""

import polars as pl

from ..dates import DateReader, is_relative
from ..ratings import read_ratings
from ..values import present

VALUES_TRIED = 300
MOST = 0.6  # The share of a column's values that must look like something, for the column to.
NEARLY_ALL = 0.95
URL = r"^(?:https?://|www\.|/)\S+$"
PROSE_WORDS = 5  # On average. Names, tags and room types are shorter.
PERSON = r"^\p{L}[\p{L}\d_.'-]*(?: \p{L}[\p{L}.'-]*){0,2}$"
FEWEST_TO_TELL = 4
FLAG = r"^(?i:true|false|yes|no)$"
# Where most travellers come from. A "place" that is full of these is the author's home.
COUNTRIES = (
    "united states,usa,united kingdom,uk,canada,australia,new zealand,ireland,germany,france,spain,italy,netherlands,"
    "belgium,switzerland,austria,sweden,norway,denmark,poland,portugal,greece,turkey,russia,israel,egypt,morocco,"
    "kenya,nigeria,south africa,united arab emirates,saudi arabia,india,china,japan,south korea,singapore,malaysia,"
    "thailand,indonesia,vietnam,philippines,mexico,brazil,argentina,peru"
)


class Sample:
    def __init__(self, rows: pl.DataFrame) -> None:
        self.rows, self.names = rows, rows.columns
        self._values: dict[str, pl.Series] = {}

    def values(self, name: str) -> pl.Series:
        """Some that are not blank, from all over the sample."""
        if name not in self._values:
            filled = self.rows[name].drop_nulls()
            values = present(filled.gather_every(max(1, len(filled) // VALUES_TRIED))).drop_nulls()
            self._values[name] = values.filter(~values.is_in(["[]", "{}"]))
        return self._values[name]

    def is_empty(self, name: str) -> bool:
        return self.values(name).is_empty()

    def matches(self, name: str, pattern: str) -> bool:
        return _most(self.values(name).str.contains(pattern))

    def is_url(self, name: str) -> bool:
        return self.matches(name, URL)

    def is_words(self, name: str) -> bool:
        """Text of any length, as against numbers, flags, addresses of pages and JSON."""
        other = rf"{URL}|^\{{|^\[\s*\{{|{FLAG}"
        return self.matches(name, r"\p{L}") and not self.matches(name, other)

    def could_name_places(self, name: str) -> bool:
        return not self.matches(name, rf"{FLAG}|^\d\.\d+$|^(?i:{COUNTRIES.replace(',', '|')})$")

    def is_prose(self, name: str) -> bool:
        values = self.values(name)
        long_enough = values.str.count_matches(r"\p{L}+").sum() >= PROSE_WORDS * len(values)
        varied = values.n_unique() > len(values) / 2
        return long_enough and varied and self.is_words(name) and not self.matches(name, r"^[\[\d]")

    def is_date(self, name: str, numbers_too: bool = True) -> bool:
        values = self.values(name)
        if not numbers_too and self.matches(name, r"^[\d.]+$") and not self.matches(name, r"\..*\."):
            return False
        day_first, month_first = (DateReader("", order).read(values).is_not_null() for order in ("dmy", "mdy"))
        return _most(day_first | month_first)

    def is_relative_date(self, name: str) -> bool:
        return _most(is_relative(self.values(name)))

    def is_rating(self, name: str) -> bool:
        return _most(self._ratings(name).is_between(0, 100)) and not self.is_prose(name)

    def is_one_to_five(self, name: str) -> bool:
        ratings = self._ratings(name)
        counts_rows = len(ratings) > 1 and (ratings.diff().drop_nulls() == 1).all()
        return self.is_rating(name) and ratings.is_between(1, 5).all() and ratings.n_unique() > 2 and not counts_rows

    def has_fractions(self, name: str) -> bool:
        return (self._ratings(name) % 1 != 0).any()

    def _ratings(self, name: str) -> pl.Series:
        return read_ratings(self.values(name))["rating"]

    def is_people(self, name: str) -> bool:
        values = self.values(name)
        return len(values) >= FEWEST_TO_TELL and values.n_unique() > len(values) / 2 and self.matches(name, PERSON)

    def shares_words(self, name: str, other: str) -> bool:
        """Whether a column repeats another, as a shortened or cleaned copy does."""
        pairs = self.rows.select(name, other).drop_nulls().head(VALUES_TRIED)
        its, others = (
            pl.col(column).str.to_lowercase().str.extract_all(r"\w+").list.unique() for column in pairs.columns
        )
        return _most(pairs.select(its.list.set_intersection(others).list.len() > its.list.len() / 2).to_series())

    def distinct(self, name: str) -> int:
        return self.rows[name].drop_nulls().n_unique()

    def repeats(self, name: str) -> bool:
        """Each value stands in two rows or more, on average. Rows that are wholly the same do not count."""
        filled = self.rows.filter(pl.col(name).is_not_null())
        twice_each = 2 * self.distinct(name)
        return 0 < twice_each <= filled.height and twice_each <= filled.n_unique()

    def follows(self, name: str, key: str) -> bool:
        """Nearly all rows with one `key` have one value in `name`."""
        pairs = self.rows.select(pl.col(key).alias("key"), pl.col(name).alias("value")).drop_nulls()
        usual = pairs.group_by("key", "value").len().group_by("key").agg(pl.col("len").max() - 1)["len"].sum()
        return not pairs.is_empty() and usual >= NEARLY_ALL * (pairs.height - pairs["key"].n_unique())

    def describes(self, name: str, key: str) -> bool:
        """As `follows`, where some keys come more than once and so prove it."""
        return self.distinct(key) < self.rows[key].count() and self.follows(name, key)


def _most(truths: pl.Series) -> bool:
    return len(truths) > 0 and truths.sum() >= MOST * len(truths)
