"""Marks inside the running text: calls to notes, page marks, list and verse numbers."""

import re
from collections.abc import Iterator

from quasiphrase.data.document import Region
from quasiphrase.data.readers import regions

BULLET = r"[•‣◦▪●■·*+-]|\(?(?:\d{1,3}(?:\.\d+)*|[a-z]|[ivx]{1,4})\)|\d{1,4}(?:\.\d+)*\."
PAGE_MARK = re.compile(r"[\[{](?:pg|page|p|pag|pág|s)\.? ?(\d+|[ivxlc]+)[\]}]", re.IGNORECASE)

# Each branch opens with a literal or a class, which lets the search skip ordinary letters.
_NOTE_MARKER = re.compile(
    r"""(?=[\[{(*†‡¹²³⁰⁴-⁹\d])(?:
        \[\^?(?:\d{1,3}[a-z]?|\d{4}|[*†‡+]{1,3})\] | \{\d{1,4}[a-z]?\} | \([*†‡+]{1,3}\)
      | (?<!\w\ )\([%#$&@]\)
      | (?<=[^\W\d]{2})\(\d{1,3}\) | (?<=[^\W\d][.,;:!?"”’»])\(\d{1,3}\)
      | (?<=[\w.,;:!?"”’»])\[[A-Za-z]\](?!\w)
      | (?:(?<=[^\W\d]{3})|(?<=[.,;:!?"”’»)]))(?:[¹²³⁰⁴-⁹]+|[†‡]|\*{1,2}(?![\w*]))
      | (?:(?<=[a-zà-ÿ]{4}[.,;!?])|(?<=[a-zà-ÿ][.,;!?][”»]))\d{1,3}(?=\s|$)
    )""",
    re.VERBOSE,
)
_NUMBERING = re.compile(
    r"^[^\S\n]*\{?\d{1,3}:\d{1,3}\}?(?= [A-Z(])|(?<=\S)[ \t\u00a0]{4,}\d{0,4}[05](?=[^\S\n]*$)",
    re.MULTILINE,
)
_CAPTION = re.compile(
    r"\[(?:Illustration|Sidenote|Decoration|Ilustração|Image|Figure)\b"
    r"(?:[^\[\]]|\[[^\[\]]*\]){0,2000}+\]"
)


# A side heading, which older editions close with a lone bracket.
_SIDE_HEAD = re.compile(r"(?<=\n\n)_[^\[\]]{3,150}?_\.?\]")


def note_markers(text: str) -> Iterator[Region]:
    """Yield the calls to notes, such as ``[12]``, ``(*)`` and raised figures."""
    for match in _NOTE_MARKER.finditer(text):
        yield Region(*match.span(), regions.NOTE_MARKER)


def inline_marks(text: str) -> Iterator[Region]:
    """Yield note markers, page marks, captions, and the numbers of verses and lines."""
    yield from note_markers(text)
    kinds = (
        (PAGE_MARK, regions.PAGE_NUMBER),
        (_NUMBERING, regions.NUMBERING),
        (_CAPTION, regions.CAPTION),
        (_SIDE_HEAD, regions.MARGIN),
    )
    for pattern, label in kinds:
        for match in pattern.finditer(text):
            yield Region(*match.span(), label)
