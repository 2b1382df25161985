"""A parser's weights as layers to apply by name, a row a word or node."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.runs import Ints, Runs, blocks
from quasiphrase.parsers.amr.lstm import TwoWayLstm
from quasiphrase.parsers.encoders.rounding import Floats
from quasiphrase.parsers.encoders.runtime import Linear

_NORM_EPSILON = 1e-5
_FEWEST_ROUNDED = 32
"""A layer with fewer outputs takes longer to round than to multiply."""
_ZEROS = np.zeros(2**14, np.float32)


class Layers:
    """Embeddings, linear layers, norms and residual LSTMs."""

    def __init__(self, weights: Mapping[str, NDArray[Any]]) -> None:
        self._lstms = {
            name.removesuffix(".gain"): TwoWayLstm(weights, name.removesuffix(".gain"))
            for name in weights
            if name.endswith(".gain")
        }
        self.weights = {
            name: array.astype(np.float32)
            for name, array in weights.items()
            if not name.endswith("_l0")
        }
        self._rounded = {
            name: Linear(self.weights.pop(f"{name}.weight"), bias)
            for key, bias in list(self.weights.items())
            if (name := key.removesuffix(".bias")) != key
            and not name.endswith("norm")
            and len(bias) >= _FEWEST_ROUNDED
        }

    def rows(self, name: str, numbers: Ints) -> Floats:
        """Return an embedding's vectors."""
        return self.weights[f"{name}.weight"].take(numbers, axis=0)

    def summed(self, name: str, numbers: Ints) -> Floats:
        """Return the sum of an embedding's vectors for each row of *numbers*."""
        return summed(self.weights[f"{name}.weight"], numbers)

    def linear(self, name: str, rows: Floats) -> Floats:
        """Apply a layer."""
        if layer := self._rounded.get(name):
            return layer(rows)
        return rows @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def blockwise(self, name: str, rows: Floats) -> Floats:
        """The same, for more rows than the processor's cache holds."""
        found = np.empty((len(rows), len(self.weights[f"{name}.bias"])), np.float32)
        for block in blocks(len(rows)):
            found[block] = self.linear(name, rows[block])
        return found

    def norm(self, name: str, rows: Floats) -> Floats:
        """Normalise *rows* in place."""
        rows -= rows.sum(axis=1, keepdims=True) / rows.shape[1]
        variance = np.einsum("ij,ij->i", rows, rows) / rows.shape[1]
        rows /= np.sqrt(variance + _NORM_EPSILON)[:, None]
        rows *= self.weights[f"{name}.weight"]
        rows += self.weights[f"{name}.bias"]
        return rows

    def add_context(self, name: str, rows: Floats, sentences: Runs) -> None:
        """Add what an LSTM reads to *rows*, and normalise them."""
        for block, read in self._lstms[name].read(rows, sentences):
            read *= self.weights[f"{name}.gain"]
            rows[block] += read
            self.norm(f"{name}.norm", rows[block])


def summed(vectors: Floats, numbers: Ints) -> Floats:
    """Return, for each row of *numbers*, the sum of those *vectors*."""
    total = vectors.take(numbers[:, 0], axis=0)
    for column in range(1, numbers.shape[1]):
        total += vectors.take(numbers[:, column], axis=0)
    return total


def relu(values: Floats) -> Floats:
    """Return *values*, overwritten, with nothing below zero."""
    flat, size = values.reshape(-1), len(_ZEROS)
    for first in range(0, len(flat), size):
        part = flat[first : first + size]
        # NumPy compares with an array four times as fast as with a number.
        np.maximum(part, _ZEROS[: len(part)], out=part)
    return flat.reshape(values.shape)
