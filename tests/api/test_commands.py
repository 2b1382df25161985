import csv
import json
import math
from xml.etree import ElementTree

import pytest
from searching import CHESS, FLOOD, FLOOD_RETOLD, GARDENING, run_command, write_texts

from quasiphrase import QuasiphraseError
from quasiphrase.data import sample
from quasiphrase.parsers.sentences.corpus import read_corpus
from quasiphrase.reports.output import FILES

pytestmark = pytest.mark.usefixtures("shared_models")
SUSPECT = (*GARDENING[:5], *FLOOD_RETOLD, *GARDENING[5:])
SOURCE = (*CHESS[:3], *FLOOD, *CHESS[3:])


def read_lines(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]


def test_find_keeps_the_contract(tmp_path):
    suspect, source = write_texts(tmp_path / "été", suspect=SUSPECT, source=SOURCE)
    out = tmp_path / "résultats"
    printed = run_command("find", suspect, source, "-o", out, "--top", 3).stdout
    assert sorted(path.name for path in out.glob("[!.]*")) == sorted(FILES)
    assert str(out / "report.html") in printed and "28 ok" in printed

    matches = read_lines(out / "matches.jsonl")
    scores = [match["score"] for match in matches]
    assert len(matches) == 3 * len(SUSPECT) and scores == sorted(scores, reverse=True)
    for match in matches:
        for side, path in (("suspect", suspect), ("source", source)):
            place = match[side]
            assert place["document"] == str(path)
            assert path.read_text(encoding="utf-8")[place["start"] : place["end"]] == place["text"]
        logit = math.log(match["score"] / (1 - match["score"]))
        assert sum(match["contributions"].values()) == pytest.approx(logit, abs=1e-6)
        assert {"cosine", "lexical", "dependency", "smatch", "kernel"} <= set(match["signals"])
        for link in (link for link in match["links"] if link["kind"] == "same"):
            one, other = (match[side]["text"][slice(*link[side])] for side in ("suspect", "source"))
            assert one.lower() == other.lower()

    (passage,) = read_lines(out / "passages.jsonl")
    assert passage["suspect"]["text"] == " ".join(FLOOD_RETOLD)
    assert passage["source"]["text"] == " ".join(FLOOD)
    run = json.loads((out / "run.json").read_text(encoding="utf-8"))
    assert [(s["document"], s["related"]) for s in run["sources"]] == [(str(source), True)]
    assert list(run["seconds"]) == ["read", "analyse", "rank", "chance", "passages", "write"]


def test_demo_finds_most_of_what_the_sample_reworks(tmp_path):
    assert "Related" in run_command("demo", "-o", tmp_path).stdout
    with sample.labels_path().open(encoding="utf-8") as file:
        labels = list(csv.DictReader(file, delimiter="\t"))
    best = [match for match in read_lines(tmp_path / "matches.jsonl") if match["rank"] == 1]
    best.sort(key=lambda match: match["suspect"]["start"])
    essay = read_corpus(sample.essay_path()).sentences
    found = [
        best[int(row["reworking"])]["source"]["text"] == essay[int(row["essay"])].text
        for row in labels
    ]
    assert sum(found) >= 0.75 * len(labels)


def test_compare_prints_json_and_writes_a_page(tmp_path):
    page = tmp_path / "pair.html"
    printed = run_command("compare", FLOOD_RETOLD[0], FLOOD[0], "--json", "--html", page).stdout
    assert json.loads(printed)["source"]["text"] == FLOOD[0]
    assert "burst" in page.read_text(encoding="utf-8")
    assert "Score" in run_command("compare", FLOOD_RETOLD[0], FLOOD[0]).stdout


def test_score_keeps_the_rows_in_order(tmp_path):
    table = tmp_path / "pairs.csv"
    rows = ["Sentence1;Sentence2", f"=1+1 is a sum.;{CHESS[0]}", f"{FLOOD_RETOLD[0]};{FLOOD[0]}"]
    table.write_text("\r\n".join(rows), encoding="utf-8-sig")
    lines = run_command("score", table, "--language", "en").stdout.splitlines()
    weak, strong = csv.DictReader(lines, delimiter="\t")
    assert float(weak["score"]) < float(strong["score"])
    assert (weak["id"], weak["sentence1"]) == ("1", "'=1+1 is a sum.")
    lines = run_command("score", table, "--language", "en", "--json").stdout.splitlines()
    assert json.loads(lines[1])["score"] == pytest.approx(float(strong["score"]), abs=1e-6)


def test_align_writes_a_file_for_every_pair(tmp_path):
    (suspect,) = write_texts(tmp_path / "susp", a=SUSPECT)
    source, _, _ = write_texts(tmp_path / "src", b=SOURCE, c=CHESS, empty=())
    listing, out = tmp_path / "pairs", tmp_path / "out"
    listing.write_text("a.txt b.txt\r\n\r\na.txt\tc.txt\r\na.txt empty.txt")
    run_command("align", listing, source.parent, suspect.parent, "-o", out)
    (feature,) = ElementTree.parse(out / "a-b.xml").getroot()
    assert feature.attrib == {
        "name": "detected-plagiarism",
        "this_offset": str(" ".join(SUSPECT).index(FLOOD_RETOLD[0])),
        "this_length": str(len(" ".join(FLOOD_RETOLD))),
        "source_reference": "b.txt",
        "source_offset": str(" ".join(SOURCE).index(FLOOD[0])),
        "source_length": str(len(" ".join(FLOOD))),
    }
    assert [len(ElementTree.parse(out / f"a-{n}.xml").getroot()) for n in ("c", "empty")] == [0, 0]
    with pytest.raises(QuasiphraseError, match="sources is named first"):
        run_command("align", listing, suspect.parent, source.parent, "-o", out)


@pytest.mark.parametrize("content", [None, b"", bytes(range(256)) * 8])
def test_a_missing_empty_or_binary_file_is_refused_by_name(tmp_path, content):
    (source,) = write_texts(tmp_path, source=CHESS)
    if content is not None:
        (tmp_path / "bad.txt").write_bytes(content)
    with pytest.raises(QuasiphraseError, match=r"bad\.txt"):
        run_command("find", tmp_path / "bad.txt", source, "-o", tmp_path / "out")
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize("inner", ["out", "."])
def test_results_among_the_sources_are_never_read(tmp_path, inner):
    (suspect,) = write_texts(tmp_path, suspect=FLOOD_RETOLD)
    shelf = tmp_path / "shelf"
    shelf.mkdir()
    (shelf / "page.html").write_text(f"<p>{' '.join(FLOOD)}</p>")
    for _ in range(2):
        run_command("find", suspect, shelf, "-o", shelf / inner)
    run = json.loads((shelf / inner / "run.json").read_text(encoding="utf-8"))
    assert [source["document"] for source in run["sources"]] == [str(shelf / "page.html")]
    saved = (shelf / inner / run["documents"][1]["text"]).read_text(encoding="utf-8")
    place = read_lines(shelf / inner / "matches.jsonl")[0]["source"]
    assert saved[place["start"] : place["end"]] == place["text"] and not run["warnings"]


@pytest.mark.parametrize(
    "arguments",
    [
        ["evaluate", "dataset.csv", "-o", "."],
        ["evaluate", "pairs.csv", "--systems", "vectors:sentences.jsonl", "-o", "."],
        ["ablate", "ablation.csv", "-o", "."],
        ["train", ".", "-o", "train.csv"],
        ["compare", "One.", "Two.", "--ranker", "pairs.csv", "--html", "pairs.csv"],
        ["find", "pairs.csv", "matches.csv", "-o", "."],
        ["find", "pairs.csv", "train.csv", "--conllu", "matches.csv", "-o", "."],
    ],
)
def test_no_command_writes_over_its_input(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    names = ("dataset", "pairs", "ablation", "train", "matches")
    for name in (*(f"{name}.csv" for name in names), "sentences.jsonl"):
        (tmp_path / name).write_text("mine")
    with pytest.raises(QuasiphraseError, match="is an input"):
        run_command(*arguments)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"] * 6
