"""Checksummed, atomic downloads."""

import hashlib
from pathlib import Path

from quasiphrase.data.atomic import atomic_path
from quasiphrase.data.progress import progress
from quasiphrase.errors import ResourceError

_TIMEOUT_SECONDS = 60
_BLOCK_BYTES = 1 << 18


class DownloadError(ResourceError):
    """A file could not be fetched, or is not the one expected."""


def file_sha256(path: Path) -> str:
    """Return the SHA-256 of a file, in hexadecimal."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def verify(path: Path, sha256: str, name: str) -> None:
    """Raise `DownloadError` unless the file, which users know as *name*, has this checksum."""
    found = file_sha256(path)
    if found != sha256.lower():
        raise DownloadError(f"{name} has the wrong checksum (SHA-256 {found}, expected {sha256})")


def download(url: str, target: Path, sha256: str | None) -> Path:
    """Fetch *url* to *target*, which appears only once it is whole and has the right checksum.

    Without a checksum, only the length that the server announces is checked.
    """
    import requests
    import urllib3

    name = url.rsplit("/", 1)[-1] or url
    # The checksum is of the file as published, so the server must not compress it in transit.
    headers = {"Accept-Encoding": "identity"}
    with atomic_path(target) as partial:
        try:
            with requests.get(url, headers=headers, stream=True, timeout=_TIMEOUT_SECONDS) as reply:
                if not reply.ok:
                    raise DownloadError(f"{url} answered {reply.status_code} {reply.reason}")
                size = int(reply.headers.get("Content-Length", 0)) or None
                with (
                    partial.open("wb") as file,
                    progress(f"Downloading {name}", size, in_bytes=True) as advance,
                ):
                    for block in reply.raw.stream(_BLOCK_BYTES, decode_content=False):
                        advance(file.write(block))
        except requests.RequestException as error:
            raise DownloadError(f"{url} could not be reached") from error
        except urllib3.exceptions.HTTPError as error:
            raise DownloadError(f"the download of {url} broke off") from error
        if sha256:
            verify(partial, sha256, name)
    return target
