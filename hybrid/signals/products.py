"""The compiled loops behind the cheap signals of vectors. No pair's value depends on another's."""

import numpy as np
from numpy.typing import NDArray

from quasiphrase.graphs.compiled import Floats, Ints, compiled, inner, summing

STRETCH = 6
"""Key words in a row."""


@inner
def _whole_product(one: NDArray[np.int8], other: NDArray[np.int8]) -> np.float32:
    total = np.int32(0)
    for place in range(len(one)):
        total = np.int32(total + np.int32(one[place]) * np.int32(other[place]))
    return np.float32(total)


@summing
def _product(one: NDArray[np.float32], other: NDArray[np.float32]) -> float:
    total = 0.0
    for place in range(len(one)):
        total += np.float64(one[place]) * np.float64(other[place])
    return total


@inner
def _check_widths(ours: NDArray, theirs: NDArray) -> None:
    if ours.shape[1] != theirs.shape[1]:  # Compiled code would read past the shorter.
        raise ValueError("The two sides' vectors differ in length.")


@compiled
def row_products(ours: NDArray[np.float32], theirs: NDArray[np.float32], cells: Ints) -> Floats:
    """Return the product of the two rows that each cell names."""
    _check_widths(ours, theirs)
    found = np.empty(len(cells))
    for row in range(len(cells)):
        found[row] = _product(ours[cells[row, 0]], theirs[cells[row, 1]])
    return found


@compiled
def nearest_clauses(ours: tuple, theirs: tuple, cells: Ints) -> Floats:
    """Return a row for the cosine of each pair's first vectors, and one for its best.

    A side is where each sentence's vectors begin, the vectors, and what brings each to unit length.
    """
    (starts, vectors, scales), (their_starts, their_vectors, their_scales) = ours, theirs
    _check_widths(vectors, their_vectors)
    found = np.zeros((2, len(cells)))
    for row in range(len(cells)):
        first, their_first = starts[cells[row, 0]], their_starts[cells[row, 1]]
        for here in range(first, starts[cells[row, 0] + 1]):
            for there in range(their_first, their_starts[cells[row, 1] + 1]):
                one, other = vectors[here], their_vectors[there]
                product = _whole_product(one, other) if one.itemsize == 1 else _product(one, other)
                cosine = product * (scales[here] * their_scales[there])
                if here == first and there == their_first:
                    found[0, row] = found[1, row] = cosine
                found[1, row] = max(found[1, row], cosine)
    return found


@compiled
def align_words(ours: tuple, theirs: tuple, cells: Ints, scale: tuple) -> Floats:
    """Let every key word find its nearest counterpart, and sum up each side of each pair.

    A side is as above, and then each word's rarity. The sums are those of `_sum_up`.
    """
    starts, vectors, scales, weights = ours
    their_starts, their_vectors, their_scales, their_weights = theirs
    _check_widths(vectors, their_vectors)
    found = np.empty((len(cells), 2, 4))
    for row in range(len(cells)):
        first, last = starts[cells[row, 0]], starts[cells[row, 0] + 1]
        their_first, their_last = their_starts[cells[row, 1]], their_starts[cells[row, 1] + 1]
        forward = np.empty(last - first, np.float32)
        backward = np.empty(their_last - their_first, np.float32)
        for here in range(len(forward)):
            one, size, best = vectors[first + here], scales[first + here], np.float32(-2)
            for there in range(len(backward)):
                cosine = _whole_product(one, their_vectors[their_first + there])
                cosine *= size * their_scales[their_first + there]
                best = max(best, cosine)
                backward[there] = max(backward[there], cosine) if here else cosine
            forward[here] = best
        _sum_up(forward, weights[first:last], scale, found[row, 0])
        _sum_up(backward, their_weights[their_first:their_last], scale, found[row, 1])
    return found


@inner
def _sum_up(
    best: NDArray[np.float32], weights: NDArray[np.float32], scale: tuple, sums: Floats
) -> None:
    """Write the mean cosine, the rarity that was matched, the rest, and the best stretch."""
    faint, chance, sure = scale
    total, likeness, matched, stretch, best_stretch = 0.0, 0.0, 0.0, 0.0, 0.0
    for word in range(len(best)):
        cosine, weight = np.float64(best[word]), np.float64(weights[word])
        total, likeness = total + weight, likeness + cosine * weight
        matched += min(max((cosine - chance) / (sure - chance), 0.0), 1.0) * weight
        stretch += max(cosine - faint, 0.0) * weight
        if word >= STRETCH:
            stretch -= max(best[word - STRETCH] - faint, 0.0) * weights[word - STRETCH]
        best_stretch = max(best_stretch, stretch)
    sums[0], sums[1], sums[2], sums[3] = likeness / total, matched, total - matched, best_stretch
