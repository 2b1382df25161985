"""Finds each sentence's rows in arrays that hold many sentences end to end, with no padding."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]


def blocks(count: int, size: int = 192) -> Iterator[slice]:
    """Divide *count* rows into blocks, so that the work on each stays in the processor's cache."""
    return (slice(first, first + size) for first in range(0, count, size))


class Runs:
    """Consecutive rows, divided into runs of given lengths.

    >>> runs = Runs([2, 0, 1])
    >>> runs.owners.tolist(), runs.places.tolist(), ["abc"[run] for run in runs]
    ([0, 0, 2], [0, 1, 0], ['ab', '', 'c'])
    """

    def __init__(self, lengths: Sequence[int] | Ints) -> None:
        self.lengths: Ints = np.asarray(lengths)
        self._ends = self.lengths.cumsum()
        self.starts: Ints = self._ends - self.lengths

    def __iter__(self) -> Iterator[slice]:
        return (slice(start, end) for start, end in pairwise([0, *self._ends.tolist()]))

    @property
    def owners(self) -> Ints:
        """Each row's run."""
        return np.arange(len(self.lengths)).repeat(self.lengths)

    @property
    def places(self) -> Ints:
        """Each row's place in its run."""
        return np.arange(self._ends[-1]) - self.starts.repeat(self.lengths)
