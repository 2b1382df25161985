"""What each suspect sentence would score against the sources by chance.

A sentence has few true counterparts, so its runners-up are chance matches in the right
languages, topic and style. The highest of many chance scores fall away by regular steps, which
lets the runners-up predict the best match. How far the real one exceeds that is its *lead*.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.special import ndtri

from quasiphrase.hybrid.core.pair import Pair

DEPTH = 8
"""How many matches of each sentence to score, so that its first five can be trusted."""

# The last of the finalists are seldom the true sixth to eighth.
FIRST_CHANCE_RANK, LAST_CHANCE_RANK = 3, 5
# In a short source the best of a poor lot stands out. A score of 2% is never evidence.
LOWEST_LEVEL = -4.0
# The spread of log-odds that is assumed until a text has enough runners-up to measure it.
_USUAL_SPREAD, _USUAL_WEIGHT = 1.1, 2.0
_LEAST_HAZARD, _TAIL_SHAPE = 2.5, 0.02
FULL_TOKENS = 8
_WIDER_IN_FULL = 1.08  # The costly signals spread a sentence's runners-up so much further.


@dataclass(frozen=True)
class Background:
    """For each suspect sentence, the log-odds of its likeliest best match by chance."""

    estimates: NDArray[np.float64]
    """From the runners-up alone, however poor they are."""
    step: float
    """The rise in log-odds over which chance matches first grow e times rarer."""
    measured: bool
    """False if the sources were too short to give runners-up."""

    @classmethod
    def fit(
        cls, logits: Sequence[Sequence[float]], sources: int, screened: Sequence[int] = ()
    ) -> Self:
        """Estimate it from each suspect sentence's best log-odds among so many *sources*.

        The *screened* sentences were scored by the cheap signals alone.
        """
        depth = min(LAST_CHANCE_RANK, sources)
        table = np.full((len(logits), depth), np.nan)
        for row, values in zip(table, logits, strict=True):
            best = sorted(values, reverse=True)[:depth]
            row[: len(best)] = best
        # Where the highest of that many normal draws are expected to lie (Blom's formula).
        usual = -ndtri((np.arange(1, depth + 1) - 0.375) / (sources + 0.25))
        runners_up, places = table[:, FIRST_CHANCE_RANK - 1 :], usual[FIRST_CHANCE_RANK - 1 :]
        gaps = -np.diff(table[:, 1:])
        gaps[list(screened)] *= _WIDER_IN_FULL
        spread = _spread(gaps, -np.diff(usual[1:]))
        estimates = runners_up + spread * (usual[0] - places)
        counts = (~np.isnan(estimates)).sum(axis=1)
        means = np.nansum(estimates, axis=1) / np.maximum(counts, 1)
        # The more draws, the less the highest varies: by the normal's hazard rate at that height.
        hazard = (usual[0] + math.sqrt(usual[0] ** 2 + 4)) / 2
        step = float(spread / max(hazard, _LEAST_HAZARD))
        likeliest = means - np.euler_gamma * step
        return cls(np.where(counts > 0, likeliest, LOWEST_LEVEL), step, bool(counts.any()))

    @cached_property
    def levels(self) -> NDArray[np.float64]:
        """What a match must pass to stand out on its own."""
        return self.estimates.clip(LOWEST_LEVEL)

    def lead(self, query: int, logit: float, lowest: float = LOWEST_LEVEL) -> float:
        """Return by how many steps a match stands above its sentence's chance level."""
        return (logit - max(lowest, float(self.estimates[query]))) / self.step


def discounted(lead: float, pair: Pair) -> float:
    """Lower the lead of short sentences, such as "said he", which often agree by chance."""
    tokens = min(len(pair.suspect_analysis.tokens), len(pair.source_analysis.tokens))
    return lead * min(1.0, tokens / FULL_TOKENS) ** 2 if lead > 0 else lead


def _spread(gaps: NDArray[np.float64], usual_gaps: NDArray[np.float64]) -> float:
    """Return the spread that the gaps below some rank imply.

    True matches widen the first gaps and missed candidates the last, so the least estimate is the
    best, once each has been given its standard error.
    """
    counts = (~np.isnan(gaps)).sum(axis=0)
    widths = np.nansum(gaps, axis=0) * (1 + 1 / np.sqrt(np.maximum(counts, 1)))
    spreads = (widths + _USUAL_WEIGHT * _USUAL_SPREAD) / (counts * usual_gaps + _USUAL_WEIGHT)
    return float(min(spreads, default=_USUAL_SPREAD))


def rarity(leads: ArrayLike) -> NDArray[np.float64]:
    """Return minus the log of how many chance matches with such a lead a sentence expects."""
    leads = np.asarray(leads, dtype=np.float64)
    # Real language has idioms and formulas, so the far tail is heavier than an exponential one.
    return np.where(leads > 0, np.log1p(_TAIL_SHAPE * leads.clip(0)) / _TAIL_SHAPE, leads)


def chance_of(leads: ArrayLike) -> NDArray[np.float64]:
    """Return the probability that a sentence's best chance match has such a lead."""
    return -np.expm1(-np.exp(-rarity(leads).clip(-30)))
