import csv
import gzip
import io

import openpyxl
import pytest
from book_files import save
from hypothesis import given
from hypothesis import strategies as st

from quasiphrase.data.tables import LABEL, SCORE, SENTENCE1, SENTENCE2, read_table
from quasiphrase.data.tables.table import parse_table
from quasiphrase.errors import InputError

COLUMNS = (SENTENCE1, SENTENCE2, SCORE, LABEL)
ROWS = [("Il a gelé, hélas.", 'He said "no".', 2.5), ("Go home.", "Leave; now.", 4.0)]
TSV = (
    'sentence1\tsentence2\tscore\nIl a gelé, hélas.\tHe said "no".\t2.5\nGo home.\tLeave; now.\t4\n'
)
SEMICOLONS = 'Il a gelé, hélas.;"He said ""no"".";2,5\r\nGo home.;"Leave; now.";4\r\n'


def workbook():
    book = openpyxl.Workbook()
    book.active.append(["Read me first"])
    sheet = book.create_sheet()
    for row in [["My pairs"], [], ["Sentence 1", "Sentence 2", "Score"], *ROWS]:
        sheet.append(row)
    buffer = io.BytesIO()
    book.save(buffer)
    return buffer.getvalue()


def values(table):
    return [(row["sentence1"], row["sentence2"], row.number("score")) for row in table.rows]


SAVED = {
    "plain.tsv": lambda: TSV,
    "packed.tsv.gz": lambda: gzip.compress(TSV.encode()),
    "unicode.txt": lambda: TSV.encode("utf-16"),
    "quoted.tsv": lambda: TSV.replace('He said "no".', '"He said ""no""."'),
    "joined.tsv": lambda: TSV.replace("Go home", "sentence1\tsentence2\tscore\nGo home"),
    "marked.csv": lambda: "\ufeffSentence_A;SENTENCE B;Similarity\r\n" + SEMICOLONS,
    "titled.csv": lambda: f"sep=;\nMy pairs, 2020;;\n;;\ntext1;text2;grade\n;;\n{SEMICOLONS};;\n",
    "windows.csv": lambda: ("s1;s2;score\r\n" + SEMICOLONS).encode("cp1252"),
    "commas.csv": lambda: (
        'score, sentence1, sentence2,\n"2,5", "Il a gelé, hélas.",He said "no".,\n'
        "4,Go home.,Leave; now."
    ),
    "records.jsonl": lambda: (
        '{"sentence1": "Il a gelé, hélas.", "sentence2": "He said \\"no\\".", "score": 2.5}\n\n'
        '{"score": 4, "sentence1": "Go home.", "sentence2": "Leave; now."}'
    ),
    "book.xlsx": workbook,
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_alike_however_it_is_saved(tmp_path, name):
    table = read_table(save(tmp_path, name, SAVED[name]()), COLUMNS)
    assert values(table) == ROWS
    assert table.found == {"sentence1", "sentence2", "score"}


def test_quotation_marks_in_tsv_are_text():
    data = b'sentence1\tsentence2\n"Go home.\t"Yes"\nHe left."\t"No," she said.\n'
    assert [row.cells for row in parse_table(data, "a.tsv", COLUMNS).rows] == [
        ('"Go home.', '"Yes"'),
        ('He left."', '"No," she said.'),
    ]


def test_columns_can_be_named():
    data = b"sentence1,old,new\nx,Go home.,Leave.\n"
    columns = [SENTENCE1.named("NEW", "--first"), SENTENCE2.named("old")]
    assert parse_table(data, "a.csv", columns).rows[0].values == {
        "sentence1": "Leave.",
        "sentence2": "Go home.",
    }
    with pytest.raises(InputError, match=r"no column 'young' among 'sentence1', .* with --first"):
        parse_table(data, "a.csv", [SENTENCE1.named("young", "--first")])


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("a,b,1\n\nc,d,e,2\n", r"a\.csv:4: the row has 4 cells and the header 3"),
        ('"a\nb",c,1\nd\n,e,2\n', r"a\.csv:4: the row has no sentence2 \(2 bad rows .* line 5\)"),
        ('a,b,1\n"c,d,2\ne,f,3\n', r"a\.csv:3: a cell opens with a quotation mark"),
        ("a,b,high\n", r"a\.csv:2: score must be a number, not 'high'"),
        ("a,b,nan\n", "must be a number"),
    ],
)
def test_a_bad_row_is_reported_with_its_line(rows, message):
    with pytest.raises(InputError, match=message):
        values(parse_table(f"sentence1,sentence2,score\n{rows}".encode(), "a.csv", COLUMNS))


def test_two_columns_of_one_name_are_refused():
    with pytest.raises(InputError, match="two columns are headed 'score'"):
        parse_table(b"s1,s2,score,score\na,b,1,2\n", "a.csv", COLUMNS)


def test_flags():
    words = ["1", "0,0", "TRUE", "FAUX", "Não", "maybe"]
    data = "s1;s2;label\n" + "".join(f"a;b;{word}\n" for word in words)
    *rows, doubtful = parse_table(data.encode(), "a.csv", COLUMNS).rows
    assert [row.flag("label") for row in rows] == [True, False, True, False, False]
    with pytest.raises(InputError, match=r"a\.csv:7"):
        doubtful.flag("label")


cells = st.text("ab é,;|\t\n\"'", min_size=1, max_size=8).map(lambda text: f"x{text}".strip())


@given(st.lists(st.tuples(cells, cells), min_size=1, max_size=4), st.sampled_from(",;|"))
def test_what_a_csv_writer_saves_is_read_back(rows, separator):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=separator).writerows([("sentence1", "sentence2"), *rows])
    table = parse_table(buffer.getvalue().encode(), "a.csv", COLUMNS, "utf-8")
    assert [row.cells for row in table.rows] == rows
