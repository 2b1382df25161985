"""Sentences that stand more than once in the sources, or on both sides of a search."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

from quasiphrase.data.document import Corpus, Document


class Repeats:
    """Groups the source's sentences, so that each is searched once and is one hit.

    A group's *places* are indexes into the source's sentences. No suspect sentence is offered
    its own place, nor a place in one of its document's *copies*.
    """

    def __init__(
        self, suspect: Corpus, source: Corpus, copies: Mapping[str, Collection[str]] | None = None
    ) -> None:
        numbers: dict[tuple[str, str], int] = {}
        self.group_of = [
            numbers.setdefault((sentence.clean, sentence.language), len(numbers))
            for sentence in source.sentences
        ]
        groups: list[list[int]] = [[] for _ in numbers]
        for place, group in enumerate(self.group_of):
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
        own = self.own_place.get(query)
        if own is None or self.group_of[own] in barred or self.places(query, self.group_of[own]):
            return barred
        return barred | {self.group_of[own]}

    def _groups_only_in_copies(self) -> dict[str, frozenset[int]]:
        groups_in: defaultdict[str, set[int]] = defaultdict(set)
        for sentence, group in zip(self._source, self.group_of, strict=True):
            groups_in[sentence.document].add(group)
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
    """Recognise a file by what it is, however its path was spelled on each side."""
    paths = {document.path for document in (*suspect.documents, *source.documents)}
    files = {path: Path(path).resolve() for path in paths if path}

    def identity(document: Document) -> tuple[Path | None, str]:
        is_record = document.name != document.path
        return files.get(document.path or ""), document.text if is_record else ""

    by_name = {(identity(d), d.name): d.name for d in source.documents if d.path}
    by_file = {identity(d): d.name for d in source.documents if d.path}
    twins = {
        document.name: by_name.get((identity(document), document.name))
        or by_file.get(identity(document))
        for document in suspect.documents
    }
    if not any(twins.values()):
        return {}
    places = {(s.document, s.start): place for place, s in enumerate(source.sentences)}
    return {
        query: places[twin, sentence.start]
        for query, sentence in enumerate(suspect.sentences)
        if (twin := twins.get(sentence.document)) and (twin, sentence.start) in places
    }
