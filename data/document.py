"""Documents and their sentences, with offsets into the text as it was read."""

import unicodedata
from bisect import bisect_right
from collections import Counter
from dataclasses import dataclass, field

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Region:
    """A labelled stretch of a document's text."""

    start: int
    end: int
    label: str


@dataclass(frozen=True, slots=True)
class Location:
    """Where a sentence stands, as far as its file says."""

    chapter: str | None = None
    page: str | None = None
    line: int | None = None

    def __str__(self) -> str:
        parts = (self.chapter, self.page and f"p. {self.page}", self.line and f"line {self.line}")
        return ", ".join(part for part in parts if part)


@dataclass(frozen=True)
class Document:
    """One text. Every offset counts characters of `text`."""

    name: str
    """The file's path as given, or a record's id."""
    text: str = field(repr=False)
    language: str = "en"
    author: str | None = None
    title: str | None = None
    date: str | None = None
    path: str | None = None
    """The file that held it, as given."""
    checksum: str | None = None
    """SHA-256 of that file."""
    format: str = "text"
    encoding: str | None = None
    extracted: bool = False
    """Whether `text` was drawn out of markup, so that offsets need a saved copy of it."""
    omitted: tuple[Region, ...] = field(default=(), repr=False)
    """What matching leaves out, labelled by kind: boilerplate, headings and so on."""
    parts: tuple[Region, ...] = field(default=(), repr=False)
    """The stretches that are not the body, labelled as `Sentence.part` is."""
    chapters: tuple[Region, ...] = field(default=(), repr=False)
    pages: tuple[Region, ...] = field(default=(), repr=False)
    lines: tuple[Region, ...] = field(default=(), repr=False)
    """For extracted text, the stretches whose first line has a number in the file."""
    line: int | None = None
    """For a record, its line in the file."""
    translator: str | None = None

    def omitted_words(self) -> dict[str, int]:
        """Count the words left out of matching, by kind."""
        counts: Counter[str] = Counter()
        for region in self.omitted:
            counts[region.label] += len(self.text[region.start : region.end].split())
        return dict(counts.most_common())


@dataclass(frozen=True, slots=True)
class Sentence:
    """One unit of matching."""

    document: str
    start: int
    end: int
    text: str
    """Exactly ``document.text[start:end]``."""
    clean: str
    """The form that is analysed: one line, plain letters, no note markers."""
    language: str
    """The language that it is analysed in."""
    position: int = 0
    """How many sentences of its document come before it."""
    offsets: tuple[int, ...] = field(default=(), repr=False)
    """The places in `clean` where it stops keeping step with `text`, then those in `text`."""
    location: Location = Location()
    part: str = "body"
    """``body``, or the editor's part that it lies in: ``notes``, ``index``, ``front``, ``back``."""
    foreign: str | None = None
    """Its own language, where that is not its document's."""

    def original_span(self, span: Span) -> Span:
        """Map a span of `clean` to the span of `text` that it came from."""
        if not self.offsets:
            return span
        start, end = self._original_place(span[0]), self._original_place(span[1] - 1) + 1
        while end < len(self.text) and unicodedata.combining(self.text[end]):
            end += 1
        return start, end

    def _original_place(self, place: int) -> int:
        steps = len(self.offsets) // 2
        step = bisect_right(self.offsets, place, hi=steps) - 1
        return place if step < 0 else self.offsets[steps + step] + place - self.offsets[step]


@dataclass(frozen=True)
class Corpus:
    """The documents of one side of a search, and their sentences in reading order."""

    documents: tuple[Document, ...]
    sentences: tuple[Sentence, ...] = field(repr=False)
    warnings: tuple[str, ...] = ()
    """Files and records that were skipped, each with its reason."""
