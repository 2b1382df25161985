"""Spelling without accents."""

import unicodedata


def unaccented(text: str) -> str:
    """Return *text* without its combining marks.

    >>> unaccented("crème")
    'creme'
    """
    if text.isascii():
        return text
    return "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c))
