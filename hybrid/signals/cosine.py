"""The cosine of the two sentence vectors."""

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.core.batch import Batch
from quasiphrase.hybrid.signals.length import substance
from quasiphrase.hybrid.signals.signal import Signal

SHORT, LONG = 6.0, 24.0
"""In summed rarity: about three key words, and about ten."""


def cosines(batch: Batch) -> NDArray[np.floating]:
    """Return the cosine of each pair's sentence vectors."""
    suspects = np.array([pair.suspect.analysis.vector for pair in batch.rows], dtype=np.float64)
    sources = np.array([pair.source.analysis.vector for pair in batch.rows], dtype=np.float64)
    return np.clip(np.einsum("ij,ij->i", suspects, sources), -1, 1)


def _gist(batch: Batch) -> NDArray[np.floating]:
    shortness = np.interp([substance(pair) for pair in batch.rows], (SHORT, LONG), (1, 0))
    return (batch.shared(cosines) - batch.rows[0].scale.sentences.usual) * shortness


COSINE = Signal(
    "cosine",
    "distributional",
    "Meaning",
    "Overall meaning",
    "The cosine of the two sentence vectors.",
    cosines,
    cheap=True,
    channels=("cosine",),
)
GIST = Signal(
    "gist",
    "distributional",
    "Meaning",
    "Meaning of short sentences",
    "The cosine again, as far as the sentences are short: one vector blurs a long one.",
    _gist,
    cheap=True,
    channels=("cosine",),
)
