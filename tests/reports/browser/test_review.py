import csv
import io

import pytest
from sample_findings import FORMULA, MARKUP, SOURCE, SUSPECT, sample_findings

from quasiphrase.data.decisions import Decision, read_decisions
from quasiphrase.reports.page import render_report

NOTE = "=a borrowing; déjà vu"


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def review(page):
    """Reject the first pair, accept the second and third, and grade and annotate the third."""
    press(page, "r", "a", "4", "n")
    page.keyboard.type(NOTE)
    press(page, "Enter", "a")


def decisions_shown(page):
    cards = page.locator(".pair").evaluate_all(
        "all => all.map(c => [c.querySelector('.sentences .cell').textContent, c.dataset.remarks])"
    )
    return {text: remarks for text, remarks in cards if remarks}


def import_file(page, path):
    page.evaluate("document.getElementById('status').replaceChildren()")
    page.locator("#import-file").set_input_files(path)
    return page.locator("#status span").inner_text()


REVIEWED = {MARKUP: "rejected", FORMULA: "accepted", SUSPECT[1]: f"accepted · grade 4 · {NOTE}"}


def test_decisions_survive_a_reload_and_a_rerun_that_moves_the_sentences(report, show):
    review(report)
    press(report, "r", "u")
    assert decisions_shown(report) == REVIEWED
    report.reload()
    assert decisions_shown(report) == REVIEWED
    assert report.locator("#tally").inner_text() == "2 accepted · 1 rejected"

    show(render_report(sample_findings("elsewhere", preface=("A new opening.",))))
    assert decisions_shown(report) == REVIEWED
    press(report, "a")
    report.reload()
    report.locator("[name=review]").select_option("accepted")
    assert len(decisions_shown(report)) == 3


def test_a_missed_pair_is_added_from_the_keyboard(report):
    press(report, "m")
    report.keyboard.type("nobody fair")
    press(report, "Tab", "Tab")
    report.keyboard.type("market")
    press(report, "Enter")
    report.reload()
    assert decisions_shown(report) == {SUSPECT[6]: "accepted"}
    assert report.locator(".pair .sentences .side-1").first.inner_text() == SOURCE[6]


def test_exports_feed_training_and_keep_formulas_as_text(report, save):
    review(report)
    assert read_decisions(save(report.locator("#export-decisions"))) == [
        Decision(SUSPECT[1], SOURCE[1], "accepted", 4, NOTE, "en", "en"),
        Decision(MARKUP, MARKUP, "rejected", None, "", "en", "en"),
        Decision(FORMULA, FORMULA, "accepted", None, "", "en", "en"),
    ]
    text = save(report.locator("#export-accepted")).read_text(encoding="utf-8-sig")
    first, second = csv.DictReader(io.StringIO(text))
    assert (first["note"], second["source_text"]) == (f"'{NOTE}", f"'{FORMULA}")
    cited = [first[f"source_{fact}"] for fact in ("author", "title", "location", "document")]
    assert cited == ["B. Orme", "Annals", "Chapter I, line 2", "annals.txt"]


def test_the_appendix_cites_accepted_pairs_and_states_the_method(report, save, show):
    press(report, "a", "r", "a")
    page = show(save(report.locator("#export-appendix")).read_text(encoding="utf-8"))
    assert page.locator(".quotation").all_inner_texts() == [SUSPECT[1], SOURCE[1], MARKUP, MARKUP]
    references = page.locator(".reference").all_inner_texts()
    assert references[1] == "B. Orme, Annals (1702), Chapter I, line 2."
    methods = page.locator(".methods").inner_text()
    assert "quasiphrase 1.2.3" in methods and "ab12" * 16 in methods
    assert page.locator("script, img").count() == 0


@pytest.mark.parametrize(
    ("separator", "encoding"), [(",", "utf-8"), (";", "cp1252"), ("\t", "utf-16")]
)
def test_decisions_import_again_after_a_spreadsheet(report, save, separator, encoding):
    review(report)
    path = save(report.locator("#export-decisions"))
    header, *rows = csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig")))
    rows.append(["yes", "", "", "Not in this book.", "Nor this."])
    with path.open("w", encoding=encoding, newline="") as file:
        table = [["My review"], [], [name.title() for name in header], *rows, [""] * 5]
        csv.writer(file, delimiter=separator).writerows(table)
    report.evaluate("localStorage.clear()")
    report.reload()
    assert decisions_shown(report) == {}

    assert "Imported 3 decisions" in import_file(report, path)
    assert decisions_shown(report) == REVIEWED
    assert read_decisions(save(report.locator("#export-decisions")))[-1].source == "Nor this."


def test_a_bad_file_is_refused_whole_with_its_line(report, tmp_path):
    path = tmp_path / "bad.csv"
    good = f"verdict,suspect_text,source_text,format\naccepted,{SUSPECT[1]},{SOURCE[1]},\n"
    for text, complaint in [
        (f"{good}maybe,One.,Two.,\n", "line 3"),
        (f"{good}accepted,One.,Two.,quasiphrase-decisions/2\n", "quasiphrase-decisions/2"),
        ("a,b\n1,2\n", "columns"),
    ]:
        path.write_text(text, encoding="utf-8")
        assert complaint in import_file(report, path)
        assert decisions_shown(report) == {}
