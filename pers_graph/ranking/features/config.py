"""Settings of the features."""

import numpy as np
from pydantic import Field

from pers_graph.config import Section
from pers_graph.events import EventKind
from pers_graph.ranking.arrays import Floats


class EventWeights(Section):
    """How much an event says of a person, beside a review. The factorization machine learns corrections to these."""

    view: float = Field(default=0.15, ge=0, le=1)
    """Looking at a place's page."""
    click: float = Field(default=0.3, ge=0, le=1)
    """Choosing a place from a list."""
    save: float = Field(default=0.7, ge=0, le=1)
    """Keeping a place for later."""
    visit: float = Field(default=1.0, ge=0, le=1)
    """Going there."""
    booking: float = Field(default=1.0, ge=0, le=1)
    """Booking it."""

    def by_kind(self) -> Floats:
        """A dismissal has no weight here, since it counts against places and not for them."""
        return np.array([getattr(self, kind.name, 0.0) for kind in EventKind])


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
    event_weights: EventWeights = EventWeights()

    def time_decay(self, ages: Floats) -> Floats:
        """How much a visit of each age, in days, still counts."""
        return 1 / (1 + ages / self.decay_days)
