"""Files with a row for each place, and how they join the reviews."""

from collections.abc import Mapping
from dataclasses import dataclass

import polars as pl

from pers_graph.errors import BadInput

from ..records import with_all
from ..values import clean_ids, present
from .branches import CLUES, clues_in, has_branches, ids_of, name_places
from .layout import AUTHOR, PLACE_FIELDS, PLACE_KEYS, TEXTS, WHEREABOUTS, Layout
from .names import candidates, is_plain, words
from .nested import LINE
from .sample import Sample

Listed = list[tuple[Layout, pl.DataFrame]]  # Lists of places, with columns named for their fields.

OPTION = "--place-column"
READY = ("hours", "attributes")  # Only Google Local's files give these.


def is_place_list(sample: Sample) -> bool:
    """It names places or says where they are, once each, and nothing about a visit."""

    def has(*fields: str, of_places: bool = False) -> list[str]:
        return [name for field in fields for group in candidates(field, sample.names, of_places) for name in group]

    # A table of places often says when each row was created.
    visits = has(*AUTHOR) + [name for name in has("date") if is_plain("date", name) and "created" not in words(name)]
    visits += [name for name in has(*TEXTS) if sample.is_words(name)]
    ids, names = has("place_id", of_places=True), has("place_name", of_places=True)
    if visits or not (ids or names):
        return False
    if details := has(*WHEREABOUTS, "categories"):
        return 2 * sample.rows[list({*(names or ids), *details})].n_unique() > sample.rows.height
    is_own_id = bool(ids and names) and (words(ids[0]) != "id" or words(names[0]) == "name")
    return is_own_id and sample.distinct(ids[0]) == sample.rows.height


@dataclass(frozen=True)
class PlaceList:
    file: str
    rows: pl.DataFrame
    from_google: bool

    def fields(self, stated: Mapping[str, list[str]], reviewed_ids: pl.Series) -> tuple[Layout, pl.DataFrame]:
        """Its id is the column that has some of `reviewed_ids`, whatever its name."""
        layout = Layout(self.file, Sample(self.rows.drop(LINE)), stated, OPTION)
        if layout.is_open("place_id") and len(reviewed_ids):
            self._find_id(layout, reviewed_ids)
        for field in PLACE_FIELDS:
            layout.take_by_name(field, of_places=True)
        if not layout.column(*PLACE_KEYS):
            advice = layout.advice("place_name", "COLUMN")
            raise BadInput(f"{self.file} has no column that names the place. {layout.listing()} Pass {advice}.")
        for field in READY if self.from_google else ():
            layout.take(field, field)
        columns = {field: self.rows[names[0]] for field, names in layout.columns.items() if names}
        return layout, with_all(pl.DataFrame({LINE: self.rows[LINE], **columns}), PLACE_KEYS)

    def _find_id(self, layout: Layout, reviewed_ids: pl.Series) -> None:
        # Any column of small numbers holds some ids such as 1, 2 and 3, so the name must say "id" or the like too.
        names = [name for group in candidates("place_id", layout.filled(), of_places=True) for name in group]
        numbered = reviewed_ids.str.contains(r"^\d{1,4}$").all()
        names += [name for name in layout.filled() if not numbered or words(name).endswith(("id", "key", "code"))]
        for name in names:
            if reviewed_ids.is_in(clean_ids(present(self.rows[name])).implode()).any():
                layout.take_by_name("place_name", of_places=True)  # The same column may be both.
                layout.take("place_id", name)
                return


def join_by_name(reviewed: pl.DataFrame, lists: Listed) -> tuple[pl.DataFrame, Listed]:
    """The places that `name_places` finds in the reviews' clues and the lists, and the lists with those ids."""
    # A clue that the reviews lack would only part a listed place from its reviews.
    shared = [clue for clue in CLUES if clue == "place_name" or reviewed[clue].count()]
    chains = reviewed.filter(has_branches(reviewed))["place_name"]
    listed = []
    for layout, rows in lists:
        in_chain = has_branches(clues_in(rows).with_columns(place_id=None, place_url=None).cast(pl.String))
        clues = clues_in(clues_in(rows).select(shared))
        _require_telling_apart(layout, clues.filter(in_chain), rows.filter(in_chain), reviewed)
        # So would an address that the two files spell differently, where neither has a second place of that name.
        needed = in_chain | rows["place_name"].is_in(chains.implode())
        listed.append(clues.with_columns(pl.when(needed).then(pl.col(*WHEREABOUTS, "place_url"))))
    places = name_places(pl.concat([reviewed, *listed]).unique())
    return places, [
        (layout, rows.with_columns(place_id=ids_of(clues, places)))
        for (layout, rows), clues in zip(lists, listed, strict=True)
    ]


def _require_telling_apart(layout: Layout, clues: pl.DataFrame, rows: pl.DataFrame, reviewed: pl.DataFrame) -> None:
    """`clues` is what the reviews can say of the branches in `rows`."""
    branches = clues.with_columns(branch=name_places(clues_in(rows))["id"]).unique()
    alike = branches.filter(
        pl.struct(CLUES).is_duplicated(), pl.col("place_name").is_in(reviewed["place_name"].implode())
    )
    if alike.height:
        raise BadInput(
            f"{layout.file} has several places named {alike['place_name'].min()!r}, and the reviews do not say which "
            "they mean. Give both files a column of ids or addresses, or load the reviews without this list."
        )
