import quasiphrase
from quasiphrase.data import sample
from quasiphrase.data.decisions import read_decisions


def test_the_report_of_a_real_search_explains_and_exports_its_best_pair(show, save, tmp_path):
    findings = quasiphrase.find(
        sample.reworking_path(),
        sample.essay_path(),
        output=tmp_path / "run",
        matcher=quasiphrase.Matcher(cache=False),
    )
    html = (tmp_path / "run" / "report.html").read_text(encoding="utf-8")
    assert str(sample.essay_path().parent) not in html
    page = show(html)
    best = findings.matches[0]
    assert page.locator(".verdict").inner_text() == "Related"
    assert page.locator(".current .sentences .cell").all_text_contents() == [
        best.suspect.text,
        best.source.text,
    ]
    total = page.locator(".total .amount").inner_text()
    assert abs(float(total) - best.logit) < 0.006

    page.locator(".node.shared").nth(1).hover()
    for side in (0, 1):
        assert page.locator(f".side-{side} span.lit").count() >= 1

    page.locator(".current .sentences").scroll_into_view_if_needed()
    page.keyboard.press("a")
    (decision,) = read_decisions(save(page.locator("#export-decisions")))
    assert (decision.source, decision.label) == (" ".join(best.source.text.split()), True)
