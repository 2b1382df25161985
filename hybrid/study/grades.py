"""The slices in which results are reported: gold grades and bands of word overlap."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quasiphrase.hybrid.study.baselines.pooling import words

OVERLAP_EDGES = (0, 0.1, 0.25, 0.5, 1)
_MOST_GRADES = 12
_BANDS = 5

Slices = dict[str, NDArray[np.bool_]]
"""For each name, in rising order, which items belong to it. None is empty."""


def by_grade(grades: ArrayLike) -> Slices:
    """Slice by grade. A fine scale is rounded to whole grades, or cut in five if it is narrow."""
    values = np.asarray(grades, float)
    if len(np.unique(values)) > _MOST_GRADES:
        if not 3 <= np.ptp(values) < _MOST_GRADES:
            return _bands(values, np.linspace(values.min(), values.max(), _BANDS + 1))
        values = np.floor(values + 0.5)
    return {f"{grade:g}": values == grade for grade in np.unique(values)}


def by_overlap(overlaps: ArrayLike) -> Slices:
    """Slice by word overlap. A band includes its lower edge."""
    return _bands(np.asarray(overlaps, float), OVERLAP_EDGES)


def word_overlap(one: str, other: str) -> float:
    """Return the distinct words that both sentences have, over those that either has.

    >>> word_overlap("The mill burned.", "The mill was on fire")
    0.3333333333333333
    """
    first, second = set(words(one)), set(words(other))
    return len(first & second) / max(len(first | second), 1)


def _bands(values: NDArray, edges: Iterable[float]) -> Slices:
    edges = list(edges)
    band = np.digitize(values, edges[1:-1])
    names = (f"{low:.3g}-{high:.3g}" for low, high in pairwise(edges))
    return {name: band == index for index, name in enumerate(names) if (band == index).any()}
