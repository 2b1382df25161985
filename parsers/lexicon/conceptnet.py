"""ConceptNet's edges between single words, in an SQLite file that is read as words are met."""

import sqlite3
from collections.abc import Mapping
from contextlib import closing
from functools import cache
from pathlib import Path
from types import MappingProxyType
from typing import Any

from quasiphrase.errors import ResourceError
from quasiphrase.parsers.lexicon.entry import Entry, Neighbour, Relation, RelationKind

FORMAT = 1
FULL_STRENGTH = 100
# Stored edges name their relation by its place here, so new ones go at the end.
RELATIONS: Mapping[str, tuple[RelationKind, float]] = MappingProxyType(
    {
        "Synonym": ("synonym", 1.0),
        "Antonym": ("opposite", 1.0),
        "DistinctFrom": ("related", 0.4),
        "SimilarTo": ("related", 0.8),
        "RelatedTo": ("related", 0.7),
        "DerivedFrom": ("related", 0.8),
        "EtymologicallyRelatedTo": ("related", 0.5),
        "EtymologicallyDerivedFrom": ("related", 0.5),
        "DefinedAs": ("related", 0.8),
        "IsA": ("broader", 0.7),
        "InstanceOf": ("broader", 0.6),
        "MannerOf": ("broader", 0.7),
        "PartOf": ("related", 0.6),
        "HasA": ("related", 0.5),
        "MadeOf": ("related", 0.5),
        "UsedFor": ("related", 0.5),
        "CapableOf": ("related", 0.5),
        "AtLocation": ("related", 0.4),
        "HasProperty": ("related", 0.4),
        "Causes": ("related", 0.6),
        "CausesDesire": ("related", 0.5),
        "Entails": ("related", 0.6),
        "HasSubevent": ("related", 0.5),
        "HasFirstSubevent": ("related", 0.4),
        "HasLastSubevent": ("related", 0.4),
        "HasPrerequisite": ("related", 0.5),
        "MotivatedByGoal": ("related", 0.5),
        "Desires": ("related", 0.4),
        "CreatedBy": ("related", 0.5),
        "ReceivesAction": ("related", 0.4),
        "SymbolOf": ("related", 0.6),
    }
)
_NAMES = tuple(RELATIONS)
_SYMMETRIC = frozenset(
    {"Synonym", "Antonym", "DistinctFrom", "SimilarTo", "RelatedTo", "EtymologicallyRelatedTo"}
)
_BRIDGING = frozenset({"Synonym", "SimilarTo", "RelatedTo", "DerivedFrom"})
_SECOND_STEP = 0.5


class ConceptNet:
    """A table that `compile_conceptnet` made."""

    def __init__(self, path: Path) -> None:
        self._path = path
        # Few edges differ but in their ends, so millions can share a few hundred objects.
        self._neighbour = cache(_neighbour)
        try:
            address = f"{path.resolve().as_uri()}?mode=ro"
            self._database = sqlite3.connect(address, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise self._damaged() from error
        if self._query("PRAGMA user_version")[0][0] > FORMAT:
            raise ResourceError(f"{path} is from a newer quasiphrase. Upgrade to read it.")
        digest, edges = self._query("SELECT digest, edges FROM about")[0]
        self.edges: int = edges
        self.version = f"ConceptNet, {edges:,} edges, sha256 {digest[:12]}"

    def close(self) -> None:
        """Let go of the file."""
        self._database.close()

    def term(self, word: str, language: str) -> int | None:
        """Return the number of a word, if ConceptNet has it."""
        rows = self._query("SELECT id FROM terms WHERE name = ?", f"{language}/{word}")
        return rows[0][0] if rows else None

    def neighbours(self, term: int) -> dict[int, Neighbour]:
        """Return the terms one edge away, each by its strongest edge."""
        rows = self._query(
            "SELECT other, relation, forwards, strength FROM edges WHERE term = ?", term
        )
        return {row[0]: self._neighbour(*row[1:]) for row in rows}

    def associate(self, one: Entry, other: Entry) -> Relation | None:
        """Return the edge between two words, or failing that a path through a third."""
        if one.term is None or other.term is None or one.term == other.term:
            return None
        if (edge := one.neighbours.get(other.term)) is None:
            back = other.neighbours.get(one.term)
            edge = back and back._replace(forwards=not back.forwards)
        if edge is None:
            return self._bridge(one, other)
        kind = RELATIONS[edge.relation][0]
        if kind == "synonym" and one.language != other.language:
            kind = "translated"
        return Relation(kind, edge.strength, _path(one.lemma, _arrow(edge), other.lemma))

    def _bridge(self, one: Entry, other: Entry) -> Relation | None:
        first, second = one.neighbours, other.neighbours
        bridges = [
            (first[term].strength * second[term].strength, -term)
            for term in first.keys() & second.keys()
            if first[term].relation in _BRIDGING and second[term].relation in _BRIDGING
        ]
        if not bridges:
            return None
        strength, term = max(bridges)
        there, back = first[-term], second[-term]
        name = self._query("SELECT name FROM terms WHERE id = ?", -term)[0][0].partition("/")[2]
        steps = (_arrow(there), name, _arrow(back._replace(forwards=not back.forwards)))
        return Relation("related", strength * _SECOND_STEP, _path(one.lemma, *steps, other.lemma))

    def _query(self, statement: str, *values: object) -> list[Any]:
        try:
            with closing(self._database.execute(statement, values)) as cursor:
                return cursor.fetchall()
        except sqlite3.Error as error:
            raise self._damaged() from error

    def _damaged(self) -> ResourceError:
        return ResourceError(
            f"The ConceptNet table {self._path} is damaged. Add it again, or run "
            "'quasiphrase resources remove conceptnet'."
        )


def _neighbour(relation: int, forwards: int, strength: int) -> Neighbour:
    return Neighbour(_NAMES[relation], bool(forwards), strength / FULL_STRENGTH)


def _arrow(edge: Neighbour) -> str:
    if edge.relation in _SYMMETRIC:
        return f"-{edge.relation}-"
    return f"-{edge.relation}->" if edge.forwards else f"<-{edge.relation}-"


def _path(*steps: str) -> str:
    return f"{' '.join(steps)} (ConceptNet)"
