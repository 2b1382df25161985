"""A BERT encoder with 8-bit weights, on ONNX Runtime.

The graph is assembled straight from the weights file, which takes half a second, so there is no
export step and nothing to store.
"""

import json
from collections.abc import Sequence
from functools import partial
from itertools import accumulate, chain, pairwise
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import safe_open

from quasiphrase.parsers.encoders.runtime import (
    RUNTIME_DOMAIN,
    Floats,
    GraphWriter,
    open_session,
    sequence,
)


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
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        path = folder / "model.safetensors"
        self._embeddings = Embeddings(path, "embeddings.word_embeddings.weight")
        with safe_open(path, "np") as weights:
            self._positions = (
                weights.get_tensor("embeddings.position_embeddings.weight")
                + weights.get_tensor("embeddings.token_type_embeddings.weight")[0]
            )
            graph = BertWriter(weights, config).mixes(layer_mixes, tuned)
        self._session = open_session(graph)

    def states(self, windows: Sequence[Sequence[int]]) -> list[Floats]:
        """Return for each window an array of (layer mix, word piece, dimension)."""
        # All at once, since each step of NumPy's waits for the reader's thread to let it go on.
        places = [place for window in windows for place in range(len(window))]
        every = self._embeddings.of(list(chain(*windows))) + self._positions[places]
        bounds = pairwise(accumulate(map(len, windows), initial=0))
        embedded = [every[None, start:end] for start, end in bounds]
        return self._session.run(None, {"embedded": embedded})[0]


class BertWriter(GraphWriter):
    """Writes a BERT encoder's layers."""

    def __init__(self, weights: Any, config: dict[str, Any]) -> None:
        super().__init__()
        self._weights, self._config = weights, config
        self._shape: list[int | str] = [1, "pieces", config["hidden_size"]]

    def mixes(self, layer_mixes: Sequence[Sequence[int]], tuned: Path | None) -> bytes:
        """Return a graph from a list of embedded windows to the mixes of layers of each."""
        start = partial(self._normalised, name="embeddings.LayerNorm")
        layers = [self.each(start, self._shape, "embedded")]
        for number in range(self._config["num_hidden_layers"]):
            layers.append(self._layer_for_each(layers[-1], number))
        mixes = [[layers[layer] for layer in mix] for mix in layer_mixes]
        if tuned:
            self._weights = safe_open(tuned, "np")
            names = self._weights.keys()
            numbers = sorted({int(name.split(".")[2]) for name in names})
            hidden = layers[numbers[0]]
            for number in numbers:
                hidden = self._layer_for_each(hidden, number)
            mixes.append([hidden])
        used = list(dict.fromkeys(chain(*mixes)))

        def mixed(*states: str) -> str:
            means = (self.node("Mean", *(states[used.index(one)] for one in mix)) for mix in mixes)
            return self.node("Concat", *means, axis=0)

        output = self.each(mixed, self._shape, *used)
        return self.serialised([sequence("embedded")], sequence(output))

    def _layer_for_each(self, windows: str, number: int) -> str:
        """Half a layer's weights stay in the processor's cache while every window passes them."""
        for half in (self._attended, self._widened):
            windows = self.each(partial(half, number=number), self._shape, windows)
        return windows

    def _attended(self, hidden: str, number: int) -> str:
        prefix = f"encoder.layer.{number}.attention"
        names = [f"{prefix}.self.{part}" for part in ("query", "key", "value")]
        parts = self.split(self._linear(hidden, *names), len(names))
        heads = self._config["num_attention_heads"]
        attended = self.node("MultiHeadAttention", *parts, num_heads=heads, domain=RUNTIME_DOMAIN)
        return self._residual(attended, hidden, f"{prefix}.output")

    def _widened(self, hidden: str, number: int) -> str:
        widened = self._linear(hidden, f"encoder.layer.{number}.intermediate.dense")
        activated = self.node("Gelu", widened, domain=RUNTIME_DOMAIN)
        return self._residual(activated, hidden, f"encoder.layer.{number}.output")

    def _residual(self, value: str, skipped: str, name: str) -> str:
        total = self.node("Add", self._linear(value, f"{name}.dense"), skipped)
        return self._normalised(total, f"{name}.LayerNorm")

    def _normalised(self, value: str, name: str) -> str:
        norm = map(self.constant, self._module(name))
        epsilon = self._config["layer_norm_eps"]
        return self.node("LayerNormalization", value, *norm, epsilon=epsilon)

    def _linear(self, value: str, *names: str) -> str:
        weight, bias = map(np.concatenate, zip(*map(self._module, names), strict=True))
        no_zero_point = ""
        inputs = value, *self.rounded(weight), no_zero_point, self.constant(bias)
        return self.node("DynamicQuantizeMatMul", *inputs, domain=RUNTIME_DOMAIN)

    def _module(self, name: str) -> tuple[Floats, Floats]:
        weight, bias = (self._weights.get_tensor(f"{name}.{part}") for part in ("weight", "bias"))
        return weight.astype(np.float32), bias.astype(np.float32)
