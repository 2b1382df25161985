"""A bidirectional LSTM over sentences that lie end to end in one array."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.runs import Ints, Runs, blocks
from quasiphrase.parsers.encoders.rounding import Floats
from quasiphrase.parsers.encoders.runtime import Linear

_BLOCK_ROWS = 160
"""Enough rows to be worth a call, and few enough that their gates stay in the processor's cache."""
_HALF = np.array(0.5, np.float32)  # NumPy would convert a plain number at every step.


class TwoWayLstm:
    """Reads all sentences at once, a step at a time, dropping each as it ends."""

    def __init__(self, weights: Mapping[str, NDArray[Any]], name: str) -> None:
        self._ways = [_OneWay(weights, f"{name}.{way}") for way in ("onward", "back")]

    def read(self, rows: Floats, sentences: Runs) -> Iterator[tuple[slice, Floats]]:
        """Read all the *rows*, and then yield blocks of them: the two states of each, joined."""
        lengths, (size, width) = sentences.sizes, rows.shape
        longest_first = np.argsort(-lengths, kind="stable")
        steps, ranks = np.nonzero(np.arange(lengths.max())[:, None] < lengths[longest_first])
        owners, counts = longest_first[ranks], np.bincount(steps).tolist()
        states = np.empty((2 * size, width // 2), np.float32)
        order = np.empty((size, 2), np.int64)
        for way, within in enumerate((steps, lengths[owners] - 1 - steps)):
            places = sentences.starts[owners] + within
            self._ways[way].read(rows, places, counts, states[way * size :])
            order[places, way] = way * size + np.arange(size)
        for block in blocks(size):
            yield block, states.take(order[block], axis=0).reshape(-1, width)


class _OneWay:
    def __init__(self, weights: Mapping[str, NDArray[Any]], name: str) -> None:
        def gates(part: str) -> Floats:
            enter, forget, cell, leave = np.split(weights[f"{name}.{part}_l0"], 4)
            joined = np.concatenate([enter, forget, leave, cell], dtype=np.float32)
            # A sigmoid is a tanh of half the value, so with halved gates one call serves all four.
            joined[: -len(cell)] *= 0.5
            return joined

        self._input = Linear(gates("weight_ih"), gates("bias_ih") + gates("bias_hh"))
        self._recurrent = Linear(gates("weight_hh"))

    def read(self, rows: Floats, places: Ints, counts: list[int], states: Floats) -> None:
        """Fill *states* for the rows at *places*, of which each step takes its count."""
        width, first = states.shape[1], 0
        hidden, cell = np.zeros((2, counts[0], width), np.float32)
        waiting = hidden[:0]
        for step, count in enumerate(counts):
            if not len(waiting):
                ahead = sum(counts[step : step + max(1, _BLOCK_ROWS // count)])
                waiting = self._input(rows.take(places[first : first + ahead], axis=0))
            given, waiting = waiting[:count], waiting[count:]
            if step:
                given += self._recurrent(hidden[:count])
            gates = np.tanh(given, out=given).reshape(count, 4, width).swapaxes(0, 1).copy()
            sigmoids = gates[:3]
            sigmoids *= _HALF
            sigmoids += _HALF
            enter, forget, leave, new = gates[0], gates[1], gates[2], gates[3]
            cell = cell[:count]
            cell *= forget
            cell += np.multiply(enter, new, out=new)
            hidden = np.multiply(leave, np.tanh(cell, out=new), out=states[first : first + count])
            first += count
