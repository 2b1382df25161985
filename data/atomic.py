"""Writing that either completes or leaves the earlier state whole.

This is for our own stores. What a user names as an output goes through `outputs`.
"""

import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock

PARTIAL_SUFFIX = ".partial"


@contextmanager
def atomic_path(target: Path) -> Iterator[Path]:
    """Yield a path to write; on success the file replaces *target* in one step."""
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(f".{target.name}.{uuid.uuid4().hex[:8]}{PARTIAL_SUFFIX}")
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())
        partial.replace(target)
    except OSError as error:
        # The user knows the target, not the temporary file; a full disk names neither.
        if error.errno and error.filename in (None, str(partial)):
            raise OSError(error.errno, os.strerror(error.errno), str(target)) from error
        raise
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(target: Path, content: bytes) -> None:
    """Replace *target* with *content* in one step."""
    with atomic_path(target) as partial:
        partial.write_bytes(content)


def write_text(target: Path, text: str, encoding: str = "utf-8") -> None:
    """Replace *target* with *text* in one step. Line ends are written as given."""
    write_bytes(target, text.encode(encoding))


@contextmanager
def atomic_folder(target: Path) -> Iterator[Path]:
    """Yield an empty folder to fill; on success it replaces *target*.

    Hold `lock_for(target)` around it: what a killed process left is cleared first.
    """
    partial = target.with_name(f".{target.name}{PARTIAL_SUFFIX}")
    retired = target.with_name(f".{target.name}.old")

    def clear() -> None:
        if retired.exists() and not target.exists():
            retired.rename(target)
        for leftover in (partial, retired):
            shutil.rmtree(leftover, ignore_errors=True)

    clear()
    partial.mkdir(parents=True)
    try:
        yield partial
        if target.exists():
            target.rename(retired)
        partial.rename(target)
    finally:
        clear()


def lock_for(target: Path) -> FileLock:
    """Return the lock by which processes take turns to make *target*. A kill releases it."""
    target.parent.mkdir(parents=True, exist_ok=True)
    return FileLock(target.with_name(f".{target.name}.lock"))
