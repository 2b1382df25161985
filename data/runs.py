"""Finds each sentence's rows in arrays that hold many sentences end to end, with no padding."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]


def blocks(count: int, size: int = 192) -> Iterator[slice]:
    """Divide *count* rows into blocks, so that the work on each stays in the processor's cache."""
    return (slice(first, first + size) for first in range(0, count, size))


class Runs:
    """Consecutive rows, divided into runs of given sizes.

    >>> runs = Runs([2, 0, 1])
    >>> runs.owners.tolist(), runs.places.tolist(), ["abc"[run] for run in runs]
    ([0, 0, 2], [0, 1, 0], ['ab', '', 'c'])
    """

    def __init__(self, sizes: Sequence[int] | Ints) -> None:
        self.sizes: Ints = np.asarray(sizes, dtype=np.int64)
        self.starts: Ints = np.concatenate([[0], self.sizes.cumsum()])
        """Each run's first row, and then the number of rows."""

    def __getitem__(self, run: int) -> slice:
        return slice(self.starts.item(run), self.starts.item(run + 1))

    def __iter__(self) -> Iterator[slice]:
        return (slice(start, end) for start, end in pairwise(self.starts.tolist()))

    @property
    def owners(self) -> Ints:
        """Each row's run."""
        return np.arange(len(self.sizes)).repeat(self.sizes)

    @property
    def places(self) -> Ints:
        """Each row's place in its run."""
        return np.arange(self.starts[-1]) - self.starts[:-1].repeat(self.sizes)

    def of(self, rows: Ints) -> Self:
        """Return the runs of just some ascending *rows*."""
        return type(self)(np.diff(rows.searchsorted(self.starts)))

    def sums(self, values: NDArray[Any]) -> NDArray[np.float64]:
        """Add up each run's values."""
        return np.bincount(self.owners, values, len(self.sizes)).astype(np.float64)
