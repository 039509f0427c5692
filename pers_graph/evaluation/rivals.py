"""The methods that PERS is compared with, and the settings that each may be tuned over."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pers_graph.ranking.config import RankingConfig

EASE, DAP = "EASE", "DAP"


@dataclass(frozen=True)
class Rival:
    name: str
    scorer: str  # also the name of its section of the settings
    time_aware: bool = False
    untuned: Mapping[str, Any] = field(default_factory=dict)  # how it differs from that section
    grid: Mapping[str, Sequence[Any]] = field(default_factory=dict)

    def configured(self, config: RankingConfig, settings: Mapping[str, Any]) -> RankingConfig:
        """A rival gives up no accuracy for variety."""
        own = {**self.untuned, **settings}
        return config.overridden({"scorer": self.scorer, self.scorer: own, "rules": {"variety": 0}})

    def trials(self) -> list[dict[str, Any]]:
        return [dict(zip(self.grid, values, strict=True)) for values in itertools.product(*self.grid.values())]


RIVALS = (
    Rival("Popularity", "popularity"),
    Rival(EASE, "ease", grid={"penalty": (50, 200, 800, 3200), "likes_only": (False, True)}),
    Rival(DAP, "dap"),
    Rival(
        "Recent popularity",
        "popularity",
        time_aware=True,
        untuned={"half_life_days": 60},
        grid={"half_life_days": (14, 30, 60, 120, 240)},
    ),
    Rival(
        "Time-aware EASE",
        "ease",
        time_aware=True,
        untuned={"penalty": 400, "likes_only": True, "half_life_days": 730, "trend": 0.6},
        grid={"penalty": (100, 400, 1600), "half_life_days": (365, 1100), "trend": (0.3, 0.6, 1.0)},
    ),
)
