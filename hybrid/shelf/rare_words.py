"""Finds a shelf's sentences that share rare words with each query, reading it a block at a time."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from quasiphrase.data.storage.rows import storable
from quasiphrase.hybrid.shelf.leaders import Ids, Leaders

# A word's first letters stand for it, so that endings need not agree in any language.
_LETTERS = 5
_PAIR_WEIGHT = 0.5
# BM25's usual constants. A word counts once, however often a sentence has it.
_SATURATION, _LENGTH_WEIGHT = 1.2, 0.75
# What is in more sentences than this says little, and costs the most.
_COMMONEST_SHARE, _FEWEST_TO_DROP = 0.02, 50
_BLOCK_CELLS = 4_000_000
_FIRST_BLOCKS = 128, 512, 2048


class RareWords:
    """BM25 for some queries. A shelf is read twice: to `count` its words, then to `score`."""

    def __init__(self, queries: Sequence[str]) -> None:
        texts = pa.array([storable(query) for query in queries], pa.large_string())
        self._terms = _Terms(texts)
        self._asked = self._terms.held(texts)[0]

    def count(self, texts: pa.Array) -> Ids:
        """Return how many texts hold each term, then how many texts and words there are."""
        held, lengths = self._terms.held(texts)
        spread = np.bincount(held.indices, minlength=self._terms.size)
        return np.r_[spread, len(texts), lengths.sum()]

    def score(self, ids: Ids, texts: pa.Array, counts: Ids, leaders: Leaders) -> None:
        """Offer some sentences to the *leaders*, given the *counts* of the whole shelf."""
        spread, (sentences, words) = counts[:-2], counts[-2:]
        weights = np.log(1 + (sentences - spread + 0.5) / (spread + 0.5)) * self._terms.weights
        weights[spread > max(_COMMONEST_SHARE * sentences, _FEWEST_TO_DROP)] = 0
        asked = self._asked.multiply(weights.astype(np.float32)).T.tocsr()
        asked.eliminate_zeros()
        held, lengths = self._terms.held(texts)
        relative = 1 - _LENGTH_WEIGHT + _LENGTH_WEIGHT * lengths * sentences / max(words, 1)
        damping = 1 + _SATURATION * relative
        step = max(_BLOCK_CELLS // max(asked.shape[1], 1), 1)
        # Small blocks come first: their leaders spare the sorting of most that follows.
        firsts = {*range(0, len(texts), step), *(n for n in _FIRST_BLOCKS if n < len(texts))}
        for first, end in pairwise([*sorted(firsts), len(texts)]):
            found = (held[first:end] @ asked).tocoo()
            rows = found.row + first
            leaders.offer(found.col, ids[rows], found.data / damping[rows])


class _Terms:
    """The queries' words and pairs of neighbouring words. No others need be counted."""

    def __init__(self, queries: pa.Array) -> None:
        self._words = pc.unique(_words(queries)[1])
        self._pairs = pa.array(np.unique(self._numbered(queries)[2]))
        self.size = len(self._words) + len(self._pairs)
        self.weights = np.repeat([1, _PAIR_WEIGHT], [len(self._words), len(self._pairs)])

    def held(self, texts: pa.Array) -> tuple[Any, Ids]:
        """Return which terms each text holds, as a sparse matrix, and its length in words."""
        rows, words, pairs = self._numbered(texts)
        numbers = pc.index_in(pairs, self._pairs).fill_null(-1).to_numpy()
        known, paired = words >= 0, (pairs >= 0) & (numbers >= 0)
        columns = [words[known], len(self._words) + numbers[paired]]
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
