"""Finds a shelf's sentences that share rare words with each query, reading it a block at a time."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray
from scipy import sparse

from quasiphrase.data.storage.rows import storable

Ids = NDArray[np.int64]
Blocks = Callable[[], Iterable[tuple[Ids, pa.Array]]]

# A word's first letters stand for it, so that endings need not agree in any language.
_LETTERS = 5
_PAIR_WEIGHT = 0.5
# BM25's usual constants. A word counts once, however often a sentence has it.
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
# What is in more sentences than this says little, and costs the most.
_COMMONEST_SHARE, _FEWEST_TO_DROP = 0.02, 50
_BLOCK_CELLS = 8_000_000


def sharing_rare_words(queries: Sequence[str], blocks: Blocks, count: int) -> Ids:
    """Return the ids of each query's best sentences by BM25, best first and padded with -1.

    *blocks* yields the shelf's ids and texts. It is read twice: to count words, then to score.
    """
    texts = pa.array([storable(query) for query in queries], pa.large_string())
    terms = _Terms(texts)
    spread, sentences, words = np.zeros(terms.size), 0, 0
    for _, block in blocks():
        held, lengths = terms.held(block)
        spread += np.bincount(held.indices, minlength=terms.size)
        sentences, words = sentences + len(block), words + lengths.sum()
    weights = np.log(1 + (sentences - spread + 0.5) / (spread + 0.5)) * terms.weights
    weights[spread > max(_COMMONEST_SHARE * sentences, _FEWEST_TO_DROP)] = 0
    asked = terms.held(texts)[0].multiply(weights.astype(np.float32)).T.tocsr()
    asked.eliminate_zeros()

    best = _Best(len(queries), count)
    step = max(_BLOCK_CELLS // max(len(queries), 1), 1)
    for ids, block in blocks():
        held, lengths = terms.held(block)
        relative = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths * sentences / max(words, 1)
        damping = 1 + _SATURATION * relative
        for first in range(0, len(block), step):
            found = (held[first : first + step] @ asked).tocoo()
            rows = found.row + first
            best.offer(found.col, ids[rows], found.data / damping[rows])
    return best.ids


class _Terms:
    """The queries' words and pairs of neighbouring words. No others need be counted."""

    def __init__(self, queries: pa.Array) -> None:
        self._words = pc.unique(_words(queries)[1])
        self._pairs = np.unique(self._numbered(queries)[2])
        self.size = len(self._words) + len(self._pairs)
        self.weights = np.repeat([1, _PAIR_WEIGHT], [len(self._words), len(self._pairs)])

    def held(self, texts: pa.Array) -> tuple[Any, Ids]:
        """Return which terms each text holds, as a sparse matrix, and its length in words."""
        rows, words, pairs = self._numbered(texts)
        known, paired = words >= 0, (pairs >= 0) & np.isin(pairs, self._pairs)
        columns = [words[known], len(self._words) + np.searchsorted(self._pairs, pairs[paired])]
        cells = np.concatenate([rows[known], rows[1:][paired]]), np.concatenate(columns)
        held = sparse.csr_array((np.ones(len(cells[0]), bool), cells), (len(texts), self.size))
        return held.astype(np.float32), np.bincount(rows, minlength=len(texts))

    def _numbered(self, texts: pa.Array) -> tuple[Ids, Ids, Ids]:
        """Return each word's text, its number, and that of its pair with the next; or -1."""
        rows, spelled = _words(texts)
        words = pc.index_in(spelled, self._words).fill_null(-1).to_numpy().astype(np.int64)
        joined = (rows[:-1] == rows[1:]) & (words[:-1] >= 0) & (words[1:] >= 0)
        return rows, words, np.where(joined, words[:-1] * len(self._words) + words[1:], -1)


def _words(texts: pa.Array) -> tuple[Ids, pa.Array]:
    """Return the words of all the texts, without case or accents, and the text that each is in."""
    folded = pc.utf8_lower(pc.utf8_normalize(texts, "NFKD"))
    plain = pc.replace_substring_regex(folded, r"[\x{300}-\x{36f}]", "")
    lists = pc.ascii_split_whitespace(pc.replace_substring_regex(plain, r"[^\pL\pN\pM ]+", " "))
    words = pc.utf8_slice_codeunits(pc.list_flatten(lists), 0, _LETTERS)
    filled = pc.not_equal(words, "")
    return pc.list_parent_indices(lists).filter(filled).to_numpy(), words.filter(filled)


class _Best:
    """The best sentences so far for each query."""

    def __init__(self, queries: int, count: int) -> None:
        self.ids = np.full((queries, count), -1, dtype=np.int64)
        self._scores = np.zeros((queries, count))

    def offer(self, queries: Ids, ids: Ids, scores: NDArray[np.float64]) -> None:
        better = scores > self._scores[queries, -1]
        touched, count = np.unique(queries[better]), self.ids.shape[1]
        queries = np.concatenate([np.repeat(touched, count), queries[better]])
        ids = np.concatenate([self.ids[touched].ravel(), ids[better]])
        scores = np.concatenate([self._scores[touched].ravel(), scores[better]])
        order = np.lexsort((ids, -scores, queries))
        kept = order[np.searchsorted(queries[order], touched)[:, None] + np.arange(count)]
        self.ids[touched], self._scores[touched] = ids[kept], scores[kept]
