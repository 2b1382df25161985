"""BM25."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from quasiphrase.hybrid.study.baselines.pooling import words
from quasiphrase.hybrid.study.material import Column, IndexPairs, Material
from quasiphrase.hybrid.study.metrics.pairs import Floats
from quasiphrase.hybrid.study.systems.interface import System

K1, B = 1.5, 0.75


class BM25(System):
    """Okapi BM25 with Lucene's IDF, over plain lower-case words. The sources are its collection."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._indexes: dict[object, tuple[csr_array, csr_array]] = {}

    @property
    def model(self) -> str:
        return f"BM25, k1 {K1}, b {B}, no stemming"

    def score(self, material: Material, pairs: IndexPairs) -> Floats:
        queries, sources = self._index(material)
        return queries[pairs[:, 0]].multiply(sources[pairs[:, 1]]).sum(axis=1)

    def matrix(self, material: Material, queries: Sequence[int]) -> NDArray:
        counts, sources = self._index(material)
        scores = (counts[list(queries)] @ sources.T).toarray()
        return np.where(scores > 0, scores, np.nan)  # With no word shared, it is not retrieved.

    def _index(self, material: Material) -> tuple[csr_array, csr_array]:
        if material.digest not in self._indexes:
            queries, sources = _counts(material.suspects, material.sources)
            holders = np.bincount(sources.indices, minlength=sources.shape[1])
            idf = np.log(1 + (sources.shape[0] - holders + 0.5) / (holders + 0.5))
            lengths = sources.sum(axis=1)
            damping = K1 * (1 - B + B * lengths / max(lengths.mean(), 1e-9))
            uses, damping = sources.data, damping.repeat(np.diff(sources.indptr))
            sources.data = idf[sources.indices] * uses * (K1 + 1) / (uses + damping)
            self._indexes[material.digest] = queries, sources
        return self._indexes[material.digest]


def _counts(*columns: Column) -> list[csr_array]:
    numbers: dict[str, int] = {}
    places = [
        [
            (row, numbers.setdefault(word, len(numbers)))
            for row, sentence in enumerate(column.utterances)
            for word in words(sentence.text)
        ]
        for column in columns
    ]
    return [
        csr_array(
            (np.ones(len(found)), np.array(found, np.intp).reshape(-1, 2).T),
            shape=(len(column), len(numbers) + 1),
        )
        for column, found in zip(columns, places, strict=True)
    ]
