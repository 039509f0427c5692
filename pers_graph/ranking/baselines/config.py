"""Settings of the standard scorers."""

from pydantic import Field

from pers_graph.config import Section
from pers_graph.ranking.fm.config import OptimizerConfig


class PopularityConfig(Section):
    """The scorer "popularity": the most liked places, the same for everyone."""

    half_life_days: float = Field(default=0.0, ge=0)
    """A like of this age counts half. With 0, likes never fade."""


class EaseConfig(Section):
    """The scorer "ease": a linear map from the places that someone visited to the others."""

    penalty: float = Field(default=200.0, gt=0)
    """On the squared weights."""
    likes_only: bool = False
    """Learn from likes alone, and not from every visit."""
    half_life_days: float = Field(default=0.0, ge=0)
    """A visit of this age counts half. With 0, visits never fade."""
    trend: float = Field(default=0.0, ge=0, le=4)
    """Scores are multiplied by this power of how recent a place's likes are. With 0, that plays no part."""
    places: int = Field(default=8000, ge=1, le=30_000)
    """How many of each region's busiest places are covered. Training inverts a dense matrix of this size."""
    weights_a_place: int = Field(default=2000, ge=1)
    """How many of each place's largest weights are kept."""


class DapConfig(Section):
    """The scorer "dap": the paper's factorization machine, which predicts a check-in flag."""

    factors: int = Field(default=24, ge=1, le=64)
    """The rank of the interactions between features."""
    categories: int = Field(default=60, ge=0)
    """How many of the commonest categories are features."""
    users: int = Field(default=20_000, ge=1)
    """How many people, at most, it learns from."""
    visits: int = Field(default=150_000, ge=1)
    """How many of their visits, at most."""
    negatives: int = Field(default=4, ge=1)
    """How many unvisited places are drawn for each visit."""
    optimizer: OptimizerConfig = OptimizerConfig(epochs=6, batch_size=2048, factor_penalty=60.0)
