"""Documents and their sentences, with offsets into the text as it was read."""

import re
import unicodedata
from bisect import bisect_right
from collections import Counter, defaultdict
from copy import copy
from dataclasses import dataclass, field, fields
from typing import Self

Span = tuple[int, int]

_SMALL_STEPS = re.compile(r"(?:(?:^|, )(?:§|Stanza|Verse|Paragraph) [\w.]+)+$")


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
    """The whole path of divisions, as in ``Act V, Scene III`` or ``Chapter XI, § 138``."""
    page: str | None = None
    line: int | None = None
    """Its first line, counted in the file unless `edition_line`."""
    edition_line: bool = False
    """Whether `line` is the number that the edition gives, and so is fit to cite."""
    last_line: int | None = None
    """The edition's number for its last line, if that is another."""

    @property
    def division(self) -> str | None:
        """The path less its numbered sections, stanzas and verses, which an argument runs across.

        >>> Location("Chapter XI, § 138").division
        'Chapter XI'
        """
        return _SMALL_STEPS.sub("", self.chapter or "") or None

    @property
    def lines(self) -> str | None:
        """Its lines in words, such as ``lines 94–96`` or ``file line 3101``."""
        if self.line is None:
            return None
        if not self.edition_line:
            return f"file line {self.line}"
        return f"lines {self.line}–{self.last_line}" if self.last_line else f"line {self.line}"

    def __str__(self) -> str:
        pages = self.page and f"{'pp.' if '–' in self.page else 'p.'} {self.page}"
        return ", ".join(filter(None, (self.chapter, pages, self.lines)))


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
    """The date of the work or of its edition, never that of the file."""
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
    released: str | None = None
    """When the e-text was released or the file was made."""
    headings: tuple[Region, ...] = field(default=(), repr=False)
    """The headings whose level the markup gives, labelled with it."""
    edition_lines: tuple[Region, ...] = field(default=(), repr=False)
    """The lines that the edition numbers, each labelled with its number or, if unsure, a range."""
    speeches: tuple[Region, ...] = field(default=(), repr=False)
    """Labelled with who speaks."""
    verse: tuple[Region, ...] = field(default=(), repr=False)
    """The stretches whose line ends are the poet's."""

    def with_facts(self, **facts: str | None) -> Self:
        """Return a copy with another name, date or the like. A text on the disk stays there."""
        vars(changed := copy(self)).update(facts)
        return changed

    def omitted_words(self) -> dict[str, int]:
        """Count the words left out of matching, by kind."""
        counts: Counter[str] = Counter()
        text = self.text if self.omitted else ""
        for region in self.omitted:
            counts[region.label] += len(text[region.start : region.end].split())
        return dict(counts.most_common())


LAYOUT = tuple(one.name for one in fields(Document) if one.type == tuple[Region, ...])
"""The fields of a `Document` that hold regions."""


@dataclass(frozen=True, slots=True)
class Sentence:
    """One unit of matching."""

    document: str
    start: int
    end: int
    text: str
    """Exactly ``document.text[start:end]``."""
    clean: str
    """The form that is analysed: one line, modern spelling, no note markers."""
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
    speaker: str | None = None
    """Who says it, in a play or a dialogue."""
    verse: bool = False
    """Whether the line ends in `text` are the poet's, and so belong in a quotation."""
    printed: str | None = field(default=None, repr=False)
    """`clean` as it was before its spelling was made modern, if that changed it."""

    def quoted(self, line_break: str = "\n") -> str:
        """Return `text` as it is quoted: prose on one line, and verse line by line."""
        lines = (" ".join(line.split()) for line in self.text.splitlines())
        return (line_break if self.verse else " ").join(filter(None, lines))

    def overlaps(self, other: "Sentence") -> bool:
        """Tell whether the two share any of one document's text."""
        return self.document == other.document and self.start < other.end and other.start < self.end

    def original_span(self, span: Span) -> Span:
        """Map a span of `clean` to the span of `text` that it came from."""
        if not self.offsets:
            return span
        start, end = self.original_place(span[0]), self.original_place(span[1] - 1) + 1
        if self.printed and self.clean[span[1] - 1 : span[1]].isalpha():
            # A respelt word may be shorter than the printed one.
            ends_word = not self.clean[span[1] : span[1] + 1].isalpha()
            while ends_word and self.text[end : end + 1].isalpha():
                end += 1
        while end < len(self.text) and unicodedata.combining(self.text[end]):
            end += 1
        return start, end

    def original_place(self, place: int) -> int:
        """Map a character of `clean` to the one of `text` that it came from."""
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

    def separated(self) -> list["Corpus"]:
        """Return each document with its sentences."""
        own = defaultdict(list)
        for sentence in self.sentences:
            own[sentence.document].append(sentence)
        return [Corpus((one,), tuple(own[one.name])) for one in self.documents]
