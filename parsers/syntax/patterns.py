"""Shortens the pattern for compounds in spaCy's French, which takes seconds to compile as it is."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

_LONG_PATTERN = 100_000
_ALTERNATIVES = re.compile(r"(\(\?[a-z]+\))\(\?:\^(.*)\$\)", re.DOTALL)
_BETWEEN = "$)|(?:^"
_LONG_CLASS = re.compile(r"\[[^\]]{500}")


def factored(pattern: str) -> str:
    """Return an equal pattern, in which whole-word alternatives that end alike share that end."""
    if not (found := _ALTERNATIVES.fullmatch(pattern)):
        return pattern
    openings = defaultdict(list)
    for alternative in found[2].split(_BETWEEN):
        letters = _LONG_CLASS.search(alternative)
        cut = letters.start() if letters else 0
        openings[alternative[cut:]].append(alternative[:cut])
    groups = (f"(?:^(?:{'|'.join(own)}){ending}$)" for ending, own in openings.items())
    return found[1] + "|".join(groups)


@contextmanager
def factoring() -> Iterator[None]:
    """Factor the long patterns that are compiled in the block. spaCy has no hook for it."""
    plain = re.compile

    def compile(pattern: Any, flags: Any = 0) -> Any:
        is_long = isinstance(pattern, str) and len(pattern) > _LONG_PATTERN
        return plain(factored(pattern) if is_long else pattern, flags)

    vars(re)["compile"] = compile
    try:
        yield
    finally:
        vars(re)["compile"] = plain
