"""Where a long sentence divides into stretches that could each be borrowed alone."""

from collections.abc import Sequence

from quasiphrase.data.analysis import Token

_STRONG_MARKS = frozenset({";", ":", ".", "?", "!", "—", "--"})
# The words that a clause needs before a strong mark ends it, and before a comma does.
_BEFORE_STRONG, _BEFORE_COMMA, _LEAST_LEFT = 6, 11, 5


def clause_starts(tokens: Sequence[Token]) -> list[int]:
    """Return the character at which each clause but the first begins."""
    starts, words, needed = [], 0, None
    left = sum(token.pos != "PUNCT" for token in tokens)
    for token in tokens:
        if token.pos == "PUNCT":
            if token.text in _STRONG_MARKS or (token.text == "," and needed is None):
                needed = _BEFORE_COMMA if token.text == "," else _BEFORE_STRONG
            continue
        if needed and words >= needed and left >= _LEAST_LEFT:
            starts.append(token.start)
            words = 0
        words, left, needed = words + 1, left - 1, None
    return starts
