"""Checksummed downloads, which resume where they broke off."""

import hashlib
import io
import shutil
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from quasiphrase.data.atomic import atomic_path
from quasiphrase.data.fingerprint import file_sha256
from quasiphrase.data.home import home
from quasiphrase.data.progress import progress
from quasiphrase.errors import ResourceError

_TIMEOUT_SECONDS = 60
_BLOCK_BYTES = 1 << 18


class DownloadError(ResourceError):
    """A file could not be fetched, or is not the one expected."""


def verify(path: Path, sha256: str, name: str) -> None:
    """Raise `DownloadError` unless the file, which users know as *name*, has this checksum."""
    found = file_sha256(path)
    if found != sha256.lower():
        raise DownloadError(f"{name} has the wrong checksum (SHA-256 {found}, expected {sha256})")


def download(
    url: str, target: Path, sha256: str | None, headers: Mapping[str, str] | None = None
) -> Path:
    """Fetch *url* to *target*, which appears only once it is whole and has the right checksum.

    Without a checksum, only the length that the server announces is checked. Until then the
    bytes lie in the home, for a later call to go on from. Hold a lock on what they are for.
    """
    import requests
    import smart_open
    import urllib3

    name = url.rsplit("/", 1)[-1] or url
    options = {"headers": dict(headers or {}), "timeout": _TIMEOUT_SECONDS}
    remote: Any
    try:
        with smart_open.open(url, "rb", compression="disable", transport_params=options) as remote:
            partial = _partial_file(url, sha256, remote.response.headers)
            _append_rest(remote, partial, name)
    except io.UnsupportedOperation:  # This server sends only whole files.
        partial.unlink()
        return download(url, target, sha256, headers)
    except requests.HTTPError as error:
        reply: Any = error.response
        raise DownloadError(f"{url} answered {reply.status_code} {reply.reason}") from error
    except requests.RequestException as error:
        raise DownloadError(f"{url} could not be reached") from error
    except urllib3.exceptions.HTTPError as error:
        raise DownloadError(f"the download of {url} broke off, and will resume") from error
    with atomic_path(target) as whole:
        shutil.move(partial, whole)
        if sha256:
            verify(whole, sha256, name)
    return target


def _partial_file(url: str, sha256: str | None, headers: Mapping[str, str]) -> Path:
    """It is named for the file's version, so that the halves of two versions are never joined."""
    version = sha256 or [headers.get(name) for name in ("ETag", "Last-Modified", "Content-Length")]
    folder = home() / "downloads"
    folder.mkdir(parents=True, exist_ok=True)
    return folder / hashlib.sha256(f"{url} {version}".encode()).hexdigest()[:32]


def _append_rest(remote: Any, partial: Path, name: str) -> None:
    with partial.open("ab") as file:
        if file.tell():
            remote.seek(file.tell())
        left = remote.content_length - file.tell() if remote.content_length >= 0 else None
        with progress(f"Downloading {name}", left, in_bytes=True) as advance:
            while block := remote.read(_BLOCK_BYTES):
                advance(file.write(block))
