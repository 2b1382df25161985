"""Runs the encoder ahead of the code that reads its output, so that no core waits."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Generic, TypeVar

Result = TypeVar("Result")
Batch = Sequence[str]

CHARACTERS_AHEAD = 100_000
"""Enough to work on while the tagger and the parser load. Their states take about 190 MB."""


class Ahead(Generic[Result]):
    """The result of *work* on each batch, in order. The work begins at once, in other threads."""

    def __init__(
        self, work: Callable[[Batch], Result], batches: Sequence[Batch], threads: int
    ) -> None:
        """The reader counts as one of the *threads*: it helps when it would otherwise wait."""
        self._work, self._helps = work, threads > 1
        self._pool = ThreadPoolExecutor(max(1, threads - 1))
        self._later = deque(batches)
        self._begun: deque[tuple[Batch, Future[Result]]] = deque()
        self._characters = 0
        self._top_up()

    def __iter__(self) -> Iterator[Result]:
        while self._begun:
            if self._helps and not self._begun[0][1].done():
                self._help()
            batch, future = self._begun.popleft()
            self._characters -= sum(map(len, batch))
            self._top_up()
            yield future.result()

    def close(self) -> None:
        """Drop the work that has not begun."""
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _top_up(self) -> None:
        while self._later and (self._characters < CHARACTERS_AHEAD or len(self._begun) < 2):
            batch = self._later.popleft()
            self._characters += sum(map(len, batch))
            self._begun.append((batch, self._pool.submit(self._work, batch)))

    def _help(self) -> None:
        for place, (batch, future) in enumerate(self._begun):
            if future.cancel():
                done: Future[Result] = Future()
                done.set_result(self._work(batch))
                self._begun[place] = batch, done
                return
