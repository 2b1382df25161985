"""Plain arrays in a versioned file: how the WordNet tables are stored."""

import json
import zipfile
import zlib
from bisect import bisect_left
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from quasiphrase.errors import ResourceError

FORMAT = 1
Arrays = Mapping[str, NDArray[Any]]


@dataclass(frozen=True)
class Ragged:
    """A list of lists of whole numbers, held in two flat arrays."""

    starts: NDArray[np.int64]
    values: NDArray[np.int32]

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Self:
        """Return *rows* in flat form."""
        starts = np.cumsum([0, *map(len, rows)])
        return cls(starts, np.fromiter(chain.from_iterable(rows), np.int32))

    @classmethod
    def unpack(cls, arrays: Arrays, name: str) -> Self:
        """Return what `pack` stored under *name*."""
        starts = np.concatenate([[0], np.cumsum(arrays[f"{name}_lengths"], dtype=np.int64)])
        return cls(starts, np.cumsum(arrays[f"{name}_steps"], dtype=np.int32))

    def pack(self, name: str) -> Arrays:
        """Return arrays to store. Differences compress far better than the values do."""
        return {
            f"{name}_lengths": np.diff(self.starts).astype(np.uint16),
            f"{name}_steps": np.diff(self.values, prepend=0).astype(np.int32),
        }

    def __len__(self) -> int:
        return len(self.starts) - 1

    def __getitem__(self, row: int) -> list[int]:
        starts, values = self._views
        return values[starts[row] : starts[row + 1]].tolist()

    def places(self, row: int) -> range:
        """Return where a row's values lie in `values`."""
        starts = self._views[0]
        return range(starts[row], starts[row + 1])

    @cached_property
    def _views(self) -> tuple[memoryview, memoryview]:
        """These give single numbers three times as fast as arrays do."""
        return self.starts.data, self.values.data

    def rows(self) -> NDArray[np.int32]:
        """Return the row of each of `values`."""
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))


def pack_lines(lines: Iterable[str]) -> NDArray[np.uint8]:
    """Return strings without line breaks as one array of bytes."""
    return np.frombuffer("".join(f"{line}\n" for line in lines).encode(), np.uint8)


def unpack_lines(packed: NDArray[np.uint8]) -> list[str]:
    """Undo `pack_lines`."""
    return packed.tobytes().decode().split("\n")[:-1]


def find(words: Sequence[str], word: str) -> int | None:
    """Return the place of *word* in the sorted *words*, if it is there."""
    place = bisect_left(words, word)
    return place if place < len(words) and words[place] == word else None


def write_table(path: Path, source: str, arrays: Arrays) -> None:
    """Store *arrays* with the name of their *source*."""
    header = pack_lines([json.dumps({"format": FORMAT, "source": source})])
    np.savez_compressed(path, allow_pickle=False, header=header, **arrays)


def read_table(path: Path) -> tuple[str, Arrays]:
    """Return the source and the arrays that `write_table` stored."""
    try:
        with np.load(path, allow_pickle=False) as stored:
            header = json.loads(stored["header"].tobytes())
            if header["format"] > FORMAT:
                raise ResourceError(f"{path} is from a newer quasiphrase. Upgrade to read it.")
            return header["source"], dict(stored)
    except (OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
        raise ResourceError(
            f"The WordNet table {path} is missing or damaged. If it is your own copy, add it "
            "again or run 'quasiphrase resources remove wordnet'; if not, reinstall quasiphrase."
        ) from error
