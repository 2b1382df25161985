"""The compiled loops that run over every query and source."""

import numpy as np
from numpy.typing import NDArray

from quasiphrase.graphs.compiled import Ints, compiled

Floats = NDArray[np.float32]
Sparse = tuple[NDArray[np.int32], NDArray[np.int32], Floats]
"""Where each row begins, and the rows' columns and values."""


@compiled
def highest(values: Floats, count: int) -> Ints:
    """Return the columns of each row's *count* highest values, in order. Earlier ones win ties."""
    count = min(count, values.shape[1])
    found, best = np.empty((len(values), count), np.int64), np.empty(count, np.float32)
    for row in range(len(values) if count else 0):
        own, floor = values[row], np.float32(0)
        for column in range(len(own)):
            if column < count or own[column] > floor:
                place = min(column, count - 1)
                while place and best[place - 1] < own[column]:
                    best[place], found[row, place] = best[place - 1], found[row, place - 1]
                    place -= 1
                best[place], found[row, place] = own[column], column
                floor = best[count - 1]
    return found


@compiled
def keep_highest(kept: Floats, values: Floats) -> None:
    """Keep in each column of *kept*, highest first, the highest of that column of *values*."""
    last = len(kept) - 1
    for row in range(len(values)):
        for column in range(values.shape[1]):
            if values[row, column] > kept[last, column]:
                place = last
                while place and kept[place - 1, column] < values[row, column]:
                    kept[place, column] = kept[place - 1, column]
                    place -= 1
                kept[place, column] = values[row, column]


@compiled
def sparse_products(queries: Sparse, rows: Ints, by_feature: Sparse, sources: int) -> Floats:
    """Return the product of some *rows* of the queries with every source."""
    (starts, features, weights), (firsts, holders, theirs) = queries, by_feature
    found = np.zeros((len(rows), sources), np.float32)
    for row in range(len(rows)):
        own = found[row]
        for place in range(starts[rows[row]], starts[rows[row] + 1]):
            weight, feature = weights[place], features[place]
            for other in range(np.uint32(firsts[feature]), np.uint32(firsts[feature + 1])):
                own[np.uint32(holders[other])] += weight * theirs[other]
    return found


@compiled
def highest_in_blocks(values: Floats, row_starts: Ints, owners: Ints) -> Floats:
    """Return the highest value for each run of rows and each of the columns' *owners*."""
    found = np.empty((len(row_starts) - 1, owners[-1] + 1), np.float32)
    for run in range(len(found)):
        best, own = values[row_starts[run]], found[run]
        for row in range(row_starts[run] + 1, row_starts[run + 1]):
            for column in range(len(best)):
                best[column] = max(best[column], values[row, column])
        for column in range(len(own)):
            own[column] = -1
        for column in range(len(best)):
            own[np.uint64(owners[column])] = max(own[np.uint64(owners[column])], best[column])
    return found
