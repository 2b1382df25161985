"""Runs `find` on each pair of a shelf's documents, holding only those that it lately needed."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, combinations

from quasiphrase.data.document import Corpus
from quasiphrase.data.progress import Advance, progress, watch
from quasiphrase.hybrid.core.findings import Findings, Verdict
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.judge.matches import Selection
from quasiphrase.hybrid.pipeline import Pipeline
from quasiphrase.hybrid.shelf import stacks
from quasiphrase.hybrid.shelf.holdings import Analysed
from quasiphrase.hybrid.shelf.stacks import Volume, in_lots
from quasiphrase.hybrid.survey.dates import is_earlier
from quasiphrase.parsers.sentences.corpus import ReadOptions

_SUGGESTIVE = 0.1  # A p-value.
_FEWEST_AS_SUSPECT = 5
_FEWEST_SCREENED = 3  # For fewer sources, one more search saves nothing.


class Pairing:
    """The documents by name, in the shelf's order."""

    def __init__(
        self, pipeline: Pipeline, volumes: Mapping[str, Volume], options: ReadOptions
    ) -> None:
        self._pipeline, self._volumes, self._options = pipeline, volumes, options
        self._held: dict[str, Text] = {}

    def compare(
        self, selection: Selection, screen: bool
    ) -> Iterator[tuple[str, Verdict, Findings | None]]:
        """Yield the suspect, the verdict and any findings of each pair.

        To *screen* is to search each suspect in all of its sources at once, and then singly in
        only those that show anything. That costs a search a document, and not one a pair.
        """
        volumes, sources = self._volumes, defaultdict(list)
        for one, other in combinations(volumes, 2):
            suspect, source = self._sides(one, other)
            sources[suspect].append(source)
        screened = [name for name in sources if screen and len(sources[name]) >= _FEWEST_SCREENED]
        lots = [
            (name, [volume.name for volume in lot])
            for name in screened
            for lot in in_lots(volumes[source] for source in sources[name])
        ]
        with progress("Screening", sum(volumes[name].size for name, _ in lots)) as advance:
            for name, lot in lots:
                settled = _settled(self._find(name, lot, Selection(), advance))
                sources[name] = [one for one in sources[name] if one not in settled]
                yield from ((name, verdict, None) for verdict in settled.values())
        total = sum(volumes[name].size * len(others) for name, others in sources.items())
        with progress("Comparing pairs", total) as advance:
            for name, others in sources.items():
                for source in others:
                    found = self._find(name, [source], selection, advance)
                    yield name, found.sources[0], found
                    del found  # Or it would be held throughout the next search.

    def _fetch(self, names: Sequence[str]) -> list[Text]:
        """Return some documents, after letting go of those that were needed longest ago."""
        held = self._held
        excess = sum(self._volumes[name].size for name in {*held, *names}) - stacks.MOST_HELD
        for name in list(held):
            if excess > 0 and name not in names:
                excess -= len(held.pop(name))
        for name in names:
            held[name] = held.pop(name) if name in held else self._volumes[name].text()
        return [held[name] for name in names]

    def _sides(self, one: str, other: str) -> tuple[str, str]:
        """The later is the suspect, or else the shorter. No match has a say, so p stays true."""
        first, second = self._volumes[one], self._volumes[other]
        shorter = (one, other) if first.size < second.size else (other, one)
        if min(first.size, second.size) < _FEWEST_AS_SUSPECT:
            return shorter[1], shorter[0]
        is_dated = is_earlier(first.document, second.document)
        return (other, one) if is_dated else shorter

    def _find(
        self, name: str, sources: Sequence[str], selection: Selection, advance: Advance
    ) -> Findings:
        (suspect, *others), counted = self._fetch([name, *sources]), 0

        def count(_: str, done: int, total: int | None) -> None:
            nonlocal counted
            reached = max(counted, done if total == len(suspect) else 0)
            advance(reached - counted)
            counted = reached

        texts = suspect, _joined(others)
        inputs = Analysed([name], sources, (), self._options, self._options, texts)
        with watch(count):
            found = self._pipeline.find(inputs, selection)
        advance(len(suspect) - counted)
        return found


def is_suggestive(verdict: Verdict) -> bool:
    """Whether a pair is related, or not far from it."""
    return bool(verdict.related) or (verdict.p_value is not None and verdict.p_value <= _SUGGESTIVE)


def _settled(found: Findings) -> dict[str, Verdict]:
    """Return the verdicts on the sources that show nothing worth a search of their own."""
    # No verdict counts a quotation, but it may be a commonplace to follow.
    quoted = {s.document for m in found.matches if m.quotation for s in (m.source, *m.also_at)}
    return {
        one.document: one
        for one in found.sources
        if not (one.strong_matches or is_suggestive(one) or one.document in quoted)
    }


def _joined(texts: Sequence[Text]) -> Text:
    documents = tuple(text.corpus.documents[0] for text in texts)
    sentences = tuple(chain.from_iterable(text.sentences for text in texts))
    return Text(Corpus(documents, sentences), [one for text in texts for one in text.analyses])
