"""Encodes and tags training sentences once, in shards on disk, so that a run can resume."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Token, Utterance
from quasiphrase.data.atomic import atomic_path
from quasiphrase.data.fingerprint import fingerprint
from quasiphrase.data.progress import progress
from quasiphrase.parsers.amr.interface import ParserInput
from quasiphrase.parsers.analysis.models import Models

SHARD_SIZE = 500
_Stored = tuple[tuple[Token, ...], NDArray[np.float16], NDArray[np.int8]]


class InputStore:
    """What the parser reads of each sentence, with the states at half precision."""

    def __init__(self, models: Models, folder: Path) -> None:
        self._models, self._folder = models, folder / fingerprint(models.input_versions)[:24]
        self._stored: dict[tuple[str, str], _Stored] = {}
        for path in sorted(self._folder.glob("*.npz")):
            self._read(path)

    def inputs(self, utterances: Sequence[Utterance]) -> list[ParserInput]:
        """Return one input a sentence, encoding those that are new."""
        keys = dict.fromkeys(utterance[:2] for utterance in utterances)
        new = [Utterance(*key) for key in keys if key not in self._stored]
        with progress("Encoding", len(new)) as advance:
            for first in range(0, len(new), SHARD_SIZE):
                shard = new[first : first + SHARD_SIZE]
                path = self._folder / f"{fingerprint(shard)[:24]}.npz"
                _write(self._models.prepare(shard), path)
                self._read(path)
                advance(len(shard))
        return [ParserInput(utterance, *self._stored[utterance[:2]]) for utterance in utterances]

    def _read(self, path: Path) -> None:
        with np.load(path) as shard:
            sentences = json.loads(shard["sentences"].tobytes())
            states, vectors = shard["states"], shard["word_vectors"]
        start = 0
        for text, language, rows in sentences:
            own = slice(start, start := start + len(rows))
            self._stored[text, language] = tuple(map(Token._make, rows)), states[own], vectors[own]


def _write(inputs: Sequence[ParserInput], path: Path) -> None:
    sentences = json.dumps([(*item.utterance[:2], item.tokens) for item in inputs]).encode()
    with atomic_path(path) as partial, partial.open("wb") as file:
        np.savez(
            file,
            sentences=np.frombuffer(sentences, dtype=np.uint8),
            states=np.concatenate([item.states for item in inputs]).astype(np.float16),
            word_vectors=np.concatenate([item.word_vectors for item in inputs]),
        )
