"""Spreads pure work over this machine's cores, by forking a process that has its data ready."""

import mmap
import os
import signal
import struct
import sys
import threading
import warnings
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from tempfile import TemporaryFile
from typing import IO, TypeVar

from threadpoolctl import threadpool_limits

from quasiphrase.cores import usable_cores
from quasiphrase.data.memory import give_back

Item = TypeVar("Item")

MOST_PROCESSES = 6
"""Each comes to own a few hundred megabytes of what it shares at first."""
_FEWEST_EACH = 2
_HEAD = struct.Struct("QQ")
"""A result's number and size."""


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
        # Each takes the next free item. Two that take one at once only do it twice.
        taken = stack.enter_context(mmap.mmap(-1, len(rest)))
        taken[:count] = b"\1" * count

        def share(process: int) -> Iterator[tuple[int, bytes]]:
            for number, item in enumerate(rest):
                if number == process or not taken[number]:
                    taken[number] = 1
                    yield number, work(item)
                if not process:
                    done(item)

        forks = [_Fork(share(process), files[process]) for process in range(1, count)]
        for fork in forks:
            stack.callback(fork.end)
        for result in share(0):
            _append(files[0], *result)
        for fork in forks:
            fork.wait()
        readers = {number: read for file in files for number, read in _written(file)}
        for number, item in enumerate(rest):
            yield readers[number]() if number in readers else work(item)


def meanwhile(work: Callable[[], bytes], chores: Sequence[Callable[[], object]]) -> bytes | None:
    """Do *work* in a fork, and *chores* here for as long as it takes.

    Return None if it was not done, so that the caller does it and meets any error itself.
    """
    if not (chores and usable_cores() > 1 and _may_fork()):
        return None
    with TemporaryFile() as file:
        fork = _Fork(((0, work()) for _ in range(1)), file)
        try:
            for chore in chores:
                if fork.is_running():
                    chore()
            fork.wait()
        finally:
            fork.end()
        return next((read() for _, read in _written(file)), None)


def _may_fork() -> bool:
    """macOS's own libraries do not survive a fork, and Windows has none."""
    return sys.platform == "linux" and threading.current_thread() is threading.main_thread()


class _Fork:
    def __init__(self, results: Iterator[tuple[int, bytes]], file: IO[bytes]) -> None:
        """The *results*, each with its number, are worked out in the fork."""
        self._id, parent = 0, os.getpid()
        # The other threads draw progress or wait for work, and hold nothing that the fork needs.
        with suppress(OSError), warnings.catch_warnings(action="ignore"):
            self._id = os.fork()
        if os.getpid() != parent:
            try:
                for result in results:
                    _append(file, *result)
                    if os.getppid() != parent:
                        break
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


def _append(file: IO[bytes], number: int, result: bytes) -> None:
    file.write(_HEAD.pack(number, len(result)) + result)
    file.flush()


def _written(file: IO[bytes]) -> Iterator[tuple[int, Callable[[], bytes]]]:
    """Yield the number of each result that was written whole, and what reads it."""

    def read(start: int, size: int) -> bytes:
        file.seek(start)
        return file.read(size)

    start, end = 0, file.seek(0, os.SEEK_END)
    while start + _HEAD.size <= end:
        number, size = _HEAD.unpack(read(start, _HEAD.size))
        start += _HEAD.size + size
        if start <= end:
            yield number, partial(read, start - size, size)
