"""The sentences that systems are asked about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Utterance
from quasiphrase.data.document import Sentence
from quasiphrase.hybrid.study.store import digest
from quasiphrase.parsers.encoders.prompts import Role
from quasiphrase.parsers.sentences.corpus import sentence_from_text

IndexPairs = NDArray[np.intp]
"""One row a pair: the place of its suspect sentence, then of its source."""


@dataclass(frozen=True, eq=False)
class Column:
    """One side's sentences. They are cleaned only if a result is not in the cache."""

    ids: Sequence[str] = field(repr=False)
    texts: Sequence[str] = field(repr=False)
    language: str
    role: Role = "sentence"
    """Its part in a search, for which a model may have a prompt."""

    def __len__(self) -> int:
        return len(self.texts)

    @cached_property
    def digest(self) -> str:
        """Stands for the content in cache keys."""
        return digest(self.ids, self.texts, self.language, self.role)

    @cached_property
    def sentences(self) -> list[Sentence]:
        """The sentences as `find` would read them."""
        return [
            # Published corpora have empty records, which judgements may still name.
            sentence_from_text(text.strip() or ".", self.language, name)
            for name, text in zip(self.ids, self.texts, strict=True)
        ]

    @cached_property
    def utterances(self) -> list[Utterance]:
        """The cleaned texts."""
        return [Utterance(sentence.clean, self.language) for sentence in self.sentences]


@dataclass(frozen=True, eq=False)
class Material:
    """Suspect and source sentences: the two columns of a table, or two whole texts."""

    suspects: Column
    sources: Column
    whole: bool = False
    """Whether they are whole texts, so that signals may look at the rest of them."""
    own_scores: Mapping[str, NDArray[np.float64]] = field(default_factory=dict, repr=False)
    """The user's score columns, one value a row of the table."""
    barred: Mapping[int, int] = field(default_factory=dict, repr=False)
    """By query, a source that is never its candidate."""

    @cached_property
    def digest(self) -> str:
        """Stands for the content in cache keys."""
        return digest(self.suspects.digest, self.sources.digest, self.whole, self.barred)

    def excluded(self, query: int) -> list[int]:
        """Return the sources that are no candidates for a query."""
        return [self.barred[query]] if query in self.barred else []

    def candidates(self, queries: Sequence[int]) -> IndexPairs:
        """Return each query paired with every source that is not barred to it."""
        sources = np.arange(len(self.sources))
        return listed_pairs(queries, [np.delete(sources, self.excluded(q)) for q in queries])

    @property
    def rows(self) -> IndexPairs:
        """The pairs that the rows of a table make."""
        return np.arange(len(self.suspects)).repeat(2).reshape(-1, 2)


def listed_pairs(queries: Sequence[int], lists: Sequence[NDArray]) -> IndexPairs:
    """Return each query paired with each source of its list."""
    sizes = np.array([len(row) for row in lists], np.intp)
    sources = np.concatenate([np.empty(0, np.intp), *lists]).astype(np.intp)
    return np.column_stack([np.array(queries, np.intp).repeat(sizes), sources])
