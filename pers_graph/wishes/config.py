"""The settings of wishes."""

from pydantic import Field

from pers_graph.config import Section


class WishesConfig(Section):
    """How well a place fits each part of a wish is measured in standard deviations above the usual place."""

    topics: int = Field(default=64, ge=1, le=1000)
    """How many topics sum up what sets places' reviews apart."""
    smoothing: float = Field(default=0.8, ge=0, le=1)
    """How much of a fit comes from those topics. The rest comes from the very words."""
    related_share: float = Field(default=0.5, ge=0, le=1)
    """How much the words of like meaning count, against the wish's own."""
    complaint_weight: float = Field(default=0.4, ge=0, le=1)
    """What a word counts for in a complaint."""
    name_gain: float = Field(default=1.0, ge=0)
    """What a place gains if its name has the word."""
    label_gain: float = Field(default=1.5, ge=0)
    """What it gains if one of its categories or attributes says so."""
    least_fit: float = 0.0
    """A place that fits a wanted part less is left out, unless several people praise it for just that."""
    most_unwanted: float = 1.5
    """A place that fits an unwanted part more is left out."""
    full_fit: float = 3.0
    """Above about this, a better fit adds little, and the person's taste decides."""
    max_risk: float = Field(default=0.3, gt=0, le=1)
    """A sentence that is rated more likely than this to be harmful is not quoted."""
