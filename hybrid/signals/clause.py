"""The nearest two clauses, which finds a borrowing inside a long sentence."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from quasiphrase.data.analysis import inverse_lengths
from quasiphrase.data.runs import Runs
from quasiphrase.hybrid.core.batch import Floats, Pairs
from quasiphrase.hybrid.core.pool import Places, Pool
from quasiphrase.hybrid.signals.products import nearest_clauses
from quasiphrase.hybrid.signals.signal import Signal

SHORTEST_CLAUSE = 6
"""In key words."""


class Clauses(NamedTuple):
    """One vector or more for each sentence of a pool."""

    vectors: NDArray[Any]
    scales: NDArray[np.float32]
    """What brings each to unit length."""
    runs: Runs

    def units(self, rows: Any = slice(None)) -> NDArray[np.float32]:
        """Return some of the vectors at unit length."""
        return self.vectors[rows] * self.scales[rows, None]

    def only(self, sentences: Places) -> "Clauses":
        """Return those of some ascending sentences."""
        rows = np.isin(self.runs.owners, sentences)
        return Clauses(self.vectors[rows], self.scales[rows], Runs(self.runs.sizes[sentences]))


def clause_vectors(pool: Pool) -> Clauses:
    """Return for each clause the sum of its key words' vectors, weighted by rarity."""
    (vectors, scales), keys = pool.key_vectors, pool.keys[1]
    starts, runs = _clause_starts(pool)
    shares, sums = scales * pool.weights, []
    for part in pool.parts():
        bounds = starts[runs.starts[part.start] : runs.starts[part.stop] + 1]
        own = slice(keys.starts[part.start], keys.starts[part.stop])
        size = own.stop - own.start
        members = shares[own], np.arange(size), bounds - own.start
        sums.append(sparse.csr_array(members, (len(bounds) - 1, size)) @ vectors[own])
    whole = np.concatenate(sums)
    return Clauses(whole, inverse_lengths(whole), runs)


def topic_vectors(pool: Pool) -> NDArray[np.float32]:
    """Return the same for each whole sentence, at unit length."""
    clauses = pool.view(clause_vectors)
    sums = np.add.reduceat(clauses.vectors, clauses.runs.starts[:-1])
    return sums * inverse_lengths(sums)[:, None]


def _clause_starts(pool: Pool) -> tuple[NDArray[np.int64], Runs]:
    """Return the key word at which each clause begins, and then the number of key words."""
    places, keys = pool.keys
    marks = pool.each_token(lambda token, _: token.pos == "PUNCT", bool)
    before = marks.cumsum() - marks
    follows_mark = np.append(False, before[places[1:]] > before[places[:-1] + 1])
    needed = np.where(follows_mark, SHORTEST_CLAUSE, 3 * SHORTEST_CLAUSE).tolist()
    starts, counts = list[int](), []
    for first, size in zip(keys.starts.tolist(), keys.sizes.tolist(), strict=False):
        own = [first]
        for place in range(first + SHORTEST_CLAUSE, first + size - SHORTEST_CLAUSE // 2):
            if place - own[-1] >= needed[place]:
                own.append(place)
        starts += own
        counts.append(len(own))
    return np.array([*starts, len(places)]), Runs(counts)


def clause_cosines(pairs: Pairs, form: Callable[[Pool], Clauses]) -> Floats:
    """Return a row for the cosine of each pair's first vectors, and one for its best."""
    views = (pool.view(form) for pool in (pairs.suspects, pairs.sources))
    ours, theirs = ((own.runs.starts, own.vectors, own.scales) for own in views)
    return pairs.if_worded(nearest_clauses(ours, theirs, pairs.cells))


CLAUSE = Signal(
    "clause",
    "distributional",
    "Meaning",
    "Closest clauses",
    "The best cosine between a clause of one sentence and a clause of the other.",
    lambda batch: clause_cosines(batch.pairs, clause_vectors)[1],
    cheap=True,
    channels=("topic",),
)
