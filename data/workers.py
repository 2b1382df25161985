"""Spreads work over a Dask cluster. Jobs and results are plain bytes."""

import uuid
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import Any

from quasiphrase.data.progress import warn
from quasiphrase.errors import ConfigError, ResourceError

_CONNECT_SECONDS = 10
# Enough to keep every thread busy, without piling finished results up in the workers' memory.
_JOBS_A_THREAD = 3

Task = Callable[[bytes], bytes]


def spread(task: Task, jobs: Iterable[bytes], address: str) -> Iterator[tuple[int, bytes]]:
    """Yield each job's number and result as it finishes. Dask redoes a lost worker's share."""
    with _connect(address) as client:
        from distributed import KilledWorker
        from distributed.client import FutureCancelledError

        try:
            if not client.nthreads():
                warn(f"The cluster at {address} has no workers yet. Waiting for one.")
            yield from _gather(client, task, enumerate(jobs))
        except (KilledWorker, FutureCancelledError, OSError) as error:
            cause = "its workers keep dying" if isinstance(error, KilledWorker) else error
            raise ResourceError(
                f"The cluster at {address} failed ({' '.join(str(cause).split())}). "
                "Run the same command again to resume."
            ) from error


def _gather(
    client: Any, task: Task, waiting: Iterator[tuple[int, bytes]]
) -> Iterator[tuple[int, bytes]]:
    from distributed import as_completed

    running: dict[str, int] = {}
    finished = as_completed(loop=client.loop)
    while True:
        room = _JOBS_A_THREAD * max(sum(client.nthreads().values()), 1) - len(running)
        for number, job in islice(waiting, max(room, 0)):
            key = f"{task.__name__}-{uuid.uuid4()}"
            finished.add(client.submit(task, job, key=key))
            running[key] = number
        if not running:
            return
        future = next(finished)
        yield running.pop(future.key), future.result()


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError as error:
        raise ResourceError(
            "--scheduler needs Dask. Install it with: pip install 'quasiphrase[cluster]'"
        ) from error
    try:
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise ConfigError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, "
            "and give the address that it prints."
        ) from error
