"""Terms, which are what the index holds in place of words: one for a word's singular, plural and accented forms."""

import re
from functools import lru_cache
from hashlib import blake2b

from pers_graph.names import match_key


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


NO_TERM = -(2**63)  # of a stop word or a mark; it sorts first
NEGATIONS = word_set(
    """no not non never without nothing none neither nor isn't isnt wasn't wasnt aren't weren't don't dont doesn't
    doesnt didn't didnt won't wouldn't can't cannot couldn't lack lacks lacked lacking"""
)
# Words that no wish turns on. They make up half of all text, and the index leaves them out.
STOP_WORDS = NEGATIONS | word_set(
    """a about also am an and are as at be because been being but by could did do does for from had has have having he
    her here him his how i i'd i'll i'm i've if im in into is it it's its just me my n of on or our really she should so
    some than that that's the their them then there there's these they they're this those to too us very was we we're
    were what when where which who will with would you you'll you're your"""
)
_PLURAL = re.compile(r"(?:(?<=[cs]h)|(?<=ss)|(?<=..[ox]))es$|(?<=..[^su])s$")
_IE = re.compile(r"(?<=..)ie$")  # "fries" and "fry", or "smoothies" and "smoothie", then meet in a final y


def digest(text: str) -> int:
    """64 bits. The index holds words and ids only in this form."""
    return int.from_bytes(blake2b(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def stem(word: str) -> str:
    return _IE.sub("y", _PLURAL.sub("", match_key(word)))


@lru_cache(maxsize=100_000)
def term_of(word: str) -> int:
    """`word` is one of `split_words`."""
    return NO_TERM if word in STOP_WORDS or not (singular := stem(word)) else digest(singular)
