"""Follows matches from pair to pair, so that one passage is seen in all the works that have it."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from quasiphrase.data.document import Sentence, Span
from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.hybrid.shelf.stacks import Volume
from quasiphrase.hybrid.survey.result import Witness

_MOST_JOINED = 4  # sentences, so that two editions are not one passage
_MOST_STEP = 2


@dataclass
class Thread:
    """One sentence of each of some documents, and the matches that connect them."""

    places: dict[str, int]
    matches: list[Pair]


class Follower:
    """Knows some matches, and the sentences at and between them."""

    def __init__(self, volumes: Mapping[str, Volume], matches: Sequence[Pair]) -> None:
        """The *volumes* are in the shelf's order."""
        self._matches = matches
        self._order = {name: number for number, name in enumerate(volumes)}
        sides = defaultdict(list)
        for side in (side for match in matches for side in (match.suspect, match.source)):
            sides[side.document].append(side)
        self._sentences = {
            name: _around(own, volumes[name].corpus().sentences) for name, own in sides.items()
        }

    def threads(self) -> list[Thread]:
        """Connect the strongest matches first, and never two sentences of one document.

        Otherwise each sentence that a translator split would chain a whole book into one thread.
        """
        at: dict[tuple[str, int], Thread] = {}
        for match in sorted(self._matches, key=lambda match: -match.logit):
            ends = [self._middle(side) for side in (match.suspect, match.source)]
            one, other = (at.setdefault(end, Thread(dict([end]), [])) for end in ends)
            if one is not other and one.places.keys().isdisjoint(other.places):
                one.places |= other.places
                one.matches += other.matches
                at.update(dict.fromkeys(other.places.items(), one))
            if at[ends[1]] is one:
                one.matches.append(match)
        return list({id(thread): thread for thread in at.values() if thread.matches}.values())

    def passages(self, threads: Iterable[Thread]) -> Iterator[list[Thread]]:
        """Join the threads that follow each other in all the same documents."""
        alike = defaultdict(list)
        for thread in threads:
            alike[tuple(sorted(thread.places, key=self._order.__getitem__))].append(thread)
        for names, group in alike.items():
            run: list[Thread] = []
            for thread in sorted(group, key=lambda thread: thread.places[names[0]]):
                steps = (thread.places[name] - run[-1].places[name] for name in names)
                parted = run and any(not 0 < step <= _MOST_STEP for step in steps)
                if parted or len(run) == _MOST_JOINED:
                    yield run
                    run = []
                run.append(thread)
            yield run

    def witnesses(self, run: Sequence[Thread]) -> tuple[Witness, ...]:
        """Return what each document has of a passage."""
        matches = sorted((one for thread in run for one in thread.matches), key=lambda m: -m.logit)
        names = sorted(run[0].places, key=self._order.__getitem__)
        return tuple(self._witness(name, matches) for name in names)

    def _witness(self, name: str, matches: Sequence[Pair]) -> Witness:
        own = [(m, s) for m in matches for s in (m.suspect, m.source) if s.document == name]
        known = self._sentences[name]
        first = _place(known, min(side.start for _, side in own))
        last = _place(known, max(side.end for _, side in own) - 1)
        linked = {span for match, side in own for span in _linked(match, side)}
        return Witness(tuple(known[first : last + 1]), tuple(sorted(linked)), own[0][0])

    def _middle(self, side: Sentence) -> tuple[str, int]:
        """A match may be of a clause, or of several sentences."""
        known = self._sentences[side.document]
        return side.document, known[_place(known, (side.start + side.end) // 2)].position


def _around(sides: Iterable[Sentence], sentences: Sequence[Sentence]) -> list[Sentence]:
    """Return the sentences that the *sides* overlap, and those that a passage may step over."""
    spans = ((_place(sentences, side.start), _place(sentences, side.end - 1)) for side in sides)
    wanted = {place for first, last in spans for place in range(first, last + _MOST_STEP)}
    return [sentence for place, sentence in enumerate(sentences) if place in wanted]


def _place(sentences: Sequence[Sentence], offset: int) -> int:
    return max(bisect_right(sentences, offset, key=lambda one: one.start) - 1, 0)


def _linked(match: Pair, side: Sentence) -> Iterator[Span]:
    is_suspect = side is match.suspect
    tokens = (match.suspect_analysis if is_suspect else match.source_analysis).tokens
    for link in match.links:
        token = tokens[link.suspect if is_suspect else link.source]
        if token.is_content:
            start, end = side.original_span((token.start, token.end))
            yield side.start + start, side.start + end
