"""Notes, indexes, and front and back matter."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from quasiphrase.data.document import Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout import terms
from quasiphrase.data.readers.layout.sheet import Block, Line, blocks, ends_sentence, joined

_NOTE_LABEL = re.compile(
    r"\[(?:Footnote|Note|Nota|Transcriber's Note)\b[^:\]\n]{0,12}:"
    r"|(?P<call>\[\^?\w{1,4}\]|\{\d+\}|\((?:[*†‡+%#$&@]+|\d{1,3})\)|\[[*†‡+]+\]|[*†‡]+(?=\s?\w)|[¹²³⁰⁴-⁹]+):?"
)
_NUMBERED = re.compile(r"\W?\d{1,4}\b")
_FRONT_REACH = 0.35
_TITLE_PAGE = 2000


class _Heading(NamedTuple):
    start: int
    text: str
    section: str | None
    numbered: bool
    over_notes: bool
    """Whether the paragraph under it opens with a number, as a note does."""


def find_sections(lines: Sequence[Line]) -> list[Region]:
    """Return the parts that headings announce."""
    text = [line for line in lines if line.kind != regions.BOILERPLATE]
    if not text:
        return []
    start, end = text[0].start, text[-1].end
    headings = list(_headings(text))
    found = []
    for place, heading in enumerate(headings):
        depth = (heading.start - start) / (end - start)
        later = headings[place + 1 :] if heading.section else []
        if heading.section == regions.FRONT and depth < 0.5:
            stop = _end_of_front(heading, later, start + _FRONT_REACH * (end - start))
            opening = start if heading.start - start < _TITLE_PAGE and stop else heading.start
            found.append(Region(opening, stop or opening, regions.FRONT))
        elif label := _later_part(heading, depth, later):
            found.append(Region(heading.start, _end_of_part(label, later) or end, label))
    return found


def _headings(lines: Sequence[Line]) -> Iterator[_Heading]:
    found = list(blocks(lines))
    for place, block in enumerate(found):
        opens_contents = block[0].kind == regions.CONTENTS and (
            place == 0 or found[place - 1][0].kind != regions.CONTENTS
        )
        if block[0].kind == regions.HEADING or opens_contents:
            text = joined(block)
            section = regions.CONTENTS if opens_contents else terms.section(text)
            above = found[place - 1] if place else block
            titled = above[0].kind == regions.HEADING and terms.division(joined(above))
            if section == regions.FRONT and titled and titled.rank > 1:
                section = None  # It is the title of a chapter.
            under = next((b[0].text for b in found[place + 1 : place + 4] if not b[0].kind), "")
            numbered = bool(terms.division(text)) or text.rstrip(".") in ("I", "1")
            over_notes = bool(_NUMBERED.match(under))
            yield _Heading(block[0].start, text, section, numbered, over_notes)


def _end_of_front(heading: _Heading, later: Sequence[_Heading], reach: float) -> int | None:
    """An introduction is front matter if the work proper follows, or if it names its editor."""
    for other in later:
        if other.numbered or other.section == terms.AUTHORIAL:
            if other.start <= reach or other is later[0]:
                return _signed_off(later, other.start)
            break
    is_preface = "intro" not in heading.text.lower() and "einleitung" not in heading.text.lower()
    return later[0].start if later and (is_preface or terms.names_an_editor(heading.text)) else None


def _signed_off(later: Sequence[_Heading], stop: int) -> int:
    contents = (other.start for other in later if other.section == regions.CONTENTS)
    return min(next(contents, stop), stop)


def _later_part(heading: _Heading, depth: float, later: Sequence[_Heading]) -> str | None:
    if heading.section == regions.NOTES and depth > 0:
        return regions.NOTES
    if depth < 0.3:
        return None
    if heading.section in (regions.INDEX, regions.BACK):
        return heading.section
    ends_the_book = heading.section == terms.END and not any(other.numbered for other in later)
    editorial = heading.section == regions.FRONT and terms.names_an_editor(heading.text)
    return regions.BACK if (ends_the_book and depth > 0.8) or editorial else None


def _end_of_part(label: str, later: Sequence[_Heading]) -> int | None:
    for other in later:
        if label == regions.NOTES:
            ends = other.section or not other.over_notes
        else:
            ends = other.section or (other.numbered and len(other.text) > 2)
        if ends and not (label == regions.INDEX and other.section == regions.INDEX):
            return other.start
    return None


def find_footnotes(text: str, lines: Sequence[Line]) -> tuple[list[Region], list[Region]]:
    """Return the notes that stand among the paragraphs, and their labels.

    A paragraph that opens with a marker is a note only if the text before it has called for one.
    """
    notes: list[Region] = []
    labels: list[Region] = []
    answered: dict[str, int] = {}
    last_note: Block | None = None
    body_indent = 0
    for block in blocks(lines):
        first = block[0]
        label = None if first.kind else _NOTE_LABEL.match(first.text)
        if label and _is_called(text, label["call"], first.start, answered):
            end = block[-1].end if label["call"] else _closing_bracket(text, block)
            notes.append(Region(first.start, end, regions.NOTES))
            labels.append(Region(first.start, first.start + label.end(), regions.NOTE_MARKER))
            last_note = block
        elif last_note and not first.kind and _continues(last_note, first, body_indent):
            notes[-1] = Region(notes[-1].start, block[-1].end, regions.NOTES)
            last_note = block
        elif first.kind not in regions.PAGE_FURNITURE:
            last_note, body_indent = None, min(line.indent for line in block)
    return notes, labels


def _continues(note: Block, line: Line, body_indent: int) -> bool:
    """Whether a paragraph keeps a note's indentation, or finishes its sentence."""
    unfinished = line.text[0].islower() and not ends_sentence(note[-1].text)
    return unfinished or line.indent >= note[0].indent > body_indent


def _is_called(text: str, call: str | None, place: int, answered: dict[str, int]) -> bool:
    if call is None:
        return True
    since = max(answered.get(call, 0), place - 200_000)
    found = text.rfind(call, since, place)
    # Stars and round brackets also open list items, so their call must cling to a word.
    if found > 0 and (call[0] in "[{" or not text[found - 1].isspace()):
        answered[call] = place + len(call)
        return True
    return False


def _closing_bracket(text: str, block: Block) -> int:
    depth = 0
    for bracket in re.compile(r"[\[\]]").finditer(text, block[0].start, block[0].start + 20_000):
        depth += 1 if bracket[0] == "[" else -1
        if depth == 0:
            return max(bracket.end(), block[-1].end)
    return block[-1].end
