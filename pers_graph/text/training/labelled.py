"""Labelled sentences, which both the teacher and the CNN learn from, and how to join them into longer ones."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from pers_graph.text.tokens import Bools, Floats, Ints, Sequences

PRAISE, COMPLAINT, NEUTRAL = range(3)
WHOLE = -1  # the column after the aspects, for the sentence as a whole
TINY = 1e-6  # keeps a probability from 0


@dataclass(frozen=True)
class Labelled:
    """A polarity is three probabilities, of PRAISE, COMPLAINT and NEUTRAL. All three are 0 where it is not known."""

    sentences: Sequences  # end to end
    mentioned: Floats  # [sentences, aspects + 1], probabilities
    polarity: Floats  # [sentences, aspects + 1, 3]
    word_polarity: Floats  # [words, 3]: that of the clause that the word stands in

    def __len__(self) -> int:
        return len(self.sentences)

    def __getitem__(self, chosen: Ints | Bools) -> "Labelled":
        sentences = self.sentences[chosen]
        word_polarity = self.word_polarity[sentences.positions()]
        return Labelled(sentences.packed(), self.mentioned[chosen], self.polarity[chosen], word_polarity)

    def joined(self, parts: Ints, counts: Ints) -> "Labelled":
        """New sentences, each made of the next few `parts`. Every aspect and word keeps the polarity of its part."""
        chosen, first = self[parts], np.cumsum(counts) - counts
        say = chosen.mentioned[:, :, None]
        polarity = np.add.reduceat(say * chosen.polarity, first) / np.add.reduceat(say, first).clip(min=TINY)
        sentences = Sequences.end_to_end(chosen.sentences.ids, np.add.reduceat(chosen.sentences.lengths, first))
        return Labelled(sentences, np.maximum.reduceat(chosen.mentioned, first), polarity, chosen.word_polarity)


def stacked(sets: Sequence[Labelled]) -> Labelled:
    ids = np.concatenate([each.sentences.ids for each in sets])
    return Labelled(
        Sequences.end_to_end(ids, np.concatenate([each.sentences.lengths for each in sets])),
        np.concatenate([each.mentioned for each in sets]),
        np.concatenate([each.polarity for each in sets]),
        np.concatenate([each.word_polarity for each in sets]),
    )


def batches_by_length(lengths: Ints, count: int, rng: np.random.Generator) -> list[Ints]:
    """All the sentences in `count` batches, in a random order. Like lengths share a batch, which spares padding."""
    blurred = lengths * rng.uniform(0.85, 1.15, len(lengths))
    batches = np.array_split(np.argsort(blurred), count)
    return [batches[index] for index in rng.permutation(count)]
