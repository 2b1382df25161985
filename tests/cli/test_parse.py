import json

import penman
import pytest
from typer.testing import CliRunner

from quasiphrase.cli.app import build_app
from quasiphrase.errors import InputError

LINES = ["The ferry didn’t sail. We walked home.", "Rain :: hail (and # snow)."]


@pytest.fixture
def parse(shared_models):
    def run(*arguments):
        arguments = ["parse", *map(str, arguments), "--language", "en", "--no-cache"]
        return CliRunner().invoke(build_app(), arguments, catch_exceptions=False)

    return run


@pytest.fixture
def write(tmp_path):
    def write_file(name, *lines):
        (tmp_path / name).write_text("\n".join(lines) + "\n", encoding="utf-8")
        return tmp_path / name

    return write_file


def test_one_graph_a_line_with_its_sentence(parse, write):
    result = parse(write("journée.txt", LINES[0], "Snow fell."), "--no-split")
    graphs = penman.loads(result.stdout)
    assert [graph.metadata["snt"] for graph in graphs] == [LINES[0], "Snow fell."]
    assert len(result.stdout.strip().split("\n\n")) == 2
    assert "0 failed" in result.stderr


def test_our_graphs_and_trees_can_be_given_back(parse, write):
    text = write("text.txt", *LINES)
    graphs, trees = parse(text).stdout, parse(text, "--format", "conllu").stdout
    files = ["--parser", write("own.amr", graphs), "--conllu", write("own.conllu", trees)]
    assert parse(text, *files).stdout == graphs
    assert parse(text, *files, "--format", "conllu").stdout == trees


def test_records_are_matched_by_id_and_a_missing_one_is_an_error(parse, write):
    records = [json.dumps({"id": name, "text": f"It {name}."}) for name in ("poured", "hailed")]
    graphs = write("theirs.amr", "# ::id poured", "(r / rain-01)")
    assert "(r / rain-01)" in parse(write("one.jsonl", records[0]), "--parser", graphs).stdout
    with pytest.raises(InputError, match="It hailed"):
        parse(write("two.jsonl", *records), "--parser", graphs)


def test_sentences_are_exported_as_they_will_be_looked_up(parse, write):
    text = write("text.txt", "The ferry didn’t", "sail. We wal-", "ked home.")
    assert parse(text, "--format", "text").stdout == "The ferry didn’t sail.\nWe walked home.\n"
    records = map(json.loads, parse(text, "--format", "JSONL").stdout.splitlines())
    assert [record["id"] for record in records] == [f"{text}.1", f"{text}.2"]


def test_a_dataset_s_distinct_sentences_are_exported(parse, write, tmp_path):
    pairs = write("test.tsv", "sentence1\tsentence2", "It fell. It rose.\tNo.", "Yes.\tNo.")
    wanted = "It fell. It rose.\nYes.\nNo.\n"
    assert parse(pairs, "--format", "text").stdout == wanted
    assert parse(tmp_path, "--dataset", "--format", "text").stdout == wanted
