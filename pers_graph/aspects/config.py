"""The settings of claims, comparisons and the forecast of praise."""

from typing import Literal

from pydantic import Field

from pers_graph.config import Section

Linking = Literal["standout", "paper"]


class VoicesConfig(Section):
    """How old opinions fade."""

    half_life_days: float = Field(default=365.0, gt=0)
    """An opinion loses half its weight in this many days."""
    unfaded_people: int = Field(default=10, ge=1)
    """This many of a place's latest reviewers count in full. The age of the others is measured back from them."""


class ClaimsConfig(Section):
    """What evidence is needed before a place is praised or faulted for an aspect."""

    min_admirers: int = Field(default=2, ge=1)
    """How many people must praise the aspect."""
    min_critics: int = Field(default=3, ge=1)
    """How many people must fault the aspect."""
    min_recent_critics: int = Field(default=5, ge=1)
    """How many recent reviewers must fault the aspect for them to overrule the earlier ones."""
    praise_ratio: float = Field(default=1.5, ge=1)
    """How many times praise must outnumber complaints."""
    fault_ratio: float = Field(default=1.25, gt=1)
    """How many times complaints must outnumber praise."""
    min_percentile: int = Field(default=25, ge=0, le=100)
    """A place that scores above a smaller percentage of its peers is not praised for the aspect."""
    min_share: float = Field(default=0.015, ge=0, le=1)
    """The share of all opinions of the place that must agree, so that a few stray mentions claim nothing."""
    min_corpus_share: float = Field(default=0.006, ge=0, le=1)
    """An aspect with a smaller share of all mentions in the data is never claimed."""
    min_category_lift: float = Field(default=0.333, ge=0)
    """An aspect is claimed only if one of the place's categories mentions it this often, relative to the usual."""
    standout_ratio: float = Field(default=2.0, ge=1)
    """How many times praise must outnumber complaints for the aspect to stand out."""
    standout_lift: float = Field(default=1.1, ge=0)
    """An aspect stands out if its share of the place's praise is this many times the usual share."""
    standout_percentile: int = Field(default=75, ge=0, le=100)
    """It also stands out if the place scores above this percentage of its peers."""
    vague_aspects: tuple[str, ...] = (
        *("food", "amenities", "location"),
        *("selection", "workmanship", "treatments", "grounds", "activities"),
    )
    """Where one of these is incidental to a place, a list names the thing that is meant, or says nothing of it."""
    incidental_share: float = Field(default=0.15, ge=0, le=1)
    """An aspect is incidental to a place if a smaller share of the opinions of that place are about it."""


class PeersConfig(Section):
    """Which other places a place is compared with."""

    radius_km: float = Field(default=10.0, gt=0, le=1000)
    """How near a peer must be."""
    min_peers: int = Field(default=20, ge=1)
    """How many peers a comparison needs."""
    min_reviewers: int = Field(default=5, ge=1)
    """How many people must have a view of the aspect, at the place and at each peer."""


class ForecastConfig(Section):
    """The logistic regression that forecasts which aspects a happy visitor will praise."""

    max_reviews: int = Field(default=100_000, ge=1)
    """How many reviews it learns from."""
    regularization: float = Field(default=3.0, gt=0)
    """How strongly the weights are drawn toward their starting values."""
    min_quotable: float = Field(default=0.3, ge=0, le=1)
    """Praise counts as clear when its sentence is more quotable than this."""


class HighlightsConfig(Section):
    """What evidence is needed before a place is praised or faulted for a thing, such as its brisket or the wait."""

    min_people: int = Field(default=3, ge=2)
    """How many people must praise the thing, or fault it."""
    min_targets: int = Field(default=2, ge=1)
    """How many of them must judge the thing itself, as in "the brisket was tender", and not only name it."""
    target_share: float = Field(default=0.2, ge=0, le=1)
    """The share of them that must do so."""
    praise_ratio: float = Field(default=2.0, gt=1)
    """How many times its praise must outweigh complaints."""
    fault_ratio: float = Field(default=1.5, ge=1)
    """How many times its complaints must outweigh praise."""
    min_share: float = Field(default=0.02, ge=0, le=1)
    """The share of the place's reviewers who must speak of it."""
    min_lift: float = Field(default=1.0, ge=0)
    """That share must be this many times the share of all reviews that name the thing."""
    longer_share: float = Field(default=0.6, gt=0, le=1)
    """A phrase gives way to a longer one, as "rib" to "prime rib", if this share of people use the longer."""
    whole_share: float = Field(default=0.25, ge=0, le=1)
    """A phrase must stand alone in this share of its uses, and not only as the end of longer ones."""
    trimming_people: int = Field(default=10, ge=2)
    """How many people must praise a thing that mostly comes with another, as butter or sauce does."""
    trimming_share: float = Field(default=0.15, ge=0, le=1)
    """The share of the place's reviewers who must speak of such a thing."""
    max_praised: int = Field(default=5, ge=0, le=50)
    """How many highlights a place has at most, beside one for each vague aspect that those leave out."""
    max_faulted: int = Field(default=2, ge=0, le=50)
    """How many complaints a place has at most."""


class AspectsConfig(Section):
    """How opinions become scores and claims."""

    linking: Linking = "standout"
    """Which aspects of a place the three methods use: those that stand out, or all with net praise as in the paper."""
    score_shrinkage: float = Field(default=8.0, gt=0)
    """Each place's score starts with this many average opinions."""
    lift_shrinkage: float = Field(default=20.0, gt=0)
    """Each place's and user's shares of mentions start with this many mentions in the usual shares."""
    min_mentions_to_cluster: int = Field(default=8, ge=1)
    """A user with fewer mentions belongs to no cluster."""
    voices: VoicesConfig = VoicesConfig()
    claims: ClaimsConfig = ClaimsConfig()
    peers: PeersConfig = PeersConfig()
    highlights: HighlightsConfig = HighlightsConfig()
    forecast: ForecastConfig = ForecastConfig()
