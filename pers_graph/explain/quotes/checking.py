"""A transformer's last check of each sentence that would be shown. Its findings are kept, so that none is made twice.

It is the text model's teacher, but on a smaller encoder, and also taught the harmful sentences in harms.txt.
"""

import hashlib
import threading
from collections.abc import Sequence
from functools import cached_property
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import msgspec

from pers_graph.explain.config import QuotesConfig
from pers_graph.text.tokens import Vocabulary, words_in

if TYPE_CHECKING:
    from pers_graph.text.training.teacher import Teacher

HARMS = Path(__file__).with_name("harms.txt")
HARM = "harm"  # their label
KEY_BYTES = 12


class Finding(NamedTuple):
    harm: float  # from 0 to 1
    stance: float  # toward the subject, from -1 to 1; near 0 if the sentence is not about it or has two sides


class QuoteChecker:
    def __init__(self, config: QuotesConfig, cache: Path, findings_file: Path) -> None:
        """The file holds digests and numbers, and no text."""
        self._config, self._cache, self._file = config, cache, findings_file
        self._recipe = hashlib.blake2b(HARMS.read_bytes() + version("pers-graph").encode()).digest()
        self._used: dict[bytes, Finding] = {}
        self._opening = threading.Lock()
        try:
            self._known = msgspec.msgpack.decode(findings_file.read_bytes(), type=dict[bytes, Finding])
        except (OSError, msgspec.DecodeError):  # They only save time.
            self._known = {}

    def approve(
        self, sentences: Sequence[str], subjects: Sequence[str | None], is_praise: Sequence[bool]
    ) -> list[bool]:
        """Whether each sentence is harmless, and takes its claim's side both as a whole and on its subject.

        A subject is an aspect, or a phrase in the sentence.
        """
        asked = list(zip(sentences, subjects, strict=True))
        keys = [self._key(*each) for each in asked]
        if new := {key: each for key, each in zip(keys, asked, strict=True) if key not in self._known}:
            self._known.update(zip(new, self._examine(list(new.values())), strict=True))
        self._used.update((key, self._known[key]) for key in keys)
        config = self._config
        return [
            harm < config.max_harm and (stance if praise else -stance) >= config.min_support
            for (harm, stance), praise in zip(map(self._known.__getitem__, keys), is_praise, strict=True)
        ]

    def save(self, *, keep_unused: bool = False) -> None:
        """A build keeps only the findings that it asked for, so that those on deleted reviews go."""
        partial = self._file.with_suffix(".part")
        partial.write_bytes(msgspec.msgpack.encode(self._known if keep_unused else self._used))
        partial.replace(self._file)

    def _key(self, sentence: str, subject: str | None) -> bytes:
        return hashlib.blake2b(f"{subject}\n{sentence}".encode(), digest_size=KEY_BYTES, key=self._recipe).digest()

    def open_model(self) -> "Teacher":
        """Another thread may call this ahead of the first check."""
        with self._opening:
            return self._teacher

    @cached_property
    def _teacher(self) -> "Teacher":
        from pers_graph.text.training.encoder import MINILM
        from pers_graph.text.training.teacher import Teacher

        return Teacher(MINILM.name, self._cache, HARMS)

    def _examine(self, asked: list[tuple[str, str | None]]) -> list[Finding]:
        teacher = self.open_model()  # first, since another thread may still be importing its modules
        from pers_graph.text.training.labelled import COMPLAINT, PRAISE

        columns = {name: column for column, name in enumerate(teacher.names)}
        sentences = [sentence for sentence, _ in asked]
        vocabulary = Vocabulary(words_in(sentences))
        labels, _ = teacher.label(vocabulary.encode(sentences), vocabulary)
        polarities = (labels.polarity[..., PRAISE] - labels.polarity[..., COMPLAINT]).tolist()
        of_words = (labels.word_polarity[:, PRAISE] - labels.word_polarity[:, COMPLAINT]).tolist()
        words = [vocabulary.words[each] for each in labels.sentences.ids.tolist()]
        spans = zip(labels.sentences.starts.tolist(), labels.sentences.lengths.tolist(), strict=True)
        findings = []
        for (_, subject), mentioned, polarity, (start, length) in zip(
            asked, labels.mentioned.tolist(), polarities, spans, strict=True
        ):
            stance = whole = polarity[-1]
            if subject in columns:
                stance = mentioned[columns[subject]] * polarity[columns[subject]]
            elif subject:  # A user's own aspect, which the model does not know, may not be named at all.
                head = subject.lower().split()[-1].removesuffix("s")
                naming = (of_words[at] for at in range(start, start + length) if words[at].startswith(head))
                stance = (min if whole > 0 else max)([whole, *naming])
            findings.append(Finding(mentioned[columns[HARM]], stance if stance * whole > 0 else 0.0))
        return findings
