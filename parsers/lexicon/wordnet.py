"""WordNet as arrays. A *concept* is a synset; a *sense* is one English word in one concept."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from quasiphrase.parsers.lexicon.tables import (
    Ragged,
    find,
    pack_lines,
    read_table,
    unpack_lines,
    write_table,
)

WORD_CLASSES = ("NOUN", "VERB", "ADJ", "ADV")
ENGLISH_TABLE = "en.npz"
_CLASS_SETS = tuple(
    frozenset(name for place, name in enumerate(WORD_CLASSES) if bits >> place & 1)
    for bits in range(2 ** len(WORD_CLASSES))
)
_MIN_DEPTH = 3
_RAGGED = ("senses", "members", "broader", "similar", "derived", "opposite")


@dataclass(frozen=True, eq=False)
class WordNet:
    """The English words, the concepts and the relations between them."""

    source: str
    words: list[str]
    """Sorted, in lower case, with spaces inside compounds."""
    senses: Ragged
    """Word to concepts, in WordNet's order. A sense is a place in its `values`."""
    counts: NDArray[np.uint16]
    """How often each sense was seen in WordNet's tagged texts."""
    classes: NDArray[np.uint8]
    """Each concept's place in `WORD_CLASSES`."""
    members: Ragged
    """Concept to senses."""
    broader: Ragged
    """Concept to concepts."""
    similar: Ragged
    """Concept to concepts."""
    derived: Ragged
    """Sense to senses."""
    opposite: Ragged
    """Sense to senses."""
    irregular: dict[str, list[str]]
    """Inflected form to base forms."""

    @classmethod
    def read(cls, path: Path) -> Self:
        """Load a stored table."""
        source, arrays = read_table(path)
        forms = (line.split("\t") for line in unpack_lines(arrays["irregular"]))
        return cls(
            source=source,
            words=unpack_lines(arrays["words"]),
            counts=arrays["counts"],
            classes=arrays["classes"],
            irregular={form: bases for form, *bases in forms},
            **{name: Ragged.unpack(arrays, name) for name in _RAGGED},
        )

    def write(self, path: Path) -> None:
        """Store the table."""
        arrays: dict[str, NDArray[Any]] = {
            "words": pack_lines(self.words),
            "counts": self.counts,
            "classes": self.classes,
            "irregular": pack_lines("\t".join([f, *bases]) for f, bases in self.irregular.items()),
        }
        for name in _RAGGED:
            arrays |= getattr(self, name).pack(name)
        write_table(path, self.source, arrays)

    @cached_property
    def concept_counts(self) -> NDArray[np.float64]:
        """How often each concept was seen, under any of its words."""
        return np.bincount(self.senses.values, self.counts, len(self.classes)).astype(np.float64)

    @cached_property
    def is_telling(self) -> NDArray[np.bool_]:
        """For each concept, whether it is not one such as "entity", which is above everything."""
        starts = self.broader.starts
        firsts = np.append(self.broader.values, -1)[starts[:-1]]
        parents = np.append(np.where(np.diff(starts) > 0, firsts, -1), -1)
        reached = np.arange(len(self.classes))
        for _ in range(_MIN_DEPTH):
            reached = parents[reached]
        return (reached >= 0) | (self.classes != WORD_CLASSES.index("NOUN"))

    @cached_property
    def _word_of_sense(self) -> NDArray[np.int32]:
        return self.senses.rows()

    @cached_property
    def views(self) -> tuple[memoryview, memoryview, memoryview]:
        """The senses' concepts, `classes` and `counts`, for loops that read single numbers."""
        return self.senses.values.data, self.classes.data, self.counts.data

    @cached_property
    def _class_bits(self) -> bytes:
        """For each word, its place in `_CLASS_SETS`."""
        bits = np.zeros(len(self.words), np.uint8)
        classes = self.classes.take(self.senses.values)
        for place in range(len(WORD_CLASSES)):
            bits[self._word_of_sense[classes == place]] |= 1 << place
        return bits.tobytes()

    @cached_property
    def _place(self) -> Callable[[str], int | None]:
        """Finds a word. One look-up asks for the same few several times."""
        return lru_cache(64)(partial(find, self.words))

    def classes_of(self, word: str) -> frozenset[str]:
        """Return the classes in which an English word has senses."""
        place = self._place(word)
        return _CLASS_SETS[0 if place is None else self._class_bits[place]]

    def senses_of(self, word: str) -> range:
        """Return the senses of an English word, in every word class."""
        place = self._place(word)
        return range(0) if place is None else self.senses.places(place)

    def word(self, sense: int) -> str:
        """Return a sense's word."""
        return self.words[self._word_of_sense.item(sense)]

    def concept(self, sense: int) -> int:
        """Return a sense's concept."""
        return self.senses.values.item(sense)

    def word_class(self, concept: int) -> str:
        """Return a concept's universal tag."""
        return WORD_CLASSES[self.classes.item(concept)]

    def name(self, concept: int) -> str:
        """Return a concept's first word."""
        return self.word(self.members[concept][0])


@dataclass(frozen=True, eq=False)
class WordList:
    """The words that one source gives for WordNet's concepts in another language."""

    source: str
    words: list[str]
    concepts: Ragged

    @classmethod
    def of(cls, source: str, concepts: dict[str, set[int]]) -> Self:
        """Return the list that gives each word its *concepts*."""
        words = sorted(word for word in concepts if concepts[word])
        return cls(source, words, Ragged.of([sorted(concepts[word]) for word in words]))

    @classmethod
    def read(cls, path: Path) -> Self:
        """Load a stored list."""
        source, arrays = read_table(path)
        return cls(source, unpack_lines(arrays["words"]), Ragged.unpack(arrays, "concepts"))

    def write(self, path: Path) -> None:
        """Store the list."""
        arrays = {"words": pack_lines(self.words), **self.concepts.pack("concepts")}
        write_table(path, self.source, arrays)

    @cached_property
    def sizes(self) -> NDArray[np.intp]:
        """How many words the list has for each concept."""
        return np.bincount(self.concepts.values)

    def concepts_of(self, word: str) -> list[int]:
        """Return the concepts of *word*, in no meaningful order."""
        place = find(self.words, word)
        return [] if place is None else self.concepts[place]
