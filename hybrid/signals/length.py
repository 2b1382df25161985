"""The sentences' lengths. Very short ones resemble each other by accident."""

from quasiphrase.hybrid.pair import Pair
from quasiphrase.hybrid.signals.signal import Signal, each_pair


def _ratio(pair: Pair) -> float:
    shorter, longer = sorted((pair.suspect.total_weight, pair.source.total_weight))
    return shorter / longer


LENGTH = Signal(
    "length",
    "surface",
    "Wording",
    "Like in length",
    "The shorter sentence's content as a share of the longer one's.",
    each_pair(_ratio),
    trend=0,
    cheap=True,
)
