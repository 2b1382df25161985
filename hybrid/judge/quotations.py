"""Matches that both texts may owe to a third, and that so prove no tie between the two."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property

from quasiphrase.data.analysis import Token
from quasiphrase.data.document import Span
from quasiphrase.hybrid.core.pair import Quotation
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.judge.ranking import Candidate
from quasiphrase.hybrid.judge.scripture import Scripture

_MOST = 0.6
_BIBLE_SHARE, _BIBLE_SAMPLE = 0.75, 40
_LONGEST_QUOTATION = 2000
_QUOTED = re.compile(
    r"""“[^“”]+”|«[^«»]+»|„[^„“”]+[“”]
    |(?<![\w.,;!?])"(?=\S)[^"]+"
    |(?<![\w.,;!?])[‘'](?!t(?:is|was|will|were|would)\b)(?=\w)(?:[^‘’']|[’'](?=\w))+[’'](?!\w)""",
    re.VERBOSE | re.IGNORECASE,
)


class Quotations:
    """Says why a match may come from a third text, if it may."""

    def __init__(
        self, suspect: Text, source: Text, commonplaces: Collection[tuple[int, int]] = ()
    ) -> None:
        """*commonplaces* are the (suspect, source) pairs that a control text matches as well."""
        scripture = Scripture.shipped()
        self._suspect, self._source = _Quoting(suspect, scripture), _Quoting(source, scripture)
        self._commonplaces = commonplaces

    def kind(self, candidate: Candidate) -> Quotation | None:
        """Judge by the words that the two sentences share, not by those around them."""
        if (candidate.suspect, candidate.source) in self._commonplaces:
            return "control"
        pair = candidate.pair
        links = [k for k in pair.links if pair.suspect_analysis.tokens[k.suspect].is_content]
        ours = [pair.suspect_analysis.tokens[link.suspect] for link in links]
        theirs = [pair.source_analysis.tokens[link.source] for link in links]
        sides = (self._suspect, candidate.suspect, ours), (self._source, candidate.source, theirs)
        if any(text.in_scripture(index, words) for text, index, words in sides):
            # Someone who searches a Bible is looking for just these.
            return None if any(text.is_bible(index) for text, index, _ in sides) else "scripture"
        return "quoted" if all(text.in_quotes(i, words) for text, i, words in sides) else None


class _Quoting:
    def __init__(self, side: Text, scripture: Scripture) -> None:
        self._sentences, self._scripture = side.sentences, scripture
        self._documents = {document.name: document for document in side.corpus.documents}
        self._bibles: dict[str, bool] = {}

    def in_scripture(self, index: int, words: Sequence[Token]) -> bool:
        spans = self._scripture.spans(self._sentences[index].clean)
        return _mostly_within([word.start for word in words], spans)

    def in_quotes(self, index: int, words: Sequence[Token]) -> bool:
        sentence = self._sentences[index]
        text = self._documents[sentence.document].text
        earliest = max(0, sentence.start - _LONGEST_QUOTATION)
        latest = sentence.end + _LONGEST_QUOTATION
        start = max(earliest, text.rfind("\n\n", earliest, sentence.start))
        end = text.find("\n\n", sentence.end, latest)
        spans = [
            found.span() for found in _QUOTED.finditer(text, start, latest if end < 0 else end)
        ]
        places = [sentence.start + sentence.original_span((w.start, w.end))[0] for w in words]
        return _mostly_within(places, spans)

    def is_bible(self, index: int) -> bool:
        name = self._sentences[index].document
        if name not in self._bibles:
            texts = self._by_document[name]
            sample = texts[:: max(1, len(texts) // _BIBLE_SAMPLE)]
            quoted = sum(end - start for t in sample for start, end in self._scripture.spans(t))
            self._bibles[name] = quoted >= _BIBLE_SHARE * sum(map(len, sample))
        return self._bibles[name]

    @cached_property
    def _by_document(self) -> dict[str, list[str]]:
        texts: dict[str, list[str]] = {}
        for sentence in self._sentences:
            texts.setdefault(sentence.document, []).append(sentence.clean)
        return texts


def _mostly_within(places: Sequence[int], spans: Sequence[Span]) -> bool:
    inside = sum(any(start <= place < end for start, end in spans) for place in places)
    return inside > 0 and inside >= _MOST * len(places)
