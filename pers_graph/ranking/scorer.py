"""What a recommender must do to be built, served and evaluated by PERS."""

from abc import abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self

import numpy as np

from pers_graph import artifacts
from pers_graph.errors import BadInput
from pers_graph.ranking.arrays import Flags, Floats, Ints
from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.features.snapshot import YEARLY_LIKES, Snapshot
from pers_graph.ranking.features.users import UserProfile, make_profile
from pers_graph.ranking.history import History
from pers_graph.ranking.text_embedder import TextVectors

if TYPE_CHECKING:
    from pers_graph.progress import Progress
    from pers_graph.ranking.config import RankingConfig
    from pers_graph.ranking.interactions import Interactions

ENTRY_POINT_GROUP = "pers.scorers"
FILES = "scorer"  # how the names of a scorer's files start


@dataclass(frozen=True)
class TrainingData:
    interactions: "Interactions"  # one visit for each person and place: their latest review, or else outing
    timeline: "Interactions"  # every review and event, for going back to an earlier date
    text_vectors: TextVectors  # by `Interactions.rows`
    friendships: Ints  # [pairs, 2] of users
    snapshot: Snapshot  # the features of places, as of the last review
    faulted: Flags  # [aspects, places] the grave faults that the places' pages show
    config: "RankingConfig"
    seed: int
    progress: "Progress"
    previous: "Scorer | None" = None  # the last build's, if the settings are the same and the reviews nearly so

    @property
    def catalog(self) -> Catalog:
        return self.snapshot.catalog

    @property
    def has_events(self) -> bool:
        return not self.timeline.is_review.all()


@dataclass(frozen=True)
class Query:
    """The person for whom places are scored."""

    history: History
    region: int  # where the list is ranked, or -1 for anywhere
    snapshot: Snapshot

    @cached_property
    def profile(self) -> UserProfile:
        return make_profile(self.snapshot, self.history, self.region)


class Scorer(Protocol):
    """Says how well places suit a person. Regions, filters, rules and explanations are applied around it.

    Subclass it as a dataclass, and write `train` and `score`. The other methods have defaults.
    """

    @classmethod
    @abstractmethod
    def train(cls, data: TrainingData) -> Self: ...

    @abstractmethod
    def score(self, query: Query, places: Ints) -> Floats:
        """A finite number for each place, higher for a better one. It must not depend on the other places asked for.

        The rules' weights suit scores on the scale of a log-probability.
        """

    def score_each(self, queries: Sequence[Query], places: Ints) -> Floats:
        """[queries, places] for queries of one region. "Because you liked" asks this, so it is worth making fast."""
        return np.array([self.score(query, places) for query in queries])

    def refreshed(self, data: TrainingData) -> Self:
        """For an update, whose places may be numbered anew. `data` has no text vectors. The default trains again."""
        return self.train(data)

    def appeal(self, snapshot: Snapshot) -> Floats:
        """[places] how promising each is for an average person. In a large region only the best are scored first."""
        return snapshot.items.column(YEARLY_LIKES)

    def pre_ranker(self, snapshot: Snapshot, pool: Ints) -> Callable[[Query], Floats]:
        """A cheap stand-in for `score` on thousands of places. It is kept, and called for many people."""
        return lambda query: self.score(query, pool)

    def contributions(self, query: Query, place: int) -> dict[str, float]:
        """Named parts that add up to the place's score."""
        return {"score": float(self.score(query, np.array([place]))[0])}

    def remarks(self) -> list[str]:
        """What the summary of a build should say of the training."""
        return []

    def save(self, folder: Path) -> None:
        """Write files, but no folders. The default takes fields that are arrays, tables or plain values."""
        artifacts.save(self, folder, FILES)

    @classmethod
    def load(cls, folder: Path) -> Self:
        return artifacts.load(cls, folder, FILES)


def find_scorer(name: str) -> type[Scorer]:
    """By the name of an entry point, or as "module:Class"."""
    registered = entry_points(group=ENTRY_POINT_GROUP)
    if name not in registered.names and not (":" in name and EntryPoint.pattern.match(name)):
        raise BadInput(
            f"There is no scorer {name!r}. Choose from {', '.join(sorted(registered.names))}, "
            "install the package that has it, or name a class as module:Class."
        )
    entry = registered[name] if name in registered.names else EntryPoint(name, name, ENTRY_POINT_GROUP)
    try:
        found = entry.load()
    except (ImportError, AttributeError) as error:
        raise BadInput(f"The scorer {name!r} cannot be imported ({error}). Install it, or set PYTHONPATH.") from error
    if Scorer not in getattr(found, "__mro__", ()):
        raise BadInput(f"The scorer {name!r} must be a subclass of pers_graph.ranking.scorer.Scorer.")
    scorer_class: type[Scorer] = found
    return scorer_class
