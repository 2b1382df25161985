"""A trained parser and its file: safetensors, with the tables as packed JSON."""

import gzip
import json
from collections.abc import Mapping
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from quasiphrase.data.atomic import write_bytes
from quasiphrase.data.storage.codec import collector_paused
from quasiphrase.errors import InputError
from quasiphrase.parsers.amr.vocabulary import Vocabulary
from quasiphrase.parsers.amr.words import WordLists
from quasiphrase.parsers.models.store import DEFAULT_ENCODER

FORMAT = "quasiphrase-amr-parser"
VERSION = 2
"""Version 1 is read as it is: it only lacks the role that ties a pronoun to its referent."""


@dataclass(frozen=True)
class Model:
    """Everything that the parser needs besides the encoder and WordNet."""

    weights: Mapping[str, NDArray[np.float16]]
    vocabulary: Vocabulary
    lists: WordLists
    encoder: str
    """The identity of the encoder whose states it reads."""

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a file that `save` wrote."""
        try:
            with safe_open(path, "np") as file:
                header = file.metadata() or {}
                names = file.keys()
                tensors = {name: file.get_tensor(name) for name in names}
        except SafetensorError as error:
            raise InputError(f"not a safetensors file ({error})", path) from error
        if header.get("format") != FORMAT:
            raise InputError("not a parser made by `quasiphrase train-parser`", path)
        if header.get("version") not in {str(number) for number in range(1, VERSION + 1)}:
            raise InputError("this parser needs a newer release of quasiphrase", path)
        with collector_paused():
            tables = json.loads(gzip.decompress(tensors.pop("tables").tobytes()))
        lists = WordLists(**tables["lists"], english_vectors=tensors.pop("english_vectors"))
        vocabulary = Vocabulary(**tables["vocabulary"])
        return cls(tensors, vocabulary, lists, header.get("encoder", DEFAULT_ENCODER))

    def save(self, path: Path) -> None:
        """Write it."""
        lists = _table(self.lists)
        tensors: dict[str, NDArray[Any]] = dict(self.weights)
        tensors["english_vectors"] = lists.pop("english_vectors")
        tables = json.dumps({"lists": lists, "vocabulary": _table(self.vocabulary)})
        tensors["tables"] = np.frombuffer(gzip.compress(tables.encode(), mtime=0), dtype=np.uint8)
        write_bytes(
            path,
            save(tensors, {"format": FORMAT, "version": str(VERSION), "encoder": self.encoder}),
        )


def _table(item: Any) -> dict[str, Any]:
    return {field.name: getattr(item, field.name) for field in fields(item)}
