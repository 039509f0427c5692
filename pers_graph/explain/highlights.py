"""Picks, for one person, which of a place's highlights to lead with and which of its complaints to warn of."""

import re
from collections import Counter, deque
from collections.abc import Collection, Sequence
from functools import lru_cache

from pers_graph.explain import wording
from pers_graph.explain.config import HighlightChoiceConfig
from pers_graph.explain.evidence import AspectEvidence, HighlightEvidence, PlaceEvidence
from pers_graph.explain.reasons import NEARBY_ITEMS
from pers_graph.results import Reason

Praised = Sequence[Sequence[str]]  # for each of a person's reviews that praises anything, the phrases that it praises
CLEAR_MAJORITY = 1.25  # Old praise may have faded, but a warning shows the plain counts, which must bear it out too.
_WORD = re.compile(r"\w+")


def _stems(text: str) -> list[str]:
    return [word.removesuffix("s") for word in _WORD.findall(text.lower())]


@lru_cache(maxsize=10_000)
def _highlight_stems(text: str) -> tuple[str, ...]:
    return tuple(stem for stem in _stems(text) if stem != "and")


class HighlightChooser:
    """For one person, going down one list. `wanted` are the aspects that they asked for."""

    def __init__(self, praised: Praised, wanted: Collection[str], config: HighlightChoiceConfig) -> None:
        self._wanted, self._config = wanted, config
        self._praised = Counter(_stems(" ".join(" ".join(phrases) for phrases in praised)))
        self._halfway = 1 + len(praised) / config.reviews_per_liking
        self._shown: set[tuple[str, ...]] = set()
        self._just_shown: deque[tuple[str, ...] | None] = deque(maxlen=NEARBY_ITEMS)
        self._just_warned: deque[str | None] = deque(maxlen=NEARBY_ITEMS)

    def highlight(self, place: PlaceEvidence) -> HighlightEvidence | None:
        """Never one that a place just above was given, and one given further up only if the place has no other."""
        fewest = self._config.min_people_unquoted
        sure = (each for each in place.highlights if each.praised and (each.quote or each.positive >= fewest))
        fresh = [each for each in sure if _highlight_stems(each.text) not in self._just_shown]
        best = max(fresh, key=self._merit, default=None)
        self._just_shown.append(_highlight_stems(best.text) if best else None)
        if best:
            self._shown.add(_highlight_stems(best.text))
        return best

    def caveat(self, place: PlaceEvidence, fault: AspectEvidence | None) -> Reason | None:
        """`fault` is an aspect that the person cares about. Without one, only a common complaint is worth a warning."""
        config = self._config
        complaints = [
            each
            for each in place.highlights
            if not each.praised and each.aspect and each.negative >= CLEAR_MAJORITY * each.positive
        ]
        if fault:
            telling = [each for each in complaints if each.aspect == fault.aspect]
        else:
            common = (each for each in complaints if each.quote and each.share >= config.warning_share)
            common = (each for each in common if each.negative >= config.warning_people)
            telling = [each for each in common if self._just_warned.count(each.text) < config.max_same_warning]
        worst = max(telling, key=lambda each: (each.quote is not None, each.strength, each.text), default=None)
        self._just_warned.append(worst.text if worst else None)
        if worst is None or worst.aspect is None:
            return fault.as_reason() if fault and (not fault.incidental or fault.aspect in self._wanted) else None
        reason = wording.complaint(worst.text, worst.negative, worst.positive)
        return Reason(worst.aspect, reason, worst.positive, worst.negative, worst.quoted(), None)

    def _merit(self, each: HighlightEvidence) -> tuple[bool, bool, bool, float, str]:
        stems = _highlight_stems(each.text)
        times = [self._praised.get(stem, 0) for stem in stems]
        liking = sum(count / (count + self._halfway) for count in times) / len(times)
        appeal = each.strength * (1 + self._config.liking_weight * liking)
        return stems not in self._shown, each.quote is not None, each.aspect in self._wanted, appeal, each.text
