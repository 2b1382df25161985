"""Steps of a review of the sample run, in the browser."""

from sample_findings import FORMULA, MARKUP, SUSPECT

NOTE = "=a borrowing; déjà vu"
REVIEWED = {MARKUP: "rejected", FORMULA: "accepted", SUSPECT[1]: f"accepted · grade 4 · {NOTE}"}


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def start(page, pair=0):
    """Bring a pair into sight and make it the current one."""
    page.locator(".pair .sentences .side-0").nth(pair).click()


def review(page):
    """Reject the first pair, accept the second and third, and grade and annotate the third."""
    start(page)
    press(page, "r", "a", "4", "n")
    page.keyboard.type(NOTE)
    press(page, "Enter", "a")


def decisions_shown(page):
    cards = page.locator(".pair").evaluate_all(
        "all => all.map(c => [c.querySelector('.sentences .cell').textContent, c.dataset.remarks])"
    )
    return {text: remarks for text, remarks in cards if remarks}


def tally(page):
    return page.locator("#tally").inner_text()
