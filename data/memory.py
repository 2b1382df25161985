"""Tells the C library's allocator, where it is glibc's, when to keep memory and when to free it."""

import ctypes
import platform
from functools import cache

_TRIM_THRESHOLD, _MMAP_THRESHOLD = -1, -3


def keep_for_reuse() -> None:
    """Reuse the memory of large arrays, which otherwise costs a page fault for every page."""
    if library := _glibc():
        library.mallopt(_MMAP_THRESHOLD, 16 << 20)
        library.mallopt(_TRIM_THRESHOLD, 32 << 20)


def give_back() -> None:
    """Return what has been freed to the system."""
    if library := _glibc():
        library.malloc_trim(0)


@cache
def _glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
