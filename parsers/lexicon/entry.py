"""What the lexicon knows of one word, and how two words are related."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, NamedTuple

RelationKind = Literal["synonym", "translated", "broader", "related", "opposite"]

_MIN_COMMON_WEIGHT = 0.2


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


@dataclass(frozen=True, eq=False)
class Entry:
    """One word. Concepts are numbers that mean the same in every language.

    Each mapping of concepts gives a weight from 0 to 1: 1 by way of the word's commonest sense.
    """

    lemma: str
    """The dictionary form that was found; failing that, the word as given."""
    language: str
    senses: tuple[int, ...] = ()
    """Commonest first; those of other word classes than the one asked for come last."""
    weights: Mapping[int, float] = field(default_factory=dict)
    """The weight of each of `senses`."""
    derived: Mapping[int, float] = field(default_factory=dict)
    broader: Mapping[int, float] = field(default_factory=dict)
    """Up to three steps above a sense, and lighter with each."""
    parents: Mapping[int, float] = field(default_factory=dict)
    """One step above a sense."""
    lineage: tuple[int, ...] = ()
    """All that lies above the commonest sense: a horse is seven steps below "animal"."""
    similar: Mapping[int, float] = field(default_factory=dict)
    opposite: Mapping[int, float] = field(default_factory=dict)
    term: int | None = None
    """Its number in ConceptNet."""
    neighbours: Mapping[int, Neighbour] = field(default_factory=dict)
    """By term."""

    @cached_property
    def common_senses(self) -> tuple[int, ...]:
        """The senses that are not rare."""
        return _common(self.weights)

    @cached_property
    def reach(self) -> tuple[int, ...]:
        """The concepts that a closely related word would have among its senses."""
        return _common(self.weights, self.derived, self.broader, self.similar, self.opposite)


def _common(*mappings: Mapping[int, float]) -> tuple[int, ...]:
    return tuple({c for each in mappings for c in each if each[c] >= _MIN_COMMON_WEIGHT})
