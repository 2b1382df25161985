"""The ways in which a file can be read as rows of cells."""

import csv
import io
import json
import re
import warnings
from collections.abc import Iterator
from datetime import datetime, time
from typing import Any, NamedTuple

from quasiphrase.data.readers import limits
from quasiphrase.data.readers.content import StrPath, open_archive
from quasiphrase.errors import InputError

FORMULA = re.compile("'*[=+@＝＋－＠-]")
"""How a cell starts that we write behind an apostrophe, lest a spreadsheet run it."""

_SEPARATORS = "\t,;|"
_WELL_QUOTED_TSV = re.compile(r'(?:(?:"(?:[^"]++|"")*+"|[^"\t\n]*+)(?:[\t\n]|\Z))*+')
_QUOTED_HEADER = re.compile(r'^"[\w .#-]*"(?:\t"[\w .#-]*")+$', re.MULTILINE)
_DOUBLED_QUOTE = re.compile(r'[^\t\n]""|""[^\t\n]')


class Line(NamedTuple):
    """One row's cells, and the line of the file on which it starts."""

    number: int
    cells: list[str]


Grid = Iterator[Line]


def delimited_grids(text: str, path: StrPath) -> list[Grid]:
    """Return one lazy reading of *text* for each separator. The header decides among them."""
    csv.field_size_limit(limits.UNPACKED_BYTES)
    plain_tabs = not _quotes_its_cells(text)
    return [
        _tabbed(text) if separator == "\t" and plain_tabs else _quoted(text, separator, path)
        for separator in _SEPARATORS
    ]


def _quotes_its_cells(text: str) -> bool:
    """Whether a tab-separated file is beyond doubt the work of a program that quotes cells."""
    opening = "\n".join(text.split("\n", 3)[:3])
    if "\t" not in text:
        return bool(_WELL_QUOTED_TSV.fullmatch(text))
    marked = _DOUBLED_QUOTE.search(text) or _QUOTED_HEADER.match(opening)
    return bool(marked and _WELL_QUOTED_TSV.fullmatch(text))


def _tabbed(text: str) -> Grid:
    for number, line in enumerate(io.StringIO(text), 1):
        yield Line(number, [*map(_unguarded, line.removesuffix("\n").split("\t"))])


def _quoted(text: str, separator: str, path: StrPath) -> Grid:
    # Strict, since a lenient reader lets one stray quotation mark swallow the rows after it.
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    number = 1
    try:
        for cells in reader:
            yield Line(number, [*map(_unguarded, cells)])
            number = reader.line_num + 1
    except csv.Error as error:
        problem = "a cell opens with a quotation mark but does not end with one"
        advice = "double the marks inside it and quote the whole cell, or save the table as TSV"
        if "end of data" in str(error):
            advice = f"the file may be cut off. If not, {advice}"
        raise InputError(f"{problem}; {advice}", path, number) from None


def json_records(text: str, path: StrPath) -> Iterator[tuple[int, dict[str, Any]]]:
    """Yield each object of a JSONL file, or of one JSON list, with its line."""
    decoder = json.JSONDecoder(strict=False)
    between = re.compile(r"[\s,\[\]\ufeff\x1a]*+")
    position, line, counted = 0, 1, 0
    while (gap := between.match(text, position)) and (position := gap.end()) < len(text):
        line, counted = line + text.count("\n", counted, position), position
        try:
            record, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            problem = getattr(error, "msg", "too large a value")
            raise InputError(f"this is not valid JSON ({problem})", path, line) from None
        if not isinstance(record, dict):
            raise InputError('a record must be an object, like {"text": "..."}', path, line)
        yield line, record


def json_grid(text: str, path: StrPath) -> Grid:
    """Read JSON records as rows under a header of all their keys."""
    records = list(json_records(text, path))
    keys = list(dict.fromkeys(key for _, record in records for key in record))
    limits.check_table(len(records), len(records) * len(keys), path)
    yield Line(1, keys)
    for line, record in records:
        yield Line(line, [cell_text(record.get(key)) for key in keys])


def workbook_grids(data: bytes, path: StrPath) -> list[Grid]:
    """Return each sheet of an xlsx file, with the values that its formulas last gave."""
    import openpyxl

    with open_archive(data, path) as archive, warnings.catch_warnings(action="ignore"):
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("this is not an xlsx workbook; save it as xlsx or CSV", path)
        parts = (member for member in archive.infolist() if member.filename.endswith(".xml"))
        limits.check(sum(part.file_size for part in parts), limits.MARKUP_BYTES, "bytes", path)
        try:
            workbook = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            return _sheets(workbook, path)
        except (SyntaxError, ValueError, TypeError, OSError) as error:
            raise InputError(f"the workbook is damaged ({error})", path) from None


def _sheets(workbook: Any, path: StrPath) -> list[Grid]:
    sheets, cells = [], 0
    for sheet in workbook.worksheets:
        sheet.reset_dimensions()  # Some programs record a wrong size, which would cut rows off.
        lines = []
        for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
            cells += len(row)  # One far cell fills a row with thousands of empty ones.
            limits.check_table(number, cells, path)
            lines.append(Line(number, [cell_text(value) for value in row]))
        sheets.append(lines)
    return [iter(lines) for lines in sheets]


def _unguarded(cell: str) -> str:
    """Return a cell without the apostrophe that kept it from being run as a formula."""
    return cell[1:] if cell.startswith("'") and FORMULA.match(cell) else cell


def cell_text(value: object) -> str:
    """Return a JSON or spreadsheet value as a cell would show it."""
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    return "" if value is None else str(value)
