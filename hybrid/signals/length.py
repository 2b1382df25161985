"""The sentences' lengths. Very short ones resemble each other by accident."""

from quasiphrase.hybrid.core.batch import Row
from quasiphrase.hybrid.signals.signal import Signal, each_pair


def _ratio(pair: Row) -> float:
    shorter, longer = sorted((pair.suspect.total_weight, pair.source.total_weight))
    return shorter / longer


def substance(pair: Row) -> float:
    """Return the summed rarity of the key words of the sentence that has less."""
    return min(pair.suspect.total_weight, pair.source.total_weight)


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
SUBSTANCE = Signal(
    "substance",
    "surface",
    "Wording",
    "Amount said",
    "How much the shorter sentence says. Long sentences seldom agree by accident.",
    each_pair(substance),
    trend=0,
    cheap=True,
)
