"""A real scheduler and two worker processes, on loopback."""

import json
import subprocess
from contextlib import ExitStack

import pytest
from shelves import assert_same_analyses, dead_address, numbered_lines, running, wait_until

from quasiphrase.data import workers
from quasiphrase.data.analysis import Utterance
from quasiphrase.errors import ConfigError, ResourceError
from quasiphrase.parsers.analysis import analyser
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.analysis.models import Models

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
