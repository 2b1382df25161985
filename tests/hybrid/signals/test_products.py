"""The compiled loops against the same sums in NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from quasiphrase.data.analysis import inverse_lengths
from quasiphrase.hybrid.signals import products

SIZES = st.lists(st.integers(1, 15), min_size=1, max_size=4)
FAINT, CHANCE, SURE = LEVELS = 0.1, 0.2, 0.6


def side(sizes, random, dtype=np.int8, width=19):
    vectors = random.integers(-127, 128, (sum(sizes), width)).astype(dtype)
    weights = random.uniform(0.1, 4, len(vectors)).astype(np.float32)
    return np.cumsum([0, *sizes]), vectors, inverse_lengths(vectors), weights


def grids(ours, theirs):
    """Return every cell, and for each the cosines and the weights of both sides."""
    parts = [
        list(zip(*(np.split(x, starts[1:-1]) for x in (vectors * scales[:, None], w)), strict=True))
        for starts, vectors, scales, w in (ours, theirs)
    ]
    cells = np.array(list(np.ndindex(*map(len, parts))))
    pairs = ((parts[0][a], parts[1][b]) for a, b in cells)
    return cells, [(one[0] @ other[0].T, one[1], other[1]) for one, other in pairs]


@given(SIZES, SIZES, st.integers(0, 99), st.sampled_from([np.int8, np.float32]))
def test_nearest_clauses(ours, theirs, seed, dtype):
    random = np.random.default_rng(seed)
    ours, theirs = side(ours, random, dtype), side(theirs, random, dtype)
    cells, expected = grids(ours, theirs)
    found = products.nearest_clauses(ours[:3], theirs[:3], cells)
    assert pytest.approx(np.array([(c[0, 0], c.max()) for c, *_ in expected]), abs=1e-5) == found.T


@given(SIZES, SIZES, st.integers(0, 99))
def test_words_are_aligned_from_both_sides(ours, theirs, seed):
    def sums(best, weights):
        matched = ((best - CHANCE) / (SURE - CHANCE)).clip(0, 1) @ weights
        stretches = np.convolve((best - FAINT).clip(0) * weights, np.ones(products.STRETCH))
        return best @ weights / weights.sum(), matched, weights.sum() - matched, stretches.max()

    random = np.random.default_rng(seed)
    ours, theirs = side(ours, random), side(theirs, random)
    cells, grid = grids(ours, theirs)
    expected = [(sums(c.max(axis=1), one), sums(c.max(axis=0), other)) for c, one, other in grid]
    found = products.align_words(ours, theirs, cells, LEVELS)
    assert found == pytest.approx(np.array(expected), abs=1e-4)


def test_vectors_of_unequal_length_are_refused():
    ours, theirs = np.ones((1, 8), np.float32), np.ones((1, 4), np.float32)
    cells = np.zeros((1, 2), np.int64)
    assert products.row_products(ours, ours, cells).tolist() == [8]
    with pytest.raises(ValueError, match="differ in length"):
        products.row_products(ours, theirs, cells)
