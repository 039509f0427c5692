"""What the name of a column says about the field that it holds."""

import re
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import groupby

from ..records import squash


def _each(starts: str, ends: str) -> list[str]:
    return [f"{start}_{end}" for end in ends.split() for start in starts.split()]


PLACES = "place business venue restaurant hotel listing location poi store shop item product"
AUTHORS = "user author reviewer customer guest member client"
_BARE_PLACES = [name for name in PLACES.split() if name != "location"]

# The plain names of each field, best first. Stored ids depend on which column is read, so these keep their order and
# come before any other name. Add to the patterns below instead.
PLAIN: Mapping[str, Sequence[str]] = {
    "review_id": ["review_id", "comment_id", "id"],
    "place_id": _each(PLACES, "id"),
    "place_name": [*_each(PLACES, "name"), *_BARE_PLACES],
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
    "latitude": ["latitude", "lat"],
    "longitude": ["longitude", "lon", "lng", "long"],
    "address": ["address", "full_address", "street_address", "street"],
    "city": ["city", "town"],
    "state": ["state", "province", "region"],
    "categories": ["categories", "category", "cuisines", "cuisine"],
}
PLAIN_OF_PLACES: Mapping[str, Sequence[str]] = {
    **PLAIN,
    "place_id": [*_each(PLACES, "id"), "id"],
    "place_name": [*_each(PLACES, "name"), "name", *_BARE_PLACES, "title"],
    "stars": ["stars", "rating", "average_rating", "avg_rating"],
    "open": ["is_open", "open"],
    "price": ["price_level", "price_range"],
}

# Other names are read word by word. Each of these words stands for the rest of its line.
SYNONYMS = {
    "place": " ".join(_BARE_PLACES)
    + " places restaurants hotels rest resto branch attraction property offering company"
    " establishment cafe accommodation hostel outlet brewery gym spa museum park restaurante ristorante"
    " lugar tempat",
    "user": f"{AUTHORS} users traveler traveller visitor diner consumer writer profile contributor rater person"
    " autor auteur autore usuario utilisateur",
    "review": "reviews comment comments feedback opinion testimonial comentario kommentar commentaire avis resena"
    " recensione ulasan",
    "rating": "ratings score star stars rate points bubble bubbles grade bewertung sterne calificacion puntuacion"
    " valoracion nota voto",
    "text": "body content contents txt message texto texte testo",
    "date": "time datetime timestamp dates datum fecha tanggal",
    "name": "nom nombre nome nama",
    "id": "uuid uid identifier",
    "url": "link href uri permalink",
    "user name": "username nickname profilename",
    "review text": "reviewtext",
}
_MEANS = {word: meaning for meaning, words in SYNONYMS.items() for word in words.split()}
FILLERS = {"properties", "info", "obj", "details", "node", "the", "of", "display", "utc", "iso", "unix", "string"}

_R, _P = "(?:review )?", "(?:review )?(?:place )?(?:(?:location|address|geo|geometry|coordinates|gps) )*"
_SITES = "gmap|google|google maps|maps|yelp|tripadvisor|foursquare|fsq|zomato|osm"
_PUBLISHED = "(?:published|publish|publication|posted|post|created|create|creation|submitted|written|reviewed)"
_HALF = r"(?:review |text |parts |what |user )*(?:{})(?: review| text| part| points| rating)*"
# What the words of a name may be, for each field, best first.
PATTERNS: Mapping[str, Sequence[str]] = {
    "review_id": ["review id|id review"],
    "place_id": [
        f"{_R}(?:place|location|destination) id|id place",
        f"(?:{_SITES})(?: place)? id",
        "place (?:code|no|number|slug)|asin|cid",
    ],
    "place_name": [
        f"{_R}(?:place|location|destination) (?:name|title)(?: text)?|name place",
        f"{_R}place",
        "place name(?: value| en)",
    ],
    "place_url": [f"(?:place|{_SITES}) (?:web )?url|url (?:place|source)"],
    "user_id": [f"{_R}user id|id user", "(?!.*(?:owner|response|reply))(?:\\w+ )+user id"],
    "user_name": [
        f"{_R}user (?:screen |full |pseudo |attribution )?(?:name|title)|name user",
        f"{_R}user|review name|(?:{_PUBLISHED}|review) by",
        f"{_R}(?:user first name|user url|editor)",
    ],
    "stars": [
        "(?:review|user|review user) (?:overall |total )?rating(?: overall| value)?|review overall",
        "(?:overall |five |given )?rating"
        r"(?: overall| value| given| published| review| user| out)*(?: \d+)?",
    ],
    "date": [
        f"{_R}(?:date(?: review)?|{_PUBLISHED}(?: at| on)?(?: date)?|date {_PUBLISHED}|at)",
        f"{_R}(?:year month|month year|rating date|date (?:visit|stay|experience))"
        f"|{_R}(?:visit|visited|stay|travel|experience|dined) (?:date|on|at)",
        f"{_R}(?:relative date|date (?:relative|description|ago)|relative date description)",
    ],
    "title": [f"review (?:title|summary|heading|header)|title review|{_R}(?:headline|heading|header)"],
    "text": [
        "(?:user |place |full |original )?(?:review(?: text)?|text(?: review)?)(?: full| published| original)?",
        f"review (?:description|caption|snippet)|{_R}(?:caption|snippet)",
    ],
    "liked": [_HALF.format("positives?|pros?|liked|pos")],
    "disliked": [_HALF.format("negatives?|cons?|disliked|neg")],
    "latitude": [f"{_P}(?:latitude|lat)"],
    "longitude": [f"{_P}(?:longitude|lon|lng|long)"],
    "address": [f"{_P}(?:full |formatted |street )?address", f"{_P}(?:street|address)(?: 1)?|vicinity|place location"],
    "city": [f"{_P}(?:city|town|locality)"],
    "state": [f"{_P}(?:state|province)"],
    "categories": [f"{_P}(?:categories|category|cuisines?)(?: name| style| type)?", "place types?"],
    "open": [f"{_P}(?:is open|status)"],
    "closed": [f"{_P}(?:is |permanently )?closed"],
    "price": [f"{_P}price(?: level| range)?"],
}
PATTERNS_OF_PLACES = {**PATTERNS, "stars": ["(?:place |average |avg |overall |total |aggregate |google )*rating"]}

# A column with one of these words is about something else than the review, whatever its values look like.
ELSEWHERE = re.compile(
    r"\b(?:response|responses|reply|replies|resp|owner|answer|management|host|scrap\w*|crawl\w*|extract\w*|fetch\w*"
    r"|collected|retrieved|added|seen|updated|edited|modified|birth\w*|dob|joined|since|photos?|pics?|images?|avatar"
    r"|translat\w*|clean|cleaned|\w*processed|lemma\w*|token\w*|stem\w*|markdown|html|sentiment|polarity|label|pred\w*"
    r"|count|total|num|number|average|avg|votes?|likes|helpful\w*|useful|funny|cool|contributions?|level|histogram"
    r"|length|nights?|price|size|age|lang\w*|country|nationality|location|address|type|tags?|categor\w*|amenities"
    r"|hours|menu|room|source|platform|query|url|id|place)\b"
)
# Ids that belong to one place without being its own.
NOT_A_PLACES_ID = re.compile(
    r"\b(?:review|user|rating|response|owner|host|photos?|images?|room|table|order|booking|reservation|visit|stay|trip"
    r"|employee|server|dish|menu|city|category|chain|brand|type|source|language|scrape|run|page|session)\b"
)


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """So that "placeInfo/name", "Hotel Name" and "business_name" are all "place name"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z\d])|(?<=[A-Z])(?=[A-Z][a-z])", " ", name)
    found = [word for word in re.findall(r"[^\W_]+", spaced.casefold()) if word not in FILLERS]
    meant = " ".join(_MEANS.get(word, word) for word in found).split()
    return " ".join(word for word, _ in groupby(meant))


def is_plain(field: str, name: str) -> bool:
    return squash(name) in map(squash, PLAIN.get(field, ()))


def candidates(field: str, names: Sequence[str], of_places: bool = False) -> list[list[str]]:
    """The columns whose names fit a field, in groups of equally good ones, best first."""
    plain, patterns = (PLAIN_OF_PLACES, PATTERNS_OF_PLACES) if of_places else (PLAIN, PATTERNS)
    squashed = {squash(name): name for name in reversed(names)}
    groups = [[squashed[key]] for key in map(squash, plain.get(field, ())) if key in squashed]
    groups += [[name for name in names if re.fullmatch(pattern, words(name))] for pattern in patterns.get(field, ())]
    return [group for group in groups if group]


_ALL_PLAIN = {squash(name) for names in (*PLAIN.values(), *PLAIN_OF_PLACES.values()) for name in names}
_ANY_PATTERN = re.compile("|".join(f"(?:{pattern})" for patterns in PATTERNS.values() for pattern in patterns))


def is_known(name: str) -> bool:
    return squash(name) in _ALL_PLAIN or bool(_ANY_PATTERN.fullmatch(words(name)))
