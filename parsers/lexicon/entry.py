"""What the lexicon knows of one word, and how two words are related."""

from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

RelationKind = Literal["synonym", "translated", "broader", "related", "opposite"]

Weights = Mapping[int, float]

_MIN_COMMON_WEIGHT = 0.2
_NONE: Mapping[int, Any] = MappingProxyType({})


class Relation(NamedTuple):
    """Why two words belong together."""

    kind: RelationKind
    strength: float
    """From 0 to 1. It falls with each step of the path, and with the rarity of the senses."""
    path: str
    """Read from left to right: ``spaniel -broader- dog``, ``dog -narrower- spaniel``."""


class Neighbour(NamedTuple):
    """The far end of a ConceptNet edge."""

    relation: str
    forwards: bool
    """Whether the edge starts at the entry's own term."""
    strength: float


class Entry:
    """One word. Concepts are numbers that mean the same in every language.

    Each mapping of concepts gives a weight from 0 to 1: 1 by way of the word's commonest sense.
    """

    senses: tuple[int, ...] = ()
    """Commonest first; those of other word classes than the one asked for come last."""
    weights: Weights = _NONE
    """The weight of each of `senses`."""
    term: int | None = None
    """Its number in ConceptNet."""
    neighbours: Mapping[int, Neighbour] = _NONE
    """By term."""

    def __init__(self, lemma: str, language: str) -> None:
        self.lemma = lemma
        """The dictionary form that was found; failing that, the word as given."""
        self.language = language

    @property
    def derived(self) -> Weights:
        """The senses of words from the same root."""
        return _NONE

    @property
    def parents(self) -> Weights:
        """One step above a sense."""
        return _NONE

    @property
    def broader(self) -> Weights:
        """Up to three steps above a sense, and lighter with each."""
        return _NONE

    @property
    def lineage(self) -> tuple[int, ...]:
        """All that lies above the commonest sense: a horse is seven steps below "animal"."""
        return ()

    @property
    def similar(self) -> Weights:
        """Adjectives of like meaning."""
        return _NONE

    @property
    def opposite(self) -> Weights:
        """Antonyms, direct or not."""
        return _NONE

    @cached_property
    def common_senses(self) -> tuple[int, ...]:
        """The senses that are not rare."""
        return _common(self.weights)

    @cached_property
    def reach(self) -> tuple[int, ...]:
        """The concepts that a closely related word would have among its senses."""
        return _common(self.weights, self.derived, self.broader, self.similar, self.opposite)

    @cached_property
    def agreeing(self) -> tuple[int, ...]:
        """Those of its `reach` that are no antonyms."""
        return tuple(concept for concept in self.reach if concept not in self.opposite)


def _common(*mappings: Weights) -> tuple[int, ...]:
    return tuple({c for each in mappings for c, w in each.items() if w >= _MIN_COMMON_WEIGHT})
