import gzip
import json
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest
from small_lexicons import ASSERTIONS, write_wordnet
from typer.testing import CliRunner

from quasiphrase.cli.app import build_app
from quasiphrase.errors import QuasiphraseError
from quasiphrase.parsers.lexicon import additions
from quasiphrase.parsers.lexicon.lexicon import Lexicon, own_conceptnet
from quasiphrase.parsers.models import store as models


def resources(*arguments):
    arguments = ["resources", *map(str, arguments)]
    return CliRunner().invoke(build_app(), arguments, catch_exceptions=False).stdout


def states():
    return {each["name"]: each["state"] for each in json.loads(resources("list", "--json"))}


@pytest.fixture(scope="module")
def english_tagger():
    return models.tagger_folder("en")


@pytest.fixture(autouse=True)
def empty_home(tmp_path, monkeypatch):
    monkeypatch.setenv("QUASIPHRASE_HOME", str(tmp_path / "chez Zoë"))


@pytest.fixture
def server(tmp_path, monkeypatch):
    (tmp_path / "dump.csv.gz").write_bytes(gzip.compress(ASSERTIONS.encode()))
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_fresh_home_has_wordnet_and_says_how_to_add_conceptnet():
    assert "quasiphrase resources add conceptnet" in resources()
    assert {name for name, state in states().items() if state != "absent"} == {"wordnet"}


def test_conceptnet_is_downloaded_used_and_removed(server, monkeypatch):
    monkeypatch.setattr(additions, "CONCEPTNET_URL", f"{server}/dump.csv.gz")
    assert "6 edges" in resources("add", "conceptnet")
    assert [path.name for path in own_conceptnet().parent.glob("[!.]*")] == ["conceptnet.sqlite"]
    assert states()["conceptnet"] == "installed"
    assert Lexicon.load().entry("umbrella", "NOUN", "en").neighbours
    resources("remove", "conceptnet")
    assert not Lexicon.load().has_conceptnet


def test_a_failed_addition_keeps_the_earlier_table(server, tmp_path):
    resources("add", "ConceptNet", tmp_path / "dump.csv.gz")
    earlier = own_conceptnet().read_bytes()
    (tmp_path / "notes.txt").write_text("not a dump", encoding="utf-8")
    for arguments, problem in [
        ([f"{server}/absent.gz"], "404.*add conceptnet FILE"),
        ([f"{server}/dump.csv.gz", "--sha256", "0" * 64], "wrong checksum"),
        ([tmp_path / "notes.txt"], "notes.txt:1"),
        ([tmp_path / "absent"], "no such file"),
    ]:
        with pytest.raises(QuasiphraseError, match=problem):
            resources("add", "conceptnet", *arguments)
    assert own_conceptnet().read_bytes() == earlier


def test_a_damaged_table_is_listed_as_such():
    own_conceptnet().parent.mkdir(parents=True)
    own_conceptnet().write_bytes(b"spoilt" * 100)
    assert states()["conceptnet"] == "damaged"


def test_a_user_s_wordnet_replaces_ours_and_keeps_the_translations(tmp_path):
    assert "WordNet 3.1" in resources("add", "wordnet", write_wordnet(tmp_path / "mine"))
    lexicon = Lexicon.load()
    boat, floater = (lexicon.entry(word, "NOUN", "en") for word in ("boat", "floater"))
    assert lexicon.relate(boat, floater).kind == "synonym"
    assert "vessel" in lexicon.english("vaisseau", "NOUN", "fr")
    assert "own copy" in lexicon.versions["wordnet"]
    resources("remove", "wordnet")
    assert Lexicon.load().versions == {"wordnet": "WordNet 3.0"}


def test_a_model_added_from_a_folder_needs_no_download(english_tagger):
    resources("add", "en", english_tagger)
    assert states()["en_core_web_sm"] == "installed"
    assert "chez Zoë" in resources("download", "en")


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [(["add", "wordnet"], "Give the folder"), (["remove", "encoder"], "Choose from")],
)
def test_mistakes_are_explained(arguments, problem):
    with pytest.raises(QuasiphraseError, match=problem):
        resources(*arguments)
