"""One table of results, and its forms: terminal, CSV and LaTeX."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from rich import box
from rich.cells import cell_len
from rich.console import Group
from rich.table import Table as Grid
from rich.text import Text

from quasiphrase.reports.cells import spreadsheet_text
from quasiphrase.reports.study.signature import Signature

MISSING = "n/a"
_LATEX = str.maketrans(
    {
        **{mark: f"\\{mark}" for mark in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # Braced, since a row that opened with one would be read as an option of the line break.
        "[": "{[}",
        "]": "{]}",
        "*": "{*}",
    }
)


class Change(NamedTuple):
    """A difference from the reference, marked if it is significant."""

    value: float
    significant: bool = False


class Chance(NamedTuple):
    """A p value."""

    value: float


Cell = str | int | float | Change | Chance | None


@dataclass(frozen=True)
class Table:
    """Rows under a header. *name* is fit for a file."""

    name: str
    title: str
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[Cell]]

    @property
    def textual(self) -> list[bool]:
        """For each column, whether it holds words and so aligns left."""
        return [any(isinstance(row[i], str) for row in self.rows) for i in range(len(self.header))]


def shown(cell: Cell) -> str:
    """Return a cell as people read it.

    >>> [shown(cell) for cell in (0.84449, 1200, Change(0.02, True), Chance(1e-9), None)]
    ['0.844', '1,200', '+0.020*', '<0.001', 'n/a']
    """
    match cell:
        case None:
            return MISSING
        case Change(value, significant):
            return f"{round(value, 3) + 0.0:+.3f}{'*' if significant else ''}"
        case Chance(value):
            return "<0.001" if value < 0.001 else f"{value:.3f}"
        case float():
            return f"{cell:.3f}"
        case int():
            return f"{cell:,}"
    return " ".join("".join(c if c.isprintable() else " " for c in str(cell)).split())


def terminal_view(table: Table) -> tuple[Group, int]:
    """Return the table for a terminal, with the width at which no figure is cut."""
    grid = Grid(box=box.SIMPLE_HEAD, pad_edge=False, show_edge=False, collapse_padding=True)
    for name, textual in zip(table.header, table.textual, strict=True):
        grid.add_column(Text(name), justify="left" if textual else "right", no_wrap=True)
    rows = [[_padded(cell) for cell in row] for row in table.rows]
    for row in rows:
        grid.add_row(*map(Text, row))
    width = sum(max(map(cell_len, column)) + 3 for column in zip(table.header, *rows, strict=True))
    return Group(Text(table.title, "bold"), grid, Text(table.caption, "dim"), Text()), width


def _padded(cell: Cell) -> str:
    """Leave room for the mark, so that digits line up."""
    return shown(cell) + (
        "\N{NO-BREAK SPACE}" * (isinstance(cell, Change) and not cell.significant)
    )


def csv_text(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Return rows as CSV in which no text can act as a formula."""
    buffer = io.StringIO()
    writer = csv.writer(buffer)
    for row in (header, *rows):
        writer.writerow(spreadsheet_text(cell) if isinstance(cell, str) else cell for cell in row)
    return buffer.getvalue()


def to_csv(table: Table, signature: Signature) -> str:
    """Return the table at full precision. A last column lists the significant cells."""
    marked = any(isinstance(cell, Change) for row in table.rows for cell in row)
    rows = []
    for row in table.rows:
        cells = [cell.value if isinstance(cell, Change | Chance) else cell for cell in row]
        starred = (
            name
            for name, cell in zip(table.header, row, strict=True)
            if isinstance(cell, Change) and cell.significant
        )
        rows.append([*cells, *(["; ".join(starred)] if marked else []), signature.of(str(row[0]))])
    return csv_text([*table.header, *(["significant"] if marked else []), "signature"], rows)


def to_latex(table: Table, signature: Signature) -> str:
    """Return a table environment, which needs the booktabs package."""
    alignment = "".join("l" if textual else "r" for textual in table.textual)
    header, *rows = (
        " & ".join(map(_latex_cell, row)) + r" \\" for row in (table.header, *table.rows)
    )
    lines = [
        f"% {signature}",
        r"\begin{table}",
        r"\centering\footnotesize",
        rf"\begin{{tabular}}{{{alignment}}}",
        *(r"\toprule", header, r"\midrule", *rows, r"\bottomrule"),
        r"\end{tabular}",
        rf"\caption{{{_latex_cell(f'{table.title}. {table.caption}')}}}",
        rf"\label{{tab:{table.name}}}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def _latex_cell(cell: Cell) -> str:
    if isinstance(cell, Change):
        return f"${shown(Change(cell.value))}$" + (r"\rlap{$^*$}" if cell.significant else "")
    if isinstance(cell, float):
        return f"${shown(cell)}$"
    return shown(cell).translate(_LATEX)
