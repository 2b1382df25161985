"""Several pairs laid end to end, so that one compiled call scores them all without the GIL."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from quasiphrase.graphs.compiled import Floats, Ints, inner
from quasiphrase.graphs.grading import Matrix
from quasiphrase.graphs.metric import Pair
from quasiphrase.graphs.packing import FINGERPRINT, NODES, Packed

_MATRIX_START, _ROWS, _COLUMNS, _OUTPUT_START, _FIELDS = range(2, 7)


class Batch(NamedTuple):
    """Packed graphs, similarity matrices, and where each pair's parts begin."""

    graphs: Ints
    matrices: Floats
    places: Ints
    """For each pair: its two graphs, its matrix with rows and columns, and its output."""


def make_batch(
    pairs: Sequence[Pair], matrices: Sequence[Matrix] | None, *, constants_as_nodes: bool = False
) -> tuple[Batch, list[int]]:
    """Return the batch, and the bounds of each pair in an output with a place for each node."""
    arrays = [g.packed(constants_as_nodes=constants_as_nodes) for pair in pairs for g in pair]
    graphs = np.concatenate(arrays)
    starts = np.array([0, *accumulate(map(len, arrays[:-1]))], np.int64).reshape(-1, 2)
    bounds = [0, *accumulate(graphs[starts + NODES].sum(axis=1).tolist())]
    index = np.zeros((len(pairs), _FIELDS), np.int64)
    index[:, :2], index[:, _OUTPUT_START] = starts, bounds[:-1]
    values = np.zeros(0)
    if matrices is not None:
        values = np.concatenate([np.ravel(matrix) for matrix in matrices], dtype=np.float64)
        index[:, _ROWS : _COLUMNS + 1] = [np.shape(matrix) for matrix in matrices]
        index[1:, _MATRIX_START] = np.cumsum(index[:-1, _ROWS] * index[:-1, _COLUMNS])
    return Batch(graphs, values, index), bounds


@inner
def ordered_pair(batch: Batch, pair: int) -> tuple[Ints, Ints, bool, int]:
    """Return a pair's graphs with the smaller first, whether that swapped them, and its output.

    Working in one order, whichever way round they were given, makes every score symmetric.
    """
    graphs, one, other = batch.graphs, batch.places[pair, 0], batch.places[pair, 1]
    swapped = graphs[one + NODES] > graphs[other + NODES]
    if graphs[one + NODES] == graphs[other + NODES]:
        swapped = graphs[one + FINGERPRINT] > graphs[other + FINGERPRINT]
    if swapped:
        one, other = other, one
    end = len(graphs)
    return graphs[one:end], graphs[other:end], swapped, batch.places[pair, _OUTPUT_START]


@inner
def node_similarity(batch: Batch, pair: int, small: Packed, large: Packed, swapped: bool) -> Floats:
    """Grade each node against each other: by the pair's matrix where it reaches, or by equality."""
    start, rows, columns = (
        batch.places[pair, _MATRIX_START],
        batch.places[pair, _ROWS],
        batch.places[pair, _COLUMNS],
    )
    similarity = np.empty((len(small.labels), len(large.labels)), np.float64)
    for node in range(len(small.labels)):
        for other in range(len(large.labels)):
            row, column = small.original[node], large.original[other]
            if swapped:
                row, column = column, row
            value = 1.0 if small.labels[node] == large.labels[other] else 0.0
            if row < rows and column < columns:
                value = batch.matrices[start + row * columns + column]
            # Written so that NaN counts as 0.
            similarity[node, other] = 1.0 if value > 1 else value if value > 0 else 0.0
    return similarity


def linked_nodes(partners: list[int], start: int, pair: Pair) -> tuple[tuple[int, int], ...]:
    """Read one pair's output, which has a partner or -1 for each node. Constants are left out."""
    nodes, others = len(pair[0].graph.concepts), len(pair[1].graph.concepts)
    links = enumerate(partners[start : start + nodes])
    return tuple([link for link in links if 0 <= link[1] < others])
