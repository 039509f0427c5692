"""The sentences of the town's reviews, spelt out from wording.toml and drawn many at a time."""

import itertools
import re
import tomllib
from importlib.resources import files
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import NDArray

WORDING: dict[str, Any] = tomllib.loads((files(__package__) / "wording.toml").read_text(encoding="utf-8"))
ASPECTS = ("food", "service", "price", "amenities", "pet", "ambience", "location")
CATEGORIES: tuple[str, ...] = tuple(WORDING["categories"])
KINDS: list[dict[str, Any]] = [WORDING["kinds"][category["kind"]] for category in WORDING["categories"].values()]
DRAWS: list[dict[str, Any]] = list(WORDING["draws"].values())

# A topic is a complaint about an aspect (2 * aspect), praise of it (2 * aspect + 1), one of these, or a later draw.
OPENING, FILLER, UNHAPPY, HAPPY, FIRST_DRAW = range(2 * len(ASPECTS), 2 * len(ASPECTS) + 5)
SPECIALITIES, SPECIALITY_REPEATS = 7, 5  # Places of one category differ in the dish that people praise most.


def words(key: str) -> list[str]:
    return [word.replace("_", " ") for word in WORDING[key].split()]


class Phrasebook:
    """Every sentence that can be said on each topic about each category of place."""

    def __init__(self) -> None:
        topics = [WORDING[mood][aspect] for aspect in ASPECTS for mood in ("complaint", "praise")]
        topics += [WORDING["neutral"][name] for name in ("opening", "filler", "unhappy", "happy")]
        topics += [{"any": draw["said"]} for draw in DRAWS]
        pools = [
            _sentences(topic, _favouring(category, speciality) if topic is WORDING["praise"]["food"] else category)
            for category in WORDING["categories"].values()
            for speciality in range(SPECIALITIES)
            for topic in topics
        ]
        sizes = np.array([len(pool) for pool in pools])
        self._sizes = sizes.reshape(len(CATEGORIES), SPECIALITIES, -1)
        self._starts = (sizes.cumsum() - sizes).reshape(self._sizes.shape)
        self._sentences = pl.Series([*itertools.chain(*pools), None], dtype=pl.String)

    def say(
        self, rng: np.random.Generator, place: NDArray[Any], category: NDArray[Any], topic: NDArray[Any]
    ) -> pl.Series:
        """One sentence for each of (n,) places, their categories and topics; null where the topic is negative."""
        pool = category, place % SPECIALITIES, topic
        drawn = self._starts[pool] + (rng.random(len(topic)) * self._sizes[pool]).astype(int)
        return self._sentences.gather(np.where(topic < 0, len(self._sentences) - 1, drawn))


def _favouring(category: dict[str, Any], speciality: int) -> dict[str, Any]:
    """The same category, with one of its dishes named several times as often as each of the others."""
    menu = [(slot, dish) for slot in ("dish", "dishes") for dish in category.get(slot, [])]
    if not menu:
        return category
    slot, dish = menu[speciality % len(menu)]
    return category | {slot: category[slot] + [dish] * SPECIALITY_REPEATS}


def _sentences(topic: dict[str, list[str]], category: dict[str, Any]) -> list[str]:
    slots = WORDING["kinds"][category["kind"]] | category
    suited = (templates for kinds, templates in topic.items() if kinds == "any" or category["kind"] in kinds.split())
    return [sentence for template in itertools.chain(*suited) for sentence in _spell_out(template, slots)]


def _spell_out(template: str, slots: dict[str, Any]) -> list[str]:
    choices = [
        part[1:-1].split("|") if part[0] == "[" else slots.get(part[1:-1], []) if part[0] == "{" else [part]
        for part in re.findall(r"\[.*?]|\{.*?}|[^[{]+", template)
    ]
    return ["".join(parts) for parts in itertools.product(*choices)]
