"""Spreads pure work over this machine's cores, by forking a process that has its data ready."""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from tempfile import TemporaryFile
from typing import IO, TypeVar

from threadpoolctl import threadpool_limits

from quasiphrase.cores import usable_cores
from quasiphrase.data.memory import give_back

Item = TypeVar("Item")

MOST_PROCESSES = 6
"""Each comes to own a few hundred megabytes of what it shares at first."""
_FEWEST_EACH = 2
_SIZE_BYTES = 8


def in_parallel(
    work: Callable[[Item], bytes],
    items: Sequence[Item],
    done: Callable[[Item], object] = lambda _: None,
    is_safe: bool = True,
) -> Iterator[bytes]:
    """Yield the result of each item, in order. Work *is_safe* if it changes nothing but caches.

    If a fork fails or is killed, its share is done here, and so raises any error here.
    """
    count = min(usable_cores(), MOST_PROCESSES, (len(items) - 1) // _FEWEST_EACH)
    # The first item loads and compiles what the rest need.
    here = 1 if count > 1 and is_safe and _may_fork() else len(items)
    for item in items[:here]:
        yield work(item)
        done(item)
    if not (rest := items[here:]):
        return
    with ExitStack() as stack:
        stack.enter_context(threadpool_limits(1))
        give_back()  # Free pages would be copied for each fork that came to use them.
        files = [stack.enter_context(TemporaryFile()) for _ in range(count)]
        forks = [_Fork(work, rest[n::count], files[n]) for n in range(1, count)]
        for fork in forks:
            stack.callback(fork.end)
        for first in range(0, len(rest), count):
            _append(files[0], work(rest[first]))
            for item in rest[first : first + count]:
                done(item)
        for fork in forks:
            fork.wait()
        for file in files:
            file.seek(0)
        for number, item in enumerate(rest):
            result = _next(files[number % count])
            yield work(item) if result is None else result


def meanwhile(work: Callable[[], bytes], chores: Sequence[Callable[[], object]]) -> bytes | None:
    """Do *work* in a fork, and *chores* here for as long as it takes.

    Return None if it was not done, so that the caller does it and meets any error itself.
    """
    if not (chores and usable_cores() > 1 and _may_fork()):
        return None
    with TemporaryFile() as file:
        fork = _Fork(lambda _: work(), [None], file)
        try:
            for chore in chores:
                if fork.is_running():
                    chore()
            fork.wait()
        finally:
            fork.end()
        file.seek(0)
        return _next(file)


def _may_fork() -> bool:
    """macOS's own libraries do not survive a fork, and Windows has none."""
    return sys.platform == "linux" and threading.current_thread() is threading.main_thread()


class _Fork:
    def __init__(self, work: Callable[[Item], bytes], items: Sequence[Item], file: IO[bytes]):
        self._id, parent = 0, os.getpid()
        # The other threads draw progress or wait for work, and hold nothing that the fork needs.
        with suppress(OSError), warnings.catch_warnings(action="ignore"):
            self._id = os.fork()
        if os.getpid() != parent:
            try:
                for item in items:
                    if os.getppid() == parent:
                        _append(file, work(item))
            finally:
                os._exit(0)

    def is_running(self) -> bool:
        with suppress(ChildProcessError):
            if self._id and not os.waitpid(self._id, os.WNOHANG)[0]:
                return True
        self._id = 0
        return False

    def wait(self) -> None:
        if self._id:
            with suppress(ChildProcessError):
                os.waitpid(self._id, 0)
            self._id = 0

    def end(self) -> None:
        if self._id:
            with suppress(ProcessLookupError):
                os.kill(self._id, signal.SIGKILL)
        self.wait()


def _append(file: IO[bytes], result: bytes) -> None:
    file.write(len(result).to_bytes(_SIZE_BYTES) + result)
    file.flush()


def _next(file: IO[bytes]) -> bytes | None:
    """Return None for a result that was not written whole."""
    head = file.read(_SIZE_BYTES)
    result = file.read(size := int.from_bytes(head))
    return result if len(head) == _SIZE_BYTES and len(result) == size else None
