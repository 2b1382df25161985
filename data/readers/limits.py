"""The sizes past which an input is refused: above real use, and below what fills the memory."""

import re
from os import PathLike

from quasiphrase.errors import LimitError
from quasiphrase.unpacking import MEGABYTE

FILE_BYTES = 512 * MEGABYTE
"""One file on disk."""
UNPACKED_BYTES = 512 * MEGABYTE
"""What a compressed file unpacks to. A small file is allowed less."""
DOCUMENT_CHARACTERS = 32_000_000
"""The text of one document: seven Bibles."""
PAGE_CHARACTERS = 200_000
"""One page of a PDF: several times a broadsheet's."""
DOCUMENT_LINES = 1_000_000
MARKUP_BYTES = 128 * MEGABYTE
MARKUP_NODES = 8_000_000
"""Tags and attributes, each of which takes some 250 bytes once parsed."""
XML_DEPTH = 500
"""Elements inside one another."""
MARKDOWN_DEPTH = 100
"""Lists, items and quotations inside one another."""
TABLE_ROWS = 2_000_000
TABLE_CELLS = 20_000_000
SENTENCE_CHARACTERS = 250_000
"""Text without a sentence end, before it is divided."""
UNIT_CHARACTERS = 50_000
"""One unit of matching, such as a line or record that is not to be split."""
UNIT_TOKENS = 4_000
"""Its words, numbers and marks. Comparing two units takes memory as the product of theirs."""


def check(count: int, limit: int, things: str, path: str | PathLike[str]) -> None:
    """Refuse a file that has more than *limit* of some *things*."""
    if count > limit:
        raise LimitError(f"the file has over {limit:,} {things}, the limit; divide it", path)


def check_document(text: str, path: str) -> None:
    """Refuse a text that is too long to be one document."""
    check(len(text), DOCUMENT_CHARACTERS, "characters in one text", path)
    check(sum(map(text.count, "\n\f\v\x85\u2028\u2029")), DOCUMENT_LINES, "lines in one text", path)


def has_too_many_tokens(unit: str) -> bool:
    """Whether a unit is too long to be compared with another."""
    return len(unit) > UNIT_TOKENS and len(re.findall(r"\w+|\S", unit)) > UNIT_TOKENS


def check_table(rows: int, cells: int, path: str | PathLike[str]) -> None:
    """Refuse a table that is too long or too wide."""
    check(rows, TABLE_ROWS, "rows", path)
    check(cells, TABLE_CELLS, "cells", path)


def check_markup(data: bytes, path: str | PathLike[str]) -> None:
    """Refuse XML or HTML whose tree would be too large."""
    check(len(data), MARKUP_BYTES, "bytes of markup", path)
    check(sum(map(data.count, b"<=&")), MARKUP_NODES, "tags and attributes", path)
