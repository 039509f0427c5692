"""The settings of ranking, gathered from its components."""

from pydantic import Field

from pers_graph.config import Section
from pers_graph.ranking.baselines.config import DapConfig, EaseConfig, PopularityConfig
from pers_graph.ranking.because import BecauseConfig
from pers_graph.ranking.catalog import RegionsConfig
from pers_graph.ranking.features.config import FeaturesConfig
from pers_graph.ranking.fm.config import FmConfig
from pers_graph.ranking.retrieval import RetrievalConfig
from pers_graph.ranking.rules import RulesConfig


class RankingConfig(Section):
    """How places are ranked."""

    scorer: str = Field(default="fm", min_length=1)
    """The scorer to build and serve: fm, ease, popularity, dap, or another name from the entry-point group
    pers.scorers. A class that is not registered is named as "module:Class"."""
    scorer_options: dict[str, bool | int | float | str] = Field(default={})
    """Settings for a scorer of your own, which PERS only passes on."""
    retrain_after: float = Field(default=0.05, ge=0, le=1)
    """A build keeps the last one's learned weights until this share of the reviews has come, gone or changed."""
    relearn_likeness_after: float = Field(default=0.01, ge=0, le=1)
    """An update keeps the embeddings and the neighbours of places until the number of places or of visits has changed
    by this share."""
    regions: RegionsConfig = RegionsConfig()
    features: FeaturesConfig = FeaturesConfig()
    retrieval: RetrievalConfig = RetrievalConfig()
    rules: RulesConfig = RulesConfig()
    because: BecauseConfig = BecauseConfig()
    fm: FmConfig = FmConfig()
    ease: EaseConfig = EaseConfig()
    popularity: PopularityConfig = PopularityConfig()
    dap: DapConfig = DapConfig()
