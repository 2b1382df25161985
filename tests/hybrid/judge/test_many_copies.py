"""More copies of a source never weaken a finding, and a copy of the suspect is the strongest."""

import json
import random
from pathlib import Path

import pytest
from hypothesis import HealthCheck, Phase, example, given, settings
from hypothesis import strategies as st
from searching import CHESS, FLOOD, FLOOD_RETOLD, GARDENING, run_command, write_texts

from quasiphrase import Matcher, find
from quasiphrase.errors import InputError
from quasiphrase.hybrid.core.findings import MOST_LISTED
from quasiphrase.reports.summary import overall_verdict

SOURCE = (*CHESS[:2], *FLOOD, *CHESS[2:4])
SUSPECT = (*GARDENING[:2], *FLOOD_RETOLD, GARDENING[2])
MISREAD = {"e": "c", "n": "u", "h": "b", "i": "l", "o": "0"}


@pytest.fixture(autouse=True)
def elsewhere(shared_models, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def scan(sentences, seed):
    """Misread one letter of each sentence. Scan 0 is faultless."""
    generator = random.Random(seed)

    def misread(text):
        place = generator.choice([i for i, letter in enumerate(text) if letter in MISREAD])
        return text[:place] + MISREAD[text[place]] + text[place + 1 :]

    return tuple(map(misread, sentences)) if seed else sentences


@settings(
    max_examples=3,
    derandomize=True,
    deadline=None,
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(seeds=st.lists(st.integers(0, 11), min_size=1, max_size=12))
@example(seeds=list(range(12)))
@example(seeds=[0] * 12)
def test_each_of_many_editions_is_found_as_it_is_alone(search, seeds):
    matcher, scans = Matcher(), [scan(SOURCE, seed) for seed in seeds]
    together = search(SUSPECT, *scans, matcher=matcher)
    verdicts = {Path(verdict.document).stem: verdict for verdict in together.sources}
    for number, text in enumerate(scans):
        alone, verdict = search(SUSPECT, text, matcher=matcher), verdicts[f"source{number}"]
        assert verdict.related and verdict.reason == alone.sources[0].reason
        assert together.matches[0].score >= alone.matches[0].score - 1e-3
        assert together.chance.threshold <= alone.chance.threshold
    assert max(len(passage.matches) for passage in together.passages) == len(FLOOD)


def test_a_passage_is_found_in_each_of_many_different_books(search, monkeypatch):
    monkeypatch.setattr("quasiphrase.hybrid.pipeline.editions", lambda *_: {})
    others = (*CHESS, *GARDENING[3:])
    books = [(*scan(FLOOD, n), *random.Random(n).sample(others, 4)) for n in range(10)]
    verdicts = search((*GARDENING[:3], *FLOOD), *books).sources
    assert [verdict.related for verdict in verdicts] == [True] * 10


def test_versions_of_a_passage_within_one_file_are_not_taken_for_chance(search):
    source = (*CHESS, *(text for seed in range(12) for text in scan(FLOOD, seed)))
    assert search((*GARDENING[:3], *FLOOD), source).sources[0].related


def test_a_closer_source_does_not_take_the_matches_of_another(search):
    closer = (*GARDENING[5:], *FLOOD_RETOLD)
    alone, both = search(SUSPECT, SOURCE).sources[0], search(SUSPECT, SOURCE, closer).sources
    assert [(v.related, v.strong_matches) for v in both] == [(True, alone.strong_matches)] * 2


def test_a_copy_of_the_suspect_does_not_hide_what_it_draws_on(search):
    def shown(findings):
        threshold = findings.chance.threshold
        found = (m for m in findings.matches if m.source.document.endswith("source0.txt"))
        return {(m.source.text, m.score, m.fdr) for m in found if m.score >= threshold}

    alone, both = search(SUSPECT, SOURCE), search(SUSPECT, SOURCE, SUSPECT)
    assert len(shown(alone)) >= len(FLOOD) and shown(both) == shown(alone)
    assert [(v.related, len(v.copies)) for v in both.sources] == [(True, 1), (True, 0)]


def test_essays_of_one_file_name_are_compared():
    for name, text in (("ann", SOURCE), ("ben", SOURCE), ("cara", GARDENING)):
        write_texts(Path("class", name), essay=text)
    verdicts = find("class", "class").sources
    related = {Path(verdict.document).parent.name for verdict in verdicts if verdict.related}
    assert related == {"ann", "ben"}
    headline = overall_verdict(verdicts, lambda name: Path(name).parent.name)
    assert headline == "ben is a copy of ann"


def test_a_copy_is_the_headline_but_the_suspects_own_file_is_skipped():
    write_texts(Path("shelf"), mine=(*scan(SOURCE[:1], 1), *SOURCE[1:]), old=SOURCE, g=GARDENING)
    findings = find("shelf/../shelf/mine.txt", "shelf")
    assert overall_verdict(findings.sources, lambda n: Path(n).name).endswith("a copy of old.txt")
    assert [Path(verdict.document).stem for verdict in findings.sources] == ["old", "g"]
    assert "own file" in findings.warnings[0]


def test_an_indexed_file_is_known_by_where_it_was_and_not_by_its_name(monkeypatch):
    for year in ("first", "second"):
        write_texts(Path(year), essay=SOURCE, other=GARDENING)
    monkeypatch.chdir("first")
    run_command("index", "essay.txt", "other.txt", "-o", "../shelf")
    assert [v.document for v in find("essay.txt", "../shelf").sources] == ["other.txt"]
    monkeypatch.chdir("../second")
    assert overall_verdict(find("essay.txt", "../shelf").sources).endswith("copy of essay.txt")
    write_texts(Path(), other=CHESS)
    assert len(find("essay.txt", "other.txt", "../shelf").sources) == 3


def test_a_reading_option_is_applied_to_an_index_or_refused():
    suspect, source = write_texts(Path(), suspect=SUSPECT, source=SOURCE)
    run_command("index", source, "-o", "shelf")
    for options in ({"source_part": ("The river", None)}, {"source_part": (None, "tower")}):
        with pytest.raises(InputError, match="is an index"):
            find(suspect, "shelf", **options)
    with pytest.raises(InputError, match="indexed in language 'en'"):
        find(suspect, "shelf", source_language="fr")
    Path("books.csv").write_text("document,author\nsource.txt,A. Miller\n")
    findings = find(suspect, "shelf", metadata="books.csv", language="en", keep_all=True)
    assert findings.source.documents[0].author == "A. Miller"
    assert any("--keep-all" in warning for warning in findings.warnings)


def test_results_grow_in_step_with_repeats_and_lose_no_place(search):
    sizes = []
    for count in (2 * MOST_LISTED, 6 * MOST_LISTED):
        findings = search(FLOOD[:1] * count, FLOOD[:1] * count, output="out")
        sizes.append(sum(map(len, Path("out/matches.jsonl").read_text().splitlines())))
        record = json.loads(Path("out/matches.jsonl").read_text().splitlines()[-1])
        places = json.loads(Path("out/run.json").read_text())["repeats"][record["repeat"]]
        assert [place["start"] for place in places] == [s.start for s in findings.source.sentences]
        assert record["also_at"] == places[1 : MOST_LISTED + 1]
    assert sizes[1] < 3.1 * sizes[0]
