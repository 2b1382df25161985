"""Rounds a layer's weights to bytes."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

# Processors without VNNI add products in 16 bits, which full 8-bit weights would overflow.
LARGEST_WEIGHT = 64
_ROWS = 256


def rounded_weights(weight: NDArray[Any]) -> tuple[NDArray[np.int8], Floats]:
    """Return a matrix, a row an output, as bytes and a step for each row."""
    largest = np.maximum(weight.max(axis=1), -weight.min(axis=1), dtype=np.float32)
    steps = largest.clip(1e-12) / LARGEST_WEIGHT
    whole = np.empty(weight.shape, np.int8)
    for rows in (slice(first, first + _ROWS) for first in range(0, len(weight), _ROWS)):
        whole[rows] = np.round(weight[rows] / steps[rows, None])
    return whole, steps
