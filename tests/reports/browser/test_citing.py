import json
from dataclasses import replace

import pytest
import rispy
from citeproc.source.json import CiteProcJSON
from pybtex.database import parse_file
from pylatexenc.latex2text import LatexNodes2Text, MacroTextSpec, get_default_latex_context_db
from reviewing import press, start
from sample_findings import corpus_of, match_of

from quasiphrase.data.document import Corpus, Location
from quasiphrase.hybrid.core.findings import Findings
from quasiphrase.reports.page import render_report

VERSE = "The _salt_ tide turns,\n  and leaves the boats ashore."
TITLE = r"Tides & {Winds, 100% of $5 #1: a_b \input{x} ~^ <i>é"
NOTE = "see } @book{x, ER  - \\ end"
PLACE = "Act II, Scene I, lines 94–95"


@pytest.fixture
def cited(show):
    """A report with one accepted pair: prose from a file with no title, and verse from a play."""
    essay = corpus_of("notes/sea_letters.txt", ("The sea goes out\nand strands the boats.",))
    play = corpus_of(
        "play.xml",
        ("Who calls?", VERSE),
        author="Inês de Sá; Guild of Pilots",
        title=TITLE,
        translator="Orme, B.",
        date="1611",
    )
    place = Location("Act II, Scene I", None, 94, edition_line=True, last_line=95)
    question = replace(play.sentences[0], speaker="Porter")
    speech = replace(play.sentences[1], location=place, speaker="Marina", verse=True)
    prose = replace(essay.sentences[0], location=Location(line=31))
    sides = Corpus(essay.documents, (prose,)), Corpus(play.documents, (question, speech))
    page = show(render_report(Findings(*sides, (match_of(prose, speech),))))
    start(page)
    page.locator(".note").fill(NOTE)
    press(page, "Enter", "a")
    return page


def test_a_pair_shows_its_speaker_its_verse_and_whose_line_it_gives(cited, save, show):
    suspect, source = cited.locator(".pair .cite .cell").all_text_contents()
    assert suspect.endswith("sea_letters.txt · file line 31 ")
    assert source.endswith(f"{TITLE} (trans. Orme, B., 1611) · {PLACE} · spoken by Marina ")
    assert cited.locator(".sentences .cell").all_inner_texts() == [
        "The sea goes out and strands the boats.",
        "The _salt_ tide turns,\nand leaves the boats ashore.",
    ]
    assert cited.locator(".before .side-1").inner_text() == "Porter: Who calls?"

    page = show(save(cited.locator("#export-appendix")).read_text(encoding="utf-8"))
    assert page.locator(".reference").all_inner_texts() == [
        "Sea letters, file line 31.",
        f"Inês de Sá and Guild of Pilots, {TITLE}, trans. Orme, B. (1611), {PLACE}, "
        "spoken by Marina.",
    ]
    verse = "The <i>salt</i> tide turns,<br>and leaves the boats ashore."
    assert page.locator(".quotation").last.inner_html() == verse


def test_other_programs_read_the_three_bibliographies_back(cited, save):
    def saved(format):
        return save(cited.get_by_role("button", name=format))

    quotation = "The salt tide turns, / and leaves the boats ashore."
    remark = f"Parallel 1, with Sea letters, file line 31. Spoken by Marina. {NOTE}"
    remark = " ".join(remark.split())

    items = json.loads(saved("CSL-JSON").read_text(encoding="utf-8"))
    essay, play = CiteProcJSON(items).values()
    assert (str(essay["title"]), str(essay["locator"])) == ("Sea letters", "file line 31")
    assert (play["author"][0]["family"], play["issued"]["year"]) == ("Sá", 1611)
    assert items[1]["author"][1] == {"literal": "Guild of Pilots"}
    assert [items[1][name] for name in ("title", "locator", "abstract")] == [
        TITLE,
        PLACE,
        quotation,
    ]

    essay, play = rispy.load(saved("RIS"), encoding="utf-8")
    assert (play["authors"], play["year"]) == (["Sá, Inês de", "Guild of Pilots"], "1611")
    assert [play[name] for name in ("title", "section", "abstract")] == [TITLE, PLACE, quotation]
    assert (play["notes"], essay["section"]) == ([remark], "file line 31")

    context = get_default_latex_context_db()
    signs = {"textbraceleft": "{", "textbraceright": "}", "textasciicircum": "^"}
    signs |= {"textless": "<", "textgreater": ">"}
    macros = [MacroTextSpec(name, sign) for name, sign in signs.items()]
    context.add_context_category("kernel", macros=macros, prepend=True)
    text_of = LatexNodes2Text(context).latex_to_text
    essay, play = parse_file(saved("BibTeX")).entries.values()
    assert [text_of(" ".join(p.last_names)) for p in play.persons["author"]] == [
        "Sá",
        "Guild of Pilots",
    ]
    fields = [text_of(play.fields[name]) for name in ("title", "note", "abstract", "annote")]
    assert fields == [TITLE, PLACE, quotation, remark]
    assert (essay.key, play.key) == ("sealetters-1a", "sa1611-1b")
