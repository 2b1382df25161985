"""What the compiled loops share: the decorator, array types, hashing and sorting."""

from collections.abc import Callable
from typing import TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]
_Function = TypeVar("_Function", bound=Callable[..., object])


def compiled(function: _Function) -> _Function:
    """Compile *function* on first use, keep the result on disk, and run it without the GIL.

    A new installation waits for the compiler, so these functions keep to plain loops: numpy's
    sorting, slice assignment and reductions each add up to a second.
    """
    return cast(_Function, _jit(function, cache=True))


def inner(function: _Function) -> _Function:
    """Like `compiled`, for a function that only compiled code may call, which compiles sooner."""
    return cast(_Function, _jit(function, no_cpython_wrapper=True))


def summing(function: _Function) -> _Function:
    """Like `inner`, for a sum of floats that may be added up several at a time."""
    return cast(_Function, _jit(function, no_cpython_wrapper=True, fastmath={"reassoc"}))


def _jit(function: Callable[..., object], **options: object) -> object:
    common = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "no_rewrites": True}
    return numba.njit(**common, **options)(function)


@inner
def mix(first: int, second: int) -> int:
    """Hash two integers into one. The products wrap round on purpose."""
    value = (first * 6364136223846793005) ^ second
    value = (value ^ (value >> 31)) * 7046029254386353131
    return value ^ (value >> 29)


@inner
def sort_by(items: Ints, keys: Ints) -> None:
    """Sort the indexes *items* in place by their *keys* (Shell's method)."""
    gap = len(items)
    while gap > 1:
        gap = gap // 3 + 1 if gap > 3 else 1
        for end in range(gap, len(items)):
            item, place = items[end], end
            while place >= gap and keys[items[place - gap]] > keys[item]:
                items[place] = items[place - gap]
                place -= gap
            items[place] = item


@inner
def ranking(keys: Ints) -> Ints:
    """Return the indexes that sort *keys*."""
    items = np.empty(len(keys), np.int64)
    for index in range(len(keys)):
        items[index] = index
    sort_by(items, keys)
    return items
