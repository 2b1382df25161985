"""A bidirectional LSTM over sentences that lie end to end in one array."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from quasiphrase.parsers.amr.runs import Ints, Runs, blocks
from quasiphrase.parsers.encoders.runtime import Floats, Linear

_BLOCK_ROWS = 96
"""Enough rows to be worth a call, and few enough that their gates stay in the processor's cache."""


class TwoWayLstm:
    """Steps through both directions at once, with the sentences that have not yet ended."""

    def __init__(self, weights: Mapping[str, NDArray[Any]], name: str) -> None:
        def gates(way: str, part: str) -> Floats:
            stored = weights[f"{name}.{way}.{part}_l0"].astype(np.float32)
            enter, forget, cell, leave = np.split(stored, 4)
            # A sigmoid is a tanh of half the value, so with halved gates one call serves all four.
            return np.concatenate([enter / 2, forget / 2, leave / 2, cell])

        self._inputs, self._recurrents = [], []
        for way in ("onward", "back"):
            bias = gates(way, "bias_ih") + gates(way, "bias_hh")
            self._inputs.append(Linear(gates(way, "weight_ih"), bias))
            self._recurrents.append(Linear(gates(way, "weight_hh")))

    def read(self, rows: Floats, sentences: Runs) -> Iterator[tuple[slice, Floats]]:
        """Read all the *rows*, and then yield blocks of them: the two states of each, joined."""
        lengths, width = sentences.lengths, rows.shape[1] // 2
        longest_first = np.argsort(-lengths, kind="stable")
        steps, ranks = np.nonzero(np.arange(lengths.max())[:, None] < lengths[longest_first])
        owners = longest_first[ranks]
        places = sentences.starts[owners] + np.array([steps, lengths[owners] - 1 - steps])
        states = np.empty((2, len(rows), width), np.float32)
        hidden, cell = np.zeros((2, 2, len(lengths), width), np.float32)
        for now, given in self._given(rows, places, np.bincount(steps).tolist()):
            count = now.stop - now.start
            gates = np.empty((4, 2, count, width), np.float32)
            for way, own in enumerate(given):
                if now.start:
                    own += self._recurrents[way](hidden[way, :count])
                gates[:, way] = own.reshape(count, 4, width).swapaxes(0, 1)
            np.tanh(gates, out=gates)
            sigmoids = gates[:3]
            sigmoids *= 0.5
            sigmoids += 0.5
            enter, forget, leave, new = gates
            cell = np.multiply(forget, cell[:, :count], out=forget)
            cell += np.multiply(enter, new, out=new)
            hidden = np.multiply(leave, np.tanh(cell, out=new), out=states[:, now])
        order = np.empty((len(rows), 2), np.int64)
        order[places, [[0], [1]]] = np.arange(2 * len(rows)).reshape(2, -1)
        for block in blocks(len(rows)):
            yield block, states.reshape(-1, width).take(order[block], axis=0).reshape(-1, 2 * width)

    def _given(
        self, rows: Floats, places: Ints, counts: list[int]
    ) -> Iterator[tuple[slice, list[Floats]]]:
        """Yield each step's part of *places*, and what its rows give to each direction's gates."""
        first = block_start = block_end = 0
        for step, count in enumerate(counts):
            if first == block_end:
                block_start = first
                block_end += sum(counts[step : step + max(1, _BLOCK_ROWS // count)])
                block = [
                    layer(rows.take(own[block_start:block_end], axis=0))
                    for layer, own in zip(self._inputs, places, strict=True)
                ]
            within = slice(first - block_start, first - block_start + count)
            yield slice(first, first + count), [own[within] for own in block]
            first += count
