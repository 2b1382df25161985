"""Discounts sentences so slight that two books share them by chance, such as "Yes, said he"."""

from quasiphrase.hybrid.pair import Pair
from quasiphrase.hybrid.signals.length import substance
from quasiphrase.hybrid.signals.signal import Signal, each_pair

ENOUGH_WEIGHT = 9.0
"""The summed rarity of three or four ordinary content words."""


def _shortfall(pair: Pair) -> float:
    return max(0.0, 1 - substance(pair) / ENOUGH_WEIGHT)


BREVITY = Signal(
    "brevity",
    "surface",
    "Against the rest",
    "Too slight to tell",
    "One sentence says so little that any two long texts could share it.",
    each_pair(_shortfall),
    trend=-1,
    cheap=True,
    search_only=True,
    # No labelled set has such scraps, so there is nothing to fit this curve on.
    fixed_curve=((0.0, 0.0), (0.35, -1.2), (0.7, -4.5), (1.0, -6.0)),
)
