"""Recognises erased users, reviews and places by the digests that their erasure left. docs/ownership.md has the rules.

Stored graphs depend on these digests: their recipes must never change.
"""

import hashlib
from collections.abc import Iterable
from typing import Literal, NamedTuple

from pers_graph.graph.connection import Runner
from pers_graph.graph.history import Source

Kind = Literal["user", "review", "place"]


class Content(NamedTuple):
    """What a review or a tip says."""

    place_id: str
    date: str | None
    stars: float | None
    text: str | None


def read_digests(runner: Runner) -> set[str]:
    return {digest for _, digests in runner.read("erase/read", keys=None) for digest in digests}


def format_1_digest(kind: Kind, node_id: str) -> str:
    return hashlib.sha256(f"{kind}:{node_id}".encode()).hexdigest()


def _digest(*parts: object) -> str:
    return hashlib.sha256("\0".join(map(str, parts)).encode()).hexdigest()[:32]


class Erased:
    """Each method takes an id as it is stored, or as a load is about to store it."""

    def __init__(self, digests: set[str], sources: dict[str, Source]) -> None:
        self.digests, self._sources = digests, sources

    def under_this_id(self, kind: Kind, node_id: str) -> bool:
        """A node with just this id was erased, from whichever source."""
        return _digest("stored", kind, node_id) in self.digests

    def from_source(self, kind: Kind, source: str, node_id: str) -> bool:
        """It was erased from this source, under whichever prefix."""
        return not self.digests.isdisjoint(self.source_digests(kind, source, node_id))

    def from_any_source(self, kind: Kind, node_id: str) -> bool:
        """It was erased under this id, or from a source whose rows would now get this id."""
        return self.under_this_id(kind, node_id) or any(self.from_source(kind, name, node_id) for name in self._sources)

    def in_format_1(self, kind: Kind, source: str, node_id: str) -> bool:
        """Those erasures name no source, so they hold for every one."""
        prefixes = {"", *self._source(source).prefixes}
        spellings = {prefix + own_id for own_id in self._source(source).own_ids(node_id) for prefix in prefixes}
        return any(format_1_digest(kind, spelling) in self.digests for spelling in spellings)

    def has_namesake(self, kind: Kind, source: str, node_id: str) -> bool:
        """Something was erased that its own source called the same. Only then is `by_content` worth asking."""
        return not self.digests.isdisjoint(self._name_digests(kind, source, node_id))

    def by_content(self, kind: Kind, source: str, node_id: str, content: Content) -> bool:
        """Its namesake said the same, so this is a copy of it."""
        return not self.digests.isdisjoint(self._content_digests(kind, source, node_id, content))

    def digests_of(self, kind: Kind, sources: Iterable[str], node_id: str, contents: list[Content]) -> set[str]:
        """What to keep of a node that is being erased. `sources` are all those that have used its id."""
        digests = {_digest("stored", kind, node_id)}
        for source in sources:
            digests |= self.source_digests(kind, source, node_id) | self._name_digests(kind, source, node_id)
            for content in contents:
                digests |= self._content_digests(kind, source, node_id, content)
        return digests

    def source_digests(self, kind: Kind, source: str, node_id: str) -> set[str]:
        # Two files of one name are one source, but with a prefix and a path each, their ids mean different things.
        return {_digest("source", kind, source, node_id)} | {
            _digest("file", kind, source, path, node_id.removeprefix(prefix))
            for prefix, path in self._source(source).prefixes.items()
            if node_id.startswith(prefix)
        }

    def _name_digests(self, kind: Kind, source: str, node_id: str) -> set[str]:
        return {_digest("name", kind, own_id) for own_id in self._source(source).own_ids(node_id)}

    def _content_digests(self, kind: Kind, source: str, node_id: str, content: Content) -> set[str]:
        if content.text is None and content.date is None:  # Strangers could well share bare stars and small ids.
            return set()
        places = {content.place_id}.union(*(each.own_ids(content.place_id) for each in self._sources.values()))
        return {
            _digest("content", kind, own_id, place, content.date, content.stars, content.text)
            for own_id in self._source(source).own_ids(node_id)
            for place in places
        }

    def _source(self, name: str) -> Source:
        return self._sources.get(name) or Source()
