"""How alike two concepts of meaning graphs are, from a bundle's encoder and the lexicon."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from os import PathLike

import numpy as np
from numpy.typing import NDArray

from quasiphrase.cores import usable_cores
from quasiphrase.data.model import Bundle
from quasiphrase.parsers.encoders.one_pass import OnePassEncoder
from quasiphrase.parsers.lexicon.index import EntryIndex
from quasiphrase.parsers.lexicon.lexicon import Entry, Lexicon

__all__ = ["ConceptSimilarity", "load_concept_similarity"]

Floats = NDArray[np.float32]

_VAGUE_WORDS = ("the", "and", "it", "so", "i", "that", "of", "a", "also", "be", "thing", "to")
# A word that is nearly all vagueness regains only part of its length.
_RESTORED = 0.75
_BEST_UNEQUAL = 0.95
_OPPOSITE = 0.2
_MIN_STRENGTH = 0.35
_SENSE_NUMBER = re.compile(r"(?<=[^\W\d])-\d{2,3}$")
_KEPT_GRAPHS = 256
_KEPT_RELATIONS = 100_000


@dataclass(frozen=True)
class _Labels:
    numbers: NDArray[np.intp]
    words: NDArray[np.intp]
    vectors: Floats
    is_word: Floats
    entries: list[Entry]
    index: EntryIndex


class ConceptSimilarity:
    """Grades pairs of labels from 0 to 1, in any language and across languages.

    Equal labels get 1, and two senses of one word 0.95. Others get the better of their vectors'
    cosine and their WordNet relation, except that antonyms are kept apart.
    """

    def __init__(self, lexicon: Lexicon, bundle: Bundle | None = None) -> None:
        self._lexicon, self.bundle = lexicon, bundle or Bundle.load()
        self._vectors: dict[str, Floats] = {}
        self._numbers: dict[str, int] = {}
        self._word = lru_cache(None)(_word)
        self._languages = lru_cache(None)(self._languages_of)
        self._prepared = lru_cache(_KEPT_GRAPHS)(self._prepare)
        self._lexical = lru_cache(_KEPT_RELATIONS)(self._grade)

    def matrices(self, pairs: Sequence[tuple[Sequence[str], Sequence[str]]]) -> list[Floats]:
        """Return for each pair of graphs' labels a matrix, with a row for each of the first."""
        self._encode({label for pair in pairs for labels in pair for label in labels})
        return [self._matrix(tuple(first), tuple(second)) for first, second in pairs]

    def vectors(self, labels: Sequence[str]) -> Floats:
        """Return the encoder's vector of each label, of unit length."""
        self._encode(labels)
        return np.array([self._vectors[self._word(label)] for label in labels], np.float32)

    @cached_property
    def _encoder(self) -> OnePassEncoder:
        return OnePassEncoder(self.bundle.encoder, threads=usable_cores())

    @cached_property
    def _vague(self) -> Floats:
        mean = self.vectors(_VAGUE_WORDS).mean(axis=0)
        return mean / np.linalg.norm(mean)

    def distinctive(self, labels: Sequence[str]) -> Floats:
        """Return `vectors` less what all vague words share, by which "i" resembles "and"."""
        vectors = self.vectors(labels)
        rest = vectors - (vectors * self._vague).sum(axis=1, keepdims=True) * self._vague
        return rest / np.linalg.norm(rest, axis=1, keepdims=True) ** _RESTORED

    def _encode(self, labels: Iterable[str]) -> None:
        if new := list({self._word(label) for label in labels}.difference(self._vectors)):
            with self._encoder.start(new) as encodings:
                for word, encoding in zip(new, encodings, strict=True):
                    self._vectors[word] = encoding.vector

    def _matrix(self, first: tuple[str, ...], second: tuple[str, ...]) -> Floats:
        if not first or not second:
            return np.zeros((len(first), len(second)), np.float32)
        one, other = self._prepared(first), self._prepared(second)
        chance = self.bundle.cosines.labels.chance
        matrix = (one.vectors @ other.vectors.T - chance) / (1 - chance)
        # All numbers have much the same vector.
        matrix = matrix.clip(0, _BEST_UNEQUAL) * one.is_word[:, None] * other.is_word
        for row, column in one.index.near(other.index):
            low, high = self._lexical(one.entries[row], other.entries[column])
            matrix[row, column] = min(max(matrix[row, column], low), high)
        matrix[one.words[:, None] == other.words] = _BEST_UNEQUAL
        matrix[one.numbers[:, None] == other.numbers] = 1
        return matrix

    def _grade(self, one: Entry, other: Entry) -> tuple[float, float]:
        """Return the least and the most that the lexicon allows."""
        relation = self._lexicon.relate(one, other)
        if relation is None or relation.strength < _MIN_STRENGTH:
            return 0.0, 1.0
        if relation.kind == "opposite":
            return 0.0, _OPPOSITE
        return _BEST_UNEQUAL * relation.strength, 1.0

    def _prepare(self, labels: tuple[str, ...]) -> _Labels:
        words = [self._word(label) for label in labels]
        # Labels carry no language, so that of most of the graph decides what "chat" is.
        votes = Counter(language for label in labels for language in self._languages(label))
        languages = [max(self._languages(k), key=votes.__getitem__, default="en") for k in labels]
        entries = list(map(self._lexicon.entry, words, map(_tag, labels), languages))
        return _Labels(
            numbers=np.array([self._number(label) for label in labels]),
            words=np.array([self._number(word) for word in words]),
            vectors=self.distinctive(labels),
            is_word=np.array([word[:1].isalpha() for word in words], np.float32),
            entries=entries,
            index=EntryIndex(entries),
        )

    def _languages_of(self, label: str) -> list[str]:
        lexicon, word = self._lexicon, self._word(label)
        found = (
            [each for each in lexicon.languages if lexicon.knows(word, tag, each)]
            for tag in (_tag(label), "X")
        )
        return next(filter(None, found), [])

    def _number(self, text: str) -> int:
        return self._numbers.setdefault(text, len(self._numbers))


def _tag(label: str) -> str:
    return "VERB" if _SENSE_NUMBER.search(label) else "X"


def _word(label: str) -> str:
    bare = _SENSE_NUMBER.sub("", label.strip('"')).lower()
    return re.sub(r"(?<=[^\W\d])[-_](?=[^\W\d])", " ", bare)


def load_concept_similarity(model: str | PathLike[str] | None = None) -> ConceptSimilarity:
    """Return the similarity that S2match uses, for the shipped model bundle or for *model*.

    It reads the shipped WordNet alone, so that scores are the same on every machine.
    """
    return ConceptSimilarity(Lexicon(), Bundle.load(model))
