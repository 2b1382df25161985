"""A file's bytes and text, within the size limits."""

import codecs
import gzip
import io
import os
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import chardet

from quasiphrase.data.readers import limits
from quasiphrase.errors import ConfigError, InputError, LimitError

StrPath = str | os.PathLike[str]
Warn = Callable[[str], None]

ZIP_MAGIC = b"PK\x03\x04"
_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, KeyError, ValueError)
_GZIP_MAGIC = b"\x1f\x8b"
_LINE_END = re.compile(r"\r\n?")


class EmptyError(InputError):
    """An input has no text."""


def read_stored(path: StrPath) -> bytes:
    """Return a file's bytes as they are on disk."""
    try:
        with Path(path).open("rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, limits.FILE_BYTES, "is", path)
            data = file.read(limits.FILE_BYTES + 1)
    except FileNotFoundError:
        raise InputError("no such file or folder", path) from None
    except OSError as error:
        raise InputError(f"cannot be read ({error.strerror})", path) from None
    _check_size(len(data), limits.FILE_BYTES, "is", path)
    return data


def unpack(data: bytes, path: StrPath) -> bytes:
    """Return *data*, unpacked if it is gzip."""
    if not data.startswith(_GZIP_MAGIC):
        return data
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            # Measured before it is kept, so that a file past the limit costs no memory.
            size = file.seek(limits.UNPACKED_BYTES + 1)
            _check_size(size, limits.UNPACKED_BYTES, "unpacks to", path)
            file.seek(0)
            return file.read()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged ({error})", path) from None


@contextmanager
def open_archive(data: bytes, path: StrPath) -> Iterator[zipfile.ZipFile]:
    """Open a zip container, and report damage met inside the block as the file's fault."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = archive.infolist()
            size = sum(member.file_size for member in members)
            _check_size(size, limits.UNPACKED_BYTES, "unpacks to", path)
            if any(member.flag_bits & 1 for member in members):
                raise InputError("the file is locked with a password", path)
            yield archive
    except _ZIP_DAMAGE as error:
        raise InputError(f"the file is damaged ({error})", path) from None


def _check_size(size: int, limit: int, verb: str, path: StrPath) -> None:
    if size > limit:
        megabytes = limit // limits.MEGABYTE
        raise LimitError(f"the file {verb} over {megabytes} MB, the limit; divide it", path)


def plain_suffix(path: StrPath) -> str:
    """Return the lower-case suffix that names a file's format.

    >>> plain_suffix("Letters.JSONL.gz")
    '.jsonl'
    """
    return Path(Path(path).name.lower().removesuffix(".gz")).suffix


def check_encoding(encoding: str) -> None:
    """Refuse a name that is not a text encoding's."""
    try:
        "a".encode(encoding)
    except (LookupError, ValueError):
        raise ConfigError(
            f"Unknown encoding {encoding!r}. Try utf-8, utf-16, cp1252 or mac-roman."
        ) from None


def decode(data: bytes, path: StrPath, encoding: str | None = None) -> tuple[str, str]:
    """Return the text, with LF line ends and no byte-order mark, and its encoding's name."""
    if encoding:
        check_encoding(encoding)
    else:
        detected = chardet.detect(data, max_bytes=max(len(data), 1), prefer_superset=True)
        encoding = detected["encoding"]
        if encoding is None:
            raise InputError("this is a binary file, not text", path)
    try:
        text = data.decode(encoding)
    except UnicodeError:
        raise InputError(f"this is not {encoding} text; name its --encoding", path) from None
    name = "ascii" if len(text) == len(data) and text.isascii() else codecs.lookup(encoding).name
    return _LINE_END.sub("\n", text.removeprefix("\ufeff")), name


def read_text(path: StrPath, encoding: str | None = None) -> str:
    """Return the text of a file, which may be gzipped."""
    return decode(unpack(read_stored(path), path), path, encoding)[0]
