"""The cosine of the two sentence vectors."""

import numpy as np
from numpy.typing import NDArray

from quasiphrase.hybrid.core.batch import Batch
from quasiphrase.hybrid.core.pool import Pool
from quasiphrase.hybrid.signals.length import substance
from quasiphrase.hybrid.signals.products import row_products
from quasiphrase.hybrid.signals.signal import Signal

SHORT, LONG = 6.0, 24.0
"""In summed rarity: about three key words, and about ten."""


def cosines(batch: Batch) -> NDArray[np.floating]:
    """Return the cosine of each pair's sentence vectors."""
    pairs = batch.pairs
    ours, theirs = (pool.view(sentence_vectors) for pool in (pairs.suspects, pairs.sources))
    return row_products(ours, theirs, pairs.cells).clip(-1, 1)


def sentence_vectors(pool: Pool) -> NDArray[np.float32]:
    """Return the encoder's vector of each sentence."""
    return np.array([analysis.vector for analysis in pool.analyses], np.float32)


def _gist(batch: Batch) -> NDArray[np.floating]:
    shortness = np.interp(substance(batch.pairs), (SHORT, LONG), (1, 0))
    return (batch.shared(cosines) - batch.pairs.scale.sentences.usual) * shortness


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
