"""Review decisions, as the report exports them and as a spreadsheet saves them again."""

import re
from dataclasses import dataclass
from typing import Literal

from quasiphrase.data.readers.content import StrPath
from quasiphrase.data.tables import Column, Row, read_table
from quasiphrase.errors import InputError

FORMAT = "quasiphrase-decisions/1"
TOP_GRADE = 5

Judgement = Literal["accepted", "rejected"]

_VERDICT = Column("verdict", ("decision",), allow_empty=True)
_SENTENCES = (Column("suspect_text", ("suspect",)), Column("source_text", ("source",)))
_OPTIONAL = ("grade", "note", "suspect_language", "source_language", "format")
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
    """Whether *path* is a table with the columns of review decisions."""
    try:
        columns = [column.optional() for column in (_VERDICT, *_SENTENCES)]
        return len(read_table(path, columns).found) == len(columns)
    except InputError:
        return False


def read_decisions(path: StrPath) -> list[Decision]:
    """Read every decision of a file.

    Raises:
        InputError: for a bad row, naming its line, or for a file of a newer format.
    """
    return [_decision(row) for row in read_table(path, _COLUMNS).rows]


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
