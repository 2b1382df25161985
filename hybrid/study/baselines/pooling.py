"""From word vectors to sentence vectors: mean, TF-IDF, IDF and SIF."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Utterance

Vectors = NDArray[np.float32]

POOLINGS = ("mean", "tfidf", "idf", "sif")
WORD = re.compile(r"[^\W_]+")
_SIF_SMOOTHING = 1e-3


def words(text: str) -> list[str]:
    """Return the runs of letters and digits, in lower case."""
    return [word.lower() for word in WORD.findall(text)]


class WordCounts:
    """How common each word is in some sentences. A word that they lack counts as the rarest."""

    def __init__(self, texts: Iterable[str]) -> None:
        sentences = [words(text) for text in texts]
        self._uses = Counter(word for sentence in sentences for word in sentence)
        self._holders = Counter(word for sentence in sentences for word in set(sentence))
        self._sentences, self._total = len(sentences), max(self._uses.total(), 1)

    def idf(self, word: str) -> float:
        """Return the smoothed inverse document frequency, which is never under 1."""
        return 1 + math.log((1 + self._sentences) / (1 + self._holders[word.lower()]))

    def sif(self, word: str) -> float:
        """Return the smooth inverse frequency of Arora, Liang and Ma (2017)."""
        return _SIF_SMOOTHING / (_SIF_SMOOTHING + self._uses[word.lower()] / self._total)


def spellings(word: str, language: str) -> tuple[str, ...]:
    """Return the keys under which a table may hold *word*, best first."""
    return f"/c/{language}/{word.lower()}", word, word.lower()


def vocabulary(sentences: Iterable[Utterance]) -> set[str]:
    """Return every key that pooling these sentences could look up."""
    found = {(word, each.language) for each in sentences for word in WORD.findall(each.text)}
    return {key for word, language in found for key in spellings(word, language)}


class PooledWords:
    """Pools static word vectors. Weights and SIF's common component come from *background*."""

    def __init__(
        self, table: Mapping[str, Vectors], pooling: str, background: Sequence[Utterance]
    ) -> None:
        self._table, self._pooling = table, pooling
        self._size = len(next(iter(table.values())))
        self._counts = WordCounts(sentence.text for sentence in background)
        self._common = np.zeros(self._size, np.float32)
        if pooling == "sif":
            pooled = self.encode(background).astype(np.float64)
            self._common = np.linalg.eigh(pooled.T @ pooled)[1][:, -1].astype(np.float32)

    def encode(self, sentences: Sequence[Utterance]) -> Vectors:
        """Return one vector a sentence; zeros for one with no known word."""
        pooled = np.array([self._pool(sentence) for sentence in sentences], np.float32)
        return pooled - np.outer(pooled @ self._common, self._common)

    def _pool(self, sentence: Utterance) -> NDArray:
        known = [
            (word, self._table[key])
            for word in WORD.findall(sentence.text)
            if (
                key := next(
                    filter(self._table.__contains__, spellings(word, sentence.language)), ""
                )
            )
        ]
        if not known:
            return np.zeros(self._size)
        if self._pooling == "idf":  # Without the term frequency: each word counts once.
            known = list({word.lower(): vector for word, vector in known}.items())
        weights = np.array([self._weight(word) for word, _ in known])
        total = len(known) if self._pooling == "sif" else weights.sum()
        return weights @ np.array([vector for _, vector in known]) / total

    def _weight(self, word: str) -> float:
        if self._pooling == "mean":
            return 1.0
        return self._counts.sif(word) if self._pooling == "sif" else self._counts.idf(word)
