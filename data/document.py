"""Documents and their sentences, with offsets into the text as it was read."""

from dataclasses import dataclass, field

Span = tuple[int, int]


@dataclass(frozen=True)
class Region:
    """A labelled stretch of a document's text."""

    start: int
    end: int
    label: str


@dataclass(frozen=True)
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


@dataclass(frozen=True)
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
    """For each character of `clean`, its place in `text`. Empty if they are the same."""
    location: Location = Location()
    part: str = "body"
    """``body``, or the editor's part that it lies in: ``notes``, ``index``, ``front``, ``back``."""
    foreign: str | None = None
    """Its own language, where that is not its document's."""

    def original_span(self, span: Span) -> Span:
        """Map a span of `clean` to the span of `text` that it came from."""
        if not self.offsets:
            return span
        return self.offsets[span[0]], self.offsets[span[1] - 1] + 1


@dataclass(frozen=True)
class Corpus:
    """The documents of one side of a search, and their sentences in reading order."""

    documents: tuple[Document, ...]
    sentences: tuple[Sentence, ...] = field(repr=False)
    warnings: tuple[str, ...] = ()
    """Files and records that were skipped, each with its reason."""
