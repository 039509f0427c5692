"""Settings of the factorization machine."""

from pydantic import Field, PositiveFloat

from pers_graph.config import Section


class ExamplesConfig(Section):
    """Training examples: features as they stood at earlier dates, and what each person went on to like."""

    horizon_days: int = Field(default=183, ge=2)
    """How far past each cutoff the likes are taken from. A short history gets a shorter horizon."""
    cutoffs: tuple[PositiveFloat, ...] = Field(
        default=(0.25, 0.5, 0.75, 1.0, 1.3, 1.6, 2.0, 2.4, 2.8, 3.3, 3.9, 4.5), min_length=1
    )
    """The earlier dates, in horizons before the present."""
    lists_a_cutoff: int = Field(default=5000, ge=1)
    """How many people, at most, give an example at each cutoff."""
    newcomer_share: float = Field(default=0.06, ge=0, le=1)
    """How many further examples are of people with no history yet, as a share of that number."""
    places_a_list: int = Field(default=48, ge=32, le=1024)
    """How many places an example holds: those that were liked, and a sample of the others."""


class OptimizerConfig(Section):
    """Adam, with a learning rate that falls to zero."""

    epochs: int = Field(default=3, ge=1)
    """Passes over the examples."""
    fewest_steps: int = Field(default=100, ge=1)
    """With few examples, passes are added until there are this many steps."""
    batch_size: int = Field(default=128, ge=1)
    """Examples in one step."""
    learning_rate: float = Field(default=0.01, gt=0, le=1)
    """At the first step."""
    weight_penalty: float = Field(default=20.0, ge=0)
    """On the squared linear weights. It is set against the summed loss, so it matters most with little data."""
    factor_penalty: float = Field(default=120.0, ge=0)
    """On the squared factors."""


class FmConfig(Section):
    """The scorer "fm": a factorization machine, trained to pick out what people like next."""

    factors: int = Field(default=24, ge=1, le=64)
    """The rank of the interactions between features."""
    without: tuple[str, ...] = ()
    """Kinds of feature to leave out, such as "friends" or "distance"."""
    prior_weights: dict[str, float] = Field(
        default={
            "popularity: likes 60": 0.3,
            "popularity: likes 365": 0.4,
            "quality: stars": 0.3,
            "taste: visitors' embedding": 0.5,
            "taste: neighbours": 0.1,
            "category: share": 1.0,
            "words: of visited places": 0.5,
            "distance: from centre": -0.2,
            "friends: likes": 0.3,
            "aspects: match": 0.1,
            "events: attention": 0.1,
            "events: like a dismissal": -1.5,
        }
    )
    """Common sense, by feature, from which learning departs only as far as the data warrants."""
    checkin_weight: float = Field(default=0.2, ge=0)
    """How much check-ins lift a place with few reviews. They have no dates, so their weight cannot be learned."""
    examples: ExamplesConfig = ExamplesConfig()
    optimizer: OptimizerConfig = OptimizerConfig()
