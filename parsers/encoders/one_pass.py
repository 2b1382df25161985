"""A bundle's encoder: one pass gives the sentence vector, word states and parser input."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, pairwise
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from quasiphrase.data.document import Span
from quasiphrase.data.model import EncoderFacts
from quasiphrase.parsers.encoders.ahead import Ahead
from quasiphrase.parsers.encoders.pieces import Pieces
from quasiphrase.parsers.encoders.rounding import Floats
from quasiphrase.parsers.models.store import encoder_folder

_SENTENCE, _TUNED = 3, 4  # Places among the layer mixes.


def layer_mixes(layers: int) -> list[list[int]]:
    """Return the layers that are averaged for syntax, meaning, words and the sentence.

    For words the last layer counts twice, because its states are half as long.

    >>> layer_mixes(12)
    [[3, 4, 5, 6], [8, 9, 10], [9, 12, 12], [12]]
    """
    twelfths = ((3, 4, 5, 6), (8, 9, 10), (9, 12, 12), (12,))
    return [[math.ceil(layers * share / 12) for share in mix] for mix in twelfths]


class Network(Protocol):
    """The encoder's layers at one precision."""

    def states(self, windows: Sequence[Sequence[int]]) -> list[Floats]:
        """Return for each window an array of (layer mix, word piece, dimension)."""


@dataclass(frozen=True)
class WordStates:
    """The encoder's view of each word of a sentence."""

    parser_input: Floats
    meaning: Floats
    """What word vectors are reduced from."""


@dataclass(frozen=True)
class Encoding:
    """The encoder's output for one text."""

    vector: Floats
    """Of unit length."""
    offsets: NDArray[np.int64]
    """The characters behind each word piece."""
    states: Floats

    def words(self, spans: Sequence[Span]) -> WordStates:
        """Average the word pieces that overlap each span."""
        bounds = np.array(spans, dtype=np.int64).reshape(-1, 2)
        overlap = (self.offsets[:, 0] < bounds[:, 1:]) & (self.offsets[:, 1] > bounds[:, :1])
        shares = overlap / np.maximum(overlap.sum(axis=1, keepdims=True), 1)
        syntax, meaning, word = shares.astype(np.float32) @ self.states[:_SENTENCE]
        return WordStates(np.concatenate([syntax, meaning], axis=1), word)

    def ideas(self, cuts: Sequence[int]) -> Floats:
        """Return the tuned vector of the text and, if it is cut anywhere, of each part."""
        states = self.states[_TUNED]
        parts = np.split(states, np.searchsorted(self.offsets[:, 0], cuts)) if cuts else []
        return np.array([part.sum(axis=0) for part in (states, *parts)])


class OnePassEncoder:
    """Encodes texts of any length, in as many windows as they need."""

    def __init__(
        self,
        facts: EncoderFacts,
        precision: str = "int8",
        device: str = "cpu",
        threads: int = 1,
        tuned: Path | None = None,
    ) -> None:
        """Given *tuned* layers, it also runs those, on top of the same lower ones."""
        folder, mixes = encoder_folder(facts.name), layer_mixes(facts.layers)
        self._window = facts.window
        self._pieces = Pieces(folder / "tokenizer.json")
        self._opening, self._closing = self._pieces.ends
        self._network: Network
        if precision == "int8" and device == "cpu" and facts.quantises:
            from quasiphrase.parsers.encoders.quantised import QuantisedNetwork

            self._network = QuantisedNetwork(folder, mixes, tuned)
            self._threads, self._batch_size = threads, 16
        else:
            from quasiphrase.parsers.encoders.transformer import FullPrecisionNetwork

            self._network = FullPrecisionNetwork(folder, mixes, device, tuned)
            self._threads, self._batch_size = 1, 256

    def encode(self, texts: Sequence[str]) -> list[Encoding]:
        """Return one encoding a text."""
        with self.start(texts) as encodings:
            return list(encodings)

    @contextmanager
    def start(self, texts: Sequence[str]) -> Iterator[Iterator[Encoding]]:
        """Begin encoding in other threads, so that the caller can work until it needs them."""
        size = self._batch_size
        batches = [texts[first : first + size] for first in range(0, len(texts), size)]
        encode = partial(self._encode, *self._pieces.tokenizer(texts))
        with closing(Ahead(encode, batches, self._threads)) as encoded:
            yield chain.from_iterable(encoded)

    def _encode(
        self, tokenizer: Tokenizer, numbers: Sequence[int], texts: Sequence[str]
    ) -> Iterator[Encoding]:
        pieces = [tokenizer.encode(text, add_special_tokens=False) for text in texts]
        windows = [self._windows([numbers[piece] for piece in own.ids]) for own in pieces]
        states = iter(self._network.states([window for own in windows for window in own]))
        # The reader joins them: here, each small step would wait for its thread.
        return (
            _join([next(states) for _ in own_windows], own.offsets)
            for own, own_windows in zip(pieces, windows, strict=True)
        )

    def _windows(self, pieces: Sequence[int]) -> list[list[int]]:
        count = max(1, math.ceil(len(pieces) / self._window))
        cuts = [len(pieces) * number // count for number in range(count + 1)]
        return [[self._opening, *pieces[a:b], self._closing] for a, b in pairwise(cuts)]


def _join(windows: Sequence[Floats], offsets: Sequence[Span]) -> Encoding:
    vector = np.concatenate([window[_SENTENCE] for window in windows]).mean(axis=0)
    return Encoding(
        vector / np.linalg.norm(vector),
        np.array(offsets, dtype=np.int64).reshape(-1, 2),
        np.concatenate([window[:, 1:-1] for window in windows], axis=1),
    )
