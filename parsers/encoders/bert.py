"""The weights of a BERT encoder, and the order in which its blocks are run."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open

from quasiphrase.parsers.encoders.rounding import Floats

WEIGHTS = "model.safetensors"
LINEAR = (
    tuple(f"attention.self.{part}" for part in ("query", "key", "value")),
    ("attention.output.dense",),
    ("intermediate.dense",),
    ("output.dense",),
)
NORMS = ("attention.output.LayerNorm", "output.LayerNorm")

Tensors = Callable[[str], Floats]


class Block(NamedTuple):
    """One layer of attention and of widening."""

    tensor: Tensors
    number: int
    reads: int
    """The state that it reads: 0 for the embeddings, and then one for each block."""

    def module(self, name: str) -> tuple[Floats, Floats]:
        """Return the weight and the bias of one of its parts."""
        return _module(self.tensor, f"encoder.layer.{self.number}.{name}")

    def linear(self, *names: str) -> tuple[Floats, Floats]:
        """Return those of several parts that read one input, as one."""
        weight, bias = map(np.concatenate, zip(*map(self.module, names), strict=True))
        return weight, bias


class Bert:
    """Its files stay mapped for as long as it lives."""

    def __init__(
        self,
        folder: Path,
        mixes: Sequence[Sequence[int]] = (),
        tuned: Path | None = None,
        renamed: Callable[[str], str] = str,
    ) -> None:
        """Any *tuned* blocks branch off below the first that they replace, and add a mix."""
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self.width, self.inner_width = config["hidden_size"], config["intermediate_size"]
        self.heads, self.epsilon = config["num_attention_heads"], float(config["layer_norm_eps"])
        weights = safe_open(folder / WEIGHTS, "np")
        self.tensor: Tensors = lambda name: weights.get_tensor(renamed(name))
        self.first_norm = _module(self.tensor, "embeddings.LayerNorm")
        self.blocks = [Block(self.tensor, n, n) for n in range(config["num_hidden_layers"])]
        self.mixes = list(mixes)
        """The states that each output is the mean of."""
        if tuned:
            own = safe_open(tuned, "np")
            names = own.keys()
            first, *others = sorted({int(name.split(".")[2]) for name in names})
            self.blocks.append(Block(own.get_tensor, first, first))
            for number in others:
                self.blocks.append(Block(own.get_tensor, number, len(self.blocks)))
            self.mixes.append([len(self.blocks)])


def _module(tensor: Tensors, name: str) -> tuple[Floats, Floats]:
    weight, bias = (tensor(f"{name}.{part}").astype(np.float32) for part in ("weight", "bias"))
    return weight, bias
