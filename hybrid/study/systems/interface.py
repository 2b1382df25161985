"""What the tasks ask of a system."""

from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from quasiphrase.errors import ConfigError
from quasiphrase.hybrid.study.metrics.pairs import Floats
from quasiphrase.hybrid.study.metrics.ranking import Ranking
from quasiphrase.hybrid.training.material import IndexPairs, Material, listed_pairs

DEPTH = 1000
"""How many sources a system lists for a query, as in TREC."""
_SCORES_AT_ONCE = 4_000_000


class NotApplicableError(ConfigError):
    """The system cannot score this material."""


class System(ABC):
    """Scores pairs of sentences, and ranks a source text for a query."""

    def __init__(self, name: str) -> None:
        self.name = name

    @property
    @abstractmethod
    def model(self) -> str:
        """Exactly what runs under the name, for the signature."""

    @abstractmethod
    def score(self, material: Material, pairs: IndexPairs) -> Floats:
        """Return one score a pair, with no shortlist; higher is closer, and NaN is unknown."""

    def rank(self, material: Material, queries: Sequence[int]) -> list[Ranking]:
        """Return the best sources of each query."""
        sources = np.arange(len(material.sources))
        step = max(_SCORES_AT_ONCE // len(sources), 1)
        rankings = []
        for block in (queries[start : start + step] for start in range(0, len(queries), step)):
            for query, row in zip(block, self.matrix(material, block), strict=True):
                allowed = np.delete(sources, material.excluded(query))
                rankings.append(Ranking.best(allowed, row[allowed], DEPTH))
        return rankings

    def matrix(self, material: Material, queries: Sequence[int]) -> NDArray:
        """Return each query's score against every source."""
        every = [np.arange(len(material.sources))] * len(queries)
        return self.score(material, listed_pairs(queries, every)).reshape(len(queries), -1)


def rankings_of(pairs: IndexPairs, scores: Floats, queries: Sequence[int]) -> list[Ranking]:
    """Sort scored pairs, which must be in the order of their queries, into one ranking each."""
    starts = np.searchsorted(pairs[:, 0], queries)
    ends = np.searchsorted(pairs[:, 0], queries, side="right")
    return [
        Ranking.best(pairs[start:end, 1], scores[start:end], DEPTH)
        for start, end in zip(starts, ends, strict=True)
    ]
