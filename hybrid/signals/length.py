"""The sentences' lengths. Very short ones resemble each other by accident."""

import numpy as np

from quasiphrase.hybrid.core.batch import Batch, Floats, Pairs
from quasiphrase.hybrid.signals.signal import Signal


def _ratio(batch: Batch) -> Floats:
    longer = np.maximum(*batch.pairs.both(lambda pool: pool.total_weights))
    return batch.pairs.if_worded(substance(batch.pairs) / longer.clip(1e-9))


def substance(pairs: Pairs) -> Floats:
    """Return the summed rarity of the key words of the sentence that has less."""
    return np.minimum(*pairs.both(lambda pool: pool.total_weights))


LENGTH = Signal(
    "length",
    "surface",
    "Wording",
    "Like in length",
    "The shorter sentence's content as a share of the longer one's.",
    _ratio,
    trend=0,
    cheap=True,
)
SUBSTANCE = Signal(
    "substance",
    "surface",
    "Wording",
    "Amount said",
    "How much the shorter sentence says. Long sentences seldom agree by accident.",
    lambda batch: batch.pairs.if_worded(substance(batch.pairs)),
    trend=0,
    cheap=True,
)
