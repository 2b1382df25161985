"""Write printed pages out as one text."""

from collections.abc import Sequence
from itertools import pairwise

from quasiphrase.data.document import Document, Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout.sheet import ends_sentence
from quasiphrase.data.readers.printed.columns import reading_order
from quasiphrase.data.readers.printed.footnotes import LABEL, Footnotes, is_call
from quasiphrase.data.readers.printed.initials import join_initials
from quasiphrase.data.readers.printed.page import Line, Page, text_size

_HEADING_SIZE = 1.15
_MOST_HEADING_LINES = 7
_PARAGRAPH_GAP = 1.4
_FAR_IN = 12


def write_pages(pages: Sequence[Page], path: str, kind: str) -> Document:
    """Return the pages, parted by form feeds, with their footnotes moved to the end."""
    size = text_size(line for page in pages for line in page.lines)
    join_initials(pages, size)
    pages = [page._replace(lines=reading_order(page.lines, size)) for page in pages]
    footnotes, writer = Footnotes(pages, size), _Writer(size, _sizes_are_exact(pages, size))
    for place, page in enumerate(pages):
        writer.write("\f" if place else "")
        writer.pages.append((writer.length, page.label))
        writer.write_page(footnotes.take(page))
    body_end = writer.length
    writer.write("\f" if footnotes.notes else "")
    for note in footnotes.notes:
        writer.write_note(note)
    return Document(
        path,
        "".join(writer.pieces),
        "",
        format=kind,
        extracted=True,
        omitted=regions.flatten(writer.omitted),
        parts=regions.flatten([Region(body_end, writer.length, regions.NOTES)]),
        pages=regions.successive(writer.pages, writer.length),
    )


def _sizes_are_exact(pages: Sequence[Page], size: float) -> bool:
    """Sizes that OCR has guessed are too uneven to show a heading."""
    near = [x.size for page in pages for x in page.lines if abs(x.size - size) < 0.08 * size]
    return near.count(size) > len(near) / 2


class _Writer:
    def __init__(self, size: float, exact: bool) -> None:
        self._size, self._exact = size, exact
        self.pieces: list[str] = []
        self.length = 0
        self.omitted: list[Region] = []
        self.pages: list[tuple[int, str | None]] = []

    def write(self, text: str, omit: str | None = None) -> None:
        if omit:
            self.omitted.append(Region(self.length, self.length + len(text), omit))
        self.pieces.append(text)
        self.length += len(text)

    def write_page(self, lines: Sequence[Line]) -> None:
        text = [line for line in lines if not line.kind]
        drops = (below.baseline - above.baseline for above, below in pairwise(text))
        usual = sorted(drop for drop in drops if drop > 0.8 * self._size) or [self._size]
        leading = usual[len(usual) // 4]
        large_print = sum(map(self._is_large, text)) > _MOST_HEADING_LINES
        opening = {below for above, below in pairwise(text) if self._parts(above, below, leading)}
        far_in = [
            below
            for above, below in pairwise(text[-3:])
            if above.baseline < below.baseline and below.left - above.left > _FAR_IN * self._size
        ]
        for line in lines:
            self.write("\n" * (line in opening))
            # As in plain text, where a catchword is known by its place.
            if line in far_in:
                self.write(" " * 3 * _FAR_IN)
            heads = self._is_large(line) and len(line.text) > 1 and not large_print
            self._write_line(line, line.kind or (regions.HEADING if heads else None))

    def write_note(self, note: Sequence[tuple[str, Line]]) -> None:
        self.write("\n")
        if not is_call(note[0][1], 0) and (label := LABEL.match(note[0][1].text)):
            end = self.length + len(label[0].rstrip())
            self.omitted.append(Region(self.length, end, regions.NOTE_MARKER))
        for page, line in note:
            if page != self.pages[-1][1] or line is note[0][1]:
                self.pages.append((self.length, page))
            self._write_line(line, None)

    def _write_line(self, line: Line, omit: str | None) -> None:
        if omit:
            self.write(line.text, omit)
        for place, word in enumerate(() if omit else line.words):
            self.write(" " * (word.spaced and place > 0))
            self.write(word.text, regions.NOTE_MARKER if is_call(line, place) else None)
        self.write("\n")

    def _is_large(self, line: Line) -> bool:
        return self._exact and line.size > _HEADING_SIZE * self._size

    def _parts(self, above: Line, below: Line, leading: float) -> bool:
        """Whether a paragraph begins between two lines."""
        scale = max(below.size / self._size, 1) if self._exact else 1
        if below.baseline - above.baseline > _PARAGRAPH_GAP * leading * scale:
            return True
        indented = self._size / 2 < below.left - above.left < 4 * self._size
        return (below.opens or (indented and above.right < below.right)) and ends_sentence(
            above.text
        )
