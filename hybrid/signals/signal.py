"""What a signal's file needs."""

from collections.abc import Callable

from quasiphrase.hybrid.core.batch import Row
from quasiphrase.hybrid.core.signal import Measure, Signal

__all__ = ["Signal", "each_pair"]


def each_pair(measure: Callable[[Row], float | None]) -> Measure:
    """Lift a function of one pair to batches. A sentence with no words gives None."""
    return lambda batch: [measure(pair) if pair.has_words else None for pair in batch.rows]
