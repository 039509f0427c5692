"""Where things go in the graph of aspects and places, and in the chart of an aspect over the years."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import mean

from pers_graph.results import PlaceAspect, PlaceDetail, Recommendations

ROW_HEIGHT = 28  # as in the stylesheet
CHART_LEFT, CHART_RIGHT, CHART_TOP, CHART_BOTTOM = 52, 280, 10, 74
MOST_YEARS = 8
FEWEST_AT_PEERS = 5  # people in a year. Their line has no dots to show how few stand behind it.
SMALLEST_DOT, LARGEST_DOT = 1.5, 5.0


@dataclass(frozen=True)
class Link:
    """`grouped` if the method put the place in a group for this aspect."""

    aspect: str
    place_id: str
    grouped: bool


@dataclass(frozen=True)
class Diagram:
    """The rows give the height of each name, from the top down."""

    height: int
    aspect_rows: dict[str, float]
    place_rows: dict[str, float]
    links: list[Link]


@dataclass(frozen=True)
class Dot:
    """Its area grows with the number of people."""

    at: complex
    radius: float
    year: int
    positive: int
    people: int


@dataclass(frozen=True)
class Trend:
    """The share of people who praised an aspect in each year: at the place, and at those it is compared with."""

    own: list[Dot]
    peers: list[Dot]
    years: dict[int, float]  # where each is written
    box: tuple[int, ...] = (CHART_LEFT, CHART_RIGHT, CHART_TOP, CHART_BOTTOM)


def draw_graph(answer: Recommendations, details: Mapping[str, PlaceDetail]) -> Diagram | None:
    """Aspects on the left, each near the middle of its places, so that few links cross."""
    grouped = {(aspect, place) for group in answer.groups for aspect in group.aspects for place in group.place_ids}
    places = list(dict.fromkeys(place for group in answer.groups for place in group.place_ids))
    standing_out = {(each.aspect, place) for place in places for each in details[place].aspects if each.stands_out}
    if not (pairs := sorted(grouped | standing_out, key=lambda pair: (pair in grouped, pair))):
        return None
    middles = {aspect: mean(places.index(place) for each, place in pairs if each == aspect) for aspect, _ in pairs}
    height = ROW_HEIGHT * max(len(places), len(middles))

    def rows(names: Sequence[str]) -> dict[str, float]:
        return {name: round(height * (index + 0.5) / len(names), 1) for index, name in enumerate(names)}

    links = [Link(*pair, pair in grouped) for pair in pairs]
    return Diagram(height, rows(sorted(middles, key=middles.__getitem__)), rows(places), links)


def draw_trends(aspects: Sequence[PlaceAspect]) -> dict[str, Trend]:
    """A chart for each aspect that was judged in the place's last years. All have the same axes."""
    known = {year.year for aspect in aspects for year in aspect.years if year.positive + year.negative}
    if not known:
        return {}
    span = range(max(min(known), max(known) - MOST_YEARS + 1), max(known) + 1)
    step = (CHART_RIGHT - CHART_LEFT) / max(len(span) - 1, 1)
    xs = {year: (CHART_LEFT + CHART_RIGHT) / 2 + step * (year - mean(span)) for year in span}

    def dots(counts: Sequence[tuple[int, int, int]], fewest: int) -> list[Dot]:
        judged = [(year, praise, praise + blame) for year, praise, blame in counts]
        shown = [(year, praise, people) for year, praise, people in judged if people >= fewest and year in xs]
        most = max((people for _, _, people in shown), default=1)
        return [
            Dot(
                complex(xs[year], CHART_BOTTOM - (CHART_BOTTOM - CHART_TOP) * praise / people),
                max(SMALLEST_DOT, LARGEST_DOT * (people / most) ** 0.5),
                year,
                praise,
                people,
            )
            for year, praise, people in sorted(shown)
        ]

    trends = {
        aspect.aspect: Trend(
            dots([(each.year, each.positive, each.negative) for each in aspect.years], 1),
            dots(
                [(each.year, each.peers_positive or 0, each.peers_negative or 0) for each in aspect.years],
                FEWEST_AT_PEERS,
            ),
            xs,
        )
        for aspect in aspects
    }
    return {aspect: trend for aspect, trend in trends.items() if trend.own}
