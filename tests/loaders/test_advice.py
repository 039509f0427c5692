"""Each message's advice, followed as it is written, leads to the right load."""

import re
import shlex
from datetime import date

import pytest
import typer

from pers_graph.errors import BadInput

FIELDS = ("place", "user_id", "stars", "date", "text")
TEXTS = (
    "The eel pie had a crisp lid",
    "We were left standing in the porch",
    "Tea comes in a huge brown pot",
    "A quiet room with a warm stove",
)
PEOPLE, PLACES, STARS = ("Ada Reed", "Bram", "Cleo V.", "Dov"), ("Quill", "Rook") * 2, (5, 1, 4, 2)
DAYS = tuple(date(2020, 3, day) for day in (4, 5, 6, 7))
RIGHT = list(zip(PLACES, PEOPLE, STARS, DAYS, TEXTS, strict=True))


def table(header, row="{0},{1},{2},{3},{4}", visits=RIGHT):
    return (
        header + "\n" + "".join(row.format(*visit, tenfold=visit[2] * 10, less=visit[2] - 1) + "\n" for visit in visits)
    )


def options_in(message):
    """Each option that the message shows with a value."""
    shown = re.findall(r"--[a-z-]+ (?:'[^']+'|[^\s,)]+)", str(message))
    return [shlex.split(option.removesuffix(".")) for option in shown]


def refusal(load, *arguments, **kind):
    with pytest.raises(BadInput) as refused:
        load(*arguments, **kind)
    return str(refused.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (table("title,name,stars,date,text"), "clearly names the place"),
        (table("place,wer,stars,date,text"), "the author of a review"),
        (table("place,author,wie gut,date,text"), "own rating"),
        (table("place,author,stars,am,text,bis", "{0},{1},{2},{3},{4},{3:2021-%m-%d}"), "the date of a review"),
        (table("place,author,stars,updated_at,text"), "the date of a review"),
        (table("place,author,stars,date,cleaned_text"), "the text of a review"),
        (table("place,author,stars,date,text", "{0},{1},{tenfold},{3},{4}"), "--scale 10-50"),
        (table("place,author,stars,date,text", "{0},{1},{2},{3:%d/%m/%Y},{4}"), "the day or the month"),
    ],
)
def test_the_first_option_in_a_refusal_gives_the_right_load(content, cause, write, load):
    path = write("r.csv", content)
    message = refusal(load, path)
    assert cause in message
    first, *others = options_in(message)
    assert load(path, *first).visits(*FIELDS) == RIGHT
    if "to load without" in message:
        assert len(load(path, *others[-1]).rows("reviews")) == len(RIGHT)


def test_a_file_about_one_place(write, load):
    path = write("r.csv", table("name,stars,date,text", "{1},{2},{3},{4}"))
    assert ["--place", "NAME"] in options_in(refusal(load, path))
    assert load(path, "--place", "Quill").visits(*FIELDS) == [("Quill", *visit[1:]) for visit in RIGHT]
    several = write("s.csv", table("place,author,stars,date,text"))
    assert "Leave out --place" in refusal(load, several, "--place", "Quill")
    assert load(several).visits(*FIELDS) == RIGHT


def test_the_authors_countries_are_not_places(write, load):
    path = write("r.csv", "author,place,rating\nAda,Kenya,5\nBo,Canada,2\n")
    assert "--place NAME" in refusal(load, path)
    assert load(path, "--place", "Wren").visits("place", "stars") == [("Wren", 5), ("Wren", 2)]


@pytest.mark.parametrize(
    ("ratings", "given", "stars"),
    [
        ([10, 50, 40], ["--scale", "1-10"], [1, 5, 4]),
        ([0, 10, 7.5], [], [1, 5, 4]),
        ([20, 100, 80], [], [1, 5, 4]),
        ([1, 7, 7], [], [1, 5, 5]),
        ([0, 2, 1] * 20, [], [1, 5, 3] * 20),
    ],
)
def test_the_scale(ratings, given, stars, write, load):
    path = write("r.csv", "place,rating\n" + "".join(f"Quill,{rating}\n" for rating in ratings))
    assert load(path, *options_in(refusal(load, path, *given))[0]).column("reviews", "stars") == stars


def test_a_places_average_is_not_taken_for_each_rating(write, load):
    path = write("r.csv", "place,rating,text\n" + "".join(f"Quill,4.3,Visit {n}\n" for n in range(6)))
    assert load(path, *options_in(refusal(load, path))[-1]).column("reviews", "stars") == [None] * 6


def test_a_location_may_be_a_branch(write, load):
    path = write("r.csv", "store,location,rating\n" + "Fry,Quay,5\nFry,Mall,2\nFry,Quay,4\nFry,Mall,1\n")
    as_branch, left_out = options_in(refusal(load, path))
    assert (len(load(path, *as_branch).rows("places")), len(load(path, *left_out).rows("places"))) == (2, 1)


@pytest.mark.parametrize(("encoding", "line", "choice"), [("windows-1252", 3, 0), ("utf-16", 1, 1)])
@pytest.mark.parametrize(
    ("kind", "name", "content"),
    [
        ("csv", "r.csv", "place,text\nQuill,Fine\nQuill,Crème brûlée\n"),
        ("csv", "r.json", '[\n{"place": "Quill", "text": "Fine"},\n{"place": "Quill", "text": "Crème brûlée"}]'),
        (
            "yelp",
            "r.json",
            "".join(f'{{"business_id": "p", "stars": 4, "text": "{t}"}}\n' for t in ("A", "Fine", "Crème brûlée")),
        ),
        ("airbnb", "r.csv", "listing_id,comments\n1,Fine\n1,Crème brûlée\n"),
    ],
)
def test_an_encoding(encoding, line, choice, kind, name, content, write, load):
    path = write(name, content.encode(encoding))
    message = refusal(load, path, kind=kind)
    assert f"line {line}:" in message
    assert load(path, *options_in(message)[choice], kind=kind).column("reviews", "text")[-2:] == [
        "Fine",
        "Crème brûlée",
    ]
    assert "No encoding is named" in refusal(load, path, "--encoding", "klingon", kind=kind)


def test_relative_dates_are_dated_without_doubling_the_reviews(write, load):
    path = write("r.csv", "place,date,text\nQuill,3 days ago,a\nQuill,Edited a week ago,b\n")
    undated = load(path)
    assert ["--saved-on", "YYYY-MM-DD"] in options_in(undated.summary)
    dated = load(path, "--saved-on", "2020-03-14")
    assert dated.column("reviews", "date") == [date(2020, 3, 11), date(2020, 3, 7)]
    assert dated.column("reviews", "id") == undated.column("reviews", "id")


def test_more_text_is_added_without_doubling_the_reviews(write, load):
    path = write("r.csv", f"place,text,notes\nQuill,{TEXTS[0]},{TEXTS[1]}\n")
    first = load(path)
    both = load(path, *(word for option in options_in(first.summary) for word in option))
    assert both.visits("id", "text") == [(first.column("reviews", "id")[0], f"{TEXTS[0]}\n{TEXTS[1]}")]


def test_a_file_with_no_known_column(write, load):
    path = write("r.csv", "place,was\nQuill,Gut\n")
    assert options_in(refusal(load, path)) == [["--column", "text=COLUMN"]]
    assert "no column 'wsa'" in refusal(load, path, "--column", "text=wsa")
    assert load(path, "--column", "text=was").visits("place", "text") == [("Quill", "Gut")]


def test_a_list_of_places_alone(write, load):
    places = write("p.csv", "place,city,rating\nQuill,Marl,4\n")
    assert "--places" in refusal(load, places)
    assert load(write("r.csv", "place,text\nQuill,Fine\n"), "--places", places).column("places", "city") == ["Marl"]
    assert load(places, "--column", "stars=rating").visits("place", "stars") == [("Quill", 4)]


def test_reviews_and_places_that_do_not_join(write, load):
    reviews = write("r.csv", "place_id,place_name,text\n7,Quill,Fine\n")
    by_number, by_name = write("p.csv", "nr,name,city\n7,Quill,Marl\n"), write("q.csv", "id,name,city\nq,Quill,Marl\n")
    assert options_in(refusal(load, reviews, "--places", by_number))[0] == ["--place-column", "place_id=COLUMN"]
    leave_ids_out = options_in(refusal(load, reviews, "--places", by_name))[-1]
    for joined in (
        load(reviews, "--places", by_number, "--place-column", "place_id=nr"),
        load(reviews, "--places", by_name, *leave_ids_out),
    ):
        assert (joined.column("places", "city"), joined.visits("place")) == (["Marl"], [("Quill",)])


def test_a_list_with_no_known_column(write, load):
    reviews, places = write("r.csv", "place,text\nQuill,Fine\n"), write("p.csv", "lokal,city\nQuill,Marl\n")
    assert options_in(refusal(load, reviews, "--places", places)) == [["--place-column", "place_name=COLUMN"]]
    assert load(reviews, "--places", places, "--place-column", "place_name=lokal").column("places", "city") == ["Marl"]


def test_reviews_that_do_not_say_which_branch(write, load):
    places = write("p.csv", "name,city\nFry,Marl\nFry,Fenn\n")
    assert "several places named 'Fry'" in refusal(load, write("r.csv", "store,text\nFry,Fine\n"), "--places", places)
    assert load(write("r.csv", "store,city,text\nFry,Marl,Fine\n"), "--places", places).visits("place_id") == [
        ("Fry (marl)",)
    ]


def test_a_repeated_option_is_never_dropped(write, load):
    reviews = write("r.csv", "place,a,b,minus\nQuill,One,Two,Damp\nRook,Three,,\n")
    lists = [write(f"{name}.csv", f"name,city\n{name},Marl\n") for name in ("Quill", "Rook")]
    staged = load(
        reviews,
        "--column",
        "text=a",
        "--column",
        "text=b",
        "--column",
        "disliked=minus",
        "--places",
        lists[0],
        "--places",
        lists[1],
    )
    assert (staged.column("reviews", "text"), staged.column("places", "city")) == (
        ["One\nTwo\nDisliked: Damp", "Three"],
        ["Marl"] * 2,
    )
    assert "gives stars twice" in refusal(load, reviews, "--column", "stars=a", "--column", "stars=b")
    for kind, option in (("csv", "--place"), ("csv", "--scale"), ("yelp", "--source"), ("tripadvisor", "--prefix")):
        with pytest.raises(typer.BadParameter, match="takes one value"):
            load(reviews, option, "1-5", option, "1-10", kind=kind)
