"""Text that stays text in a spreadsheet."""

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_CELL_LIMIT = 32_767  # Excel spills a longer cell into the next row


def spreadsheet_text(cell: str) -> str:
    """Return *cell* on one line, behind an apostrophe if it could be run as a formula.

    >>> spreadsheet_text("=SUM(A1)")
    "'=SUM(A1)"
    """
    cell = " ".join(cell.split())
    if cell.startswith(_FORMULA_STARTS):
        cell = f"'{cell}"
    return cell if len(cell) <= _CELL_LIMIT else f"{cell[: _CELL_LIMIT - 1]}…"
