import json

from book_files import save
from typer.testing import CliRunner

from quasiphrase.cli.app import build_app

BOOK = "CHAPITRE I\n\nLe roi dort à l'été.[1] La reine veille près du feu. Le château est muet.\n"


def inspect(*arguments):
    result = CliRunner().invoke(build_app(), ["inspect", *map(str, arguments)])
    assert result.exit_code == 0, result.exception
    return result


def test_preview(tmp_path):
    shown = inspect(save(tmp_path, "a.txt", BOOK.encode("utf-16")), "--samples", 2).stdout
    facts = [" ".join(line.split()) for line in shown.splitlines()]
    assert {
        "Encoding utf-16",
        "Language fr",
        "Read 3 sentences, 15 words, 1 chapter",
        "2 headings CHAPITRE I",
        "Chapitre I, file line 3",
        "Le roi dort à l'été.",
        "Le château est muet.",
    } <= set(facts)
    assert "La reine" not in shown


def test_json_with_every_sentence_and_a_skipped_file(tmp_path):
    save(tmp_path, "a.txt", BOOK)
    save(tmp_path, "b.txt", "")
    result = inspect(tmp_path, "--json", "--all", "--start", "la reine")
    found = json.loads(result.stdout)
    assert [BOOK[s["start"] : s["end"]] for s in found["samples"]] == [
        "La reine veille près du feu.",
        "Le château est muet.",
    ]
    assert found["left_out"] == {"outside the chosen part": 7}
    assert "b.txt: the file is empty" in result.stderr
