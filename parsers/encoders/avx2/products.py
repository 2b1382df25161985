"""Products of bytes that are added up in 16 bits, which halves the multiplications.

Each run of inputs is summed in two *lanes*, which take two inputs each in turn. A row is rounded so
coarsely that no lane's length, times the longest lane of the weights, passes 16 bits. So by the
Cauchy-Schwarz inequality no sum overflows, whatever the input.
"""

from collections.abc import Iterable
from itertools import starmap
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from quasiphrase.graphs.compiled import summing
from quasiphrase.parsers.encoders.avx2.tiles import COLUMNS, ROWS, RUN, WORDS, multiply_bytes
from quasiphrase.parsers.encoders.rounding import LARGEST_WEIGHT, Floats, rounded_weights

Bytes = NDArray[np.int8]

_ROUNDING_ADDS = 0.51 * (RUN / 2) ** 0.5  # To a lane's length: half a step for each input.


class Weights(NamedTuple):
    """One linear layer of each block of a network."""

    whole: NDArray[np.uint8]
    """In the order in which they are read, and raised so that none is negative."""
    steps: Floats
    biases: Floats
    longest_lanes: Floats
    """How long a lane of the input may be."""

    @classmethod
    def of(cls, layers: Iterable[tuple[Floats, Floats]]) -> Self:
        """Take each block's weight and bias. The sizes must be multiples of `RUN`."""
        return cls._make(map(np.array, zip(*starmap(_laid_out, layers), strict=True)))


def _laid_out(weight: Floats, bias: Floats) -> tuple[Any, ...]:
    whole, steps = rounded_weights(weight)
    lanes = np.eye(2, dtype=np.float32)[np.arange(RUN) // 2 % 2]
    longest = np.sqrt((np.square(whole.reshape(-1, RUN), dtype=np.float32) @ lanes).max(initial=1))
    words = (whole + np.int16(LARGEST_WEIGHT)).astype(np.uint8).view(np.uint32)
    panels = words.reshape(-1, COLUMNS, words.shape[1]).transpose(0, 2, 1).copy()
    limit = np.float32(np.iinfo(np.int16).max / longest - _ROUNDING_ADDS)
    return panels.reshape(len(panels), -1).view(np.uint8), steps, bias, limit


@summing
def multiply(rows: Floats, weights: Weights, block: int) -> Floats:
    """Return a row of outputs for each row, which depends on no other."""
    panels, steps, biases = weights.whole[block], weights.steps[block], weights.biases[block]
    count, tiles, runs = len(rows), (len(rows) + ROWS - 1) // ROWS, rows.shape[1] // RUN
    whole = np.zeros((tiles, runs, ROWS, RUN), np.int8)
    starts = np.zeros((tiles, runs, ROWS, 2), np.int16)
    found = np.empty((tiles * ROWS, len(steps)), np.float32)
    row_steps = np.zeros(len(found), np.float32)
    for row in range(count):
        row_steps[row] = _step(rows[row], weights.longest_lanes[block])
        _round(rows[row], row_steps[row], whole[row // ROWS], starts[row // ROWS], row % ROWS)
    for panel in range(len(panels)):
        for tile in range(tiles):
            multiply_bytes((whole, starts, row_steps), (panels, steps, biases), found, tile, panel)
    return found[:count]


@summing
def _step(row: Floats, longest_lane: float) -> float:
    """Return the finest step at which each value fits a byte, and each lane its length."""
    largest, longest = np.int32(0), np.float32(0)
    for column in range(len(row)):  # Compared as bits, since floats would be one at a time.
        largest = max(largest, np.int32(np.float32(row[column]).view(np.int32) & 0x7FFFFFFF))
    for run in range(len(row) // RUN):
        first = second = third = fourth = np.float32(0)
        for word in range(WORDS):
            at = np.uint32(run * RUN + 4 * word)
            first += row[at] * row[at]
            second += row[at + 1] * row[at + 1]
            third += row[at + 2] * row[at + 2]
            fourth += row[at + 3] * row[at + 3]
        longest = max(longest, first + second, third + fourth)
    by_size = float(np.int32(largest).view(np.float32)) / 127
    return max(by_size, np.sqrt(longest) / longest_lane, 1e-12)


@summing
def _round(values: Floats, step: float, whole: Bytes, starts: NDArray[np.int16], row: int) -> None:
    """Also give each lane the start that undoes the raising of the weights. It may wrap round."""
    scale = np.float32(1 / step)
    for run in range(len(whole)):
        own, first, second = whole[run, row], 0, 0
        for place in range(len(own)):
            own[place] = np.int32(np.rint(values[np.uint64(run * RUN + place)] * scale))
        for word in range(WORDS):
            first += own[4 * word] + own[4 * word + 1]
            second += own[4 * word + 2] + own[4 * word + 3]
        starts[run, row, 0], starts[run, row, 1] = -LARGEST_WEIGHT * first, -LARGEST_WEIGHT * second
