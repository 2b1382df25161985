"""Sentences that stand more than once in the sources, or on both sides of a search."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping

from quasiphrase.data.document import Corpus
from quasiphrase.hybrid.core.identity import same_files


class Repeats:
    """Groups the source's sentences, so that each is searched once and is one hit.

    A group's *places* are indexes into the source's sentences. No suspect sentence is offered
    its own place, nor a place in one of its document's *copies*.
    """

    def __init__(
        self,
        suspect: Corpus,
        source: Corpus,
        copies: Mapping[str, Collection[str]] | None = None,
        within: Iterable[int] | None = None,
    ) -> None:
        """Only the places *within* are grouped, if they are given."""
        numbers: dict[tuple[str, str], int] = {}
        self.group_of: dict[int, int] = {}
        for place in range(len(source.sentences)) if within is None else within:
            wording = source.sentences[place].clean, source.sentences[place].language
            self.group_of[place] = numbers.setdefault(wording, len(numbers))
        groups: list[list[int]] = [[] for _ in numbers]
        for place, group in self.group_of.items():
            groups[group].append(place)
        self.groups = [tuple(places) for places in groups]
        self.own_place = _own_places(suspect, source)
        """For a suspect sentence that is also a source sentence, its index there."""
        self._suspect, self._source = suspect.sentences, source.sentences
        self._copies = {name: frozenset(names) for name, names in (copies or {}).items() if names}
        self._only_in_copies = self._groups_only_in_copies()

    def places(self, query: int, group: int) -> tuple[int, ...]:
        """Return the places of *group* that suspect sentence *query* may match."""
        own = self.own_place.get(query)
        copies = self._copies.get(self._suspect[query].document, ())
        if own is None and not copies:
            return self.groups[group]
        return tuple(
            place
            for place in self.groups[group]
            if place != own and self._source[place].document not in copies
        )

    def barred(self, query: int) -> frozenset[int]:
        """Return the groups that have no place for suspect sentence *query*."""
        barred = self._only_in_copies.get(self._suspect[query].document, frozenset())
        own = self.group_of.get(self.own_place.get(query, -1))
        if own is None or own in barred or self.places(query, own):
            return barred
        return barred | {own}

    def _groups_only_in_copies(self) -> dict[str, frozenset[int]]:
        groups_in: defaultdict[str, set[int]] = defaultdict(set)
        for place, group in self.group_of.items():
            groups_in[self._source[place].document].add(group)
        return {
            name: frozenset(
                group
                for copy in copies
                for group in groups_in[copy]
                if all(self._source[place].document in copies for place in self.groups[group])
            )
            for name, copies in self._copies.items()
        }


def _own_places(suspect: Corpus, source: Corpus) -> dict[int, int]:
    twins: dict[str, str] = {}
    for one, other in same_files(suspect, source):
        if one.text == other.text and (one.name not in twins or one.name == other.name):
            twins[one.name] = other.name
    if not twins:
        return {}
    places = {(s.document, s.start): place for place, s in enumerate(source.sentences)}
    return {
        query: places[twin, sentence.start]
        for query, sentence in enumerate(suspect.sentences)
        if (twin := twins.get(sentence.document)) and (twin, sentence.start) in places
    }
