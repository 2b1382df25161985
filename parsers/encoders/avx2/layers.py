"""A BERT encoder's layers as compiled loops."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from quasiphrase.graphs.compiled import Ints, compiled, summing
from quasiphrase.parsers.encoders.avx2.products import Weights, multiply
from quasiphrase.parsers.encoders.avx2.tiles import COLUMNS, RUN, multiply_floats
from quasiphrase.parsers.encoders.bert import LINEAR, NORMS, Bert
from quasiphrase.parsers.encoders.rounding import Floats

_ROWS_AT_ONCE = 48
# Abramowitz and Stegun, 7.1.28: erfc(x) is within 3e-7 of this polynomial's power of -16.
_ERFC = (0.0000430638, 0.0002765672, 0.0001520143, 0.0092705272, 0.0422820123, 0.0705230784, 1.0)
_EXP = (1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1.0, 1.0)


class _Blocks(NamedTuple):
    """The weights of every block. The one that normalises the embeddings comes first in `norms`."""

    buffers: Ints
    """Which each reads, and which it writes."""
    linear: tuple[Weights, ...]
    norms: Floats
    heads: int
    epsilon: float


class CompiledLayers:
    """Does the work of `RuntimeLayers`, but rounds each word piece on its own."""

    def __init__(self, bert: Bert) -> None:
        norms = [block.module(name) for block in bert.blocks for name in NORMS]
        self._blocks = _Blocks(
            _buffers([block.reads for block in bert.blocks]),
            tuple(Weights.of(block.linear(*names) for block in bert.blocks) for names in LINEAR),
            np.array([bert.first_norm, *norms]),
            bert.heads,
            bert.epsilon,
        )
        states = len(bert.blocks) + 1
        shares = [np.bincount(mix, minlength=states) / len(mix) for mix in bert.mixes]
        self._shares = np.array(shares, np.float32)

    @staticmethod
    def fits(bert: Bert) -> bool:
        """Whether its sizes are ones that the products can take."""
        head = bert.width // bert.heads
        return not (bert.width % RUN or bert.inner_width % RUN or head % COLUMNS)

    def __call__(self, embedded: Floats, bounds: Sequence[int]) -> list[Floats]:
        """Return the mixes of layers of each window, given the rows at which they part."""
        rows = embedded.astype(np.float32)
        mixes = _encode(rows, np.array(bounds, np.int64), self._blocks, self._shares)
        return [mixes[:, start:end] for start, end in pairwise(bounds)]


def compile_layers() -> None:
    """Run a network of no blocks on no rows, which needs no model."""
    ones = np.ones((2, RUN, RUN), np.float32)
    weights = Weights.of([(ones[0], ones[0, 0])])
    blocks = _Blocks(_buffers([]), (weights,) * len(LINEAR), ones, 1, 1.0)
    _encode(ones[0, :0], np.zeros(1, np.int64), blocks, ones[0, :0])


def _buffers(reads: Sequence[int]) -> Ints:
    """A block writes over the state that it reads, unless a later one branches off there."""
    held_in = [0]
    for block, state in enumerate(reads):
        held_in.append(held_in[state] + (state in reads[block + 1 :]))
    both = [(held_in[state], held_in[block + 1]) for block, state in enumerate(reads)]
    return np.array(both, np.int64).reshape(-1, 2)


@compiled
def _encode(embedded: Floats, bounds: Ints, blocks: _Blocks, shares: Floats) -> Floats:
    (count, width), (asking, attending, widening, narrowing) = embedded.shape, blocks.linear
    states = np.zeros((2, count, width), np.float32)
    mixes = np.zeros((len(shares), count, width), np.float32)
    _normalise(embedded, states[0], blocks.norms[0], blocks.epsilon, states[0])
    _mix_in(mixes, shares[:, 0], states[0])
    for block in range(len(blocks.buffers)):
        before, after = states[blocks.buffers[block, 0]], states[blocks.buffers[block, 1]]
        # Half a block's weights stay in the processor's cache while every window passes them.
        for window in range(len(bounds) - 1):
            own = slice(bounds[window], bounds[window + 1])
            attended = _attend(multiply(before[own], asking, block), blocks.heads)
            found = multiply(attended, attending, block)
            _normalise(found, before[own], blocks.norms[2 * block + 1], blocks.epsilon, after[own])
        for first in range(0, count, _ROWS_AT_ONCE):
            rows = after[first : first + _ROWS_AT_ONCE]
            found = multiply(_gelu(multiply(rows, widening, block)), narrowing, block)
            _normalise(found, rows, blocks.norms[2 * block + 2], blocks.epsilon, rows)
        _mix_in(mixes, shares[:, block + 1], after)
    return mixes


@summing
def _mix_in(mixes: Floats, shares: Floats, state: Floats) -> None:
    for mix in range(len(mixes)):
        for row in range(len(state) if shares[mix] else 0):
            total, share, more = mixes[mix, row], shares[mix], state[row]
            for place in range(len(total)):
                total[place] += share * more[place]


@summing
def _normalise(new: Floats, skipped: Floats, norm: Floats, epsilon: float, found: Floats) -> None:
    """Write the layer norm of the first two's sum. It uses up *new*."""
    scales, shifts = norm[0], norm[1]
    for row in range(len(new)):
        own, more, written = new[row], skipped[row], found[row]
        total = squares = np.float32(0)
        for place in range(len(own)):
            own[place] += more[place]
            total += own[place]
        mean = np.float32(total / len(own))
        for place in range(len(own)):
            squares += (own[place] - mean) * (own[place] - mean)
        scale = np.float32(1 / np.sqrt(squares / len(own) + epsilon))
        for place in range(len(own)):
            written[place] = (own[place] - mean) * scale * scales[place] + shifts[place]


@summing
def _attend(asked: Floats, heads: int) -> Floats:
    """Each row holds a word piece's query, key and value."""
    count, width = len(asked), asked.shape[1] // 3
    size, padded = width // heads, (count + COLUMNS - 1) // COLUMNS * COLUMNS
    queries, found = np.zeros((width, padded), np.float32), np.empty((count, width), np.float32)
    scale = np.float32(1 / np.sqrt(size))
    for row in range(count):
        for place in range(width):
            queries[place, row] = asked[row, place] * scale
    # A row for each key, with every head's queries side by side, makes the softmax's loops long.
    scores = np.empty((count, heads * padded), np.float32)
    for head in range(heads):
        own, first = slice(head * size, (head + 1) * size), head * padded
        multiply_floats(asked[:, width:][:, own], queries[own], scores[:, first:])
    _softmax(scores)
    for head in range(heads):
        own, first = slice(head * size, (head + 1) * size), head * padded
        shares = scores[:, first : first + count].T
        multiply_floats(shares, asked[:, 2 * width :][:, own], found[:, own])
    return found


@summing
def _softmax(scores: Floats) -> None:
    """Turn each column into shares."""
    highest, totals = np.empty(scores.shape[1], np.float32), np.zeros(scores.shape[1], np.float32)
    for row in range(len(scores)):
        own = scores[row]
        for place in range(len(own)):
            highest[place] = highest[place] if row and highest[place] > own[place] else own[place]
    for row in range(len(scores)):
        own = scores[row]
        for place in range(len(own)):
            own[place] = _falling(_EXP, (highest[place] - own[place]) * np.float32(1 / 16))
            totals[place] += own[place]
    for row in range(len(scores)):
        own = scores[row]
        for place in range(len(own)):
            own[place] /= totals[place]


@summing
def _gelu(values: Floats) -> Floats:
    for row in range(len(values)):
        own = values[row]
        for place in range(len(own)):
            size = abs(own[place])
            tail = _falling(_ERFC, size * np.float32(0.5**0.5))
            own[place] = (own[place] + size - size * tail) * np.float32(0.5)
    return values


@summing
def _falling(polynomial: Any, value: float) -> np.float32:
    """Return a polynomial's power of -16. Unlike the C library's curves, it runs on vectors."""
    total = np.float32(0)
    for coefficient in polynomial:
        total = total * value + np.float32(coefficient)
    for _ in range(4):
        total *= total
    return np.float32(1) / min(total, np.float32(1e20))  # Subnormal numbers are very slow.
