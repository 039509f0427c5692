"""Which column of somebody's own file is which."""

from collections.abc import Mapping, Sequence

from pers_graph.errors import BadInput

from .records import squash


def _each(starts: str, ends: str) -> list[str]:
    return [f"{start}_{end}" for end in ends.split() for start in starts.split()]


PLACES = "place business venue restaurant hotel listing location poi store shop item product"
AUTHORS = "user author reviewer customer guest member client"
PLACE_DETAILS = {
    "latitude": ["latitude", "lat"],
    "longitude": ["longitude", "lon", "lng", "long"],
    "address": ["address", "full_address", "street_address", "street"],
    "city": ["city", "town"],
    "state": ["state", "province", "region"],
    "categories": ["categories", "category", "cuisines", "cuisine"],
}
# For each field, the names that mean it. Of those that a file has, the first here is used.
REVIEW_FIELDS = {
    "review_id": ["review_id", "comment_id", "id"],
    "place_id": _each(PLACES, "id"),
    "place_name": [*_each(PLACES, "name"), *(name for name in PLACES.split() if name != "location")],
    "user_id": _each(AUTHORS, "id"),
    "user_name": [*_each(AUTHORS, "name"), *AUTHORS.split()],
    "stars": [
        *_each("review", "stars rating score"),
        "stars",
        "rating",
        "star_rating",
        "overall_rating",
        "score",
        "overall",
    ],
    "date": [
        "date",
        "review_date",
        "created_at",
        "created",
        "published_at",
        "posted_at",
        "timestamp",
        "datetime",
        "time",
    ],
    "title": ["review_title", "headline"],
    "text": [
        *_each("review", "text body content"),
        "text",
        "review",
        "comment",
        "comments",
        "content",
        "body",
        "feedback",
    ],
    **PLACE_DETAILS,
}
PLACE_FIELDS = {
    "place_id": [*_each(PLACES, "id"), "id"],
    "place_name": [*_each(PLACES, "name"), "name", *(name for name in PLACES.split() if name != "location"), "title"],
    **PLACE_DETAILS,
    "open": ["is_open", "open"],
    "stars": ["stars", "rating", "average_rating", "avg_rating"],
    "price": ["price_level", "price_range"],
}


class Columns:
    """Picks a file's columns. `stated` maps a field to its column, or to "" to leave the field out."""

    def __init__(self, fields: Mapping[str, Sequence[str]], stated: Mapping[str, str], option: str) -> None:
        if unknown := stated.keys() - fields.keys():
            raise BadInput(
                f"{option} takes FIELD=COLUMN, and {min(unknown)!r} is no field. Choose from: {', '.join(fields)}."
            )
        self._stated, self._option = stated, option
        claimed = set(map(squash, stated.values()))
        self._keys = {
            field: [squash(stated[field])]
            if field in stated
            else [key for key in map(squash, names) if key not in claimed]
            for field, names in fields.items()
        }

    def __call__(self, names: Sequence[str]) -> dict[str, str]:
        spellings: dict[str, list[str]] = {}
        for name in filter(squash, names):
            spellings.setdefault(squash(name), []).append(name)
        chosen = {field: next((key for key in keys if key in spellings), "") for field, keys in self._keys.items()}
        return {name: field for field, key in chosen.items() for name in spellings.get(key, ())}

    def require(self, file: str, names: Sequence[str], *needs: Sequence[str]) -> None:
        """Every stated column must be there, and one field of each of `needs`."""
        found, has = set(self(names).values()), f"Its columns are: {', '.join(names[:40])}."
        for field, column in self._stated.items():
            if column and field not in found:
                raise BadInput(f"{file} has no column {column!r} for {field}. {has}")
        for fields in needs:
            if not found & set(fields):
                raise BadInput(
                    f"{file} has no column for {' or '.join(fields)}. {has} Pass {self._option} {fields[0]}=COLUMN."
                )

    def describe(self, file: str, names: Sequence[str]) -> str:
        picked = self(names)
        lines = [f"{file}:", *(f"  {field:<11} <- {name}" for name, field in picked.items())]
        if unused := [name for name in names if name not in picked]:
            lines.append(f"  not loaded: {', '.join(unused)}")
        return "\n".join(lines)
