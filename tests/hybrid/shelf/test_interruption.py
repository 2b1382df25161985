"""Ctrl-C, a kill, a full disk and a shared cache, with real processes."""

import signal
import sys

import pytest
from shelves import (
    KING,
    assert_same_analyses,
    entries,
    numbered_lines,
    private_home,
    room_for,
    running,
    write,
)
from stalling import CHUNK

from quasiphrase.data.storage.cache import Cache
from quasiphrase.data.storage.manifest import read_manifest
from quasiphrase.hybrid.shelf.indexing import Request, update_index
from quasiphrase.hybrid.shelf.loading import load_shelves
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.sentences.corpus import ReadOptions, read_corpus

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals and limits")

LINES = 4 * CHUNK


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return write(tmp_path_factory.mktemp("book") / "book.txt", "\n".join(numbered_lines(LINES)))


@pytest.fixture(scope="module")
def sentences(book):
    return read_corpus(book, ReadOptions(language="en", split=False)).sentences


@pytest.fixture
def home(tmp_path):
    return tmp_path / "home"


@pytest.fixture
def index(book, home, analyse):
    analyse("The models must be here before another home borrows them.")
    environment = private_home(home)
    command = ("index", book, "--no-split", "--language", "en", "-o")
    return lambda folder, hang_at, **options: running(
        "stalling", hang_at, *command, folder, env=environment, **options
    )


def assert_whole(folder, home, sentences, analyser):
    """The index and the cache both hold what an undisturbed analysis gives."""
    expected = analyser.analyse(sentences)
    corpus, analyses = load_shelves([folder], [], analyser)
    assert (corpus.sentences, corpus.warnings) == (sentences, ())
    assert_same_analyses(analyses, expected)
    cached = Analyser(cache=Cache(home / "cache"))
    assert_same_analyses(cached.analyse(sentences), expected)
    assert cached.counts["analysed"] == 0
    assert not list(folder.rglob("*.partial"))


def test_a_kill_then_ctrl_c_beside_another_run(index, home, tmp_path, sentences, analyser):
    shelf, other = tmp_path / "shelf", tmp_path / "other"
    with index(shelf, hang_at=2) as process:
        assert process.stdout.readline() == "hanging\n"
        process.kill()
    assert entries(home) == CHUNK

    with index(shelf, hang_at=1) as process:
        assert process.stdout.readline() == "hanging\n"
        # Three chunks are left, so it would hang if it did not use the killed run's work.
        with index(other, hang_at=4) as beside:
            assert beside.stdout.readline().startswith("Added")
            assert "warning" not in beside.communicate()[1]
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate()[1]
        assert process.returncode == 130
    assert not read_manifest(shelf).complete

    with index(shelf, hang_at=1) as process:
        assert process.stdout.readline().startswith("Added")
    for folder in (shelf, other):
        assert_whole(folder, home, sentences, analyser)


def test_a_full_disk_loses_nothing(index, home, tmp_path, sentences, analyser):
    shelf = tmp_path / "shelf"
    warm = Analyser(cache=Cache(home / "cache"), models=analyser.models)
    update_index(shelf, Request([write(tmp_path / "king.txt", KING)]), warm)
    earlier = load_shelves([shelf], [], analyser)[0].sentences
    warm.analyse(sentences)

    with index(shelf, hang_at=1, preexec_fn=room_for(20_000)) as process:
        assert process.stdout.readline() == ""
        errors = process.communicate()[1]
    assert process.returncode == 2
    assert errors.splitlines()[-1].startswith(f"error: {shelf}")
    corpus, _ = load_shelves([shelf], [], analyser)
    assert corpus.sentences == earlier
    assert "has not finished" in corpus.warnings[0]

    with index(shelf, hang_at=1) as process:
        assert process.stdout.readline().startswith("Added")
    assert_whole(shelf, home, earlier + sentences, analyser)
