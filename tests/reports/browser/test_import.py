import csv
import io
import json
from dataclasses import replace
from pathlib import Path

import pytest
from reviewing import NOTE, REVIEWED, decisions_shown, press, review, start, tally
from sample_findings import FORMULA, MARKUP, SOURCE, SUSPECT, corpus_of, match_of, sample_findings

from quasiphrase.data.decisions import read_decisions
from quasiphrase.data.document import Corpus
from quasiphrase.hybrid.core.findings import Findings
from quasiphrase.reports.page import render_report

RELEASED = Path(__file__).parent / "release-1"
"""What the first release's page wrote for a review of the sample run."""


def offer(page, path):
    """Choose a file, and return what the page then says: its preview, or why there is none."""
    page.evaluate("document.getElementById('status').replaceChildren()")
    page.locator("#import-file").set_input_files(path)
    return page.locator("#status span, #import-dialog[open]").inner_text()


def take(page, path):
    offer(page, path)
    page.locator("#confirm-import").click()


def forget(page):
    page.evaluate("localStorage.clear()")
    page.reload()


def rows_of(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def write(path, rows, encoding="utf-8", separator=","):
    with path.open("w", encoding=encoding, newline="") as file:
        csv.writer(file, delimiter=separator).writerows(rows)
    return path


def other_run(names):
    suspect, source = (
        corpus_of(name, (text,), checksum="cd34" * 16)
        for name, text in zip(names, ("Rain fell.", "It rained."), strict=True)
    )
    return render_report(
        Findings(suspect, source, (match_of(*suspect.sentences, *source.sentences),))
    )


@pytest.mark.parametrize(
    ("separator", "encoding"),
    [(",", "utf-8"), (";", "cp1252"), (",", "mac_roman"), ("\t", "utf-16")],
)
def test_decisions_import_again_after_a_spreadsheet(report, save, separator, encoding):
    review(report)
    path = save(report.locator("#export-decisions"))
    header, *rows = rows_of(path)
    rows.append(["yes", "", "", "Not in this book.", "Nor this."])
    table = [["My review"], [], [name.title() for name in header], *rows, [""] * 5]
    forget(report)

    preview = offer(report, write(path, table, encoding, separator))
    assert NOTE in preview and "not on the texts of this report: 1 decision" in preview
    assert decisions_shown(report) == {}
    report.get_by_role("button", name="Import 3 changes").click()
    assert decisions_shown(report) == REVIEWED
    press(report, "u")
    assert report.evaluate("localStorage.length") == 0 and decisions_shown(report) == {}


def test_an_older_export_changes_only_what_the_reader_ticks(report, save):
    review(report)
    old = save(report.locator("#export-decisions"))
    start(report)
    press(report, "a", "x")
    assert "Older in the file (2)".upper() in offer(report, old)
    assert report.locator("#confirm-import").is_disabled()
    report.locator(".change", has_text=FORMULA).click()
    report.locator("#confirm-import").click()
    assert decisions_shown(report) == {**REVIEWED, MARKUP: "accepted"}


def test_a_newer_or_edited_export_wins_and_the_older_cannot_take_it_back(report, save, tmp_path):
    review(report)
    old = save(report.locator("#export-decisions"))
    header, edited, newer, _ = rows_of(old)
    edited[2] = "second thoughts"
    newer[0], newer[header.index("decided")] = "accepted", "2999-01-01T00:00:00.000Z"
    take(report, write(tmp_path / "new.csv", [header, edited, newer]))
    changed = {MARKUP: "accepted", SUSPECT[1]: "accepted · grade 4 · second thoughts"}
    assert decisions_shown(report) == REVIEWED | changed
    assert "Import 0 changes" in offer(report, old)
    report.locator("#cancel-import").click()
    press(report, "u")
    assert decisions_shown(report) == REVIEWED


def test_a_file_of_three_columns_keeps_grades_and_notes(report, tmp_path):
    review(report)
    rows = [["verdict", "suspect_text", "source_text"], ["rejected", SUSPECT[1], SOURCE[1]]]
    assert "Import 0 changes" in offer(report, write(tmp_path / "few.csv", rows))
    report.locator("[data-kind=undated] h3 input").check()
    report.locator("#confirm-import").click()
    assert decisions_shown(report)[SUSPECT[1]] == f"rejected · grade 4 · {NOTE}"


@pytest.mark.parametrize("names", [("a.txt", "b.txt"), ("tales.txt", "annals.txt")])
def test_one_report_cannot_change_or_pollute_another(report, save, show, names):
    first = report.url
    review(report)
    old = save(report.locator("#export-decisions"))
    start(report)
    press(report, "a")

    page = show(other_run(names))
    answer = offer(page, old)
    assert "Nothing to import" in answer or "Import 0 changes" in answer
    page.reload()
    assert (tally(page), decisions_shown(page)) == ("0 accepted · 0 rejected", {})
    page.locator("#export-appendix").click()
    assert "No pair has been accepted" in page.locator("#status").inner_text()
    page.goto(first)
    assert decisions_shown(page) == {**REVIEWED, MARKUP: "accepted"}


def test_deciding_on_the_same_words_in_other_files_leaves_the_first_report_alone(report, show):
    first = report.url
    review(report)
    suspect, source = (corpus_of(name, (MARKUP,), checksum="cd34" * 16) for name in "ab")
    match = match_of(*suspect.sentences, *source.sentences)
    page = show(render_report(Findings(suspect, source, (match,))))
    start(page)
    press(page, "a")
    page.goto(first)
    assert decisions_shown(page) == REVIEWED


@pytest.mark.parametrize("kept_in", ["browser", "file"])
@pytest.mark.parametrize("pairs", [slice(None), slice(0)], ids=["listed", "unlisted"])
def test_a_review_made_with_the_first_release_opens_whole(show, save, kept_in, pairs):
    findings = sample_findings()
    page = show(render_report(replace(findings, matches=findings.matches[pairs], passages=())))
    if kept_in == "file":
        take(page, RELEASED / "decisions.csv")
    else:
        stored = json.loads((RELEASED / "storage.json").read_text(encoding="utf-8"))
        page.evaluate("stored => void Object.assign(localStorage, stored)", stored)
    page.reload()
    page.get_by_label("Score from").fill("0")
    assert decisions_shown(page) == {**REVIEWED, SUSPECT[6]: "accepted", SUSPECT[0]: "too faint"}
    assert tally(page) == "3 accepted · 1 rejected"
    exported = save(page.locator("#export-decisions"))
    assert read_decisions(exported) == read_decisions(RELEASED / "decisions.csv")
    assert [row[5] for row in rows_of(exported)[1:]] == ["0.1", "0.95", "0.99", "0.98", ""]


def test_old_decisions_know_their_files_and_sentences_without_titles_or_checksums(show, tmp_path):
    def run(texts):
        suspect, source = corpus_of("a.txt", texts), corpus_of("b.txt", SOURCE)
        unquoted = corpus_of("c.txt", ("Owls hunt at night.", "Larks rise early."))
        shelf = Corpus(source.documents + unquoted.documents, source.sentences + unquoted.sentences)
        match = match_of(suspect.sentences[0], source.sentences[1])
        return render_report(Findings(suspect, shelf, (match,)))

    facts = ("text", "document", "start", "end")
    rows = [
        ["verdict", *(f"{side}_{fact}" for side in ("suspect", "source") for fact in facts)],
        # It was once read with its number.
        ["accepted", f"§ 1. {SUSPECT[1]}", "a.txt", 0, 35, SOURCE[1], "b.txt", 17, 45],
        ["rejected", SUSPECT[0], "a.txt", 31, 56, "Larks rise early.", "c.txt", 20, 37],
    ]
    page = show(run((SUSPECT[1], SUSPECT[0])))
    take(page, write(tmp_path / "old.csv", rows))
    assert decisions_shown(page) == {SUSPECT[1]: "accepted", SUSPECT[0]: "rejected"}
    assert page.locator(".pair").count() == 2

    forget(page)
    namesake = show(run(("Quite another essay.",)))
    assert "Import 0 changes" in offer(namesake, tmp_path / "old.csv")


def test_a_decision_on_a_sentence_since_edited_is_kept_but_not_counted(report, show, save):
    review(report)
    findings = sample_findings()
    edited = corpus_of("tales.txt", ("The queen forgave him.",), checksum="cd34" * 16)
    match = match_of(edited.sentences[0], findings.source.sentences[1])
    page = show(render_report(Findings(edited, findings.source, (match,))))
    assert (tally(page), decisions_shown(page)) == ("0 accepted · 0 rejected", {})
    page.get_by_role("button", name="3 decisions on another version").click()
    assert decisions_shown(page) == REVIEWED
    assert len(read_decisions(save(page.locator("#export-decisions")))) == 3


def test_a_bad_file_is_refused_whole_with_its_line(report, tmp_path):
    path = tmp_path / "bad.csv"
    good = f"verdict,suspect_text,source_text,format\naccepted,{SUSPECT[1]},{SOURCE[1]},\n"
    for text, complaint in [
        (f"{good}maybe,One.,Two.,\n", "line 3"),
        (f"{good}accepted,One.,Two.,quasiphrase-decisions/2\n", "quasiphrase-decisions/2"),
        (f"{good}accepted,One.,Tw", "cut off in the middle of line 3"),
        (f'{good}"accepted","One.","Two."', "cut off"),
        (f'{good}"accepted","One.","Two.","quasi', "cut off"),
        (f"{good}accepted,One.,Two.,quasi", "cut off"),
        (f'{good}"accepted","One.","Tw\n', "cut off"),
        ("verdict,grade,source_text\naccepted,3,Two.\n", "no column suspect_text"),
        ("a,b\n1,2\n", "columns"),
    ]:
        path.write_text(text, encoding="utf-8")
        assert complaint in offer(report, path)
        assert decisions_shown(report) == {}
