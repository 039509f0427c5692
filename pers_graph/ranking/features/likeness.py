"""What makes places alike: embeddings, words and links. It is slow to learn and slow to change, so updates keep it."""

from dataclasses import replace
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orthogonal_procrustes

from pers_graph.ranking.arrays import Ints
from pers_graph.ranking.catalog import Catalog
from pers_graph.ranking.features import embeddings, neighbours, words
from pers_graph.ranking.features.config import FeaturesConfig
from pers_graph.ranking.features.snapshot import Embeddings, Links, PlaceWords, Snapshot
from pers_graph.ranking.interactions import Interactions
from pers_graph.ranking.text_embedder import TextVectors

NEW = -1  # the old number of a place that had none


class Likeness(NamedTuple):
    """The fields of a Snapshot that have these names."""

    taste: Embeddings
    content: Embeddings
    words: PlaceWords
    neighbours: Links
    transitions: Links

    @classmethod
    def learn(cls, catalog: Catalog, past: Interactions, text_vectors: TextVectors, config: FeaturesConfig) -> Self:
        """`past` is what `counted_visits` gives."""
        returning = neighbours.by_returning_users(past)
        taste = embeddings.taste_embeddings(returning, catalog.regions, config)
        return cls(
            taste=taste,
            content=embeddings.content_embeddings(returning, catalog, config),
            words=words.place_words(past, returning, text_vectors, taste.own, catalog.regions, config),
            neighbours=neighbours.item_neighbours(returning, len(catalog), config),
            transitions=neighbours.transitions(returning, len(catalog), config),
        )

    @classmethod
    def carried(cls, last: Snapshot, catalog: Catalog, old_numbers: Ints) -> Self:
        """That of `last`, for the places of another catalog. `old_numbers` has their numbers in `last`, or NEW."""
        kept = np.flatnonzero(old_numbers != NEW)
        new_numbers = np.full(len(last.catalog), NEW, np.int32)
        new_numbers[old_numbers[kept]] = kept

        def moved(rows: NDArray[Any]) -> NDArray[Any]:
            found = rows.take(old_numbers, axis=0)
            found[old_numbers == NEW] = 0
            return found

        def relinked(links: Links) -> Links:
            places = new_numbers.take(moved(links.places))
            return Links(np.maximum(places, 0), moved(links.weights) * (places != NEW))

        region_rows = np.zeros(catalog.regions.max() + 1, int)
        region_rows[catalog.regions[kept]] = last.words.region_rows[last.catalog.regions[old_numbers[kept]]]
        said = last.words
        return cls(
            taste=Embeddings(moved(last.taste.own), moved(last.taste.visitors)),
            content=Embeddings(moved(last.content.own), moved(last.content.visitors)),
            words=PlaceWords(moved(said.means), moved(said.totals), said.to_taste, region_rows),
            neighbours=relinked(last.neighbours),
            transitions=relinked(last.transitions),
        )

    def relearned(self, catalog: Catalog, past: Interactions, config: FeaturesConfig) -> Self:
        """Learned anew, but for the words, which would need every text."""
        fresh = self.learn(catalog, past, np.empty((past.rows.max(initial=0) + 1, 0), np.int8), config)
        # A person's wording leads to a taste on the old axes, which must be turned onto the new ones.
        to_taste = self.words.to_taste.copy()
        for region in np.flatnonzero(self.words.region_rows):
            row, here = self.words.region_rows[region], catalog.regions == region
            rotation, _ = orthogonal_procrustes(self.taste.own[here], fresh.taste.own[here])
            to_taste[row] = self.words.to_taste[row] @ rotation
        return fresh._replace(words=replace(self.words, to_taste=to_taste))
