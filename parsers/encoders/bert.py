"""The weights of a BERT encoder, and the order in which its blocks are run."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from safetensors import safe_open

from quasiphrase.parsers.encoders.rounding import Floats

LINEAR = (
    tuple(f"attention.self.{part}" for part in ("query", "key", "value")),
    ("attention.output.dense",),
    ("intermediate.dense",),
    ("output.dense",),
)
NORMS = ("attention.output.LayerNorm", "output.LayerNorm")
_MPNET_NAMES = (
    ("self.query", "attn.q"),
    ("self.key", "attn.k"),
    ("self.value", "attn.v"),
    ("attention.output.dense", "attention.attn.o"),
    ("attention.output.LayerNorm", "attention.LayerNorm"),
)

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


class Bert:
    """A BERT, an XLM-RoBERTa or an MPNet. Its files stay mapped for as long as it lives."""

    def __init__(
        self, folder: Path, mixes: Sequence[Sequence[int]] = (), tuned: Path | None = None
    ) -> None:
        """Any *tuned* blocks branch off below the first that they replace, and add a mix."""
        config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
        self.width, self.inner_width = config["hidden_size"], config["intermediate_size"]
        self.heads, self.epsilon = config["num_attention_heads"], float(config["layer_norm_eps"])
        kind, path = config["model_type"], folder / "model.safetensors"
        self.is_biased = kind == "mpnet"
        """Whether a bias for each distance is added to the scores of attention."""
        weights = safe_open(path, "np")
        self.tensor: Tensors = lambda name: weights.get_tensor(_stored_name(name, kind))
        table = "embeddings.{}_embeddings.weight".format
        self.words = Embeddings(path, _stored_name(table("word"), kind))
        self.positions = self.tensor(table("position"))
        if kind != "mpnet":
            self.positions += self.tensor(table("token_type"))[0]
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


def _stored_name(name: str, kind: str) -> str:
    """Return what a *kind* of model calls the tensor that BERT calls *name*."""
    if kind == "mpnet":
        for ours, theirs in _MPNET_NAMES:
            name = name.replace(ours, theirs)
    elif kind == "xlm-roberta" and not name.startswith("classifier."):
        name = f"roberta.{name}"
    return name


def _module(tensor: Tensors, name: str) -> tuple[Floats, Floats]:
    weight, bias = (tensor(f"{name}.{part}").astype(np.float32) for part in ("weight", "bias"))
    return weight, bias
