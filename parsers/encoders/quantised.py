"""A BERT encoder with 8-bit weights.

It is assembled straight from the weights file, which takes half a second, so there is no export
step and nothing to store.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from pathlib import Path

from quasiphrase.parsers.encoders.avx2 import tiles
from quasiphrase.parsers.encoders.avx2.layers import CompiledLayers
from quasiphrase.parsers.encoders.bert import Bert
from quasiphrase.parsers.encoders.bert_graph import RuntimeLayers
from quasiphrase.parsers.encoders.rounding import Floats


class QuantisedNetwork:
    """Rounds each window on its own, so that no sentence's result depends on another's."""

    def __init__(
        self, folder: Path, layer_mixes: Sequence[Sequence[int]], tuned: Path | None = None
    ) -> None:
        bert = Bert(folder, layer_mixes, tuned)
        self._embeddings, self._positions = bert.words, bert.positions
        is_compiled = tiles.are_quickest() and CompiledLayers.fits(bert)
        self._layers: Callable[[Floats, Sequence[int]], list[Floats]]
        self._layers = CompiledLayers(bert) if is_compiled else RuntimeLayers(bert)

    def states(self, windows: Sequence[Sequence[int]]) -> list[Floats]:
        """Return for each window an array of (layer mix, word piece, dimension)."""
        # All at once, since each step of NumPy's waits for the reader's thread to let it go on.
        places = [place for window in windows for place in range(len(window))]
        embedded = self._embeddings.of(list(chain(*windows))) + self._positions[places]
        return self._layers(embedded, list(accumulate(map(len, windows), initial=0)))
