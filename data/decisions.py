"""Review decisions, as the report exports them and as a spreadsheet saves them again."""

import csv
import io
import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from quasiphrase.data.readers.content import StrPath, read_text
from quasiphrase.data.tables import SENTENCE1, SENTENCE2, Column, Row, Table, read_table
from quasiphrase.data.tables.columns import locate
from quasiphrase.errors import InputError

FORMAT = "quasiphrase-decisions/1"
TOP_GRADE = 5

Judgement = Literal["accepted", "rejected"]

_VERDICT = Column("verdict", ("decision",), allow_empty=True)
_SENTENCES = (Column("suspect_text", ("suspect",)), Column("source_text", ("source",)))
_PLACES = ("suspect_document", "suspect_start", "source_document", "source_start")
_OPTIONAL = ("grade", "note", "suspect_language", "source_language", "decided", "format", *_PLACES)
_COLUMNS = (_VERDICT, *_SENTENCES, *(Column(name, required=False) for name in _OPTIONAL))
_FORMULA_GUARD = re.compile(r"^'(?=[=+\-@＝＋－＠])")


@dataclass(frozen=True)
class Decision:
    """What a reader made of one pair. With only a note, it has neither label nor target."""

    suspect: str
    source: str
    verdict: Judgement | None = None
    grade: float | None = None
    """Closeness of meaning, from 0 (unrelated) to 5 (the same)."""
    note: str = ""
    suspect_language: str | None = None
    source_language: str | None = None

    @property
    def label(self) -> bool | None:
        """Whether the pair was accepted."""
        return None if self.verdict is None else self.verdict == "accepted"

    @property
    def target(self) -> float | None:
        """What a ranker should give it, from 0 to 1: the grade if there is one, else the label."""
        if self.grade is not None:
            return self.grade / TOP_GRADE
        return None if self.label is None else float(self.label)


def is_decisions(path: StrPath) -> bool:
    """Whether *path* is meant as review decisions, even if it has lost a column."""
    try:
        table = read_table(path, [column.optional() for column in _COLUMNS])
    except InputError:
        return False
    sentences = sum(column.name in table.found for column in _SENTENCES)
    if any(row["format"].lower().startswith(FORMAT.rpartition("/")[0]) for row in table.rows):
        return True
    if "verdict" not in table.found or sentences != 1:
        return "verdict" in table.found and sentences == 2
    # A table of pairs may have a verdict, and name its own source, beside its two sentences.
    return len(locate((SENTENCE1, SENTENCE2), table.header)) < 2


def read_decisions(path: StrPath, encoding: str | None = None) -> list[Decision]:
    """Read the decisions of a file. Of two on one pair, as in joined exports, the newer counts.

    Raises:
        InputError: for a bad row, naming its line, or for a file of a newer format.
    """
    table = read_table(path, _COLUMNS, encoding=encoding)
    if table.rows and _is_cut_off(table):
        raise table.rows[-1].error("the file is cut off in this row; export or copy it again")
    newest: dict[tuple[str, ...], float] = {}
    for row in table.rows:
        newest[_pair(row)] = max(newest.get(_pair(row), 0), _time(row))
    decisions = [(row, _decision(row)) for row in table.rows]
    # A pair is told from another with the same words by its place, if the table gives that.
    kept = {
        _pair(row) if row["suspect_start"] or _time(row) else row.line: decision
        for row, decision in decisions
        if _time(row) == newest[_pair(row)]
    }
    return list(kept.values())


def _pair(row: Row) -> tuple[str, ...]:
    return tuple(row[name] for name in ("suspect_text", "source_text", *_PLACES))


def _time(row: Row) -> float:
    """When it was decided, or 0 if the row does not say or a spreadsheet dropped the zone."""
    with suppress(ValueError):
        if (time := datetime.fromisoformat(row["decided"].upper())).tzinfo:
            return time.timestamp()
    return 0


def _is_cut_off(table: Table) -> bool:
    """Whether the text stops, with no line end, before the end of its last row."""
    last = table.rows[-1]
    text = read_text(table.path, table.encoding) if table.encoding else "\n"
    if text.endswith("\n"):
        return False
    if last["format"] and last["format"] != FORMAT and FORMAT.startswith(last["format"]):
        return True
    tail = text.split("\n", last.line - 1)[-1]
    for separator in ",;\t|":
        cells = next(csv.reader(io.StringIO(tail), delimiter=separator, skipinitialspace=True))
        if tuple(cell.strip() for cell in cells) == last.cells[: len(cells)]:
            return len(cells) < len(table.header)
    return False


def _decision(row: Row) -> Decision:
    if row["format"].lower() not in ("", FORMAT):
        raise row.error(
            f"the format is {row['format']!r}, and this version reads {FORMAT!r}; "
            "if a newer quasiphrase wrote it, upgrade"
        )
    suspect, source, note = (
        _FORMULA_GUARD.sub("", row[name]) for name in ("suspect_text", "source_text", "note")
    )
    languages = (row[f"{side}_language"].lower() or None for side in ("suspect", "source"))
    return Decision(suspect, source, _verdict(row), _grade(row), note, *languages)


def _verdict(row: Row) -> Judgement | None:
    word = row["verdict"].lower()
    if not word:
        return None
    if word in ("accept", "accepted", "reject", "rejected"):
        return "accepted" if word.startswith("accept") else "rejected"
    try:
        return "accepted" if row.flag("verdict") else "rejected"
    except InputError:
        raise row.error(f"verdict must be accepted, rejected or empty, not {word!r}") from None


def _grade(row: Row) -> float | None:
    if not row["grade"]:
        return None
    if not 0 <= (grade := row.number("grade")) <= TOP_GRADE:
        raise row.error(f"grade must be from 0 to {TOP_GRADE}, not {row['grade']!r}")
    return grade
