"""The cosine of the two sentence vectors."""

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.pair import Pairs
from quasiphrase.hybrid.signals.signal import Signal


def _cosines(pairs: Pairs) -> NDArray[np.floating]:
    suspects = np.array([pair.suspect.analysis.vector for pair in pairs], dtype=np.float64)
    sources = np.array([pair.source.analysis.vector for pair in pairs], dtype=np.float64)
    return np.clip(np.einsum("ij,ij->i", suspects, sources), -1, 1)


COSINE = Signal(
    "cosine",
    "distributional",
    "Meaning",
    "Overall meaning",
    "The cosine of the two sentence vectors.",
    _cosines,
    cheap=True,
)
