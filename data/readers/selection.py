"""Pick part of a book by its opening and closing words."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate

from quasiphrase.data.document import Document, Region, Span
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.content import Warn
from quasiphrase.errors import ConfigError
from quasiphrase.text import fold

_WORD = re.compile(r"(?:[^\W_]|[\u0300-\u036f])+")
_NOT_SEARCHED = regions.PAGE_FURNITURE | {
    regions.BOILERPLATE,
    regions.CONTENTS,
    regions.NOTE_MARKER,
}
_CLOSING_MARKS = re.compile(r"[^\w\s]*")


class Selection:
    """Leaves out what lies before *start* and after *end*, in each document that has them."""

    def __init__(self, start: str | None, end: str | None) -> None:
        self._start, self._end = start, end
        self._uncut: dict[str, list[str]] = {words: [] for words in (start, end) if words}
        self._found: set[str] = set()

    def apply(self, document: Document, warn: Warn) -> Document:
        """Return *document* with the rest omitted. Case, accents and punctuation do not count."""
        if not self._start and not self._end:
            return document
        words = Words(document)
        opening = self._first(words, self._start, 0, document, warn)
        closing = self._first(words, self._end, opening[0] if opening else 0, document, warn)
        text = document.text
        outside = []
        if opening:
            start = opening[0]
            while start and not text[start - 1].isalnum() and not text[start - 1].isspace():
                start -= 1
            outside.append(Region(0, start, regions.UNSELECTED))
        if closing and (marks := _CLOSING_MARKS.match(text, closing[1])):
            outside.append(Region(marks.end(), len(text), regions.UNSELECTED))
        return replace(document, omitted=regions.overlay(document.omitted, outside))

    def _first(
        self, words: "Words", phrase: str | None, after: int, document: Document, warn: Warn
    ) -> Span | None:
        if not phrase:
            return None
        found = [span for span in words.find(phrase) if span[0] >= after]
        if not found:
            self._uncut[phrase].append(document.name)
            return None
        if len(found) > 1:
            warn(f"{document.name}: {phrase!r} occurs {len(found)} times; the first is taken")
        self._found.add(phrase)
        return found[0]

    def finish(self) -> tuple[str, ...]:
        """Refuse words that were in no document, and warn of the documents that lack them."""
        for phrase in self._uncut:
            if phrase not in self._found:
                where = " after the opening words" if self._start not in (None, phrase) else ""
                raise ConfigError(f"The words {phrase!r} are not in the text{where}. Try fewer.")
        return tuple(
            f"{names[0]}{f' and {len(names) - 1} more' if names[1:] else ''}: not cut, "
            f"for want of the words {phrase!r}"
            for phrase, names in self._uncut.items()
            if names
        )


class Words:
    """A document's words run together, so that line ends and hyphens cannot hide a phrase."""

    def __init__(self, document: Document) -> None:
        hidden = (region for region in document.omitted if region.label in _NOT_SEARCHED)
        found = list(_WORD.finditer(regions.blank_out(document.text, hidden)))
        folded = [fold(word[0]) for word in found]
        self._spans = [word.span() for word in found]
        self._edges = [0, *accumulate(map(len, folded))]
        self._letters = "".join(folded)

    def find(self, phrase: str) -> Iterator[Span]:
        """Yield each place where *phrase* stands as whole words."""
        wanted = "".join(map(fold, _WORD.findall(phrase)))
        for match in re.finditer(re.escape(wanted), self._letters) if wanted else ():
            first, last = (bisect_left(self._edges, edge) for edge in match.span())
            if (self._edges[first], self._edges[last]) == match.span():
                yield self._spans[first][0], self._spans[last - 1][1]
