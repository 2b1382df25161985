import math

import pytest
from study_data import GRADED, write_records, write_table

from quasiphrase.data.datasets.loading import read_dataset, read_pairs
from quasiphrase.data.datasets.pair_tables import PairColumns
from quasiphrase.errors import InputError


def saved(tmp_path, name, text, encoding="utf-8"):
    (tmp_path / name).write_bytes(text.encode(encoding))
    return tmp_path / name


def gold(pairs):
    return [(pair.sentence1, pair.sentence2, pair.score, pair.label) for pair in pairs]


def test_tsv_csv_and_jsonl_agree(tmp_path):
    expected = [("Zoë left, alone.", "She went.", 3.5, True)]
    record = {"sentence1": "Zoë left, alone.", "sentence2": "She went.", "score": 3.5, "label": 1}
    spreadsheet = "My pairs\r\n\r\nText A;Text B;Grade;LABEL\r\nZoë left, alone.;She went.;3,5;TRUE"
    for path in (
        write_table(tmp_path / "a.tsv", [record.values()], record),
        write_records(tmp_path / "a.jsonl", [record]),
        saved(tmp_path, "a.csv", spreadsheet, "utf-8-sig"),
    ):
        assert gold(read_pairs(path)) == expected


def test_a_folder_is_read_by_split(tmp_path):
    write_table(tmp_path / "sts-train.tsv", GRADED[:5])
    write_table(tmp_path / "Validation.TSV", GRADED[5:7])
    write_table(tmp_path / "test.tsv", GRADED[7:10])
    (tmp_path / "~$test.xlsx").write_text("lock")
    sizes = {split: len(pairs) for split, pairs in read_dataset(tmp_path).pairs.items()}
    assert sizes == {"train": 5, "dev": 2, "test": 3}
    write_table(tmp_path / "test.csv", GRADED)
    with pytest.raises(InputError, match="could each be the test split"):
        read_dataset(tmp_path)


def test_grades_under_label_and_labels_under_score(tmp_path):
    grades = write_table(tmp_path / "a.tsv", GRADED, ("sentence1", "sentence2", "label"))
    assert gold(read_pairs(grades))[4][2:] == (3.5, None)
    labels = write_table(tmp_path / "b.tsv", [("a", "b", 1), ("c", "d", 0)])
    assert [pair.label for pair in read_pairs(labels)] == [True, False]


def test_raters_give_the_score_and_may_skip_a_pair(tmp_path):
    header = ("sentence1", "sentence2", "Rater 1", "rater_2", "mine")
    path = write_table(tmp_path / "a.tsv", [("a", "b", 2, 5, 0.5), ("c", "d", "", 4, "")], header)
    first, second = read_pairs(path, PairColumns(signals=("mine",)))
    assert (first.ratings, first.score, first.columns) == ((2, 5), 3.5, {"mine": 0.5})
    assert second.ratings == (4,)
    assert math.isnan(second.columns["mine"])


def test_a_bad_score_names_its_line(tmp_path):
    with pytest.raises(InputError, match=r"a\.tsv:3: score must be a number, not 'high'"):
        read_pairs(write_table(tmp_path / "a.tsv", [("a", "b", 1), ("c", "d", "high")]))


def test_positive_from_turns_grades_into_labels(tmp_path):
    dataset = read_dataset(write_table(tmp_path / "a.tsv", GRADED)).labelled_from(3.5)
    assert [pair.label for pair in dataset.pairs["test"]] == [True] * 6 + [False] * 21


def test_assin(tmp_path):
    text = """<?xml version='1.0' encoding='utf-8'?><entailment-corpus>
    <pair entailment="Paraphrase" id="7" similarity="4.75">
      <t>O navio
         afundou.</t><h>O barco naufragou.</h></pair>
    <pair entailment="Entailment" id="8" similarity="3.0"><t>Chove já.</t><h>Chove.</h></pair>
    </entailment-corpus>"""
    assert gold(read_pairs(saved(tmp_path, "a.xml", text))) == [
        ("O navio afundou.", "O barco naufragou.", 4.75, True),
        ("Chove já.", "Chove.", 3.0, False),
    ]
    with pytest.raises(InputError, match=r":5: the pair has no <h>"):
        read_pairs(saved(tmp_path, "b.xml", text.replace("<h>Chove.</h>", "")))


def test_sts_benchmark_keeps_stray_quotes_and_extra_columns(tmp_path):
    text = (
        'main-news\tletters\t2014\t0001\t4.200\t"Come in, he said.\tHe asked us in.\n'
        "main-forums\tchat\t2016test\t0002\t0.000\tIt froze.\tBuy ink.\tsite one\tsite two\n"
    )
    assert gold(read_pairs(saved(tmp_path, "sts-test.csv", text))) == [
        ('"Come in, he said.', "He asked us in.", 4.2, None),
        ("It froze.", "Buy ink.", 0.0, None),
    ]
    with pytest.raises(InputError, match=":2: score must be a number"):
        read_pairs(saved(tmp_path, "bad.csv", text.replace("0.000", "none")))


def test_review_decisions_need_not_all_have_grades(tmp_path):
    rows = [("accepted", 4, "a", "b"), ("rejected", "", "c", "d"), ("", "", "e", "f")]
    header = ("verdict", "grade", "suspect_text", "source_text")
    dataset = read_dataset(write_table(tmp_path / "decisions.csv", rows, header))
    assert gold(dataset.pairs["test"]) == [("a", "b", 4, True), ("c", "d", None, False)]
    assert len(dataset.having("score").pairs["test"]) == 1
