from pathlib import Path

import pytest

from quasiphrase.data.datasets.loading import read_dataset
from quasiphrase.data.decisions import Decision, is_decisions, read_decisions
from quasiphrase.errors import InputError

HEADER = "verdict,grade,note,suspect_text,source_text,format\n"
RELEASED = Path(__file__).parents[1] / "reports" / "browser" / "release-1" / "decisions.csv"


def saved(tmp_path, text, encoding="utf-8"):
    path = tmp_path / "décisions.csv"
    path.write_text(text, encoding=encoding)
    return path


def test_a_file_that_a_spreadsheet_saved_again_reads_the_same(tmp_path):
    text = (
        "My review;;;;\r\n;;;;\r\nVerdict;Grade;Note;Suspect text;Source text\r\n"
        "Accepted;3,5;déjà vu;'=SUM(A1);'Tis the café's own bread.\r\n;;;;\r\nNO;;;Trois.;Four.\r\n"
    )
    path = saved(tmp_path, text, "utf-8-sig")
    assert is_decisions(path)
    assert read_decisions(path) == [
        Decision("=SUM(A1)", "'Tis the café's own bread.", "accepted", 3.5, "déjà vu"),
        Decision("Trois.", "Four.", "rejected"),
    ]


@pytest.mark.parametrize(
    ("cells", "label", "target"),
    [
        ("accepted,", True, 1),
        ("rejected,", False, 0),
        ("rejected,2", False, 0.4),
        (",", None, None),
    ],
)
def test_a_grade_is_the_target_where_there_is_one(tmp_path, cells, label, target):
    (decision,) = read_decisions(saved(tmp_path, f"{HEADER}{cells},a note,One.,Two.,\n"))
    assert (decision.label, decision.target) == (label, target)


@pytest.mark.parametrize(
    ("row", "complaint"),
    [
        ("maybe,,,One.,Two.,", "accepted, rejected or empty"),
        ("accepted,9,,One.,Two.,", "from 0 to 5"),
        ("accepted,,,One.,,", "no source_text"),
        ("accepted,,,One.,Two.,quasiphrase-decisions/2", "upgrade"),
    ],
)
def test_a_bad_row_is_refused_with_its_line(tmp_path, row, complaint):
    with pytest.raises(InputError, match=complaint) as refusal:
        read_decisions(saved(tmp_path, f"{HEADER}{row}\n"))
    assert refusal.value.line == 2


def test_other_tables_are_not_decisions(tmp_path):
    assert not is_decisions(saved(tmp_path, "suspect,source,label\nOne.,Two.,1\n"))
    assert not is_decisions(saved(tmp_path, ""))
    text = "sentence1,sentence2,score,verdict,source\nOne.,Two.,1,sure,news\n"
    assert not is_decisions(saved(tmp_path, text))


def test_an_export_of_the_first_release_opens_whole():
    assert [(each.verdict, each.grade, each.note) for each in read_decisions(RELEASED)] == [
        (None, None, "too faint"),
        ("accepted", 4, "=a borrowing; déjà vu"),
        ("rejected", None, ""),
        ("accepted", None, ""),
        ("accepted", None, ""),
    ]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("verdict,grade,source_text\naccepted,3,Two.\n", "suspect_text"),
        ("verdict,suspect_text\naccepted,One.\n", "source_text"),
        ("verdict,score,format\naccepted,0.9,quasiphrase-decisions/1\n", "suspect_text"),
        # As a table of pairs, this would have the run's own score for its gold.
        ("suspect_text,source_text,score,format\nA.,B.,0.9,quasiphrase-decisions/1\n", "verdict"),
    ],
)
def test_a_lost_column_is_named(tmp_path, text, column):
    with pytest.raises(InputError, match=f"no column '{column}'"):
        read_dataset(saved(tmp_path, text))


@pytest.mark.parametrize(("separator", "quote"), [(",", '"'), (",", ""), (";", ""), ("\t", "")])
def test_a_file_cut_off_anywhere_in_a_row_is_refused(tmp_path, separator, quote):
    cells = ["accepted", "3", "sure", "One more.", "Two more.", "quasiphrase-decisions/1"]
    row = separator.join(f"{quote}{cell}{quote}" for cell in cells)
    start = f"{HEADER.replace(',', separator)}{row}\n"
    assert len(read_decisions(saved(tmp_path, start + row))) == 2
    for length in range(2, len(row)):
        if length != row.rindex(separator) + 1:  # An empty last cell is a whole row.
            with pytest.raises(InputError) as refusal:
                read_decisions(saved(tmp_path, start + row[:length]))
            assert refusal.value.line in (2, 3)


@pytest.mark.parametrize("order", [1, -1])
def test_of_two_decisions_on_a_pair_the_newer_counts(tmp_path, order):
    rows = ["accepted,A.,B.,2030-01-02T10:00:00.000Z", "rejected,A.,B.,2030-01-02T10:30:00+01:00"]
    rows += ["rejected,A.,B.,", "rejected,C.,D.,"]
    text = "\n".join(["verdict,suspect_text,source_text,decided", *rows[::order]])
    found = {each.suspect: each.verdict for each in read_decisions(saved(tmp_path, text))}
    assert found == {"A.": "accepted", "C.": "rejected"}


def test_a_file_from_a_mac_keeps_its_accents(tmp_path):
    text = f"{HEADER}accepted,,très sûr,Le roi a pardonné.,O rei não perdoou o ladrão.,\n"
    assert read_decisions(saved(tmp_path, text, "mac_roman")) == [
        Decision("Le roi a pardonné.", "O rei não perdoou o ladrão.", "accepted", None, "très sûr")
    ]
