import csv
import json
import shutil
from dataclasses import replace

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sample_findings import FORMULA, sample_findings

from quasiphrase.data.outputs import PRIVATE
from quasiphrase.errors import InputError
from quasiphrase.reports import output, pan
from quasiphrase.reports.cells import spreadsheet_text
from quasiphrase.reports.output import FILES, OutputFolder
from quasiphrase.reports.records import json_line


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file() and PRIVATE not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def with_extracted_source(findings):
    documents = tuple(replace(d, extracted=True) for d in findings.source.documents)
    return replace(findings, source=replace(findings.source, documents=documents))


@pytest.mark.parametrize(
    ("decimal_comma", "separator", "mark"), [(False, ",", "."), (True, ";", ",")]
)
def test_the_csv_opens_in_excel(tmp_path, decimal_comma, separator, mark):
    findings = OutputFolder(tmp_path).write(sample_findings(), decimal_comma)
    raw = (tmp_path / "matches.csv").read_bytes()
    assert raw.startswith(b"\xef\xbb\xbf") and raw.count(b"\r\n") == len(findings.matches) + 1
    rows = list(csv.DictReader(raw.decode("utf-8-sig").splitlines(), delimiter=separator))
    assert rows[0]["score"] == f"0{mark}990000"
    assert rows[1]["suspect_text"] == f"'{FORMULA}"
    assert "café’s" in rows[3]["suspect_text"]


@given(st.text(st.characters()))
@example("caf\udce9")
def test_no_text_becomes_a_formula_or_a_second_line(text):
    cell = spreadsheet_text(text)
    assert not cell.startswith(tuple("=+-@\t\r")) and len(cell.splitlines()) <= 1
    (line,) = json_line({"text": f"{text}\u2028\x85"}).splitlines()
    assert json.loads(line)["text"] == f"{text}\u2028\x85"


def test_a_rerun_replaces_our_files_and_no_others(tmp_path):
    OutputFolder(tmp_path).write(with_extracted_source(sample_findings()))
    assert len(contents(tmp_path)) == len(FILES) + 1
    theirs = {"notes.txt": b"mine", "extracted/mine.txt": b"mine too"}
    for name, content in theirs.items():
        (tmp_path / name).write_bytes(content)
    OutputFolder(tmp_path).write(sample_findings())
    assert {n: c for n, c in contents(tmp_path).items() if n not in FILES} == theirs


def test_a_file_that_only_has_our_name_is_kept(tmp_path):
    (tmp_path / "matches.csv").write_text("a year of work")
    findings = OutputFolder(tmp_path).write(sample_findings())
    assert (tmp_path / "matches-kept-1.csv").read_text() == "a year of work"
    assert "matches-kept-1.csv" in findings.warnings[0]


def test_a_full_disk_leaves_earlier_results_whole(tmp_path, monkeypatch):
    OutputFolder(tmp_path).write(sample_findings())
    before = contents(tmp_path)

    def fail(*arguments):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(output, "write_rows", fail)
    with pytest.raises(InputError, match="No space"):
        OutputFolder(tmp_path).write(replace(sample_findings(), matches=(), passages=()))
    assert contents(tmp_path) == before


def test_results_with_no_record_of_checksums_are_kept(tmp_path):
    OutputFolder(tmp_path).write(with_extracted_source(sample_findings()))
    shutil.rmtree(tmp_path / PRIVATE)
    before = contents(tmp_path)
    folder = OutputFolder(tmp_path)
    folder.check([tmp_path])
    folder.write(replace(sample_findings(), matches=(), passages=()))
    assert set(before.values()) <= set(contents(tmp_path).values())
    assert {tmp_path / name for name in contents(tmp_path)} <= set(folder.never_read([tmp_path]))


def test_a_text_among_the_sources_that_has_our_name_is_an_input(tmp_path):
    (tmp_path / "report.html").write_text("<p>The annual report.</p>")
    with pytest.raises(InputError, match=r"report\.html: is an input"):
        OutputFolder(tmp_path).check([tmp_path])


def test_unusable_folders_are_refused_before_any_work(tmp_path):
    (tmp_path / "file").write_text("")
    with pytest.raises(InputError, match="is a file"):
        OutputFolder(tmp_path / "file" / "out").check([])
    (tmp_path / "matches.csv").write_text("")
    with pytest.raises(InputError, match="would be replaced"):
        OutputFolder(tmp_path).check([tmp_path / "matches.csv"])
    (tmp_path / "run.json").write_text('{"format": "quasiphrase-run", "version": 99}')
    with pytest.raises(InputError, match="newer"):
        OutputFolder(tmp_path).check([])


def test_a_bad_line_of_pans_list_is_named(tmp_path):
    (tmp_path / "pairs").write_text("a.txt b.txt\nc.txt\n")
    with pytest.raises(InputError, match="pairs:2"):
        pan.read_pairs(tmp_path / "pairs")
