"""The sentences that say how a wish was understood, and why a place fits it."""

from collections.abc import Sequence

from pers_graph.results import Wish, WishPart

MOST_TERMS_SHOWN = 2


def describe(text: str, parts: list[WishPart], unknown: list[str], found: bool) -> Wish:
    wanted, unwanted = ([part.text for part in parts if part.wanted == side] for side in (True, False))
    if not parts:
        return Wish(text, [], [], "The wish names nothing to look for, so any place will do.")
    asked = f"Looking for {_listed(wanted, 'and') or 'anything'}"
    sentences = [f"{asked}, but not {_listed(unwanted, 'or')}." if unwanted else f"{asked}."]
    if unknown:
        sentences.append(f"No review speaks of {_listed(unknown, 'or')}.")
    if not found:
        sentences.append("No place fits.")
    return Wish(text, parts, unknown, " ".join(sentences))


def reason(part: str, terms: Sequence[str], people: int, praising: int, label: str | None, is_named: bool) -> str:
    """`terms` are those that these people use, the commonest first."""
    if not people:
        if label:
            return f"Listed under {label.replace('=', ': ')}"
        return f"Its name says “{part}”" if is_named else f"Nobody mentions “{part}”"
    said = _listed(terms[:MOST_TERMS_SHOWN], "or")
    if praising == people:
        return f"1 person praises {said}" if people == 1 else f"{people:,} people praise {said}"
    counted = f"1 person mentions {said}" if people == 1 else f"{people:,} people mention {said}"
    return f"{counted}, {praising:,} with praise" if praising else counted


def _listed(texts: Sequence[str], joiner: str) -> str:
    quoted = [f"“{text}”" for text in texts]
    return f" {joiner} ".join(filter(None, [", ".join(quoted[:-1]), *quoted[-1:]]))
