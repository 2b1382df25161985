"""Arrays kept in the cache under everything that decides them."""

import hashlib
import io
import json
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.downloads import file_sha256
from quasiphrase.parsers.analysis.service import AnalysisService

_LARGEST_SAVED = 500_000_000

Arrays = Mapping[str, NDArray]


class Store:
    """Works each thing out once in a run and, unless the cache is off, once for all runs."""

    def __init__(self, service: AnalysisService) -> None:
        self._service = service
        self._known: dict[str, Arrays] = {}

    def arrays(self, key: tuple[object, ...], compute: Callable[[], Arrays]) -> Arrays:
        """Return what *compute* gives. *key* must hold all that it depends on, but our code."""
        name = digest("study", _code_stamp(), *key)
        if name not in self._known:
            self._known[name] = self._recall(name) or self._remember(name, compute())
        return self._known[name]

    def array(self, key: tuple[object, ...], compute: Callable[[], NDArray]) -> NDArray:
        """Like `arrays`, for one."""
        return self.arrays(key, lambda: {"only": compute()})["only"]

    def _recall(self, name: str) -> Arrays | None:
        saved = self._service.recall(name)
        return None if saved is None else dict(np.load(io.BytesIO(saved), allow_pickle=False))

    def _remember(self, name: str, arrays: Arrays) -> Arrays:
        if sum(array.nbytes for array in arrays.values()) < _LARGEST_SAVED:
            buffer = io.BytesIO()
            np.savez(buffer, allow_pickle=False, **arrays)
            self._service.remember(name, buffer.getvalue())
        return arrays


def digest(*parts: object) -> str:
    """Return a checksum of arrays and of values that JSON can hold."""

    def describe(array: NDArray) -> list[object]:
        return [array.dtype.str, array.shape, hashlib.sha256(array.tobytes()).hexdigest()]

    return hashlib.sha256(json.dumps(parts, default=describe).encode()).hexdigest()


def fingerprint(*paths: Path) -> str:
    """Return a short checksum of every byte of some files and folders, wherever they lie."""
    parts = [
        (file.relative_to(path).as_posix(), file_sha256(file))
        for path in paths
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if not file.is_dir() and "__pycache__" not in file.parts
    ]
    return digest(parts)[:12]


@cache
def _code_stamp() -> str:
    """Stands for the package's code and weights, so that an edit never meets stale results."""
    root = Path(__file__).resolve().parents[2]
    return fingerprint(*(root / part for part in ("graphs", "data", "parsers", "hybrid")))
