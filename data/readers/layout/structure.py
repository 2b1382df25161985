"""Put the layout rules together."""

from dataclasses import replace

from quasiphrase.data.document import Document
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout.contents import mark_contents, mark_page_lists
from quasiphrase.data.readers.layout.gutenberg import mark_gutenberg
from quasiphrase.data.readers.layout.headings import find_chapters, mark_headings
from quasiphrase.data.readers.layout.markers import inline_marks
from quasiphrase.data.readers.layout.pages import mark_pages
from quasiphrase.data.readers.layout.parts import find_footnotes, find_sections
from quasiphrase.data.readers.layout.sheet import marked_regions, read_lines
from quasiphrase.data.readers.layout.speakers import speaker_labels


def find_structure(document: Document) -> Document:
    """Add what the lines of *document* reveal to what its markup has already said."""
    text = document.text
    if "\n" not in text.strip():
        omitted = regions.flatten([*document.omitted, *inline_marks(text)])
        return replace(document, omitted=omitted)
    document = mark_gutenberg(document)
    marked_up = [region for region in document.omitted if region.label == regions.HEADING]
    lines = read_lines(text, document.omitted)
    mark_page_lists(lines)
    pages = mark_pages(text, lines, document.pages)
    speakers = speaker_labels(lines)
    mark_headings(lines, guess_titles=len(marked_up) < 2)
    mark_contents(lines)
    if all(line.kind for line in lines):  # Nothing but headings: then they are the text.
        lines, speakers = read_lines(text, document.omitted), []
    footnotes, note_labels = find_footnotes(text, lines)
    found = [*marked_regions(lines), *speakers, *note_labels, *inline_marks(text)]
    sections = regions.overlay(find_sections(lines), document.parts)
    return replace(
        document,
        omitted=regions.flatten([*found, *document.omitted]),
        parts=regions.overlay(sections, footnotes),
        chapters=document.chapters or find_chapters(lines, len(text), marked_up),
        pages=pages,
    )
