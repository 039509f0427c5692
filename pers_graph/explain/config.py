"""The settings of the reasons that a person is shown."""

from pydantic import Field

from pers_graph.config import Section


class ReasonsConfig(Section):
    """Which of a place's claims a person is told."""

    surprise: float = Field(default=1.1, ge=0)
    """A reason is worth the chance that the person will praise it here, less this many times its usual chance."""
    min_worth: float = Field(default=-0.035, ge=-1, le=1)
    """A place with several praised aspects, none of them worth this much, is called an all-rounder."""
    min_lift: float = Field(default=0.9, ge=0)
    """So is one whose best aspect is forecast below this many times its usual chance."""
    min_mentions_to_care: int = Field(default=2, ge=1)
    """A person is warned of a fault in an aspect that they have mentioned this often."""


class ExplainConfig(Section):
    """How a list is explained."""

    reasons: ReasonsConfig = ReasonsConfig()
