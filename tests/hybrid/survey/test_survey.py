import csv
import gc
import json
import shutil
from dataclasses import replace

import networkx as nx
import pytest
from chromium import launch
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import sync_playwright
from searching import CHESS, FLOOD, FLOOD_RETOLD, GARDENING, run_command, write_texts

import quasiphrase as qp
from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import Document, Sentence
from quasiphrase.errors import QuasiphraseError
from quasiphrase.hybrid.shelf import stacks
from quasiphrase.hybrid.survey import pairing, running
from quasiphrase.hybrid.survey.dates import moment
from quasiphrase.hybrid.survey.result import Tie
from quasiphrase.reports.survey.files import survey_record

SAYING = "A wise sailor never quarrels with the wind that fills his sails."
FRENCH = (
    "La rivière a rompu ses digues la nuit de la foire.",
    "Des soldats ont porté les enfants au clocher de l'église.",
    "Le boulanger a perdu toute sa farine dans l'eau boueuse.",
    "Un bateau de secours est arrivé de la côte après trois jours.",
    "Le maire a promis une nouvelle école pour l'automne.",
)
TITLE = '=1+1</script><img src=x onerror="document.title=1">'


@pytest.fixture
def books(shared_models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_texts(
        tmp_path / "books",
        chess=(*CHESS[:5], SAYING),
        flood=(*FLOOD, *CHESS[5:], SAYING),
        french=FRENCH,
        garden=(*GARDENING[:5], SAYING),
        retold=(*FLOOD_RETOLD, *GARDENING[5:]),
        scrap=["Buy ink."],
    )
    with (tmp_path / "dates.csv").open("w", newline="") as file:
        rows = [
            ("retold.txt", "c. 1750", TITLE),
            ("flood.txt", "MDCC", ""),
            ("french.txt", 1802, ""),
        ]
        csv.writer(file).writerows([("document", "date", "title"), *rows, ("french.txt", 1802, "")])
    return "books"


def short(names):
    return [name[len("books/") : -len(".txt")] for name in names]


def test_a_survey_finds_ties_follows_passages_and_marks_commonplaces(books, tmp_path):
    printed = run_command("survey", books, "--metadata", "dates.csv", "-o", "out").stdout
    assert printed.startswith("3 of 10 pairs are related")
    out = tmp_path / "out"
    record = json.loads((out / "survey.json").read_text())
    assert (record["format"], record["version"]) == ("quasiphrase-survey", 1)
    in_order = short(one["document"] for one in record["documents"])
    assert in_order == ["flood", "retold", "french", "chess", "garden"]
    assert "scrap.txt" in record["warnings"][0]

    ties = {tuple(short(tie["documents"])): tie for tie in record["ties"]}
    related = {pair for pair, tie in ties.items() if tie["related"]}
    assert related == {("flood", "retold"), ("flood", "french"), ("retold", "french")}
    assert ties["retold", "french"]["also_in"] == "books/flood.txt"
    assert ties["flood", "retold"]["also_in"] is None
    assert ties["chess", "garden"]["only_commonplaces"]

    alone = qp.find("books/retold.txt", "books/flood.txt")
    saved = qp.Findings.load((out / ties["flood", "retold"]["report"]).parent)
    assert [match.score for match in saved.matches] == [match.score for match in alone.matches]

    passages = {
        tuple(short(one["document"] for one in passage["witnesses"])): passage
        for passage in record["passages"]
    }
    taken_up, saying = passages["flood", "retold", "french"], passages["flood", "chess", "garden"]
    texts = [" ".join(text) for text in (FLOOD, FLOOD_RETOLD, FRENCH[:4])]
    assert [one["text"] for one in taken_up["witnesses"]] == texts
    assert (taken_up["commonplace"], saying["commonplace"]) == (None, "widespread")

    network = nx.read_graphml(out / "network.graphml")
    assert (len(network), network.size(), network.nodes["books/flood.txt"]["year"]) == (5, 3, 1700)
    with (out / "ties.csv").open(encoding="utf-8-sig") as file:
        assert [row["related"] for row in csv.DictReader(file)] == ["True"] * 3 + ["False"] * 7

    with sync_playwright() as playwright:
        page = launch(playwright).new_page(viewport={"width": 390, "height": 800})
        errors = []
        page.on("pageerror", errors.append)
        page.goto((out / "report.html").as_uri())
        assert page.locator(".network .arc").count() == 3
        assert page.locator(".matrix .related a").count() == 6
        assert TITLE in page.inner_text("#ties")
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        page.fill("[name=words]", "riviere dig")
        page.reload()
        assert page.locator(".shared mark").all_inner_texts() == ["rivière", "digues"]
        with page.expect_download() as saving:
            page.click("#save-network")
        assert "french.txt" in saving.value.path().read_text()
        page.locator(".witness a").last.click()
        assert any(sentence in page.inner_text(".pair.current") for sentence in FRENCH)
        assert errors == []


def test_screening_finds_the_same_ties_and_analyses_each_sentence_once(books, monkeypatch):
    every = qp.survey(books, matcher=qp.Matcher(context=False))
    monkeypatch.setattr(running, "SCREENED_FROM", 2)
    matcher = qp.Matcher(context=False)  # Other extents would be analysed too.
    screened = qp.survey(books, matcher=matcher)
    assert screened.settings["screened"]
    assert len(screened.ties) == 10
    assert [(t.documents, t.p_value) for t in screened.related] == [
        (t.documents, t.p_value) for t in every.related
    ]
    assert sum(matcher.analyser.counts.values()) == 35


def test_a_rerun_replaces_only_its_own_files_and_never_reads_them(books, tmp_path):
    out = tmp_path / books / "out"
    first = qp.survey(["books/flood.txt", "books/retold.txt"], output=out)
    (out / "ties.csv").write_text("my notes")
    for name in ("retold", "garden", "chess"):
        (tmp_path / books / f"{name}.txt").unlink()
    second = qp.survey(books, output=out)
    assert short(one.name for one in second.documents) == ["flood", "french"]
    assert (out / "ties-kept-1.csv").read_text() == "my notes"
    assert not (out / first.ties[0].report).parent.exists()
    assert len(qp.survey(books).documents) == 2

    (out / "survey.json").write_text('{"format": "quasiphrase-survey", "version": 2}')
    for sources, options, message in [
        (books, {"output": out}, "newer"),
        (books, {"output": books}, "also the output folder"),
        (books, {"fdr": 5}, "between 0 and 1"),
        ("books/flood.txt", {}, "needs two documents"),
    ]:
        with pytest.raises(QuasiphraseError, match=message):
            qp.survey(sources, **options)


@given(st.lists(st.floats(1e-6, 0.02) | st.floats(0.02, 1), min_size=1, max_size=30))
def test_the_false_discovery_rate_is_held_over_all_pairs(p_values):
    tie = Tie(("a", "b"), "a", None, "")
    ties = [replace(tie, related=p <= 0.01, p_value=p) for p in p_values]
    ranked = enumerate(sorted(p_values), 1)
    limit = max((p for rank, p in ranked if p * (len(p_values) / rank) <= 0.03), default=0)
    held = running._held_to([tie, *ties], 0.03)
    assert [one.related for one in held] == [None, *(p <= min(limit, 0.01) for p in p_values)]


def test_dates_as_catalogues_write_them_fall_in_order():
    dates = ["5th century BC", "380 av. J.-C.", "-44", "AD 65", "siglo XIII", "M.D.XXXII", "159-"]
    dates += ["17th c.", "1651?", "12/03/1700", "1776-01-10", "1776-07-04", "1850s"]
    years = [-450, -380, -44, 65, 1250, 1532, 1590, 1650, 1651, 1700, 1776, 1776, 1850]
    assert [moment(date)[0] for date in dates] == years
    assert sorted(set(dates), key=moment) == dates


def alive():
    gc.collect()
    return [one for one in gc.get_objects() if type(one) in (Document, Sentence, Analysis)]


@pytest.mark.parametrize("cache", [True, False])
def test_only_the_pair_in_hand_and_the_followed_matches_are_held(books, monkeypatch, cache):
    qp.index("books/flood.txt", "books/chess.txt", output="shelf")
    sources = "shelf", "books/retold.txt", "books/french.txt", "books/garden.txt"
    matcher = qp.Matcher(cache=cache, context=False)
    expected = survey_record(qp.survey(*sources, matcher=matcher))
    earlier, find, most = {id(one): one for one in alive()}, pairing.Pairing._find, []

    def new(kind):
        return [one for one in alive() if type(one) is kind and id(one) not in earlier]

    def counting(self, *given):
        found = find(self, *given)
        most.append(len({one.name for one in new(Document)}))
        return found

    monkeypatch.setattr(stacks, "MOST_HELD", 1)
    monkeypatch.setattr(pairing.Pairing, "_find", counting)
    survey = qp.survey(*sources, matcher=matcher)
    assert set(most) == {2}
    quoted = {s.clean for p in survey.passages for one in p.witnesses for s in one.sentences}
    assert {one.text for one in new(Analysis)} <= {one.clean for one in new(Sentence)} == quoted
    assert quoted.isdisjoint({*CHESS, *GARDENING}) and len(new(Document)) <= 1

    shutil.rmtree("shelf")
    assert survey_record(survey) == expected and len(survey.related) == 3
    found = survey.related[0].findings
    assert len(found.suspect.sentences) == survey.sentences[survey.related[0].suspect]


def test_an_index_beside_files_is_named_and_described_as_find_does(books, tmp_path):
    qp.index("books/flood.txt", "books/chess.txt", output="shelf")
    write_texts(tmp_path / books, flood=FLOOD_RETOLD)
    survey = qp.survey("shelf", "books/flood.txt", "books/chess.txt", metadata="dates.csv")
    assert [(one.name, one.date) for one in survey.documents] == [
        ("books/flood.txt", "MDCC"),
        ("books/flood.txt (2)", "MDCC"),
        ("books/chess.txt", None),
    ]
    assert [one.document for one in survey.passages[0].witnesses][:2] == [
        "books/flood.txt",
        "books/flood.txt (2)",
    ]
