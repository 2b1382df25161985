"""Systems that give each sentence a vector and score by cosine."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from quasiphrase.errors import InputError
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.study.baselines.pooling import Vectors
from quasiphrase.hybrid.study.metrics.pairs import Floats
from quasiphrase.hybrid.study.systems.interface import System
from quasiphrase.hybrid.training.material import IndexPairs, Material

_PAIRS_AT_ONCE = 10_000
# Equal vectors must tie, whatever rounding a matrix product adds by position.
_DECIMALS = 10


class Representation(Protocol):
    """A way to turn sentences into vectors."""

    @property
    def model(self) -> str:
        """Exactly which."""

    def vectors(self, column: Text) -> Vectors:
        """Return one row a sentence."""


class VectorSystem(System):
    """The cosine of a representation. In classification its vectors feed the classifiers."""

    def __init__(self, name: str, representation: Representation, classified: bool = True) -> None:
        super().__init__(name)
        self._representation, self.classified = representation, classified
        self._vectors: dict[str, Vectors] = {}
        self._units: dict[str, Floats] = {}

    @property
    def model(self) -> str:
        return self._representation.model

    def score(self, material: Material, pairs: IndexPairs) -> Floats:
        suspects, sources = self._unit(material.suspects), self._unit(material.sources)
        blocks = np.array_split(pairs, len(pairs) // _PAIRS_AT_ONCE + 1)
        cosines = [np.einsum("ij,ij->i", suspects[b[:, 0]], sources[b[:, 1]]) for b in blocks]
        return np.concatenate(cosines).round(_DECIMALS)

    def matrix(self, material: Material, queries: Sequence[int]) -> NDArray:
        suspects, sources = self._unit(material.suspects), self._unit(material.sources)
        return (suspects[list(queries)] @ sources.T).round(_DECIMALS)

    def features(self, table: Material) -> NDArray[np.float32]:
        """Return u, v, their product and their difference, each with its norm, and the cosine."""
        u, v = self._raw(table.suspects), self._raw(table.sources)
        product, difference = u * v, u - v
        norms = np.linalg.norm(product, axis=1), np.linalg.norm(difference, axis=1)
        cosine = self.score(table, table.rows)
        columns = (u, v, product, norms[0], difference, norms[1], cosine)
        return np.column_stack(columns).astype(np.float32)

    def _raw(self, column: Text) -> Vectors:
        if column.fingerprint not in self._vectors:
            self._vectors[column.fingerprint] = self._representation.vectors(column)
            if len({vectors.shape[1] for vectors in self._vectors.values()}) > 1:
                raise InputError(f"The vectors of {self.name} are not all of one length.")
        return self._vectors[column.fingerprint]

    def _unit(self, column: Text) -> Floats:
        if column.fingerprint not in self._units:
            vectors = self._raw(column).astype(np.float64)
            lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
            self._units[column.fingerprint] = vectors / np.maximum(lengths, 1e-30)
        return self._units[column.fingerprint]
