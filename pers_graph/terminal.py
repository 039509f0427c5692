"""Users' text stays text in a terminal."""

import re

CONTROL = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Without the control characters that a terminal would obey."""
    return CONTROL.sub("", text)
