"""Compressed files, refused before they can fill the memory."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike

from quasiphrase.errors import InputError, LimitError

MEGABYTE = 1024 * 1024
MOST_GROWTH = 40
"""How many times its own size a file may unpack to. Prose grows 3 times, and markup up to 20."""
HARMLESS_BYTES = 16 * MEGABYTE
"""What any file may unpack to."""

_ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, KeyError, ValueError)


def allowance(packed: int, limit: int) -> int:
    """Return the most that a file of *packed* bytes may unpack to."""
    return min(limit, max(HARMLESS_BYTES, MOST_GROWTH * packed))


def check_unpacked(size: int, packed: int, limit: int, path: str | PathLike[str]) -> None:
    """Refuse a file of *packed* bytes that unpacks to *size*, if that is past its allowance."""
    if size > (most := allowance(packed, limit)):
        reason = "" if most == limit else " for a file of its size"
        problem = f"past the limit of {most // MEGABYTE} MB unpacked{reason}; divide it"
        raise LimitError(f"the file is {problem}", path)


def gunzip(data: bytes, path: str | PathLike[str], limit: int) -> bytes:
    """Return *data*, unpacked if it is gzip."""
    if not data.startswith(b"\x1f\x8b"):
        return data
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(data)) as file:
            # Measured before it is kept, so that a file past the limit costs no memory.
            check_unpacked(file.seek(allowance(len(data), limit) + 1), len(data), limit, path)
            file.seek(0)
            return file.read()
    except (OSError, EOFError, zlib.error) as error:
        raise InputError(f"the gzip file is damaged ({error})", path) from None


class _Archive(zipfile.ZipFile):
    def read(self, name: str | zipfile.ZipInfo, pwd: bytes | None = None) -> bytes:
        # The library unpacks a whole member before it heeds the size that the member declares.
        member = name if isinstance(name, zipfile.ZipInfo) else self.getinfo(name)
        with self.open(member) as file:
            return file.read(member.file_size + 1)


@contextmanager
def open_zip(data: bytes, path: str | PathLike[str], limit: int) -> Iterator[zipfile.ZipFile]:
    """Open a zip container, and report damage met inside the block as the file's fault."""
    try:
        with _Archive(io.BytesIO(data)) as archive:
            members = archive.infolist()
            check_unpacked(sum(member.file_size for member in members), len(data), limit, path)
            if any(member.flag_bits & 1 for member in members):
                raise InputError("the file is locked with a password", path)
            # The library cannot bound what the other methods unpack to, and no format allows them.
            if any(member.compress_type not in (0, zipfile.ZIP_DEFLATED) for member in members):
                raise InputError("the archive is not packed as plain zip; save it again", path)
            yield archive
    except _ZIP_DAMAGE as error:
        raise InputError(f"the file is damaged ({error})", path) from None
