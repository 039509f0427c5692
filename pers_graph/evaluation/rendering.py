"""A Report as text, as JSON, and as one HTML page that needs no other file."""

import io

import jinja2
import msgspec
from rich import box
from rich.console import Console
from rich.table import Table as Grid

from pers_graph.evaluation.metrics import LENGTHS, LONGEST
from pers_graph.evaluation.report import Cohort, Figure, Report, Table

MEASURES = {"precision": "Precision", "recall": "Recall", "f": "F", "ndcg": "NDCG"}


def as_json(report: Report) -> str:
    return msgspec.json.format(msgspec.json.encode(report)).decode()


def as_text(report: Report) -> str:
    out = io.StringIO()
    console = Console(file=out, width=160, markup=False, highlight=False, emoji=False, soft_wrap=True)
    console.print(report.description, *report.notes, sep="\n")
    for table in [*(table for cohort in report.cohorts for table in cohort_tables(cohort)), *report.tables]:
        grid = Grid(*table.columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
        for row in table.rows:
            grid.add_row(*map(_cell, row))
        console.print(f"\n{table.title}")
        console.print(grid, soft_wrap=False)
        if table.note:
            console.print(table.note)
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
    return page.render(report=report, cohort_tables=cohort_tables, measures=MEASURES, lengths=LENGTHS)


def cohort_tables(cohort: Cohort) -> list[Table]:
    headline = Table(
        f"{cohort.name}: {cohort.users:,}",
        [
            "Method",
            f"NDCG@{LONGEST}",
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
            for result in cohort.results
        ],
        "Brackets hold 95% intervals. Concentration is the share of all top tens that twenty places fill. Disliked is "
        "how often people gave one or two stars to a listed place that they went on to review.",
    )
    detail = Table(
        "By length of list",
        ["Method", "Measure", *(f"@{length}" for length in LENGTHS)],
        [
            [result.method, label, *(getattr(result, measure)[length].value for length in LENGTHS)]
            for measure, label in MEASURES.items()
            for result in cohort.results
        ],
    )
    return [headline, detail]


def _span(figure: Figure | None, digits: int) -> str:
    return f"{figure.value:.{digits}f} ({figure.low:.{digits}f}-{figure.high:.{digits}f})" if figure else "-"


def _cell(value: str | int | float) -> str:
    return f"{value:.4f}" if isinstance(value, float) else f"{value:,}" if isinstance(value, int) else value
