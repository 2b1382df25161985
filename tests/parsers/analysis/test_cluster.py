"""A real scheduler and two worker processes, on loopback."""

import json
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pyarrow.parquet as pq
import pytest
from shelves import (
    GEESE,
    KING,
    MILL,
    assert_same_analyses,
    dead_address,
    numbered_lines,
    running,
    wait_until,
    write,
)

import quasiphrase
from quasiphrase import Matcher
from quasiphrase.data import forking, workers
from quasiphrase.data.analysis import Utterance
from quasiphrase.data.storage.manifest import DamagedIndexError, read_manifest
from quasiphrase.data.storage.shards import table_path
from quasiphrase.errors import ConfigError, ResourceError
from quasiphrase.hybrid.search import best, errands
from quasiphrase.hybrid.shelf import narrowing, storing
from quasiphrase.hybrid.shelf.loading import load_shelves
from quasiphrase.parsers.analysis import analyser
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.analysis.models import Models
from quasiphrase.parsers.sentences.corpus import read_corpus

distributed = pytest.importorskip("distributed")

QUIET = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


@pytest.fixture(scope="module")
def started(tmp_path_factory, analyse):
    analyse("The models must be here before the workers look for them.")
    folder = tmp_path_factory.mktemp("cluster")
    contact = folder / "scheduler.json"
    with ExitStack() as stack:

        def start(*arguments):
            shared = (*LOOPBACK, "--scheduler-file", contact)
            return stack.enter_context(running("dask", *arguments, *shared, cwd=folder, **QUIET))

        scheduler = start("scheduler", "--port", 0)
        wait_until(lambda: contact.exists() and "}" in contact.read_text()[-3:], scheduler)
        workers = [start("worker", "--nthreads", 1, "--no-nanny") for _ in range(2)]
        address = json.loads(contact.read_text())["address"]
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=300)
        yield address, workers


@pytest.fixture
def books(tmp_path, monkeypatch):
    """A suspect and four sources, in shards and errands small enough that there are several."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(best, "blocks", lambda size, _: [slice(n, n + 1) for n in range(size)])
    monkeypatch.setattr(storing, "SHARD_SENTENCES", 12)
    monkeypatch.setattr(narrowing, "PART_SENTENCES", 10)
    lines = numbered_lines(44)
    for number, text in enumerate((MILL, GEESE, KING, "")):
        write(Path("books", f"{number}.txt"), " ".join([text, *lines[number::4][:8]]))
    return write(Path("suspect.txt"), f"{KING.replace('pardoned', 'forgave')} {MILL} {GEESE}")


def outcome(findings):
    return [match.to_dict() for match in findings.matches], findings.sources


def test_workers_write_the_same_shards_and_narrow_alike(started, books, shared_models, monkeypatch):
    matchers = {"here": Matcher(cache=False), "there": Matcher(cache=False, scheduler=started[0])}
    queries, picked = matchers["here"].analyser.analyse(read_corpus(books).sentences[:2]), {}
    for name, matcher in matchers.items():
        quasiphrase.index("books", output=name, matcher=matcher, language="en")
        picked[name] = load_shelves([Path(name)], queries, matcher.analyser, most=2)[0].sentences
        monkeypatch.setattr(storing, "_analysed", None)
        monkeypatch.setattr(narrowing, "in_parallel", None)
    here, there = (read_manifest(Path(name)) for name in matchers)
    assert len(here.shards) == 4 and here.shards == there.shards
    assert picked["here"] == picked["there"] and 0 < len(picked["here"]) < here.sentences


@pytest.mark.parametrize("on_cluster", [False, True])
def test_damage_that_narrowing_meets_is_traced_to_its_shard(
    started, books, shared_models, models, on_cluster
):
    reader = Analyser(cache=False, scheduler=started[0] if on_cluster else None, models=models)
    queries = models.analyse([Utterance(KING, "en")])
    quasiphrase.index("books", output="shelf", language="en")
    shard = read_manifest(Path("shelf")).shards[1]
    table = table_path(Path("shelf"), shard.number, "sentences")
    stored, layout = bytearray(table.read_bytes()), pq.read_metadata(table)
    texts = layout.row_group(0).column(layout.schema.names.index("clean"))
    stored[texts.data_page_offset + texts.total_compressed_size - 1] ^= 1
    table.write_bytes(stored)
    with pytest.raises(DamagedIndexError, match=r"holds books.1\.txt, is damaged"):
        load_shelves([Path("shelf")], queries, reader, most=2)


def test_workers_rank_as_one_process_and_its_forks_do(started, books, shared_models, monkeypatch):
    def run(cores, **options):
        monkeypatch.setattr(forking, "usable_cores", lambda: cores)
        matcher = Matcher(cache=False, **options)
        found = quasiphrase.find(books, "books", matcher=matcher, language="en")
        tied = quasiphrase.survey(books, "books/0.txt", matcher=matcher, language="en")
        return outcome(found), [tie.to_dict() for tie in tied.ties]

    alone = run(1)
    assert run(2) == alone and alone[0][0][0]["score"] > 0.5
    monkeypatch.setattr(errands, "_searched", None)  # Only the workers can search now.
    assert run(1, scheduler=started[0]) == alone


def test_workers_with_other_signals_leave_the_ranking_here(started, books, shared_models, capsys):
    matcher = Matcher(cache=False, scheduler=started[0])
    matcher.pipeline.scorer.signals_fingerprint = "a later release"
    assert quasiphrase.find(books, "books/2.txt", matcher=matcher, language="en").matches
    assert "ranking is done on this machine" in capsys.readouterr().err


def test_the_result_is_the_local_one_even_if_a_worker_is_killed(started, models, monkeypatch):
    address, workers = started
    monkeypatch.setattr(analyser, "CHUNK_SENTENCES", 8)
    utterances = [Utterance(line, "en") for line in numbered_lines(96)]
    local = models.analyse(utterances)
    remote = Analyser(cache=False, scheduler=address, models=models)
    monkeypatch.setattr(Models, "analyse_chunks", None)  # Nothing may be done in this process.
    assert_same_analyses(remote.analyse_utterances(utterances[:24]), local[:24])

    done = []

    def kill_halfway(count):
        done.append(count)
        if sum(done) == len(utterances) // 2:
            workers[0].kill()

    assert_same_analyses(remote.analyse_utterances(utterances, kill_halfway), local)
    assert [worker.poll() is None for worker in workers] == [False, True]


def test_a_worker_with_other_models_is_refused(started):
    later = Models()
    later.versions = later.versions | {"parser": "later weights"}
    remote = Analyser(cache=False, scheduler=started[0], models=later)
    with pytest.raises(ResourceError, match=r"its parser is .* but this machine's is later"):
        remote.analyse_utterances([Utterance("Go home.", "en")])


def test_no_scheduler_is_named(models, monkeypatch):
    monkeypatch.setattr(workers, "_CONNECT_SECONDS", 0.2)
    with dead_address() as address, pytest.raises(ConfigError, match="No Dask scheduler answers"):
        remote = Analyser(cache=False, scheduler=address, models=models)
        remote.analyse_utterances([Utterance("Go home.", "en")])
