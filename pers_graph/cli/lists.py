"""Lists and verdicts as a person reads them in a terminal."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from pers_graph.cli.output import Format, print_json, print_rows
from pers_graph.terminal import printable

if TYPE_CHECKING:
    from pers_graph.results import Because, Item, Quote, Recommendations, Verdict


def _show(lines: Iterable[tuple[int, str, str]]) -> None:
    """Each line is an indent, a style and the text."""
    from rich.console import Console
    from rich.padding import Padding
    from rich.text import Text

    console = Console(highlight=False)
    for indent, style, text in lines:
        line = Text(" ".join(printable(text).split()), style)
        console.print(Padding(line, (0, 0, 0, indent), expand=False))


def _quoted(quote: "Quote") -> str:
    return f"“{quote.text}” ({quote.source})" if quote.source else f"“{quote.text}”"


def _because(liked: "Because") -> str:
    return f"Because you liked {liked.name or liked.place_id}, {liked.link}"


def _item_lines(item: "Item") -> Iterable[tuple[int, str, str]]:
    facts = (
        item.name,
        item.category,
        item.price and "$" * round(item.price),
        item.distance_km is not None and f"{item.distance_km:.1f} km",
        item.opening,
        item.place_id,
    )
    yield 3 - len(str(item.rank)[:3]), "bold", f"{item.rank}. " + " · ".join(fact for fact in facts if fact)
    for evidence in item.evidence:
        yield 5, "cyan", evidence.reason
        if evidence.quote:
            yield 5, "italic", _quoted(evidence.quote)
    is_proved = any(evidence.quote for evidence in item.evidence)
    proof = item.highlight and item.highlight.quote
    if item.highlight:
        yield 5, "green", item.highlight.praise
    if proof and not is_proved:
        yield 5, "italic", _quoted(proof)
    if item.reason:
        yield 5, "green", item.reason
    if item.quote and not proof and not is_proved:
        yield 5, "italic", _quoted(item.quote)
    if item.warning:
        yield 5, "yellow", item.warning
    if item.because:
        yield 5, "", _because(item.because)


def _list_lines(answer: "Recommendations") -> Iterable[tuple[int, str, str]]:
    if answer.user_id is not None:
        yield 0, "bold", f"For {answer.user_id}"
    if answer.wish:
        yield 0, "", answer.wish.summary
    elif not answer.items:
        yield 0, "", "No place is left to recommend. Loosen any filters."
    for item in answer.items:
        yield from _item_lines(item)
    ranks = {item.place_id: item.rank for item in answer.items}
    yield 0, "", ""
    for group in answer.groups:
        yield 0, "", f"{group.label}: {', '.join(str(ranks[place]) for place in group.place_ids)}"


def print_lists(answers: Iterable["Recommendations"], form: Format) -> None:
    """As JSON, each answer takes one line."""
    from pers_graph.results import ROW_COLUMNS

    if form is Format.csv:
        print_rows(ROW_COLUMNS, (row for answer in answers for row in answer.rows()), form)
        return
    for answer in answers:
        if form is Format.json:
            print_json(answer)
        else:
            _show(_list_lines(answer))


def print_verdict(verdict: "Verdict") -> None:
    lines = [(0, "bold", verdict.place.name or verdict.place.place_id), (0, "", verdict.summary)]
    if highlight := verdict.highlight:
        lines.append((2, "green", highlight.praise))
        lines += [(4, "italic", _quoted(highlight.quote))] if highlight.quote else []
    for style, claims in (("green", verdict.reasons), ("yellow", [verdict.caveat] if verdict.caveat else [])):
        for claim in claims:
            lines.append((2, style, claim.reason))
            if claim.quote:
                lines.append((4, "italic", f"{_quoted(claim.quote)} · review {claim.quote.review_id}"))
    lines += [(2, "", _because(liked)) for liked in verdict.because]
    if verdict.score is not None:
        lines.append((0, "", f"Its score of {verdict.score:.2f} is the sum of:"))
        parts = sorted(verdict.contributions.items(), key=lambda part: -abs(part[1]))
        lines += [(2, "", f"{value:+.2f} {kind}") for kind, value in parts]
    _show(lines)
