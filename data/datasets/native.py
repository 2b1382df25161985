"""Two published formats: ASSIN's XML and the STS Benchmark's own file."""

import re

from quasiphrase.data.datasets.types import Pair
from quasiphrase.data.readers.content import StrPath, read_text
from quasiphrase.data.readers.markup.xml import Element, first_text, parse_xml
from quasiphrase.data.tables import SCORE, SENTENCE1, SENTENCE2, Column, Row
from quasiphrase.data.tables.table import parse_table
from quasiphrase.errors import InputError

# Genre, file, year, id, score.
_STS_ROW = re.compile(r'^"?main-\w+"?([\t,;])[^\n]*?\1\s*"?\d{4}\w*"?\1\s*"?\d+"?\1', re.MULTILINE)
_STS_HEADER = ("genre", "file", "year", "number", "score", "sentence1", "sentence2", "by1", "by2")


def read_assin(path: StrPath, encoding: str | None = None) -> tuple[Pair, ...]:
    """Read ``<pair>`` elements. Those whose entailment is ``Paraphrase`` are the positives."""
    elements = list(parse_xml(read_text(path, encoding), str(path)).iter("{*}pair"))
    if not elements:
        raise InputError("no <pair> elements; the one XML dataset format is ASSIN's", path)
    kinds = [element.get("entailment", "").strip().lower() for element in elements]
    pairs = []
    for number, (element, kind) in enumerate(zip(elements, kinds, strict=True), 1):
        score = {"similarity": element.get("similarity", "").strip()}
        row = Row(str(path), element.sourceline, score, ())
        pairs.append(
            Pair(
                element.get("id", str(number)),
                _child_text(element, "t", row),
                _child_text(element, "h", row),
                score=row.number("similarity"),
                # ASSIN 2 has the same format and no paraphrase class.
                label=kind == "paraphrase" if "paraphrase" in kinds else None,
                line=row.line,
            )
        )
    return tuple(pairs)


def _child_text(element: Element, tag: str, row: Row) -> str:
    if not (text := first_text(element, tag)):
        raise row.error(f"the pair has no <{tag}> text")
    return text


def read_sts_benchmark(text: str, path: StrPath) -> tuple[Pair, ...] | None:
    """Read the benchmark's headerless rows, or return None if *text* is another kind of table."""
    first = _STS_ROW.search(text, 0, 2000)
    if not first or "sentence" in text[: first.start()].lower():
        return None
    header = first[1].join(_STS_HEADER)
    columns = [SENTENCE1, SENTENCE2, SCORE, Column("file"), Column("number")]
    # The header is ours, so it must not count when a line is named.
    shift = text.count("\n", 0, first.start()) - 1
    try:
        table = parse_table(f"{header}\n{text[first.start() :]}".encode(), path, columns, "utf-8")
        return tuple(
            Pair(
                f"{row['file']}-{row['number']}",
                row["sentence1"],
                row["sentence2"],
                score=row.number("score"),
                line=row.line + shift,
            )
            for row in table.rows
        )
    except InputError as error:
        raise InputError(error.problem, path, error.line and error.line + shift) from None
