"""A BERT encoder with 8-bit weights.

It is assembled straight from the weights file, which takes half a second, so there is no export
step and nothing to store.
"""

from collections.abc import Callable, Sequence
from itertools import accumulate, chain
from pathlib import Path

import numpy as np
from safetensors import safe_open

from quasiphrase.parsers.encoders.avx2 import tiles
from quasiphrase.parsers.encoders.avx2.layers import CompiledLayers
from quasiphrase.parsers.encoders.bert import WEIGHTS, Bert
from quasiphrase.parsers.encoders.bert_graph import RuntimeLayers
from quasiphrase.parsers.encoders.rounding import Floats


class Embeddings:
    """The vocabulary is four fifths of the file, so only the rows in use are read."""

    def __init__(self, path: Path, name: str) -> None:
        self._path, self._name = path, name
        self._rows: dict[int, bytes] = {}

    def of(self, pieces: Sequence[int]) -> Floats:
        """Return a row a word piece."""
        if new := [piece for piece in set(pieces) if piece not in self._rows]:
            # A file that stayed mapped would gather all the pages around each row.
            with safe_open(self._path, "np") as weights:
                table = weights.get_slice(self._name)
                self._rows.update(
                    {piece: table[piece : piece + 1].astype("f").tobytes() for piece in new}
                )
        return np.frombuffer(b"".join([self._rows[p] for p in pieces]), "f").reshape(
            len(pieces), -1
        )


class QuantisedNetwork:
    """Rounds each window on its own, so that no sentence's result depends on another's."""

    def __init__(
        self, folder: Path, layer_mixes: Sequence[Sequence[int]], tuned: Path | None = None
    ) -> None:
        bert = Bert(folder, layer_mixes, tuned)
        self._embeddings = Embeddings(folder / WEIGHTS, "embeddings.word_embeddings.weight")
        table = "embeddings.{}_embeddings.weight".format
        self._positions = bert.tensor(table("position")) + bert.tensor(table("token_type"))[0]
        is_compiled = tiles.are_quickest() and CompiledLayers.fits(bert)
        self._layers: Callable[[Floats, Sequence[int]], list[Floats]]
        self._layers = CompiledLayers(bert) if is_compiled else RuntimeLayers(bert)

    def states(self, windows: Sequence[Sequence[int]]) -> list[Floats]:
        """Return for each window an array of (layer mix, word piece, dimension)."""
        # All at once, since each step of NumPy's waits for the reader's thread to let it go on.
        places = [place for window in windows for place in range(len(window))]
        embedded = self._embeddings.of(list(chain(*windows))) + self._positions[places]
        return self._layers(embedded, list(accumulate(map(len, windows), initial=0)))
