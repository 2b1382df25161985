"""Paired bootstrap intervals, and a correction for making many comparisons."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from quasiphrase.hybrid.study.metrics.pairs import (
    Floats,
    UndefinedMetricError,
    weighted_auc,
    weighted_spearman,
)

RESAMPLES = 1000
_DRAWS_AT_ONCE = 50


class Difference(NamedTuple):
    """One system's measure less another's, with its 95% interval and two-sided p value."""

    value: float
    low: float
    high: float
    p: float


class Bootstrap:
    """Seeded draws of *size* items with replacement, shared by every system that is compared.

    Each measure gives an array: its value on the data as it is, then on each draw.
    """

    def __init__(self, size: int, resamples: int = RESAMPLES, seed: int = 0) -> None:
        generator = np.random.default_rng(seed)
        self._counts = np.ones((resamples + 1, size), np.uint8)
        for row in self._counts[1:]:
            row[:] = np.bincount(generator.integers(size, size=size), minlength=size)

    def mean(self, values: ArrayLike) -> Floats:
        """Resample the mean of one value an item, such as each query's hit@10."""
        column = np.asarray(values, float)
        return self._apply(lambda counts: counts @ column / len(column))

    def spearman(self, gold: ArrayLike, scores: ArrayLike) -> Floats:
        """Resample Spearman's rho."""
        columns = np.asarray(gold), np.asarray(scores)
        return self._apply(lambda counts: weighted_spearman(*columns, counts))

    def auc(self, labels: ArrayLike, scores: ArrayLike) -> Floats:
        """Resample the area under the ROC curve."""
        columns = np.asarray(labels), np.asarray(scores)
        return self._apply(lambda counts: weighted_auc(*columns, counts))

    def _apply(self, measure: Callable[[NDArray], Floats]) -> Floats:
        starts = range(0, len(self._counts), _DRAWS_AT_ONCE)
        blocks = (self._counts[start : start + _DRAWS_AT_ONCE].astype(float) for start in starts)
        return np.concatenate([measure(block) for block in blocks])


def paired_difference(system: Floats, reference: Floats) -> Difference:
    """Compare two arrays from one `Bootstrap`: *system* less *reference*.

    The p value takes the draws' spread as a standard error. Counting draws instead could give
    nothing under 1 / resamples, which no correction for fifty comparisons would let through.
    """
    value, draws = float(system[0] - reference[0]), (system - reference)[1:]
    draws = draws[~np.isnan(draws)]
    if math.isnan(value) or len(draws) < 2:
        raise UndefinedMetricError("the measure has no value on these items.")
    low, high = np.percentile(draws, [2.5, 97.5])
    error = float(draws.std(ddof=1))
    p = math.erfc(abs(value) / error / math.sqrt(2)) if error > 1e-12 else float(abs(value) < 1e-12)
    return Difference(value, float(low), float(high), p)


def holm(p_values: Sequence[float]) -> list[float]:
    """Return p values corrected by Holm's step-down method, in the order given.

    >>> holm([0.01, 0.04, 0.03])
    [0.03, 0.06, 0.06]
    """
    corrected, highest = [1.0] * len(p_values), 0.0
    for step, index in enumerate(np.argsort(p_values, kind="stable")):
        highest = max(highest, min(1.0, p_values[index] * (len(p_values) - step)))
        corrected[index] = highest
    return corrected
