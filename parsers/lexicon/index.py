"""Find the pairs of words that the lexicon may relate, without asking it about every pair."""

from collections.abc import Sequence

from quasiphrase.parsers.lexicon.entry import Entry


class EntryIndex:
    """The entries of one sentence or graph. A word that is not to be looked up is None."""

    def __init__(self, entries: Sequence[Entry | None]) -> None:
        self._entries = [(place, entry) for place, entry in enumerate(entries) if entry]
        self._senses = frozenset[int]().union(*[entry.common_senses for _, entry in self._entries])
        self._terms = {entry.term for _, entry in self._entries} - {None}

    def near(self, other: "EntryIndex") -> set[tuple[int, int]]:
        """Return the places, here and in *other*, of words that are a step or so apart."""
        return {*self._reached(other), *((mine, theirs) for theirs, mine in other._reached(self))}

    def _reached(self, other: "EntryIndex") -> list[tuple[int, int]]:
        cells = [
            (mine, theirs)
            for mine, entry in self._entries
            if (met := other._senses.intersection(entry.reach))
            for theirs, their_entry in other._entries
            if not met.isdisjoint(their_entry.common_senses)
        ]
        if other._terms:
            cells += [
                (mine, theirs)
                for mine, entry in self._entries
                if not entry.neighbours.keys().isdisjoint(other._terms)
                for theirs, their_entry in other._entries
                if their_entry.term in entry.neighbours
            ]
        return cells
