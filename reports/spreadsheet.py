"""Matches as tables: ``matches.csv``, and the lines that `score` prints."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import TextIO

from quasiphrase.data.document import Sentence
from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.reports.cells import spreadsheet_text

_SIDES = ("suspect", "source")
_PLACE_COLUMNS = ("document", "location", "start", "end")

Cell = str | int | float | None


def write_rows(file: TextIO, rows: Iterable[Iterable[Cell]], decimal_comma: bool = False) -> None:
    """Write a table as a spreadsheet set to either kind of decimal mark reads it."""
    writer = csv.writer(file, delimiter=";" if decimal_comma else ",")
    writer.writerows([_format(cell, decimal_comma) for cell in row] for row in rows)


def match_header(signals: Sequence[str]) -> list[Cell]:
    """Return the first row of ``matches.csv``."""
    places = [f"{side}_{column}" for side in _SIDES for column in _PLACE_COLUMNS]
    speakers = [f"{side}_speaker" for side in _SIDES]
    leading = ["score", "rank", "wording", "fdr", "suspect_text", "source_text"]
    return [*leading, *places, "also_at", "quotation", *signals, *speakers]


def match_row(match: Pair, signals: Sequence[str]) -> list[Cell]:
    """Return a match's."""
    return [
        *(match.score, match.rank, match.wording, match.fdr),
        *(match.suspect.text, match.source.text),
        *_place(match.suspect),
        *_place(match.source),
        _also_at(match),
        match.quotation,
        *map(match.signals.get, signals),
        *(match.suspect.speaker, match.source.speaker),
    ]


def score_header(signals: Sequence[str]) -> str:
    """Return the first line of a table of scored pairs."""
    return _tab_line(["id", "score", "wording", *signals, "sentence1", "sentence2"])


def score_line(name: str, match: Pair, signals: Sequence[str]) -> str:
    """Return one line of that table. A signal that could not be computed is an empty cell."""
    numbers = [match.score, match.wording, *map(match.signals.get, signals)]
    cells = [name, *numbers, match.suspect.text, match.source.text]
    return _tab_line(cells)


def _tab_line(cells: Iterable[Cell]) -> str:
    line = io.StringIO()
    csv.writer(line, delimiter="\t", lineterminator="").writerow(map(_format, cells))
    return line.getvalue()


def _also_at(match: Pair) -> str:
    places = [f"{s.document} {s.location or ''} [{s.start}]" for s in match.also_at]
    if match.repeat is not None:
        places.append(f"all places: run.json, repeats[{match.repeat}]")
    return " | ".join(places)


def _place(sentence: Sentence) -> tuple[Cell, ...]:
    part = sentence.part if sentence.part != "body" else ""
    location = ", ".join(filter(None, [str(sentence.location), part]))
    return sentence.document, location, sentence.start, sentence.end


def _format(cell: Cell, decimal_comma: bool = False) -> str:
    if cell is None:
        return ""
    if isinstance(cell, str):
        return spreadsheet_text(cell)
    if isinstance(cell, int):
        return str(cell)
    return f"{cell:.6f}".replace(".", ",") if decimal_comma else f"{cell:.6f}"
