"""Write out the text of a tree, and note where its headings, notes and pages fall."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from quasiphrase.data.document import Document, Region
from quasiphrase.data.readers import limits, regions
from quasiphrase.data.readers.layout.lineation import Counted, with_edition_lines
from quasiphrase.data.readers.markup.xml import Element, entity_text, too_deep

LINE, PARAGRAPH = 1, 2
_SPACE = re.compile(r"[ \t\r\n]+")


@dataclass(frozen=True)
class Role:
    """What an element means for the text."""

    breaks: int = 0
    """How many line ends set it off: `LINE` or `PARAGRAPH`."""
    skip: bool = False
    """Whether its content is no part of the text."""
    insert: str = ""
    """Text that stands for it, before its content."""
    joins: bool = False
    """Whether a word goes on across it, whatever space lies around it."""
    verbatim: bool = False
    aside: bool = False
    """Whether it interrupts its paragraph, and so is written after it."""
    omit: str | None = None
    part: str | None = None
    level: int | None = None
    """Of a heading: 1 for the outermost, and 0 for the work's title."""
    chapter: str | None = None
    """Its path. That of an empty element lasts to the end of the division around it."""
    speaker: str | None = None
    page: str | None = None
    line: str | None = None
    """The line of the file on which it begins."""
    edition_line: int | None = None
    """For a line that the edition counts, its number, or 0 if it bears none."""
    shared: bool = False
    """Whether that line completes the one before."""
    verse: bool = False


INLINE, BLOCK, SKIP = Role(), Role(PARAGRAPH), Role(skip=True)
HEADING = Role(PARAGRAPH, omit=regions.HEADING)
NOTE = Role(PARAGRAPH, part=regions.NOTES)
NOTE_MARKER = Role(omit=regions.NOTE_MARKER)
LIST_ITEM = Role(PARAGRAPH, insert="• ")
LINE_BREAK = Role(insert="\n")


class TextBuilder:
    """Collects paragraphs, with a blank line between them."""

    def __init__(self, path: str, role_of: Callable[[Element], Role]) -> None:
        self._path, self._role_of = path, role_of
        self._pieces: list[str] = []
        self._length = 0
        self._breaks, self._space, self._joining, self._bullet = 0, False, False, False
        self._asides: list[tuple[Element, Role]] = []
        self._omitted: list[Region] = []
        self._parts: list[Region] = []
        self._chapters: list[Region] = []
        self._lines: list[Region] = []
        self._counted: list[Counted] = []
        self._milestones: list[tuple[int, str]] = []
        self._division_edges: list[int] = []
        self._speeches: list[Region] = []
        self._verse: list[Region] = []
        self._headings: list[Region] = []
        self._pages: list[tuple[int, str | None]] = []

    def add(self, root: Element) -> None:
        """Append the text of a tree."""
        self._visit(root, self._role_of(root), 1, verbatim=False)
        self._write_asides(1)
        self._breaks = PARAGRAPH

    def document(self, kind: str) -> Document:
        """Return all that has been added."""
        text = "".join(self._pieces) + "\n"

        def tight(found: list[Region]) -> list[Region]:
            return [_without_leading_space(text, region) for region in found]

        self._end_milestones(0)
        document = Document(
            self._path,
            text,
            "",
            format=kind,
            extracted=True,
            omitted=regions.flatten(tight(self._omitted)),
            parts=_innermost(tight(self._parts)),
            chapters=_innermost(tight(self._chapters)),
            pages=regions.successive(self._pages, len(text)),
            lines=_innermost(tight(self._lines)),
            speeches=_innermost(tight(self._speeches)),
            headings=regions.flatten(tight(self._headings)),
            verse=regions.flatten(tight(self._verse)),
        )
        return with_edition_lines(document, self._counted, self._division_edges)

    def _visit(self, element: Element, role: Role, depth: int, verbatim: bool) -> None:
        if depth > limits.XML_DEPTH:
            raise too_deep(self._path)
        start = self._open(role)
        verbatim = verbatim or role.verbatim
        if not role.skip:
            self._write(element.text, verbatim)
            for child in element:
                if not isinstance(child.tag, str):
                    self._write(entity_text(child), verbatim)
                elif (inner := self._role_of(child)).aside:
                    self._space = self._space or inner.omit == regions.DIRECTION
                    self._asides.append((child, replace(inner, aside=False, page=self._page())))
                else:
                    self._visit(child, inner, depth + 1, verbatim)
                self._write(child.tail, verbatim)
        self._close(role, start)
        if role.breaks == PARAGRAPH:
            self._write_asides(depth)

    def _open(self, role: Role) -> int:
        if not self._bullet:
            self._breaks = max(self._breaks, role.breaks)
        if role.page:
            self._pages.append((self._length, role.page))
        start = self._length
        if role.joins:
            self._space, self._joining = False, True
        elif role.insert == "\n":
            self._breaks = min(self._breaks + 1, PARAGRAPH)
        elif role.insert:
            self._write(role.insert, verbatim=False)
            self._bullet = role.breaks > 0
        return start

    def _close(self, role: Role, start: int) -> None:
        self._breaks = max(self._breaks, role.breaks)
        self._bullet = self._bullet and not role.breaks
        if role.edition_line is not None:
            self._counted.append(
                Counted(start, self._length, role.edition_line or None, role.shared)
            )
        if role.chapter and start == self._length:
            self._milestones.append((start, role.chapter))
        elif role.chapter is not None:
            self._division_edges += [start, self._length]
            self._end_milestones(start)
        labels = (
            (self._omitted, role.omit),
            (self._parts, role.part),
            (self._chapters, role.chapter),
            (self._lines, role.line),
            (self._speeches, role.speaker),
            (self._headings, None if role.level is None else str(role.level)),
            (self._verse, "verse" if role.verse else None),
        )
        for found, label in labels:
            if label and start < self._length:
                found.append(Region(start, self._length, label))

    def _end_milestones(self, start: int) -> None:
        inside = [milestone for milestone in self._milestones if milestone[0] >= start]
        self._chapters += regions.successive(inside, self._length)
        del self._milestones[len(self._milestones) - len(inside) :]

    def _write_asides(self, depth: int) -> None:
        asides, self._asides = self._asides, []
        page = self._page()
        for element, role in asides:
            self._visit(element, role, depth + 2, verbatim=False)
        if page != self._page():
            self._pages.append((self._length, page))

    def _page(self) -> str | None:
        return self._pages[-1][1] if self._pages else None

    def _write(self, text: str | None, verbatim: bool) -> None:
        if not text:
            return
        words = text if verbatim else _SPACE.sub(" ", text).strip(" ")
        self._space = self._space or (not verbatim and text[0] in " \t\r\n")
        if not words:
            return
        gap = "\n" * self._breaks or " " * (self._space and not self._joining)
        self._pieces.append((gap if self._length else "") + words)
        self._length += len(self._pieces[-1])
        self._breaks, self._joining, self._bullet = 0, False, False
        self._space = not verbatim and text[-1] in " \t\r\n"


def _without_leading_space(text: str, region: Region) -> Region:
    start = region.start
    while start < region.end and text[start].isspace():
        start += 1
    return Region(start, region.end, region.label)


def _innermost(nested: list[Region]) -> tuple[Region, ...]:
    """Flatten regions that lie inside one another, so that the inner ones show."""
    flat: list[Region] = []
    held: list[Region] = []
    place = 0
    last = max((region.end for region in nested), default=0)
    # Inner elements close first, so of two with one extent the later is the outer.
    ordered = sorted(nested, key=lambda region: (-region.start, region.end))[::-1]
    for region in [*ordered, Region(last, last, "")]:
        while held and place < region.start:
            end = min(held[-1].end, region.start)
            if place < end:
                flat.append(Region(place, end, held[-1].label))
                place = end
            if held[-1].end <= place:
                held.pop()
        place = region.start
        held.append(region)
    return tuple(flat)
