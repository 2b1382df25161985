import pytest

from quasiphrase.data.decisions import Decision, is_decisions, read_decisions
from quasiphrase.errors import InputError

HEADER = "verdict,grade,note,suspect_text,source_text,format\n"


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
