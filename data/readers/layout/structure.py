"""Put the layout rules together."""

import re
from collections.abc import Sequence
from dataclasses import replace

from quasiphrase.data.document import Document, Location, Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout import titlepage
from quasiphrase.data.readers.layout.contents import mark_contents, mark_page_lists
from quasiphrase.data.readers.layout.directions import find_settings, mark_directions
from quasiphrase.data.readers.layout.gutenberg import mark_gutenberg
from quasiphrase.data.readers.layout.headings import mark_headings
from quasiphrase.data.readers.layout.lineation import margin_numbers
from quasiphrase.data.readers.layout.markers import inline_marks
from quasiphrase.data.readers.layout.marks import find_marks
from quasiphrase.data.readers.layout.numbering import (
    add_small_steps,
    free_section_numbers,
    mark_stanzas,
)
from quasiphrase.data.readers.layout.outline import find_chapters
from quasiphrase.data.readers.layout.pages import mark_pages
from quasiphrase.data.readers.layout.parts import find_footnotes, find_sections
from quasiphrase.data.readers.layout.sheet import marked_regions, read_lines
from quasiphrase.data.readers.layout.speakers import find_speeches, speaker_labels
from quasiphrase.data.readers.layout.verse import find_verse
from quasiphrase.data.readers.naming import plain, tidied

_TITLE = re.compile(r"^ *Title: *(.+)", re.MULTILINE)


def find_structure(document: Document) -> Document:
    """Add what the lines of *document* reveal to what its markup has already said."""
    text, is_record = document.text, document.line is not None
    if "\n" not in text.strip():
        omitted = regions.flatten([*document.omitted, *inline_marks(text)])
        return replace(document if is_record else tidied(document), omitted=omitted)
    document = mark_gutenberg(document)
    marked_up = [region.label for region in document.omitted]
    lines = read_lines(text, document.omitted)
    mark_page_lists(lines)
    pages = mark_pages(text, lines, document.pages)
    mark_stanzas(lines)
    speakers = [] if regions.SPEAKER in marked_up else speaker_labels(lines)
    directions = mark_directions(text, lines, [*speakers, *document.omitted])
    mark_headings(lines, speakers, guess_titles=marked_up.count(regions.HEADING) < 2)
    free_section_numbers(lines)
    mark_contents(lines)
    if all(line.kind for line in lines):  # Nothing but headings: then they are the text.
        lines, speakers, directions = read_lines(text, document.omitted), [], []
    footnotes, note_labels = find_footnotes(text, lines)
    parts = regions.overlay(regions.overlay(find_sections(lines), document.parts), footnotes)

    marks = find_marks(lines, document.headings)
    if not is_record:
        document = titlepage.describe(tidied(document), lines, marks)
    chapters = document.chapters or find_chapters(marks, text, document.title)
    chapters, numbers = add_small_steps(text, lines, chapters, parts)
    chapters = _with_book_titles(_with_moved_notes(chapters, document, pages), document)

    found = [*marked_regions(lines), *speakers, *directions, *numbers, *note_labels]
    omitted = regions.flatten([*document.omitted, *found, *inline_marks(text)])
    speeches, scenes = find_speeches(text, omitted)
    verse = [] if document.verse else find_verse(lines)
    return replace(
        document,
        omitted=regions.overlay(omitted, find_settings(chapters, scenes, speeches, omitted, text)),
        parts=parts,
        chapters=chapters,
        pages=pages,
        speeches=_within(speeches, document.speeches) if document.speeches else tuple(speeches),
        verse=document.verse or tuple(Region(b[0].start, b[-1].end, "verse") for b in verse),
        edition_lines=document.edition_lines or tuple(margin_numbers(verse, _divisions(chapters))),
    )


def _within(speeches: Sequence[Region], marked_up: Sequence[Region]) -> tuple[Region, ...]:
    """Markup says where each speech ends, and its printed label, if it has one, who speaks."""
    printed = {speech.start: speech.label for speech in speeches}
    return tuple(replace(one, label=printed.get(one.start, one.label)) for one in marked_up)


def _divisions(chapters: Sequence[Region]) -> list[int]:
    """Return where each division starts, but for stanzas and the like."""
    starts: dict[str | None, int] = {}
    for chapter in chapters:
        starts.setdefault(Location(chapter.label).division, chapter.start)
    return list(starts.values())


def _with_moved_notes(
    chapters: tuple[Region, ...], document: Document, pages: Sequence[Region]
) -> tuple[Region, ...]:
    """Give the footnotes that a reader wrote after the last page the division of their own page."""
    last = document.parts[-1] if document.parts else None
    if not last or last.label != regions.NOTES or document.text[last.end :].strip():
        return chapters
    printed = {page.label: page for page in pages if page.start < last.start}
    moved = []
    for page in pages:
        if page.start >= last.start and (home := printed.get(page.label)):
            edges = (home.start, min(home.end, last.start) - 1)
            found = {Location(regions.label_at(chapters, edge)).division for edge in edges}
            moved.append(replace(page, label=(found.pop() or "") if len(found) == 1 else ""))
    return tuple(region for region in regions.overlay(chapters, moved) if region.label)


def _with_book_titles(chapters: tuple[Region, ...], document: Document) -> tuple[Region, ...]:
    """In a file of several books, put each one's title at the head of its paths."""
    headers = (r for r in document.omitted if r.label == regions.BOILERPLATE)
    titles = [(r.end, t) for r in headers if (t := _TITLE.search(document.text, r.start, r.end))]
    if len(titles) < 2:
        return chapters
    books = regions.successive(
        [(end, plain(title[1])) for end, title in titles], len(document.text)
    )
    named = (
        replace(chapter, label=f"{book}, {chapter.label}")
        for chapter in chapters
        if (book := regions.label_at(books, chapter.start)) and book != chapter.label
    )
    return regions.overlay(books, named)
