"""The sources in one form, ready to be multiplied with a block of queries.

Dense products are of whole numbers, which is quick and makes none depend on the rest of its block.
"""

from collections.abc import Callable
from copy import copy
from functools import cached_property
from typing import Any, Protocol

import numpy as np

from quasiphrase.hybrid.core.pool import Places, Pool
from quasiphrase.hybrid.search import loops
from quasiphrase.hybrid.search.features import Counts
from quasiphrase.hybrid.search.loops import Floats
from quasiphrase.hybrid.signals.clause import Clauses

COMMONEST_SHARE = 0.12
"""A feature in more of the sources than this says little and costs the most."""
FEWEST_TO_DROP = 50
_SOURCES_AT_ONCE = 2048
"""The products of their clauses stay in the processor's cache, which is three times as quick."""


class Space(Protocol):
    """Cosines between queries and sources."""

    sources: Any

    def rows(self, pool: Pool) -> Any:
        """Return a unit row for each sentence."""

    def cosines(self, rows: Any, wanted: Places) -> Floats:
        """Return the cosine of each *wanted* row with each source."""


class DenseSpace:
    """Search among all the vectors."""

    def __init__(self, vectors: Callable[[Pool], Floats], sources: Pool) -> None:
        self._vectors = vectors
        self.sources = self.rows(sources)

    @cached_property
    def _prepared(self) -> Callable[[Floats], Floats]:
        return _products_with(self.sources)

    def rows(self, pool: Pool) -> Floats:
        return pool.view(self._vectors)

    def cosines(self, rows: Floats, wanted: Places) -> Floats:
        return self._prepared(rows[wanted])


class SparseSpace:
    """TF-IDF over hashed features."""

    def __init__(self, features: Callable[[Pool], Counts], sources: Pool) -> None:
        self._features = features
        counts = features(sources)
        spread = np.bincount(counts.indices, minlength=counts.shape[1])
        self._idf = np.log((len(sources) + 2) / (spread + 1)).astype(np.float32)
        self._idf[spread > max(FEWEST_TO_DROP, COMMONEST_SHARE * len(sources))] = 0
        self.sources = self._weigh(counts)

    @cached_property
    def _prepared(self) -> loops.Sparse:
        return _parts(self.sources.T.tocsr())

    def rows(self, pool: Pool) -> Counts:
        return self._weigh(self._features(pool))

    def cosines(self, rows: Counts, wanted: Places) -> Floats:
        return loops.sparse_products(_parts(rows), wanted, self._prepared, self.sources.shape[0])

    def _weigh(self, counts: Counts) -> Counts:
        counts.data = np.minimum(counts.data, np.sqrt(counts.data)) * self._idf[counts.indices]
        counts.eliminate_zeros()
        counts.data /= np.repeat(np.sqrt(counts.power(2).sum(axis=1)), np.diff(counts.indptr))
        return counts


def with_sources(space: Space, sources: Pool) -> Space:
    """Return a space of other sources, whose features keep the weights that they have here."""
    other = copy(space)
    other.sources = space.rows(sources)
    vars(other).pop("_prepared", None)
    return other


class ClauseSpace:
    """The best cosine between any clause of a query and any clause of a source."""

    def __init__(self, queries: Clauses, sources: Clauses, wanted: Places) -> None:
        """Only the *wanted* sources, which ascend, get a column."""
        self._queries = queries
        firsts = range(0, len(wanted), _SOURCES_AT_ONCE)
        parts = (sources.only(wanted[first : first + _SOURCES_AT_ONCE]) for first in firsts)
        self._parts = [(_products_with(p.vectors, p.scales), p.runs.owners) for p in parts]

    def cosines(self, block: slice) -> Floats:
        """Return a row a query."""
        starts = self._queries.runs.starts[block.start : block.stop + 1]
        units, runs = self._queries.units(slice(starts[0], starts[-1])), starts - starts[0]
        return np.hstack(
            [loops.highest_in_blocks(times(units), runs, owners) for times, owners in self._parts]
        )


def _products_with(vectors: Any, scales: Floats | None = None) -> Callable[[Floats], Floats]:
    from quasiphrase.parsers.encoders.runtime import Linear  # A saved search needs no runtime.

    return Linear(vectors, scales=scales)


def _parts(matrix: Counts) -> loops.Sparse:
    return matrix.indptr, matrix.indices, matrix.data
