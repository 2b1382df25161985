"""Drop capitals, which stand apart from the rest of their word."""

import re
from collections import Counter
from collections.abc import Sequence

from quasiphrase.data.readers.layout.sheet import letters
from quasiphrase.data.readers.printed.page import Line, Page, Word

_INITIAL = re.compile(r"\W?[^\W\d_a-z]['’]?")
_LARGER = 1.5
_CAPITAL_HEIGHT = 0.7
_WORDS_OF_ONE_LETTER = frozenset("aàeéèioóuy")
_LANGUAGES = ("en", "fr", "pt", "de", "it", "es")


def join_initials(pages: Sequence[Page], size: float) -> None:
    """Move each drop capital to the head of the first line beside it. *size* is the text's."""
    counts: Counter[str] = Counter()
    for page in pages:
        for holder, initial in _initials(page, size):
            if not (host := _first_beside(initial, page)):
                continue
            line, word = host
            if not counts:
                lines = (line for page in pages for line in page.lines)
                counts.update(letters(word.text) for line in lines for word in line.words)
            apart = _is_a_word(letters(initial.text), letters(word.text), counts)
            whole = word._replace(text=initial.text + " " * apart + word.text, spaced=True)
            line.words[line.words.index(word)] = whole
            holder.words.remove(initial)
            if holder.words:
                rest = Line.of(holder.words)
                holder.size, holder.baseline = rest.size, rest.baseline
            else:
                page.lines.remove(holder)


def _initials(page: Page, size: float) -> list[tuple[Line, Word]]:
    large = ((x, word) for x in page.lines for word in x.words if word.size > _LARGER * size)
    return [(line, word) for line, word in large if _INITIAL.fullmatch(word.text)]


def _first_beside(initial: Word, page: Page) -> tuple[Line, Word] | None:
    top = initial.baseline - _CAPITAL_HEIGHT * initial.size
    beside = [
        (line, word)
        for line in page.lines
        for word in line.words[:2]
        if word.size * _LARGER < initial.size
        and top < word.baseline < initial.baseline + 0.4 * word.size
        and -word.size < word.left - initial.right < 2 * word.size
    ]
    return min(beside, key=lambda found: found[1].baseline, default=None)


def _is_a_word(initial: str, rest: str, counts: Counter[str]) -> bool:
    """Tell "A governor" from "A fter": by the text's own words, or else by the language's."""
    if initial not in _WORDS_OF_ONE_LETTER or counts[initial + rest] >= counts[rest]:
        return False
    import wordfreq

    whole, alone = (
        max(wordfreq.zipf_frequency(word, language, "small") for language in _LANGUAGES)
        for word in (initial + rest, rest)
    )
    # Many a common word is a letter and another word: a-gain, a-long, i-deal, o-pen.
    return whole < 4 and (alone > whole or counts[rest] > 1)
