"""The words of a PDF's page, from the places of its characters."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from ctypes import c_double
from dataclasses import replace
from itertools import groupby
from typing import Any

from pypdfium2 import raw

from quasiphrase.data.readers import limits, regions
from quasiphrase.data.readers.printed.page import Line, Word, gap, level, strips

# PDFium joins the two lines of a broken word, and leaves one of these for the hyphen.
_HYPHENS = "\x02\ufffe"
_TOKEN = re.compile(rf"[^\s{_HYPHENS}]+[{_HYPHENS}]?|[{_HYPHENS}]")
_PLAIN = {**dict.fromkeys(map(ord, _HYPHENS), "-"), 0: None}
_ACCENTS = {
    "`": "\u0300", "ˋ": "\u0300", "´": "\u0301", "ˊ": "\u0301", "^": "\u0302", "ˆ": "\u0302",
    "~": "\u0303", "˜": "\u0303", "¯": "\u0304", "ˉ": "\u0304", "˘": "\u0306", "˙": "\u0307",
    "¨": "\u0308", "˚": "\u030a", "˝": "\u030b", "ˇ": "\u030c", "¸": "\u0327", "˛": "\u0328",
}  # fmt: skip
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}]")
_ACCENT_REACH = 100
# A mark inside a token may be raised, as in "war²." or "end.³—Then".
_INNER_MARK = re.compile(r"[^\d][\d*∗†‡]+\D")
_NARROWEST_SPACE = 0.12


def page_lines(page: Any, path: str) -> list[Line]:
    """Return a page's lines. What runs another way than most, as a stamp may, is marginal."""
    words = _Glyphs(page, path).words()
    usual = Counter(turn for turn, _ in words).most_common(1)[0][0] if words else 0
    if 90 * usual != page.get_rotation():  # PDFium orders the words as the page is shown.
        page.set_rotation(90 * usual)
        words = _Glyphs(page, path).words()
    turned = strips(word for turn, word in words if turn != usual)
    upright = strips(word for turn, word in words if turn == usual)
    return upright + [replace(line, kind=regions.MARGIN) for line in turned]


class _Glyphs:
    """Reads one page. Most words are measured at their ends alone, for speed."""

    def __init__(self, page: Any, path: str) -> None:
        self._owner = layer = page.get_textpage()  # The handle lives only as long as this.
        self._layer = layer.raw
        limits.check(layer.count_chars(), limits.PAGE_CHARACTERS, "characters on a page", path)
        codes = (raw.FPDFText_GetUnicode(self._layer, at) for at in range(layer.count_chars()))
        self._upright: dict[tuple[float, float], tuple[float, float]] = {}
        self._letters = [chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes]
        self._box, self._matrix, self._x, self._y = (
            raw.FS_RECTF(),
            raw.FS_MATRIX(),
            c_double(),
            c_double(),
        )

    def words(self) -> list[tuple[int, Word]]:
        """Return each word, after the quarter turns that would set it upright."""
        text = "".join(self._letters)
        loose = {
            match.start() for match in _ACCENT.finditer(text) if self._set_accent(match.start())
        }
        found: list[tuple[int, Word]] = []
        ended = 0
        for token in _TOKEN.finditer(text):
            places = [at for at in range(*token.span()) if at not in loose]
            spaced = True
            for turn, word in self._runs(places, bool(_INNER_MARK.search(token[0]))):
                # PDFium makes up a space or a line end where the baseline moves.
                if spaced and found and raw.FPDFText_IsGenerated(self._layer, ended):
                    last = found[-1][1]
                    spaced = not level(last, word) or gap(last, word) > _NARROWEST_SPACE * word.size
                found.append((turn, word if spaced else word._replace(spaced=False)))
                spaced = False
            ended = token.end()
        return found

    def _runs(self, places: list[int], uneven: bool) -> Iterator[tuple[int, Word]]:
        """Yield the parts of a token that differ in size or baseline."""
        if not places:
            return
        ends = [self._measure(places[0]), self._measure(places[-1])]
        if uneven or _setting(ends[0]) != _setting(ends[1]):
            measured = [(at, self._measure(at)) for at in places]
            groups = [list(run) for _, run in groupby(measured, key=lambda x: _setting(x[1]))]
            runs = [([at for at, _ in run], [run[0][1], run[-1][1]]) for run in groups]
        else:
            runs = [(places, ends)]
        for members, ((turn, first), (_, last)) in runs:
            text = "".join([self._letters[at] for at in members]).translate(_PLAIN)
            if not text.isascii():  # Characters past U+FFFF come in halves.
                text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            if text:
                left, right = min(first.left, last.left), max(first.right, last.right)
                yield turn, Word(text, left, right, first.baseline, first.size)

    def _measure(self, at: int) -> tuple[int, Word]:
        """Return a character's quarter turns, and its place on the page when that is upright."""
        box, matrix = self._box, self._matrix
        raw.FPDFText_GetLooseCharBox(self._layer, at, box)
        # Most characters stand as one before them did, which saves three calls in four.
        if known := self._upright.get((box.top, box.bottom)):
            return 0, Word("", box.left, box.right, *known)
        raw.FPDFText_GetCharOrigin(self._layer, at, self._x, self._y)
        raw.FPDFText_GetMatrix(self._layer, at, matrix)
        turn = round(math.atan2(matrix.b, matrix.a) / (math.pi / 2)) % 4
        x, y = self._x.value, self._y.value
        if turn % 2:
            left, right, baseline, height = box.bottom, box.top, x, box.right - box.left
        else:
            left, right, baseline, height = box.left, box.right, -y, box.top - box.bottom
        if turn > 1:
            left, right, baseline = -right, -left, -baseline
        size = abs(raw.FPDFText_GetFontSize(self._layer, at)) * math.hypot(matrix.c, matrix.d)
        if size < height / 4:  # A bitmap font has no size of its own.
            size = height
        size = max(round(size, 1), 0.1)
        if not turn:
            self._upright[box.top, box.bottom] = baseline, size
        return turn, Word("", left, right, baseline, size)

    def _set_accent(self, at: int) -> bool:
        """Put an accent that is drawn by itself on the letter under it, if there is one."""
        accent = self._measure(at)[1]
        middle = (accent.left + accent.right) / 2
        for near in (at + way * step for step in range(1, _ACCENT_REACH) for way in (1, -1)):
            letter = self._letters[near] if 0 <= near < len(self._letters) else ""
            if letter[:1].isalpha() and letter not in _ACCENTS:
                under = self._measure(near)[1]
                if under.left < middle < under.right and level(under, accent):
                    marked = (
                        letter.replace("ı", "i").replace("ȷ", "j") + _ACCENTS[self._letters[at]]
                    )
                    self._letters[near] = unicodedata.normalize("NFC", marked)
                    return True
        return False


def _setting(measured: tuple[int, Word]) -> tuple[int, float, int]:
    turn, glyph = measured
    return turn, glyph.size, round(glyph.baseline)
