"""Arrays kept in the cache under everything that decides them."""

import hashlib
import io
import json
from collections.abc import Callable, Mapping
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from quasiphrase import __version__
from quasiphrase.parsers.analysis.service import AnalysisService

FORMAT_VERSION = 1
_LARGEST_SAVED = 500_000_000
_SAMPLES, _SAMPLE_BYTES = 256, 65_536

Arrays = Mapping[str, NDArray]


class Store:
    """Works each thing out once in a run and, unless the cache is off, once for all runs."""

    def __init__(self, service: AnalysisService) -> None:
        self._service = service
        self._known: dict[str, Arrays] = {}

    def arrays(self, key: tuple[object, ...], compute: Callable[[], Arrays]) -> Arrays:
        """Return what *compute* gives. *key* must hold all that it depends on."""
        name = digest("study", FORMAT_VERSION, __version__, *key)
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
    """Return a short checksum of files and folders. A file past 16 MB is sampled evenly."""
    checksum = hashlib.sha256()
    for path in paths:
        for file in sorted(path.rglob("*")) if path.is_dir() else [path]:
            if file.is_dir() or "__pycache__" in file.parts:
                continue
            size = file.stat().st_size
            checksum.update(str(size).encode())
            with file.open("rb") as content:
                for start in range(0, size, max(size // _SAMPLES, _SAMPLE_BYTES)):
                    content.seek(start)
                    checksum.update(content.read(_SAMPLE_BYTES))
    return checksum.hexdigest()[:12]


def code_stamp(*patterns: str) -> str:
    """Fingerprint some of the package's own files, so that an edit never meets stale results."""
    root = Path(__file__).resolve().parents[2]
    return fingerprint(*(path for pattern in patterns for path in sorted(root.glob(pattern))))
