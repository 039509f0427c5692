import json

import numpy as np
import pytest

from pers_graph.directory.name_index import NO_FIT
from pers_graph.directory.places import Directory, PlaceRow
from pers_graph.errors import BadInput

NAMES = [
    "Up-N-Over Grill",
    "ZQ Café",
    "Heron of Tunis",
    "Mabel's Salt & Rye",
    "Great Hair",
    "Thai Fern",
    "寿司屋",
    None,
]


def directory_of(*rows):
    directory = Directory()
    directory.extend(rows)
    return directory


def found(directory, name):
    fit = directory.names.fit(name, directory.current)
    return [directory.ids[row] for row in np.argsort(fit, kind="stable") if fit[row] != NO_FIT]


@pytest.mark.parametrize(
    ("asked", "name"),
    [
        *((asked, "Up-N-Over Grill") for asked in ("up n over", "upnover", "UP-N-OVER", "rill", "upnover gril")),
        *((asked, "ZQ Café") for asked in ("zq cafe", "cafe\u0301", "cafe zq", "caffe")),
        *((asked, "Heron of Tunis") for asked in ("heron tunis", "the heron", "heron tun", "herno of tunsi")),
        *((asked, "Mabel's Salt & Rye") for asked in ("mabels", "Mabel\u2019s", "salt and rye", "mabel salt")),
        ("thai", "Thai Fern"),
        ("司", "寿司屋"),
        *((asked, None) for asked in ("*", ".*", "name:(a OR b)~", "heron grill", "zzzz")),
    ],
)
def test_a_name_is_found_however_it_is_typed(asked, name):
    directory = directory_of(*(PlaceRow(str(each), each) for each in NAMES))
    assert found(directory, asked) == ([name] if name else [])


def test_a_closer_fit_comes_first_and_slips_only_when_nothing_else_fits():
    names = ["Bluefin", "Final Bell", "Fen Road"]
    directory = directory_of(*(PlaceRow(name, name) for name in names))
    assert found(directory, "fin") == ["Final Bell", "Bluefin"]
    assert found(directory, "road") == found(directory, "raod") == ["Fen Road"]
    directory.extend([PlaceRow("new", "Raod House")])
    assert found(directory, "raod") == ["new"]


def test_spellings_are_one_category_and_an_unknown_one_gets_the_nearest():
    directory = directory_of(*(PlaceRow(str(n), categories=[c]) for n, c in enumerate(["Café", "Café", "cafe", "Bar"])))
    assert directory.categories.bearing("CAFE", directory.current).tolist() == [True, True, True, False]
    assert directory.categories.counts(directory.current) == {"Café": 3, "Bar": 1}
    with pytest.raises(BadInput, match=r"No place has the category 'cafes'\. The nearest are: Café\."):
        directory.categories.bearing("cafes", directory.current)
    directory.retire(["3"])
    with pytest.raises(BadInput):
        directory.categories.bearing("Bar", directory.current)


@pytest.mark.parametrize(
    ("asked", "has"),
    [
        ("outdoor seating", [True, False]),
        ("OutdoorSeating=false", [False, True]),
        ("WiFi", [True, False]),
        ("WiFi=no", [False, True]),
        ("Parking", [False, True]),
        ("Parking=valet", [False, True]),
        ("amenities=Hot tub", [True, False]),
    ],
)
def test_attributes_of_every_shape(asked, has):
    first = {"OutdoorSeating": True, "WiFi": "free", "Parking": {"valet": False}, "amenities": ["Hot tub", "TV"]}
    second = {"OutdoorSeating": False, "WiFi": "no", "Parking": {"valet": True}, "amenities": []}
    directory = directory_of(PlaceRow("a", attributes=json.dumps(first)), PlaceRow("b", attributes=json.dumps(second)))
    assert directory.attributes.bearing(asked, directory.current).tolist() == has
