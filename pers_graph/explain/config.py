"""The settings of the reasons that a person is shown."""

from pydantic import Field

from pers_graph.config import Section


class ReasonsConfig(Section):
    """Which of a place's claims a person is told."""

    surprise: float = Field(default=1.35, ge=0)
    """A reason is worth the chance that the person will praise it here, less this many times its usual chance."""
    min_worth: float = Field(default=-0.12, ge=-1, le=1)
    """A place with several praised aspects, none of them worth this much, is called an all-rounder."""
    min_lift: float = Field(default=0.5, ge=0)
    """So is one whose best aspect is forecast below this many times its usual chance."""
    min_percentile: int = Field(default=50, ge=0, le=100)
    """So is one whose best aspect scores above a smaller percentage of its peers."""
    min_people_unquoted: int = Field(default=5, ge=1)
    """An aspect with no quote is a reason only if this many people praise it."""
    min_thing_share: float = Field(default=0.1, ge=0, le=1)
    """A thing stands as the reason for an incidental aspect only if this share of the place's reviewers speak of it."""
    repeat_penalty: float = Field(default=0.002, ge=0)
    """What a reason's worth loses for each of the nine places above that was given the same one."""
    max_same_reason: int = Field(default=5, ge=1)
    """Of any ten places in a row, at most this many get the same reason, unless they have no other."""
    max_same_because: int = Field(default=2, ge=1)
    """Of any ten places in a row, at most this many name the same liked place."""
    min_mentions_to_care: int = Field(default=2, ge=1)
    """A person is warned of a fault in an aspect that they have mentioned this often."""


class HighlightChoiceConfig(Section):
    """Which of a place's highlights and complaints a person is told."""

    min_people_unquoted: int = Field(default=8, ge=1)
    """A highlight with no quote leads an item only if this many people praise it."""
    liking_weight: float = Field(default=1.0, ge=0)
    """A highlight gains up to this share of its strength if the person has praised its words elsewhere."""
    reviews_per_liking: float = Field(default=30.0, gt=0)
    """Praising a word once gives half of that gain, and it takes once more for each this many reviews of theirs."""
    warning_share: float = Field(default=0.05, ge=0, le=1)
    """Everyone is warned of a thing that this share of a place's reviewers fault."""
    warning_people: int = Field(default=5, ge=1)
    """Those reviewers must be at least this many."""
    max_same_warning: int = Field(default=2, ge=1)
    """Of any ten places in a row, at most this many get the same such warning."""


class QuotesConfig(Section):
    """Which sentences may be shown as proof."""

    most_per_claim: int = Field(default=3, ge=1, le=20)
    """How many quotes a claim keeps. The others take over when the first is deleted or blocked."""
    people_per_quote: int = Field(default=25, ge=1)
    """A claim gets one quote, and one more for each this many people who agree with it."""
    established_places: int = Field(default=3, ge=1)
    """An account is new until it has reviewed this many places."""
    established_days: int = Field(default=30, ge=0)
    """It is also new until its reviews span this many days."""
    max_harm: float = Field(default=0.15, gt=0, le=1)
    """The checking model must find an insult, an accusation or an advertisement less likely than this."""
    min_support: float = Field(default=0.5, ge=0, le=1)
    """How sure the checking model must be that a sentence says what its claim says."""


class ExplainConfig(Section):
    """How a list is explained."""

    reasons: ReasonsConfig = ReasonsConfig()
    highlights: HighlightChoiceConfig = HighlightChoiceConfig()
    quotes: QuotesConfig = QuotesConfig()
