"""When two spellings name the same city, category or place."""

import re
import unicodedata

_WITHIN_A_WORD = re.compile("['`\u2018\u2019\u0300-\u036f]")
_WORD = re.compile(r"[^\W_]+")


def match_key(name: str) -> str:
    """Equal for "MONTREAL", "Montréal " and "montreal"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).lower()))


def name_words(name: str) -> list[str]:
    """The match key of each word. An apostrophe or an accent parts no words: "Joe's Café" gives joes and cafe."""
    letters = _WITHIN_A_WORD.sub("", unicodedata.normalize("NFKD", name).lower())
    return _WORD.findall(letters)
