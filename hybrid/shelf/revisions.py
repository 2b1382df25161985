"""Tells an edited file from another text that was saved in its place."""

import re
import zlib
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

# One edit can reword all of a shorter text, so its words tell nothing.
_FEWEST_WORDS = 40
_SURVIVING_SHARE = 0.5


def is_revision(old: Iterable[str], new: Iterable[str]) -> bool:
    """Tell whether the *new* texts still hold half of the *old* ones' runs of three words."""
    before = _runs(old)
    if len(before) + 2 < _FEWEST_WORDS:
        return True
    return bool(np.isin(np.unique(before), _runs(new)).mean() >= _SURVIVING_SHARE)


def _runs(texts: Iterable[str]) -> NDArray[np.int64]:
    # In scripts without spaces, a sign counts as a word.
    word = re.compile(r"[^\W\u0e00-\u0e7f\u3040-\u9fff]+|\w")
    words = (found[0] for text in texts for found in word.finditer(text.casefold()))
    codes = np.fromiter((zlib.crc32(one.encode()) for one in words), np.int64)
    return codes[:-2] << 30 ^ codes[1:-1] << 15 ^ codes[2:]
