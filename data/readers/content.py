"""A file's bytes and text, within the size limits."""

import os
from collections.abc import Callable
from contextlib import AbstractContextManager
from pathlib import Path
from zipfile import ZipFile

from quasiphrase.data.readers import limits
from quasiphrase.errors import InputError, LimitError
from quasiphrase.text import check_encoding as check_encoding
from quasiphrase.text import decode as decode
from quasiphrase.unpacking import MEGABYTE, gunzip, open_zip

StrPath = str | os.PathLike[str]
Warn = Callable[[str], None]

ZIP_MAGIC = b"PK\x03\x04"


class EmptyError(InputError):
    """An input has no text."""


def read_stored(path: StrPath) -> bytes:
    """Return a file's bytes as they are on disk."""
    try:
        with Path(path).open("rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, path)
            data = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError("no such file or folder", path) from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from None
    _check_size(len(data), path)
    return data


def _check_size(size: int, path: StrPath) -> None:
    if size > limits.FILE_BYTES:
        megabytes = limits.FILE_BYTES // MEGABYTE
        raise LimitError(f"the file is over {megabytes} MB, the limit; divide it", path)


def unpack(data: bytes, path: StrPath) -> bytes:
    """Return *data*, unpacked if it is gzip."""
    return gunzip(data, path, limits.UNPACKED_BYTES)


def open_archive(data: bytes, path: StrPath) -> AbstractContextManager[ZipFile]:
    """Open a zip container, and report damage met inside the block as the file's fault."""
    return open_zip(data, path, limits.UNPACKED_BYTES)


def plain_suffix(path: StrPath) -> str:
    """Return the lower-case suffix that names a file's format.

    >>> plain_suffix("Letters.JSONL.gz")
    '.jsonl'
    """
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """Return the text of a file, which may be gzipped."""
    return decode(unpack(read_stored(path), path), path, encoding)[0]
