"""The directory itself."""

from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import Struct

from pers_graph.directory.labels import Labels, attribute_labels
from pers_graph.directory.name_index import NameIndex
from pers_graph.directory.timetable import Timetable
from pers_graph.geo import to_xyz


class PlaceRow(Struct, array_like=True, gc=False):
    id: str
    name: str | None = None
    city: str | None = None
    categories: list[str] = []
    open: bool = True
    lat: float | None = None
    lon: float | None = None
    price: float | None = None
    stars: float | None = None
    reviews: int = 0
    hours: str | None = None
    attributes: str | None = None


class Directory:
    """Arrays are [rows]. Rows are only added: a place that changes gets a new one, and its old one is retired."""

    def __init__(self) -> None:
        self.ids: list[str] = []
        self.rows: dict[str, int] = {}  # each place's current one
        self.current, self.open = np.empty(0, bool), np.empty(0, bool)
        self.price, self.stars, self.reviews = np.empty(0), np.empty(0), np.empty(0)  # NaN if unknown
        self.xyz = np.empty((0, 3))
        self.cities, self.categories, self.attributes = Labels("city"), Labels("category"), Labels("attribute")
        self.timetable = Timetable()
        self._names: list[str | None] = []
        self._name_index = NameIndex()

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def names(self) -> NameIndex:
        """Names are indexed only once somebody searches by one."""
        self._name_index.extend(self._names[len(self._name_index) :])
        return self._name_index

    def retire(self, place_ids: Iterable[str]) -> None:
        self.current[[self.rows.pop(place) for place in place_ids if place in self.rows]] = False

    def extend(self, places: Sequence[PlaceRow]) -> None:
        for row, place in enumerate(places, len(self)):
            self.rows[place.id] = row
            self.ids.append(place.id)
            self._names.append(place.name)
            self.cities.add(row, [place.city] if place.city else [])
            self.categories.add(row, place.categories)
            self.attributes.add(row, attribute_labels(place.attributes))
        self.timetable.extend([place.hours for place in places])
        numbers = [(place.lat, place.lon, place.price, place.stars, place.reviews) for place in places]
        lat, lon, price, stars, reviews = np.array(numbers, float).reshape(-1, 5).T
        self.current = np.append(self.current, np.ones(len(places), bool))
        self.open = np.append(self.open, np.array([place.open for place in places], bool))
        self.price, self.stars = np.append(self.price, price), np.append(self.stars, stars)
        self.reviews = np.append(self.reviews, reviews)
        self.xyz = np.vstack([self.xyz, to_xyz(lat, lon)])
