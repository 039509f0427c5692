"""When two spellings name the same city or category."""

import unicodedata


def match_key(name: str) -> str:
    """Equal for "MONTREAL", "Montréal " and "montreal"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", name).lower()))
