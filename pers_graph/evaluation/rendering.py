"""A Report as text, as JSON, and as one HTML page that needs no other file."""

import io

import jinja2
import msgspec
from rich import box
from rich.console import Console
from rich.table import Table as Grid

from pers_graph.evaluation import wording
from pers_graph.evaluation.metrics import LENGTHS, LONGEST
from pers_graph.evaluation.report import Cohort, Figure, Report, Table
from pers_graph.terminal import printable

MEASURES = {"precision": "Precision", "recall": "Recall", "f": "F", "ndcg": "NDCG"}


def as_json(report: Report) -> str:
    return msgspec.json.format(msgspec.json.encode(report)).decode()


def as_text(report: Report) -> str:
    out = io.StringIO()
    console = Console(file=out, width=160, markup=False, highlight=False, emoji=False, soft_wrap=True)
    for cohort in report.cohorts:
        console.print(f"{cohort.name}\n  {wording.verdict(cohort)}\n  {wording.scores(cohort)}\n")
    console.print(*report.notes, *_labelled(wording.setup(report)), sep="\n")
    for table in _all_tables(report):
        grid = Grid(*table.columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for row in table.rows:
            grid.add_row(*map(_cell, row))
        console.print(f"\n{table.title}")
        console.print(grid, soft_wrap=False)
        if table.note:
            console.print(table.note)
    if terms := wording.terms(_all_tables(report)):
        console.print("\nTerms", *_labelled(terms), sep="\n")
    return "\n".join(line.rstrip() for line in out.getvalue().splitlines())


def as_html(report: Report) -> str:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("pers_graph.evaluation", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.filters["cell"] = _cell
    page = templates.get_template("report.html")
    terms = wording.terms(_all_tables(report))
    return page.render(
        report=report, wording=wording, terms=terms, cohort_tables=cohort_tables, measures=MEASURES, lengths=LENGTHS
    )


def _all_tables(report: Report) -> list[Table]:
    return [*(table for cohort in report.cohorts for table in cohort_tables(cohort)), *report.tables]


def _labelled(texts: dict[str, str]) -> list[str]:
    """Names of sources and cities come from users' files, so control characters are dropped."""
    return [f"{label}: {printable(text)}" for label, text in texts.items()]


def cohort_tables(cohort: Cohort) -> list[Table]:
    headline = Table(
        cohort.name,
        [
            "Method",
            wording.HEADLINE_MEASURE,
            "Times best standard",
            "Times best time-aware",
            f"Recall@{LONGEST}",
            "Coverage",
            "Concentration",
            "Disliked",
        ],
        [
            [
                result.method,
                _span(result.ndcg[LONGEST], 4),
                _span(result.over_standard, 2),
                _span(result.over_time_aware, 2),
                _span(result.recall[LONGEST], 4),
                f"{result.coverage:.1%}",
                f"{result.concentration:.1%}",
                "-" if result.disliked is None else f"{result.disliked:.1%}",
            ]
            for result in cohort.standings()
        ],
        f"{cohort.users:,} users. Brackets hold 95% intervals.",
    )
    detail = Table(
        "By length of list",
        ["Method", "Measure", *(f"@{length}" for length in LENGTHS)],
        [
            [result.method, label, *(getattr(result, measure)[length].value for length in LENGTHS)]
            for measure, label in MEASURES.items()
            for result in cohort.standings()
        ],
    )
    return [headline, detail]


def _span(figure: Figure | None, digits: int) -> str:
    return f"{figure.value:.{digits}f} ({figure.low:.{digits}f}-{figure.high:.{digits}f})" if figure else "-"


def _cell(value: str | int | float) -> str:
    return f"{value:.4f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else value
