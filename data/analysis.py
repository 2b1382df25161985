"""What is worked out once for each sentence."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.fingerprint import fingerprint
from quasiphrase.graphs.graph import Graph

WORD_VECTOR_SCALE = 127
CONTENT_TAGS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "X"})


class Utterance(NamedTuple):
    """A sentence to analyse. `id` and `printed` let precomputed parses be matched to it."""

    text: str
    language: str
    id: str | None = None
    printed: str | None = None


class Token(NamedTuple):
    """A word or mark. `start` and `end` count characters of the analysed text."""

    text: str
    start: int
    end: int
    lemma: str
    """Lower case."""
    pos: str
    """Universal tag; ``X`` for a word of a language with no tagger."""
    morph: str = ""
    """Features as CoNLL-U writes them."""
    dep: str = ""
    """The relation to its head, in the tagger's own labels; empty without a tree."""
    head: int = -1
    """The index of its head, or -1 for a root."""

    @property
    def is_content(self) -> bool:
        """Whether it is of an open word class."""
        return self.pos in CONTENT_TAGS


@dataclass(frozen=True)
class Parse:
    """An AMR parser's answer. `graph` is None exactly when it failed, or was not asked for."""

    graph: Graph | None
    status: Literal["ok", "repaired", "failed", "skipped"] = "ok"
    reason: str = ""


@dataclass(frozen=True, eq=False)
class Analysis:
    """One sentence with its tokens, vectors and meaning graph."""

    text: str
    language: str
    tokens: tuple[Token, ...] = field(repr=False)
    vector: NDArray[np.float16] = field(repr=False)
    """The sentence vector, of unit length."""
    word_vectors: NDArray[np.int8] = field(repr=False)
    """One reduced contextual vector a token. Only its direction means anything."""
    parse: Parse = field(repr=False)
    ideas: NDArray[np.int8] = field(repr=False, default_factory=lambda: np.zeros((0, 0), np.int8))
    """The tuned vector of the sentence and then, if it has several, of each clause, as
    directions too. An index of the first release has none."""

    @cached_property
    def digest(self) -> bytes:
        """Stands for all of it in cache keys."""
        graph = self.parse.graph
        arrays = (own.tobytes() for own in (self.vector, self.word_vectors, self.ideas))
        parts = self.text, self.language, self.tokens, graph and vars(graph), *arrays
        return bytes.fromhex(fingerprint(*parts))[:16]

    @cached_property
    def has_tree(self) -> bool:
        """Whether the tokens carry a dependency tree."""
        return any(token.dep for token in self.tokens)

    def unit_word_vectors(self) -> NDArray[np.float32]:
        """Return the word vectors at unit length, so that products are cosines."""
        return unit_rows(self.word_vectors)


def byte_rows(vectors: NDArray[np.float32]) -> NDArray[np.int8]:
    """Return each vector scaled so that its largest value is 127."""
    largest = np.abs(vectors).max(axis=1, keepdims=True, initial=1e-6)
    return np.round(vectors * (WORD_VECTOR_SCALE / largest)).astype(np.int8)


def coarse_rows(vectors: NDArray[np.float32] | NDArray[np.int8], steps: float) -> NDArray[np.int8]:
    """Return vectors in which a typical value is so many *steps*. Few steps compress well."""
    typical = np.sqrt(np.square(vectors, dtype=np.float32).mean(axis=1, keepdims=True))
    return np.round(vectors * (steps / typical.clip(1e-6))).clip(-127, 127).astype(np.int8)


def unit_rows(vectors: NDArray[np.int8]) -> NDArray[np.float32]:
    """Return stored word vectors at unit length."""
    units = vectors.astype(np.float32)
    units /= np.maximum(np.sqrt(np.einsum("ij,ij->i", units, units)), 1.0)[:, None]
    return units


def inverse_lengths(vectors: NDArray[np.int8] | NDArray[np.float32]) -> NDArray[np.float32]:
    """Return what brings each vector to unit length. One of zeros stays so."""
    values = vectors.astype(np.float32, copy=False)
    return 1 / np.maximum(np.sqrt(np.einsum("ij,ij->i", values, values)), 1e-9)
