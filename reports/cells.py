"""Text that stays text in a spreadsheet."""

import re

from quasiphrase.data.tables.grids import FORMULA

# pandas ends a cell at a null character.
_BREAK = re.compile(r"[\x00\t-\r\x1c-\x1e\x85\u2028\u2029]+")
_CELL_LIMIT = 32_767  # Excel spills a longer cell into the next row


def spreadsheet_text(cell: str) -> str:
    """Return *cell* on one line, behind an apostrophe if it could be run as a formula.

    >>> spreadsheet_text("=SUM(A1)")
    "'=SUM(A1)"
    """
    cell = " ".join(filter(None, map(str.strip, _BREAK.split(cell))))
    if FORMULA.match(cell):
        cell = f"'{cell}"
    return cell if len(cell) <= _CELL_LIMIT else f"{cell[: _CELL_LIMIT - 1]}…"
