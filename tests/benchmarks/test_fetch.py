import gzip
import hashlib
import importlib
import json
import re
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote

import pytest
from file_server import serving

from quasiphrase.graphs import read_graphs

ROOT = Path(__file__).parents[2]
BOOK = "Le café est fermé.\r\n".encode("latin-1")


@pytest.fixture
def script(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return importlib.import_module("fetch")


@pytest.fixture
def server():
    with serving({}) as running:
        yield running


@pytest.fixture
def offer(script, server, monkeypatch):
    """Serve a catalogued file's originals, and make it one of the set named ``offered``."""
    known = {file.path: file for files in script.SETS.values() for file in files}
    monkeypatch.setattr(script, "SETS", {"offered": []})

    def offer_one(path, *originals, **changes):
        file = replace(known[path], **changes)
        for source, original in zip(file.sources, originals, strict=False):
            content = original.encode() if isinstance(original, str) else original
            server.files[f"/{quote(source)}"] = content
        script.SETS["offered"].append(file)

    return offer_one


@pytest.fixture
def run(script, server, tmp_path):
    return lambda *names: script.main([str(tmp_path), *names, "--mirror", server.url])


def graph(name, sentence, concept):
    return f"# ::id {name} ::date today\n# ::snt {sentence}\n(x / {concept} \n  :polarity -)\n\n"


def edinburgh(links):
    return json.dumps([{"id": "novels:7", "source": "Rain fell", "target": "It rained", **links}])


def qald(**versions):
    question = [{"language": code, "string": text} for code, text in versions.items()]
    return json.dumps({"questions": [{"question": question}]})


PAWS = "id\tsentence1\tsentence2\tlabel\n1\tAnn saw Bo .\tBo saw Ann .\t0\n2\tGo .\tLeave .\t1\n"
QUESTIONS = "# ::snt Who rows?\n(r / row-01)\n\n\n# ::snt Who sails?\n(s / sail-01)\n"
SCORED = graph(0, "sentence_A", "header") + graph(1, "No.", "boat") + graph(2, "Empty line", "line")
CONVERSIONS = {
    "pairs/stsb-fr/dev.tsv": (
        ['"Il pleut, ""dit-il"".",Il  pleut.,4.2\r\n'],
        "id\tsentence1\tsentence2\tscore\tgroup\n"
        'dev-0\tIl pleut, "dit-il".\tIl pleut.\t4.2\tcaptions\n',
    ),
    "pairs/mrpc/test.tsv": (
        ['\ufeffQuality\ta\tb\tc\td\r\n1\t11\t12\t"Go, he said.\tHe said to go.\r\n'],
        'id\tsentence1\tsentence2\tlabel\n11-12\t"Go, he said.\tHe said to go.\t1\n',
    ),
    "pairs/paws-en/dev.tsv": (
        [PAWS, "Go .\tLeave .\n"],
        "id\tsentence1\tsentence2\tlabel\n2\tGo .\tLeave .\t1\n",
    ),
    "pairs/paws-en/train.tsv": (
        [PAWS, "Go .\tLeave .\n"],
        "id\tsentence1\tsentence2\tlabel\n1\tAnn saw Bo .\tBo saw Ann .\t0\n",
    ),
    "pairs/parade/dev.tsv": (
        ["four\ttwo\tterm\tone\tother\n3\t1\tbit\ta binary digit\tzero or one\n"],
        "id\tsentence1\tsentence2\tlabel\tgroup\ndev-0\ta binary digit\tzero or one\t1\tbit\n",
    ),
    "pairs/assin-ptbr/dev.tsv": (
        [
            '<?xml version="1.0" encoding="utf-8"?><corpus><pair entailment="Paraphrase" id="9" '
            'similarity="4.5"><t>Pão &amp; sal.</t><h>Sal e pão.</h></pair></corpus>'
        ],
        "id\tsentence1\tsentence2\tscore\tlabel\tentailment\n"
        "9\tPão & sal.\tSal e pão.\t4.5\t1\tparaphrase\n",
    ),
    "pairs/semrel-en/dev.tsv": (
        ['PairID,Text,Score\nENG-1,"It snows.\nSnow falls.",0.9\n'],
        "id\tsentence1\tsentence2\tscore\nENG-1\tIt snows.\tSnow falls.\t0.9\n",
    ),
    "pairs/bws-arguments/dev.tsv": (
        [
            "topic,sentence_1,sentence_2,regression_label\n"
            "Cloning,Ban it.,Allow it.,0.1\nMinimum wage,Raise it. ,Pay more.,0.66666\n"
        ],
        "id\tsentence1\tsentence2\tscore\tgroup\n1\tRaise it.\tPay more.\t0.6667\tminimum wage\n",
    ),
    "alignments/dev.jsonl": (
        ["0\twe left\tN/A\tout we went\tN/A\t1\t1\t1-2 0-1\t\n"],
        '{"id": "mtref-dev-0", "tokens1": ["we", "left"], "tokens2": ["out", "we", "went"], '
        '"sure": [[0, 1], [1, 2]], "possible": []}\n',
    ),
    "alignments/test.jsonl": (
        ["", edinburgh({"sureAlign": "0-1"}), edinburgh({"sureAlign": "1-1 0-1"})],
        '{"id": "edinburgh-novels:7", "tokens1": ["Rain", "fell"], "tokens2": ["It", "rained"], '
        '"sure": [[0, 1]], "possible": [[1, 1]]}\n',
    ),
    "amr/gold/bio-test.amr": (
        [
            "# A release\n\n" + graph("a.1", "No cell.", "cell"),
            "# Marks\n\n# ::id a.1 ::preferred\n# ::tok No cell .\n(c / cell~e.1)\n",
        ],
        "# ::id a.1\n# ::lang en\n# ::snt No cell.\n# ::tok No cell .\n(c / cell~e.1)\n",
    ),
    "amr/gold/qald9-fr-test.amr": (
        [QUESTIONS, qald(en="Who sails ?", fr="Qui navigue ? ")],
        "# ::id qald9-test.2\n# ::lang fr\n# ::snt Qui navigue ?\n# ::snt-en Who sails?\n"
        "(s / sail-01)\n",
    ),
    "bamboo/sick/main/gold.dev.tsv": (["0.5\n0.8999999999999999\n0.5"], "index\tscore\n0\t0.9\n"),
    "bamboo/sts/main/gold.dev.tsv": (["0.25\n0.5"], "index\tscore\n0\t0.25\n"),
    "bamboo/sts/syno/gold.test.tsv": (["g\tf\ty\t1\t4.000\tA.\tB.\n"], "index\tscore\n0\t0.8\n"),
}


@pytest.mark.parametrize("path", CONVERSIONS)
def test_originals_are_converted(path, offer, run, tmp_path):
    originals, expected = CONVERSIONS[path]
    offer(path, *originals, count=1)
    run()
    assert (tmp_path / path).read_bytes() == expected.encode()


def test_bamboo_loses_its_dummies_and_scores_foils_first(offer, run, tmp_path):
    offer("bamboo/sick/main/src.dev.amr.gz", SCORED, count=1)
    offer("bamboo/sick/role_confusion/gold.dev.tsv", graph(0, "NA", "oar") * 2, count=2)
    run()
    folder = tmp_path / "bamboo" / "sick"
    kept = gzip.decompress((folder / "main/src.dev.amr.gz").read_bytes()).decode()
    assert kept.strip() == graph(1, "No.", "boat").strip()
    assert (folder / "role_confusion/gold.dev.tsv").read_text() == "index\tscore\n0\t0\n1\t1\n"


def test_the_little_prince_is_split_without_overlap(offer, run, tmp_path):
    bank = "# A release\n\n" + "".join(graph(n, "No.", "sheep") for n in range(1, 1563))
    splits = {"dev": range(1, 146), "test": range(146, 289), "train": range(289, 1563)}
    for split in splits:
        offer(f"amr/gold/little-prince-{split}.amr", bank)
    run()
    for split, numbers in splits.items():
        entries = read_graphs(tmp_path / f"amr/gold/little-prince-{split}.amr")
        assert [int(entry.metadata["id"]) for entry in entries] == list(numbers)


def test_a_book_keeps_its_bytes_and_what_is_there_is_kept(offer, run, tmp_path):
    mine = tmp_path / "books" / "prince-ricci.txt"
    mine.parent.mkdir()
    mine.write_text("My own edition.")
    for name in ("prince-ricci", "joly-dialogue"):
        offer(f"books/{name}.txt", BOOK, sha256=hashlib.sha256(BOOK).hexdigest())
    run("offered")
    assert mine.read_text() == "My own edition."
    assert mine.with_name("joly-dialogue.txt").read_bytes() == BOOK


def test_failures_are_passed_over_named_and_retried(offer, run, server, script, tmp_path):
    offer("books/marcus-long.txt")
    offer("books/prince-ricci.txt", BOOK)
    offer("pairs/paws-en/test.tsv", PAWS)
    offer("pairs/assin-ptbr/dev.tsv", "<html>Sign in")
    offer("pairs/semrel-en/dev.tsv", "Another,Header\n1,2\n")
    offer("books/joly-dialogue.txt", BOOK, sha256="")
    offer("books/camoes-lusiadas.txt", BOOK, sha256="")
    server.cut[f"/{script.SETS['offered'][-2].sources[0]}"] = 5
    with pytest.raises(SystemExit) as stopped:
        run()
    reasons = dict(re.findall(r"^  (\S+): (.*)", stopped.value.code, re.MULTILINE))
    assert list(reasons) == [file.path for file in script.SETS["offered"][:-1]]
    assert "404" in reasons["books/marcus-long.txt"]
    assert "checksum" in reasons["books/prince-ricci.txt"]
    assert "2 records, where 8000" in reasons["pairs/paws-en/test.tsv"]
    assert [path.name for path in tmp_path.glob("*/*")] == ["camoes-lusiadas.txt"]
    server.cut.clear()
    with pytest.raises(SystemExit):
        run()
    assert (tmp_path / "books/joly-dialogue.txt").read_bytes() == BOOK


def test_an_unknown_name_lists_the_sets(run, capsys):
    with pytest.raises(SystemExit) as stopped:
        run("stsb")
    assert stopped.value.code == 2
    assert "stsb-en" in capsys.readouterr().err


def test_every_source_is_pinned_and_credited(script):
    page = (ROOT / "docs" / "data.md").read_text(encoding="utf-8")
    for name, files in script.SETS.items():
        assert f"`{name}`" in page
        for file in files:
            assert file.sha256 or file.count
            for source in file.sources:
                owner, _, commit, _ = source.split("/", 3)
                assert re.fullmatch("[0-9a-f]{7,40}", commit)
                assert owner in page
