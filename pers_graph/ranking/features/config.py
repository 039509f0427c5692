"""Settings of the features."""

from pydantic import Field

from pers_graph.config import Section
from pers_graph.ranking.arrays import Floats


class FeaturesConfig(Section):
    """What is computed of places and people, for every scorer."""

    decay_days: float = Field(default=365.0, gt=0)
    """A visit of this age counts half as much as one made today."""
    latest_reviews: int = Field(default=150, ge=1)
    """How many of a person's latest reviews describe them."""
    taste_dimensions: int = Field(default=32, ge=2, le=256)
    """The width of the embeddings that come from who goes where."""
    content_dimensions: int = Field(default=24, ge=2, le=256)
    """The width of the embeddings that come from categories and names."""
    word_dimensions: int = Field(default=96, ge=0, le=256)
    """The width of the embeddings that come from the words of reviews. With 0, the ranker reads no words."""
    vocabulary: int = Field(default=8000, ge=10)
    """How many of the commonest words those embeddings know."""
    neighbours: int = Field(default=128, ge=8, le=1024)
    """How many places with shared visitors are kept for each place."""
    transitions: int = Field(default=48, ge=1, le=1024)
    """How many of the places that people go to next are kept for each place."""

    def time_decay(self, ages: Floats) -> Floats:
        """How much a visit of each age, in days, still counts."""
        return 1 / (1 + ages / self.decay_days)
