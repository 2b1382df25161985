"""Reduces the encoder's word states to the small vectors that are stored and compared."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load, save

from quasiphrase.data.analysis import byte_rows

DIMENSIONS = 128


@dataclass(frozen=True)
class WordProjection:
    """Whitened principal components. Whitening keeps topic from drowning word meaning."""

    mean: NDArray[np.float32]
    components: NDArray[np.float32]

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read what `to_bytes` gave."""
        return cls(**load(path.read_bytes()))

    @classmethod
    def fit(cls, states: NDArray[np.float32]) -> Self:
        """Fit one to a sample of word states."""
        from sklearn.decomposition import PCA

        found = PCA(DIMENSIONS, svd_solver="covariance_eigh").fit(states)
        components = found.components_.T / np.sqrt(found.explained_variance_)
        return cls(found.mean_, np.ascontiguousarray(components, dtype=np.float32))

    def to_bytes(self) -> bytes:
        """Return it as a safetensors file."""
        return save({"mean": self.mean, "components": self.components}, {"version": "1"})

    def reduce(self, states: NDArray[np.float32]) -> NDArray[np.int8]:
        """Return one row of bytes a word."""
        return byte_rows((states - self.mean) @ self.components)
