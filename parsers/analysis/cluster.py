"""Analysis on a Dask cluster. Each worker runs the same `Analyser` as a local run does."""

import threading
import uuid
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from itertools import islice
from typing import Any

from quasiphrase.data.analysis import Analysis, Utterance
from quasiphrase.data.progress import warn
from quasiphrase.data.storage import codec
from quasiphrase.errors import ConfigError, QuasiphraseError, ResourceError
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.analysis.settings import AnalysisSettings

_CONNECT_SECONDS = 10
# Enough to keep every thread busy, without piling finished results up in the workers' memory.
_CHUNKS_A_THREAD = 3

Chunk = Sequence[Utterance]


class Cluster:
    """Sends chunks of sentences to the workers of a running scheduler."""

    def __init__(self, address: str, analyser: Analyser) -> None:
        self._address = address
        self._settings = asdict(analyser.settings)
        self._versions = analyser.versions

    def analyse(self, chunks: Sequence[Chunk]) -> Iterator[tuple[Chunk, list[Analysis]]]:
        """Yield each chunk with its analyses as it finishes. Dask redoes a lost worker's share."""
        with self._connect() as client:
            from distributed import KilledWorker
            from distributed.client import FutureCancelledError

            try:
                yield from self._gather(client, iter(chunks))
            except (KilledWorker, FutureCancelledError, OSError) as error:
                cause = "its workers keep dying" if isinstance(error, KilledWorker) else error
                raise ResourceError(
                    f"The cluster at {self._address} failed ({' '.join(str(cause).split())}). "
                    "Run the same command again to resume."
                ) from error

    def _gather(
        self, client: Any, waiting: Iterator[Chunk]
    ) -> Iterator[tuple[Chunk, list[Analysis]]]:
        from distributed import as_completed

        if not client.nthreads():
            warn(f"The cluster at {self._address} has no workers yet. Waiting for one.")
        running: dict[str, Chunk] = {}
        finished = as_completed(loop=client.loop)
        while True:
            room = _CHUNKS_A_THREAD * max(sum(client.nthreads().values()), 1) - len(running)
            for chunk in islice(waiting, max(room, 0)):
                key = f"analyse-{uuid.uuid4()}"
                task = codec.pack((self._settings, self._versions, chunk))
                finished.add(client.submit(analyse_task, task, key=key))
                running[key] = chunk
            if not running:
                return
            future = next(finished)
            refusal, analyses = codec.unpack(future.result())
            if refusal:
                raise ResourceError(f"A worker at {self._address} cannot go on: {refusal}")
            yield running.pop(future.key), [codec.decode(analysis) for analysis in analyses]

    def _connect(self) -> Any:
        try:
            from distributed import Client
        except ImportError as error:
            raise ResourceError(
                "--scheduler needs Dask. Install it with: pip install 'quasiphrase[cluster]'"
            ) from error
        try:
            return Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError) as error:
            raise ConfigError(
                f"No Dask scheduler answers at {self._address}. Start one with `dask scheduler`, "
                "and give the address that it prints."
            ) from error


class _WorkerModels:
    """A worker's analyser, which its tasks take turns to use because it runs threads of its own."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._analyser: Analyser | None = None

    def analyser(self, settings: AnalysisSettings, threads: int) -> Analyser:
        if self._analyser is None or self._analyser.settings != settings:
            self._analyser = Analyser(settings, threads)
        return self._analyser


def analyse_task(task: bytes) -> bytes:
    """Run on a worker: return a refusal or None, and the encoded analyses of one chunk."""
    from distributed import get_worker

    settings, versions, chunk = codec.unpack(task)
    worker = get_worker()
    models = vars(worker).setdefault("quasiphrase_models", _WorkerModels())
    try:
        with models.lock:
            analyser = models.analyser(AnalysisSettings(**settings), worker.state.nthreads)
            _check_versions(analyser.versions, versions)
            analyses = analyser.analyse([Utterance(*utterance) for utterance in chunk])
    except (QuasiphraseError, OSError) as error:
        return codec.pack((str(error), ()))
    return codec.pack((None, [codec.encode(analysis) for analysis in analyses]))


def _check_versions(here: dict[str, str], wanted: dict[str, str]) -> None:
    for name, version in wanted.items():
        if here.get(name) != version:
            raise ResourceError(
                f"its {name} is {here.get(name)}, but this machine's is {version}. Install the "
                "same release on every machine."
            )
