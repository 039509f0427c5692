"""Why a place is recommended to a user, or why not."""

from dataclasses import replace

from pers_graph.errors import unknown
from pers_graph.explain.because import linked
from pers_graph.explain.evidence import PlaceEvidence
from pers_graph.explain.highlights import HighlightChooser
from pers_graph.explain.reasons import ReasonChooser
from pers_graph.models import BuildModels
from pers_graph.ranking.filters import Filters
from pers_graph.ranking.ranker import ScoreBreakdown
from pers_graph.recommend.lists import Subject
from pers_graph.recommend.options import DEFAULT_LENGTH, ListOptions
from pers_graph.recommend.reads import read_evidence
from pers_graph.recommend.recommender import Recommender
from pers_graph.recommend.retrying import consistent
from pers_graph.results import Verdict

LEFT_OUT = {
    "closed": "it was closed at the last build",
    "already reviewed": "this user has already reviewed it",
    "already visited": "this user has already been there",
    "other region": "it is outside the region where this user now is",
    "disliked chain": "this user disliked another branch of the same chain",
    "other branch": "another branch of the same chain ranks higher",
}


@consistent
def judge(recommender: Recommender, user_id: str, place_id: str) -> Verdict:
    model, (subject,) = recommender.subjects([user_id])
    breakdown = None
    if (number := model.place_numbers.get(place_id)) is not None:
        hidden = model.numbers(place for place in subject.not_interested if place != place_id)
        breakdown = model.ranker.breakdown(subject.history, number, Filters(exclude=hidden))
        # Places closed since the build move the others up, which only the list itself knows.
        listed = {item.place_id: item.rank for item in recommender.for_user(user_id, ListOptions(explain="none")).items}
        breakdown = replace(breakdown, rank=listed.get(place_id, breakdown.rank))
    liked = [model.place_ids[place] for place in breakdown.because] if breakdown else []
    places = read_evidence(recommender.graph, model.id, [place_id, *liked], version=model.version)
    if (evidence := places.get(place_id)) is None:
        raise unknown("place", place_id)
    obstacle = _obstacle(evidence, subject, breakdown, model)
    rank = breakdown.rank if breakdown and not obstacle else None
    recommended = rank is not None and rank <= DEFAULT_LENGTH
    if recommended:
        summary = f"Recommended: number {rank} on this user's list."
    else:
        summary = f"Not recommended: {obstacle or f'it ranks {rank}, below the first {DEFAULT_LENGTH}'}."
    chooser = ReasonChooser(subject.tastes, model.explainer)
    things = HighlightChooser(subject.praised, (), model.explainer.config.highlights)
    highlight = things.highlight(evidence)
    return Verdict(
        user_id,
        model.version,
        evidence.place,
        recommended,
        summary,
        rank,
        score=breakdown.score if breakdown else None,
        contributions=breakdown.contributions if breakdown else {},
        because=linked(evidence, (places[place] for place in liked if place in places), model.explainer),
        reasons=[each.as_reason() for each in chooser.reasons(evidence, highlight)],
        caveat=things.caveat(evidence, chooser.caveat(evidence)),
        highlight=highlight.as_highlight() if highlight else None,
    )


def _obstacle(
    evidence: PlaceEvidence, subject: Subject, breakdown: ScoreBreakdown | None, model: BuildModels
) -> str | None:
    if not evidence.open:
        return "it is closed"
    if evidence.place.place_id in subject.not_interested:
        return "this user is not interested in it"
    if evidence.place.place_id in subject.stated_likes:
        return "this user has said that they already like it"
    if breakdown is None:
        return "it was added after the last build or update"
    if breakdown.faulted_on:
        complaint = model.priors.aspects[breakdown.faulted_on].complaint
        return f"reviews fault {complaint}, which this user cares about"
    return LEFT_OUT.get(breakdown.left_out, breakdown.left_out) if breakdown.left_out else None
