"""The order in which a page's lines are read."""

import unicodedata
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout.sheet import ends_sentence, letters
from quasiphrase.data.readers.printed.page import Line, gap, level

_NARROWEST_COLUMN = 7
"""In widths of the type's size, as all distances here."""
_FEWEST_ROWS = 3
_WIDE_GAP = 3


def reading_order(strips: Sequence[Line], size: float) -> list[Line]:
    """Return whole lines, column by column, with what stands in the margins.

    The file's own order is kept, except where it runs across columns or takes them backwards.
    """
    _mark_margins(strips, size)
    text = [line for line in strips if not line.kind or line.kind == regions.RUNNING_HEAD]
    for gutter in _gutters(text, size):
        for band in _bands(text, gutter, size):
            text = _by_column(text, band, gutter)
    beside = [line for line in strips if line.kind and line.kind != regions.RUNNING_HEAD]
    lines = _rejoined(text)
    # Between two sentences, and clear of the edges, where heads and catchwords are looked for.
    inner = range(min(2, len(lines)), len(lines) - 1) if beside else ()
    place = next((at for at in inner if ends_sentence(lines[at - 1].text)), len(lines) // 2)
    return lines[:place] + beside + lines[place:]


def _is_wide(line: Line) -> bool:
    return line.right - line.left > _NARROWEST_COLUMN * line.size


def _mark_margins(strips: Sequence[Line], size: float) -> None:
    """Mark the small notes and the line numbers that stand beside the text."""
    text = [line for line in strips if line.size > 0.92 * size and _is_wide(line)]
    if len(text) < _FEWEST_ROWS:
        return
    left, right = min(line.left for line in text), max(line.right for line in text)
    top, foot = min(line.baseline for line in text), max(line.baseline for line in text)
    outside = [x for x in strips if (x.right < left or x.left > right) and x.baseline > top - size]
    # A whole column of small type is text: a commentary, or the index that follows.
    narrow = all(line.right - line.left < 0.45 * (right - left) for line in outside)
    for line in outside:
        if line.text.isdecimal() and line.text[-1] in "05" and line.baseline < foot + size:
            line.kind = line.kind or regions.NUMBERING
        elif (
            narrow
            and letters(line.text)
            and line.size < 0.92 * size
            and line.baseline < foot + 4 * size
        ):
            line.kind = line.kind or regions.MARGIN


def _gutters(lines: Sequence[Line], size: float) -> Iterator[float]:
    """Yield the places, from left to right, just before which several wide lines begin."""
    edges = sorted(line.left for line in lines if _is_wide(line))
    last = edges[0] + _NARROWEST_COLUMN * size if edges else 0
    for edge, later in zip(edges, edges[_FEWEST_ROWS - 1 :], strict=False):
        if edge > last and later - edge < size / 4:
            yield edge - size / 4
            last = edge + size / 2


def _bands(lines: Sequence[Line], gutter: float, size: float) -> Iterator[list[Line]]:
    """Yield the stretches of the page, from top to bottom, in which no line crosses *gutter*."""
    ordered = sorted(lines, key=lambda line: line.baseline)
    for _ in range(2):  # A running head or foot belongs to neither column.
        row = [line for line in ordered if level(line, ordered[0])]
        rest = ordered[len(row) :]
        if rest and abs(rest[0].baseline - row[-1].baseline) > 1.8 * size:
            ordered = rest
        ordered.reverse()
    spanning = {round(x.baseline / size * 2) for x in ordered if x.left < gutter < x.right}
    for crosses, band in groupby(ordered, key=lambda x: round(x.baseline / size * 2) in spanning):
        if not crosses:
            yield list(band)


def _by_column(lines: list[Line], band: Sequence[Line], gutter: float) -> list[Line]:
    wide = [line.left < gutter for line in band if _is_wide(line)]
    if min(sum(wide), len(wide) - sum(wide)) < _FEWEST_ROWS:
        return lines
    members, leftwards = set(band), _runs_leftwards(band)
    stored = [line for line in lines if line in members]
    second = {line: (line.left < gutter) == leftwards for line in stored}
    sides = [second[line] for line in stored if _is_wide(line)]
    turns = sum(one != other for one, other in pairwise(sides))
    if turns <= _FEWEST_ROWS and not (turns == 1 and sides[0]):
        return lines
    place = lines.index(stored[0])
    rest = [line for line in lines[place:] if line not in members]
    return lines[:place] + sorted(stored, key=second.__getitem__) + rest


def _runs_leftwards(lines: Sequence[Line]) -> bool:
    directions = [unicodedata.bidirectional(line.words[0].text[0]) for line in lines]
    return directions.count("R") + directions.count("AL") > directions.count("L")


def _rejoined(strips: Sequence[Line]) -> list[Line]:
    rows: list[list[Line]] = []
    for strip in strips:
        if rows and level(rows[-1][-1], strip) and rows[-1][-1].kind == strip.kind:
            rows[-1].append(strip)
        else:
            rows.append([strip])
    return [row[0] if len(row) == 1 else _joined(row) for row in rows]


def _joined(row: Sequence[Line]) -> Line:
    words = list(row[0].words)
    for before, strip in pairwise(row):
        # The rules for plain text know a page number or a catchword by the space before it.
        first, wide = strip.words[0], gap(before, strip) > _WIDE_GAP * strip.size
        words += [first._replace(text="   " * wide + first.text, spaced=True), *strip.words[1:]]
    main = max(row, key=lambda strip: strip.right - strip.left)
    left, right = min(strip.left for strip in row), max(strip.right for strip in row)
    return Line(words, left, right, main.baseline, main.size, row[0].kind, row[0].opens)
