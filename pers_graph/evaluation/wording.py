"""A report in words: who won, on what, and what its terms mean."""

from collections.abc import Iterable

from pers_graph.evaluation.metrics import FIRST_PAGE, LONGEST, MOST_SHOWN, RESAMPLES
from pers_graph.evaluation.report import Cohort, Dataset, Lead, Report, Table
from pers_graph.evaluation.trials import FULL

HEADLINE_MEASURE = f"NDCG@{LONGEST}"
# These are always defined. The rest are where a table uses them.
BASIC_TERMS = {
    "Hit": "A listed place, new to the user, that they liked in the held-out data, or visited with no verdict.",
    f"@{LONGEST}": f"Measured on the first {LONGEST} places of each list, and likewise for other numbers.",
    "95% interval": f"The range that holds 95% of the results when the users are drawn anew {RESAMPLES:,} times. Two "
    "methods are compared on the same draws. It does not cover the luck of training, which another seed shows.",
}
TERMS = {
    "NDCG": "Hits, each worth less the lower it stands, as a share of what a perfect list would earn. From 0 to 1.",
    "Precision": "The share of the listed places that are hits.",
    "Recall": "The share of the places that the user went on to like that were listed.",
    "F": "The harmonic mean of precision and recall.",
    "Times best standard": "NDCG as a multiple of the best of Popularity, EASE and DAP.",
    "Times best time-aware": "NDCG as a multiple of the better of Recent popularity and Time-aware EASE.",
    "Coverage": "The share of the places that appear in anybody's list.",
    "Concentration": f"The share of everybody's first {FIRST_PAGE} that the {MOST_SHOWN} most shown places fill.",
    "Disliked": "Of the listed places that people went on to review, the share that got one or two stars.",
    FULL: "The ranker that a build with these settings would serve.",
    "Popularity": "The most liked places of the user's region, the same for everyone there.",
    "Recent popularity": "The same, with older visits counting for less.",
    "EASE": "A linear model of which places the same people visit (Steck, 2019).",
    "Time-aware EASE": "The same, with older visits counting for less, and a boost for places on the rise.",
    "DAP": "The factorization machine over aspects of Baral and Li (2017), whose paper PERS began from.",
    "Core": "Groups a list by aspect, with HITS.",
    "Rank": "Groups a list by aspect, with PageRank.",
    "Dense": "Groups a list by the sets of aspects that places share with the user.",
    "Graph": "Which aspects a place is linked to: by default those for which it stands out, and in the paper's graph "
    "all that have more praise than complaints.",
    "Explained": "The share of the listed places that are given an aspect.",
    "Tested": "How many reasons could be checked, because the user later liked the place and wrote of it.",
    "Borne out": "The share of those where that review praises the aspect.",
    "Over chance": "That share, over how often liked reviews of a similar length praise the aspect.",
    "Deviation": "How far the order of a place's groups is from the order of its aspects' popularity: the Levenshtein "
    "distance over the longer length. From 0 to 1.",
    "Of order alone": "The same, without the aspects that no group names.",
    "Length": "How many places a list holds, on average.",
}


def verdict(cohort: Cohort) -> str:
    """A lead is a win only if there are enough users, and its interval leaves out zero."""
    lead = cohort.lead
    if lead is None:
        return "No method had a hit."
    if not cohort.reliable:
        return f"Too little data to name a winner. {lead.winner} is {_margin(lead)}."
    if lead.difference.low <= 0:
        return f"No clear winner. {lead.winner} is {_margin(lead)}."
    return f"{lead.winner} won, {_margin(lead)}."


def _margin(lead: Lead) -> str:
    if ratio := lead.ratio:
        amount, low, high = f"{ratio.value - 1:.1%}", f"{ratio.low - 1:+.1%}", f"{ratio.high - 1:+.1%}"
    else:
        gap = lead.difference
        amount, low, high = f"{gap.value:.4f}", f"{gap.low:+.4f}", f"{gap.high:+.4f}"
    return f"{amount} ahead of {lead.runner_up} (95% interval: {low} to {high})"


def scores(cohort: Cohort) -> str:
    """The figures behind the verdict, and where PERS came if it is not among them."""
    standings = [(result.method, result.ndcg[LONGEST].value) for result in cohort.standings()]
    (_, best), (_, second), *rest = standings
    sentences = [f"{HEADLINE_MEASURE} is {best:.4f} against {second:.4f}, over {cohort.users:,} users."]
    for position, (method, ndcg) in enumerate(rest, 3):
        if method == FULL and cohort.lead:
            sentences.append(f"{FULL} is number {position} of {len(standings)}, with {ndcg:.4f}.")
    return " ".join(sentences)


def setup(report: Report) -> dict[str, str]:
    """What someone needs to know to repeat the run."""
    return {
        "Data": _data(report.dataset),
        "Protocol": f"{report.protocol}. {report.description}",
        "Rivals": "Tuned within the training data." if report.tuned else "At their usual settings. --tune tunes them.",
        "Seed": str(report.seed),
    }


def _data(dataset: Dataset) -> str:
    name = ", ".join(dataset.sources) or "No named source"
    events = f" and {dataset.events:,} events" if dataset.events else ""
    days = f", from {dataset.first_day} to {dataset.last_day}" if dataset.first_day else ""
    city = f" The city with most places is {dataset.main_city}." if dataset.main_city else ""
    counts = f"{dataset.reviews:,} reviews{events} by {dataset.users:,} users, of {dataset.places:,} places"
    return f"{name}: {counts}{days}.{city}"


def terms(tables: Iterable[Table]) -> dict[str, str]:
    """The meaning of each term that heads a column or stands in a cell."""
    used: set[str | int | float] = set()
    for table in tables:
        used.update(table.columns, *table.rows)
    return BASIC_TERMS | {term: meaning for term, meaning in TERMS.items() if term in used} if used else {}
