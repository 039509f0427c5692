"""What reviews say of each aspect of a place, and which aspects a person cares about."""

from dataclasses import dataclass

import numpy as np

from pers_graph.ranking.data import Flags, Floats, History

LEAST_MENTIONS = 3


@dataclass(frozen=True)
class Opinions:
    usual_mentions: Floats  # [aspects] each aspect's share of all mentions
    standing: Floats  # [places, aspects] opinion above the usual, in standard deviations
    faulted: Flags  # [aspects, places]

    def interests(self, history: History) -> Floats:
        """The person's share of mentions for each aspect, shrunk toward the usual."""
        if not len(history.mentions):
            return self.usual_mentions
        shares: Floats = (history.mentions + 5 * self.usual_mentions) / (history.mentions.sum() + 5)
        return shares

    def concerns(self, history: History) -> list[int]:
        """The one aspect, if any, that a person mentions both often and more than others do."""
        emphasis = self.interests(history) / np.sqrt(self.usual_mentions)
        often = (history.mentions >= LEAST_MENTIONS).nonzero()[0]
        return [int(often[emphasis[often].argmax()])] if len(often) else []
