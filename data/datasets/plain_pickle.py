"""Read a pickle that holds only plain containers and arrays, without running anything in it."""

import io
import pickle
from collections import OrderedDict, defaultdict
from typing import Any

import numpy as np

from quasiphrase.data.readers.content import StrPath, read_stored, unpack
from quasiphrase.errors import InputError


class _Type:
    """Stands in for ``numpy.dtype``. numpy trusts pickled state, so it never sees any."""

    def __init__(self, code: str, *_: object) -> None:
        self.code, self.order = code, "="

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        self.order = state[1]

    def values(self, data: bytes | list[Any]) -> list[Any]:
        if isinstance(data, list):
            return data
        kind = np.dtype(self.order + self.code)
        if kind.kind not in "biufU":
            raise pickle.UnpicklingError(f"an array of type {self.code}")
        return np.frombuffer(data, kind).tolist()


class _Array(list[Any]):
    """Stands in for ``numpy.ndarray``, as a flat list."""

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        _, _, kind, _, data = state
        self[:] = kind.values(data)


class _PlainUnpickler(pickle.Unpickler):
    def __init__(self, data: bytes, path: StrPath) -> None:
        super().__init__(io.BytesIO(data))
        self._path = path
        containers = (dict, list, tuple, set, frozenset, OrderedDict, defaultdict)
        self._allowed: dict[str, Any] = {
            **{f"{kind.__module__}.{kind.__name__}": kind for kind in containers},
            "_codecs.encode": lambda text, _: text.encode("latin-1"),
            "numpy.dtype": _Type,
            "numpy.ndarray": _Array,
            "numpy.core.multiarray._reconstruct": lambda *_: _Array(),
            "numpy.core.multiarray.scalar": lambda kind, data: kind.values(data)[0],
            "numpy.core.numeric._frombuffer": lambda data, kind, *_: kind.values(data),
        }

    def find_class(self, module: str, name: str) -> Any:
        home = module.replace("__builtin__", "builtins").replace("numpy._core", "numpy.core")
        if f"{home}.{name}" not in self._allowed:
            raise InputError(
                f"the pickle asks for {module}.{name}; only plain containers and arrays are read",
                self._path,
            )
        return self._allowed[f"{home}.{name}"]


def read_plain_pickle(path: StrPath) -> Any:
    """Return the pickled value, with every array as a flat list."""
    unpickler = _PlainUnpickler(unpack(read_stored(path), path), path)
    try:
        return unpickler.load()
    except InputError:
        raise
    except Exception as error:  # pickle's manual gives no complete list of what damage raises.
        raise InputError(f"the pickle is damaged ({error})", path) from None
