"""The one shape of every signal."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from quasiphrase.hybrid.signals.pair import Pair, Pairs

Family = Literal["symbolic", "distributional", "surface", "mixed"]
Measure = Callable[["Pairs"], Sequence[float | None] | NDArray[np.floating]]


@dataclass(frozen=True)
class Signal:
    """One number about a pair of sentences."""

    name: str
    family: Family
    topic: str
    """The heading under which a report shows it."""
    label: str
    description: str
    measure: Measure | None
    """Gives None or NaN where it cannot tell. Is None if a search's shortlist supplies it."""
    trend: int = 1
    """Whether a higher value must raise the score (1), lower it (-1), or may do either (0)."""
    cheap: bool = False
    """Whether it is quick enough to run on the whole shortlist."""
    reads_amr: bool = False
    search_only: bool = False
    """Whether it speaks of a pair's place in a collection, and is null for a pair alone."""
    fixed_curve: tuple[tuple[float, float], ...] = ()
    """Values with their terms, for a curve that is set and not fitted."""


def each_pair(measure: Callable[["Pair"], float | None]) -> Measure:
    """Lift a function of one pair to batches. A sentence with no words gives None."""
    return lambda pairs: [measure(pair) if pair.has_words else None for pair in pairs]
