"""Find the pairs of words that the lexicon may relate, without asking it about every pair."""

from collections.abc import Sequence

from quasiphrase.parsers.lexicon.entry import Entry


class EntryIndex:
    """The entries of one sentence or graph. A word that is not to be looked up is None."""

    def __init__(self, entries: Sequence[Entry | None]) -> None:
        self._entries = [(place, entry) for place, entry in enumerate(entries) if entry]
        self._by_sense: dict[int, list[int]] = {}
        self._by_term: dict[int, list[int]] = {}
        for place, entry in self._entries:
            for concept in entry.common_senses:
                self._by_sense.setdefault(concept, []).append(place)
            if entry.term is not None:
                self._by_term.setdefault(entry.term, []).append(place)

    def near(self, other: "EntryIndex") -> set[tuple[int, int]]:
        """Return the places, here and in *other*, of words that are a step or so apart."""
        return {*self._reached(other), *((mine, theirs) for theirs, mine in other._reached(self))}

    def _reached(self, other: "EntryIndex") -> list[tuple[int, int]]:
        senses, terms = other._by_sense, other._by_term
        cells = [
            (mine, theirs)
            for mine, entry in self._entries
            for concept in senses.keys() & entry.reach
            for theirs in senses[concept]
        ]
        if terms:
            cells += [
                (mine, theirs)
                for mine, entry in self._entries
                for term in terms.keys() & entry.neighbours.keys()
                for theirs in terms[term]
            ]
        return cells
