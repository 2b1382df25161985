import csv
import io
import json
from dataclasses import replace

import pandas as pd
from hypothesis import example, given, settings
from hypothesis import strategies as st
from sample_findings import sample_findings

from quasiphrase.data.tables import ID, SENTENCE1, SENTENCE2
from quasiphrase.data.tables.table import parse_table
from quasiphrase.reports.spreadsheet import (
    match_header,
    match_row,
    score_header,
    score_line,
    write_rows,
)
from quasiphrase.reports.study.table import csv_text

MATCH = sample_findings().matches[0]
TEXTS = st.text("a é\"',;|#\\=-\N{NO-BREAK SPACE}\x1b", min_size=1, max_size=6).map(str.strip)
ROWS = st.lists(st.tuples(*[TEXTS.filter(bool)] * 3), min_size=1, max_size=4)


def pair(one, other):
    sides = replace(MATCH.suspect, text=one), replace(MATCH.source, text=other)
    return replace(MATCH, suspect=sides[0], source=sides[1])


def assert_reads_back(text, separator, names, rows):
    kinds = (SENTENCE1, SENTENCE2, ID)
    columns = [kind.named(name, "") for kind, name in zip(kinds, names, strict=False)]
    ours = parse_table(text.encode(), "table", columns, "utf-8").rows
    assert [tuple(row[column.name] for column in columns) for row in ours] == rows
    guarded = [tuple("'" * c.lstrip("'").startswith(("=", "-")) + c for c in row) for row in rows]
    records = csv.DictReader(io.StringIO(text, newline=""), delimiter=separator)
    assert [tuple(record[name] for name in names) for record in records] == guarded
    frame = pd.read_csv(io.StringIO(text), sep=separator, dtype=str)
    assert list(frame[names].itertuples(index=False, name=None)) == guarded


@settings(max_examples=60, deadline=None, derandomize=True)
@given(ROWS)
@example([('"Stay, he said.', "- Reste.", "a"), ('"Go."', 'He said go."', '"')])
def test_every_table_reads_back_whole(rows):
    names = ["sentence1", "sentence2", "id"]
    lines = [score_header([]), *(score_line(name, pair(*two), []) for *two, name in rows)]
    assert_reads_back("\n".join(lines) + "\n", "\t", names, rows)
    assert_reads_back(csv_text(names, rows), ",", names, rows)
    for separator in ",;":
        file = io.StringIO(newline="")
        matches = [match_row(pair(*row[:2]), []) for row in rows]
        write_rows(file, [match_header([]), *matches], separator == ";")
        text = file.getvalue().replace("\r\n", "\n")
        assert_reads_back(text, separator, ["suspect_text", "source_text"], [r[:2] for r in rows])


def test_json_is_taken_as_it_is():
    record = json.dumps({"sentence1": "'-a", "sentence2": "b"}).encode()
    assert parse_table(record, "pairs.jsonl", [SENTENCE1]).rows[0]["sentence1"] == "'-a"
