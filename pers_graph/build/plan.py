"""Decides what a build does before it starts: its aspects and settings, and whether the text model is kept."""

from dataclasses import dataclass
from pathlib import Path

import msgspec

from pers_graph.aspects.config import Linking
from pers_graph.errors import Unavailable
from pers_graph.graph.builds import BuildRecord
from pers_graph.graph.history import DataHistory
from pers_graph.models.config import Config, ConfigSource, choose_config
from pers_graph.models.files import BuildModels
from pers_graph.ranking.scorer import find_scorer
from pers_graph.text.aspects import Aspect, load_aspects


@dataclass(frozen=True, kw_only=True)
class BuildOptions:
    """None means as in the last build."""

    aspects: str | Path | None = None
    config: ConfigSource | None = None
    linking: Linking | None = None
    seed: int | None = None
    all_users: bool = False
    retrain: bool = False
    scheduler: str | None = None

    def choose_config(self, last: BuildRecord | None) -> Config:
        config = choose_config(self.config, last, self.seed)
        find_scorer(config.ranking.scorer)  # A wrong name fails now, and not after minutes of training.
        return config.overridden({"aspects": {"linking": self.linking}}) if self.linking else config

    def choose_aspects(self, last: BuildRecord | None) -> list[Aspect]:
        if self.aspects is None and last:
            return msgspec.json.decode(last.aspects, type=list[Aspect])
        return load_aspects(self.aspects)


def why_retrain(last: BuildModels, aspects: list[Aspect], config: Config, texts: int, now: DataHistory) -> str | None:
    """Why the last build's text model cannot be kept, if it cannot. The ranker decides for its own weights."""
    record = last.record
    try:
        last.part("reader")
    except Unavailable as error:
        return str(error)
    if msgspec.json.encode(aspects).decode() != record.aspects:
        return "The aspects have changed."
    recorded = msgspec.json.decode(record.settings, type=dict)
    current = config.model_dump(mode="json")
    if any(recorded[name] != current[name] for name in ("seed", "text")):
        return "Its settings or the seed have changed."
    if now.unloads != record.unloads:
        return "A source was unloaded."
    if texts > config.build.text_growth * record.trained_on:
        return f"It learned from only {record.trained_on:,} texts."
    # Turnover counts comings and goings alike. What is left of it after the net growth came in pairs, or only went.
    gone = (now.turnover - record.turnover - (texts - record.trained_on)) / 2
    if gone >= config.build.text_turnover * record.trained_on:
        return "Many of the texts that it learned from have gone."
    return None
