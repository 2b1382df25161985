"""The one way to key a cache: by the content of all that decides a result."""

import hashlib
from collections.abc import Mapping, Set
from dataclasses import fields, is_dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path

import msgpack
import numpy as np


def fingerprint(*parts: object) -> str:
    """Return a checksum of plain values, arrays and dataclasses.

    A `Path` stands for what the file or folder holds, never for its name or its age.

    >>> fingerprint("ab", "c") == fingerprint("a", "bc")
    False
    """
    packed = msgpack.packb(parts, default=_content, unicode_errors="surrogatepass")
    return hashlib.sha256(packed).hexdigest()


@cache
def code_fingerprint(*modules: str) -> str:
    """Return the checksum of some of our own modules and packages, such as ``hybrid.signals``."""
    specs = [find_spec(f"quasiphrase.{name}") for name in modules]
    files = [Path(str(spec and spec.origin)) for spec in specs]
    return fingerprint([file.parent if file.stem == "__init__" else file for file in files])


def file_sha256(path: Path) -> str:
    """Return the checksum that `sha256sum` prints."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _content(value: object) -> object:
    if isinstance(value, np.ndarray):
        return value.dtype.str, value.shape, hashlib.sha256(value.tobytes()).digest()
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Path):
        return _files(value) if value.is_dir() else file_sha256(value)
    if is_dataclass(value):
        return [getattr(value, field.name) for field in fields(value) if field.init]
    if isinstance(value, Set):
        return sorted(value)
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"Cannot fingerprint a {type(value).__name__}.")


def _files(folder: Path) -> dict[str, Path]:
    """List a folder, less the hidden and compiled files that merely using it leaves there."""
    return {
        path.name: path
        for path in sorted(folder.iterdir())
        if not path.name.startswith((".", "__pycache__"))
    }
