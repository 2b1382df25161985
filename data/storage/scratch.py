"""A temporary file for what one run has made and cannot hold in memory.

It has no name, so it goes with the process however that ends, and it is the only source of the
pickles that are read from it.
"""

import mmap
import pickle
import weakref
from collections.abc import Callable
from functools import partial
from tempfile import TemporaryFile, gettempdir
from typing import IO, Any, TypeVar, cast

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.storage import codec
from quasiphrase.errors import ResourceError

Value = TypeVar("Value")


class Scratch:
    """Lasts as long as any of the functions that `put` returned."""

    def __init__(self) -> None:
        # Unbuffered, so that a fork or a full disk leaves nothing to be written at its closing.
        self._file = TemporaryFile(buffering=0)  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._last: tuple[int, Any] = -1, None

    def put(
        self, value: Value, stays: Callable[[object], bool] | None = None
    ) -> Callable[[], Value]:
        """Write a value, and return what reads it. A part of it that *stays* is kept in memory."""
        start, parts = self._file.tell(), dict[int, object]()

        def reference(part: object) -> int | None:
            if stays and stays(part):
                parts[id(part)] = part
                return id(part)
            return None

        try:
            with open(self._file.fileno(), "wb", closefd=False) as file:
                pickler = pickle.Pickler(file, pickle.HIGHEST_PROTOCOL)
                pickler.dispatch_table = {Analysis: lambda a: (codec.decode, (codec.encode(a),))}
                if stays:
                    pickler.persistent_id = reference  # type: ignore[method-assign]
                pickler.dump(value)
        except OSError as error:
            raise ResourceError(
                f"Cannot write a temporary file in {gettempdir()}: {error.strerror}. "
                "Make room there, or name another folder in TMPDIR."
            ) from error
        return partial(self._get, start, parts)

    def _get(self, start: int, parts: dict[int, object]) -> Any:
        """The last value is remembered, since it is often asked for many times in a row."""
        if (last := self._last)[0] != start:
            self._last = last = -1, None
            # A map has a place of its own in the file, which threads and forks would share.
            mapped = mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)
            with mapped, codec.collector_paused():
                mapped.seek(start)
                unpickler = pickle.Unpickler(cast(IO[bytes], mapped))
                unpickler.persistent_load = parts.__getitem__  # type: ignore[method-assign]
                self._last = last = start, unpickler.load()
        return last[1]
