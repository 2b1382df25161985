"""BM25."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array
from sklearn.feature_extraction.text import CountVectorizer

from quasiphrase.hybrid.study.baselines.pooling import words
from quasiphrase.hybrid.study.metrics.pairs import Floats
from quasiphrase.hybrid.study.systems.interface import NotApplicableError, System
from quasiphrase.hybrid.training.material import IndexPairs, Material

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
        if material.fingerprint not in self._indexes:
            self._indexes[material.fingerprint] = self._build(material)
        return self._indexes[material.fingerprint]

    def _build(self, material: Material) -> tuple[csr_array, csr_array]:
        """Return the queries' word counts and the sources' weights, to score pairs one by one."""
        import bm25s

        sources = [words(one.text) for one in material.sources.utterances]
        if not any(sources):
            raise NotApplicableError(f"{self.name} finds no word in the sources.")
        # ATIRE's term frequency is Okapi's, with the factor k1 + 1 that Lucene drops.
        index = bm25s.BM25(k1=K1, b=B, method="atire", idf_method="lucene", dtype="float64")
        index.index(sources, create_empty_token=False, show_progress=False)
        parts = tuple(index.scores[part] for part in ("data", "indices", "indptr"))
        weights = csc_array(parts, shape=(len(sources), len(index.vocab_dict)))
        counter = CountVectorizer(analyzer=words, vocabulary=index.vocab_dict)
        counts = counter.transform(one.text for one in material.suspects.utterances)
        return csr_array(counts), weights.tocsr()
