"""What each suspect sentence would score against the sources by chance.

A sentence has few true counterparts, so its runners-up are chance matches in the right
languages, topic and style. The highest of many chance scores fall away by regular steps, which
lets the runners-up predict the best match. How far the real one exceeds that is its *lead*.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

DEPTH = 8
"""How many matches of each sentence the estimate reads."""

_FIRST_CHANCE_RANK = 3
_EULER = 0.5772156649
# These two stand in where a text is too short to measure them, in the ranker's log-odds.
_USUAL_STEP, _USUAL_LEVEL = 0.5, -1.5
_USUAL_WEIGHT = 10
_TAIL_SHAPE = 0.1


@dataclass(frozen=True)
class Background:
    """For each suspect sentence, the log-odds that one source sentence reaches by chance."""

    levels: NDArray[np.float64]
    step: float
    """The rise in log-odds over which chance matches grow e times rarer."""
    measured: bool
    """False if the sources were too short to give runners-up."""

    @classmethod
    def fit(cls, logits: Sequence[Sequence[float]]) -> Self:
        """Estimate it from the log-odds of each suspect sentence's best matches."""
        table = np.full((len(logits), DEPTH), np.nan)
        for row, values in zip(table, logits, strict=True):
            best = sorted(values, reverse=True)[:DEPTH]
            row[: len(best)] = best
        ranks = np.arange(1, DEPTH + 1)
        chance = slice(_FIRST_CHANCE_RANK - 1, None)
        # In an exponential tail, k times the gap below rank k has the same mean at every k.
        gaps = (-np.diff(table) * ranks[:-1])[:, chance]
        gaps = gaps[~np.isnan(gaps)]
        step = float(gaps.sum() + _USUAL_WEIGHT * _USUAL_STEP) / (gaps.size + _USUAL_WEIGHT)
        digamma = np.cumsum(1 / ranks) - 1 / ranks - _EULER
        estimates = (table + step * digamma)[:, chance]
        counts = (~np.isnan(estimates)).sum(axis=1)
        levels = np.nansum(estimates, axis=1) / np.maximum(counts, 1)
        return cls(np.where(counts > 0, levels, _USUAL_LEVEL), step, bool(counts.any()))

    def lead(self, query: int, logit: float) -> float:
        """Return by how many steps a match stands above its sentence's chance level."""
        return (logit - float(self.levels[query])) / self.step


def chance_of(leads: ArrayLike) -> NDArray[np.float64]:
    """Return the probability that a sentence's best chance match has such a lead."""
    leads = np.asarray(leads, dtype=np.float64)
    # Real language has idioms and formulas, so the far tail is heavier than an exponential one.
    rarity = np.where(leads > 0, np.log1p(_TAIL_SHAPE * leads.clip(0)) / _TAIL_SHAPE, leads)
    return -np.expm1(-np.exp(-rarity.clip(-30)))
