import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse

from quasiphrase.data.runs import Runs
from quasiphrase.hybrid.search import loops
from quasiphrase.parsers.encoders.runtime import Linear

sizes, seeds = st.integers(1, 30), st.integers(0, 1000)


def tied(seed, *shape):
    return np.random.default_rng(seed).integers(-4, 5, shape).astype(np.float32) / 4


@given(seeds, sizes, sizes)
def test_the_highest_are_those_of_a_stable_sort(seed, width, count):
    values = tied(seed, 3, width)
    values[0, ::2] = -np.inf
    wanted = np.argsort(-values, kind="stable")[:, :count]
    assert np.array_equal(loops.highest(values, count), wanted)


@given(seeds, sizes, sizes)
def test_each_column_keeps_its_highest(seed, rows, count):
    kept, values = np.zeros((count, 4), np.float32), tied(seed, rows, 4)
    wanted = -np.sort(-np.vstack([kept, values]), axis=0)[:count]
    loops.keep_highest(kept, values)
    assert np.array_equal(kept, wanted)


@given(seeds, sizes)
def test_sparse_products_are_the_dense_ones(seed, sources):
    ours, theirs = tied(seed, 5, 9).clip(0), tied(seed + 1, 9, sources).clip(0)
    one, other = ((m.indptr, m.indices, m.data) for m in map(sparse.csr_array, (ours, theirs)))
    rows = np.array([4, 1])
    assert np.array_equal(loops.sparse_products(one, rows, other, sources), ours[rows] @ theirs)


@given(seeds, *[st.lists(st.integers(1, 3), min_size=1, max_size=5)] * 2)
def test_each_block_gives_its_highest(seed, heights, widths):
    rows, columns = Runs(heights), Runs(widths)
    values = tied(seed, sum(heights), sum(widths))
    wanted = [
        [values[rows[a], columns[b]].max() for b in range(len(widths))] for a in range(len(heights))
    ]
    assert loops.highest_in_blocks(values, rows.starts, columns.owners).tolist() == wanted


def test_eight_bit_products_are_close_and_do_not_depend_on_other_rows():
    random = np.random.default_rng(0)
    weight, rows = random.normal(size=(2, 50, 384)).astype(np.float32) / 384**0.5
    rows[1] *= 1000
    rows[2] = 0
    layer = Linear(weight, weight[:, 0])
    assert layer(rows)[2:] == pytest.approx(rows[2:] @ weight.T + weight[:, 0], abs=0.005)
    assert np.array_equal(layer(rows)[0], layer(rows[0]))
