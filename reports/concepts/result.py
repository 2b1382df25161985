"""The study of concepts, as a researcher gets it."""

import json
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from quasiphrase.data.outputs import Outputs
from quasiphrase.graphs.graph import Graph
from quasiphrase.graphs.penman_io import variable_names, written
from quasiphrase.hybrid.concepts.study import TABLES, Row, Student
from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.reports.concepts.wording import by_table
from quasiphrase.reports.frames import Tabular, frame
from quasiphrase.reports.records import Record, sentence_record
from quasiphrase.reports.spreadsheet import write_rows

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from pandas import DataFrame

FORMAT, VERSION = "quasiphrase-concepts", 1
COLUMNS = ("source", "suspect", "relation", "path", "count", "of", "expected", "surprise")
FIGURES = ("concepts.svg", "concepts.pdf", "concepts.png")
FILES = ("concepts.json", "concepts.csv", "concept-pairs.csv", *FIGURES)
_ROW_COLUMNS = ("table", *COLUMNS, "roles")
_PAIR_COLUMNS = (
    *("table", "source", "suspect", "score"),
    *(
        f"{side}_{fact}"
        for side in ("source", "suspect")
        for fact in ("text", "document", "location", "start")
    ),
    "shared",
)


@dataclass(frozen=True)
class Concepts(Tabular):
    """How the suspect text habitually reworks its source."""

    rows: Sequence[Row] = field(repr=False)
    """Table by table, the most telling first. Each has its `pairs`."""
    pairs: Sequence[Pair] = field(repr=False)
    """The pairs that were studied."""
    title: str
    _student: Student = field(repr=False)

    main_columns = ("table", "source", "suspect", "relation", "count", "of", "expected")

    @property
    def heading(self) -> str:
        """What was studied, in a line."""
        return f"{self.title}: {len(self.pairs):,} pair{'' if len(self.pairs) == 1 else 's'}"

    @property
    def table(self) -> "DataFrame":
        """Every row. The column ``table`` says which of the study's tables it is of."""
        return frame(map(_cells, self.rows), _ROW_COLUMNS)

    @property
    def pair_table(self) -> "DataFrame":
        """Each pair behind each row, with the graph that its sentences share."""
        return frame(self._pair_cells(), _PAIR_COLUMNS)

    def shared(self, pair: Pair) -> Graph | None:
        """Return the abstract graph that both sentences of *pair* have, if they have any."""
        return self._student.shared(pair).graph()

    def figure(self) -> "Figure":
        """Draw the most telling rows of each table against chance."""
        from quasiphrase.reports.concepts.figure import draw

        return draw(self.rows, self.heading)

    def to_dict(self) -> Record:
        """Return what ``concepts --json`` prints."""
        numbers = {id(pair): number for number, pair in enumerate(self.pairs)}
        tables = by_table(self.rows)
        return {
            **{
                name: [
                    {
                        **{column: getattr(row, column) for column in COLUMNS},
                        "roles": dict(row.roles),
                        "pairs": [numbers[id(pair)] for pair in row.pairs],
                    }
                    for row in tables.get(name, ())
                ]
                for name in TABLES
            },
            "pairs": [
                {
                    "suspect": sentence_record(pair.suspect),
                    "source": sentence_record(pair.source),
                    "score": pair.score,
                    "shared": self._penman(pair),
                }
                for pair in self.pairs
            ],
            "format": FORMAT,
            "version": VERSION,
        }

    def write(self, folder: str | os.PathLike[str], decimal_comma: bool = False) -> None:
        """Write the study to *folder* as JSON, two CSV files and a figure."""
        from quasiphrase.reports.concepts.figure import save

        with Outputs(Path(folder), "concepts", FILES).writing() as staging:
            text = json.dumps(self.to_dict(), ensure_ascii=False)
            (staging / FILES[0]).write_text(text, "utf-8", "backslashreplace")
            tables = (_ROW_COLUMNS, map(_cells, self.rows)), (_PAIR_COLUMNS, self._pair_cells())
            for name, (columns, rows) in zip(FILES[1:], tables, strict=False):
                with (staging / name).open("w", -1, "utf-8-sig", "backslashreplace", "") as file:
                    write_rows(file, [columns, *(row.values() for row in rows)], decimal_comma)
            save(self.figure(), [staging / name for name in FIGURES])

    def _penman(self, pair: Pair) -> str | None:
        graph = self.shared(pair)
        return written(graph, variable_names(graph)) if graph else None

    def _pair_cells(self) -> Iterator[dict[str, Any]]:
        shared = {id(pair): self._penman(pair) for pair in self.pairs}
        for row in self.rows:
            for pair in row.pairs:
                places = (
                    fact
                    for side in (pair.source, pair.suspect)
                    for fact in (side.text, side.document, str(side.location), side.start)
                )
                cells = row.table, row.source, row.suspect, pair.score, *places, shared[id(pair)]
                yield dict(zip(_PAIR_COLUMNS, cells, strict=True))


def _cells(row: Row) -> dict[str, Any]:
    roles = ", ".join(f"{role} ({count})" for role, count in row.roles)
    return {**{column: getattr(row, column) for column in _ROW_COLUMNS}, "roles": roles}
