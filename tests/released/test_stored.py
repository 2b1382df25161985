"""What the first release stored opens whole. It wrote `stored/`, which must never be made anew."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from searching import CHESS, FLOOD, FLOOD_RETOLD, run_command

import quasiphrase
from quasiphrase.data.datasets.loading import read_dataset
from quasiphrase.hybrid.scoring.ranker import Ranker
from quasiphrase.parsers.amr.model import Model
from quasiphrase.parsers.lexicon.lexicon import Lexicon

STORED = Path(__file__).with_name("stored")
DECISIONS = Path(__file__).parents[1] / "reports" / "browser" / "release-1" / "decisions.csv"


@pytest.fixture(autouse=True)
def copy(shared_models, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


def records(path):
    return [json.loads(line) for line in Path(path).read_text(encoding="utf-8").splitlines()]


def contents(folder):
    return {path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def assert_has_the_fields(new, old):
    if isinstance(old, dict):
        for name, value in old.items():
            assert_has_the_fields(new[name], value)
    elif isinstance(old, list) and old and new:
        assert_has_the_fields(new[0], old[0])


def test_an_index_is_searched_without_its_files_and_can_grow():
    for name in ("flood.txt", "chess.txt"):
        Path(name).unlink()
    findings = quasiphrase.find("retold.txt", "index", top=1)
    assert [one.text for one in findings.source.sentences] == [*FLOOD, *CHESS]
    assert {m.suspect.text: m.source.text for m in findings.matches} == dict(
        zip(FLOOD_RETOLD, FLOOD, strict=True)
    )
    assert all(m.signals["idea"] > 0.5 and m.signals["smatch"] for m in findings.matches)
    assert "3 documents, 18 sentences" in run_command("index", "retold.txt", "-o", "index").stdout


def test_a_ranker_comes_back_whole_and_scores_as_it_did():
    assert Ranker.load("ranker.json").to_json() == Path("ranker.json").read_text()
    printed = run_command(
        "score", "pairs.tsv", "--ranker", "ranker.json", "--language", "en"
    ).stdout
    now, then = (
        [float(row["score"]) for row in csv.DictReader(text.splitlines(), delimiter="\t")]
        for text in (printed, Path("scores.tsv").read_text())
    )
    # The encoder's rounding differs between processors.
    assert now == pytest.approx(then, abs=0.05)


def test_a_rerun_of_find_keeps_the_old_results_and_all_their_fields():
    before = contents("results")
    quasiphrase.find("retold.txt", "index", output="results", top=1)
    assert before <= contents("results")
    for name in ("matches.jsonl", "passages.jsonl"):
        assert_has_the_fields(records(f"results/{name}")[0], records(STORED / "results" / name)[0])
    new, old = (
        json.loads((folder / "results/run.json").read_bytes()) for folder in (Path(), STORED)
    )
    assert_has_the_fields(new, old)
    new, old = (
        (folder / "results/matches.csv").read_text("utf-8-sig").splitlines()[0].split(",")
        for folder in (Path(), STORED)
    )
    assert set(old) <= set(new)


def test_a_rerun_of_a_study_keeps_the_old_results_and_all_their_fields():
    before = contents("study")
    run_command(
        "evaluate", "pairs.tsv", "--systems=hybrid,cosine", "--task=correlation", "-o", "study"
    )
    assert before <= contents("study")
    new, old = (
        json.loads((folder / "study/results.json").read_bytes()) for folder in (Path(), STORED)
    )
    assert_has_the_fields(new, old)


def test_review_decisions_are_a_dataset():
    pairs = {pair.sentence1: pair for pair in read_dataset(DECISIONS).pairs["test"]}
    accepted = pairs["The monarch forgave the thief."]
    assert (accepted.label, accepted.score) == (True, 4)


def test_an_added_conceptnet_table_is_read():
    lexicon = Lexicon(conceptnet=Path("conceptnet.sqlite"))
    words = (lexicon.entry(word, "NOUN", "en") for word in ("umbrella", "rain"))
    assert "UsedFor" in lexicon.associate(*words).path


def test_a_parser_that_names_no_encoder_reads_the_first_releases(models, tmp_path):
    from safetensors.numpy import load_file, save_file

    header = {"format": "quasiphrase-amr-parser", "version": "1"}
    save_file(load_file(models.bundle.parser), "own.safetensors", header)
    assert Model.load(Path("own.safetensors")).encoder.endswith("multilingual-MiniLM-L12-v2")
