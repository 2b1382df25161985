"""The user's own list of spellings."""

import re
from collections.abc import Iterator, Mapping

from quasiphrase.data.readers.content import StrPath
from quasiphrase.data.tables import Column, read_table
from quasiphrase.errors import ConfigError
from quasiphrase.parsers.sentences.cleaning import clean_text
from quasiphrase.parsers.sentences.languages import language_code
from quasiphrase.parsers.sentences.words import Vocabulary, WordLists

_COLUMNS = (
    Column("variant", ("variants", "old", "printed", "original", "variante")),
    Column("modern", ("new", "standard", "normalised", "normalized", "moderne", "moderno")),
    Column("language", ("lang", "langue", "lingua", "idioma"), required=False),
)
_PIECE = re.compile(r"\w+|\S")
_MOST_PIECES = 5


class Variants:
    """A table of printed words and the words to read for them, in one language or in all."""

    def __init__(self, path: StrPath | None = None) -> None:
        self._words: dict[str, dict[str, str]] = {}
        for row in read_table(path, _COLUMNS).rows if path else ():
            try:
                language = row["language"] and language_code(row["language"])
            except ConfigError as error:
                raise row.error(str(error)) from None
            old, new = (_plain(row[name], language) for name in ("variant", "modern"))
            if not (new and 0 < len(_PIECE.findall(old)) <= _MOST_PIECES) or re.search("[,;]", old):
                raise row.error("give one variant a row, of a few words at most")
            if self._words.setdefault(language, {}).setdefault(old, new) != new:
                raise row.error(f"{row['variant']!r} is already read as another word")

    def of(self, language: str) -> dict[str, str]:
        """Return the rows that hold in *language*."""
        return self._words.get("", {}) | self._words.get(language, {})


def listed_in(text: str, variants: Mapping[str, str]) -> Iterator[tuple[int, int, str]]:
    """Yield where each variant stands in *text*, the longest first, and its modern form.

    >>> list(listed_in("Come to morrow.", {"to morrow": "tomorrow", "morrow": "morning"}))
    [(5, 14, 'tomorrow')]
    """
    pieces = [piece.span() for piece in _PIECE.finditer(text)] if variants else []
    done = 0
    for place, (start, _) in enumerate(pieces):
        for _, end in reversed(pieces[place : place + _MOST_PIECES]):
            if start >= done and (new := variants.get(text[start:end].lower())):
                done = end
                yield start, end, new


def _plain(text: str, language: str) -> str:
    return clean_text(text, Vocabulary(text, WordLists(language)))[0].lower()
