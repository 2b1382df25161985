"""The labels of regions, and arithmetic on them."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence

from quasiphrase.data.document import Region

BOILERPLATE = "boilerplate"
CONTENTS = "contents"
HEADING = "headings"
PAGE_NUMBER = "page numbers"
RUNNING_HEAD = "running heads"
MARGIN = "marginal notes"
NOTE_MARKER = "note markers"
SPEAKER = "speakers' labels"
NUMBERING = "numbering"
ORNAMENT = "ornaments"
CAPTION = "captions"
CATCHWORD = "catchwords, signatures"
CODE = "code"
DIRECTION = "stage directions"
UNSELECTED = "outside the chosen part"

PAGE_FURNITURE = frozenset({PAGE_NUMBER, RUNNING_HEAD, MARGIN, CATCHWORD})
PASSED_OVER = PAGE_FURNITURE | {NOTE_MARKER, NUMBERING, ORNAMENT, DIRECTION}
"""What a sentence may run across. Any other omission ends it."""

BODY, NOTES, INDEX, FRONT, BACK = "body", "notes", "index", "front", "back"


def flatten(regions: Iterable[Region]) -> tuple[Region, ...]:
    """Return *regions* in order and without overlaps; the one that starts first wins."""
    flat: list[Region] = []
    for region in sorted(regions, key=lambda region: (region.start, -region.end)):
        start = max(region.start, flat[-1].end) if flat else region.start
        if start < region.end:
            flat.append(Region(start, region.end, region.label))
    return tuple(flat)


def overlay(under: Iterable[Region], over: Iterable[Region]) -> tuple[Region, ...]:
    """Return both sets as one without overlaps, in which *over* wins."""
    top = flatten(over)
    pieces = list(top)
    for region in flatten(under):
        start = region.start
        place = bisect_right(top, start, key=lambda cover: cover.end)
        while place < len(top) and top[place].start < region.end:
            pieces.append(Region(start, top[place].start, region.label))
            start = top[place].end
            place += 1
        pieces.append(Region(start, region.end, region.label))
    return flatten(piece for piece in pieces if piece.start < piece.end)


def region_at(regions: Sequence[Region], offset: int) -> Region | None:
    """Return the one of the ordered *regions* that holds *offset*."""
    place = bisect_right(regions, offset, key=lambda region: region.start) - 1
    return regions[place] if place >= 0 and offset < regions[place].end else None


def label_at(regions: Sequence[Region], offset: int) -> str | None:
    """Return the label of the one of the ordered *regions* that holds *offset*."""
    region = region_at(regions, offset)
    return region.label if region else None


def successive(starts: Sequence[tuple[int, str | None]], end: int) -> tuple[Region, ...]:
    """Return regions that each run to the start of the next. A label of None leaves a gap."""
    ends = [*(start for start, _ in starts[1:]), end]
    return tuple(
        Region(start, stop, label)
        for (start, label), stop in zip(starts, ends, strict=False)
        if label and start < stop
    )


def blank_out(text: str, regions: Iterable[Region], filler: str = " ") -> str:
    """Return *text* with the ordered *regions* overwritten, so that offsets stay the same."""
    pieces, done = [], 0
    for region in regions:
        pieces += [text[done : region.start], filler * (region.end - region.start)]
        done = region.end
    return "".join([*pieces, text[done:]])
