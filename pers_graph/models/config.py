"""All the settings of a build, gathered from the components, and which of them a build or an evaluation uses."""

from collections.abc import Mapping
from pathlib import Path

import msgspec
from pydantic import Field

from pers_graph.aspects.config import AspectsConfig
from pers_graph.config import Overrides, Section, read_overrides
from pers_graph.explain.config import ExplainConfig
from pers_graph.graph.builds import BuildRecord
from pers_graph.ranking.config import RankingConfig
from pers_graph.text.config import TextConfig
from pers_graph.wishes.config import WishesConfig

LARGEST_SEED = 2**32 - 1  # what NumPy, polars and torch all take


class BuildConfig(Section):
    """What a build stores, when it trains the text model again, and when an update gives way to a build."""

    stored_list_reviews: int = Field(default=5, ge=1)
    """A user with this many reviews gets a stored list. Other lists are made on request."""
    similar_clusters: int = Field(default=3, ge=1)
    """How many other clusters each cluster is linked to."""
    text_growth: float = Field(default=10.0, ge=1)
    """The text model is trained again once there are this many times the texts that there were then."""
    text_turnover: float = Field(default=0.5, gt=0)
    """It is also trained again once this share of those texts has been removed or replaced."""
    rebuild_share: float = Field(default=0.05, gt=0)
    """`pers update` runs a full build once this share of the reviews has come, gone or changed since the last."""
    rebuild_days: float = Field(default=7.0, gt=0)
    """It also does so once the last full build is this many days old, if anything has changed since."""


class Config(Section):
    seed: int = Field(default=0, ge=0, le=LARGEST_SEED)
    """Seeds all training. The same data, settings and seed give the same first build."""
    build: BuildConfig = BuildConfig()
    text: TextConfig = TextConfig()
    aspects: AspectsConfig = AspectsConfig()
    ranking: RankingConfig = RankingConfig()
    explain: ExplainConfig = ExplainConfig()
    wishes: WishesConfig = WishesConfig()


# Whole settings, only what differs from the defaults, a TOML file of that, or "default".
ConfigSource = Config | Overrides | str | Path


def choose_config(given: ConfigSource | None, last: BuildRecord | None = None, seed: int | None = None) -> Config:
    """Without `given`, what the last build changed stays changed, and the rest follows this release's defaults."""
    if given is None:
        given = msgspec.json.decode(last.overrides, type=dict) if last else {}
    if isinstance(given, Config):
        config = given
    elif isinstance(given, Mapping):
        config = Config().overridden(given)
    else:
        config = Config().overridden({} if given == "default" else read_overrides(Path(given)))
    return config if seed is None else config.overridden({"seed": seed})
