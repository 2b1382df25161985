"""The numbers that an edition gives its lines."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from quasiphrase.data.document import Document, Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout.sheet import Block

IN_THE_MARGIN = re.compile(r"\s{2,}(\d{0,4}[05])$")
_LARGEST_SLIP = 4


class Counted(NamedTuple):
    """A line of an edition."""

    start: int
    end: int
    number: int | None
    shared: bool = False
    """Whether it completes the line before, as when two speakers share one."""


def with_edition_lines(
    document: Document, counted: Sequence[Counted], divisions: Sequence[int]
) -> Document:
    """Number the lines that markup has counted. An empty one is a break, and runs to the next."""
    if not any(line.number for line in counted):
        return document
    notes = [part for part in document.parts if part.label == regions.NOTES]
    text = regions.blank_out(document.text, regions.flatten([*document.omitted, *notes]))
    ordered = sorted(counted, key=lambda line: line.start)
    by_breaks = any(line.number and line.start == line.end for line in ordered)
    edges = sorted({*divisions, len(text)})
    lines, typed, waiting = [], [], None
    for line, after in zip(
        ordered, [*(line.start for line in ordered[1:]), len(text)], strict=True
    ):
        if waiting:
            line = line._replace(
                number=line.number or waiting.number, shared=line.shared or waiting.shared
            )
        words = text[line.start : after if by_breaks else line.end]
        waiting = None if words.strip() else line
        if waiting:
            continue
        start = line.start + len(words) - len(words.lstrip())
        end = min(start + len(words.strip()), edges[bisect_right(edges, start)])
        lines.append(line._replace(start=start, end=end))
        figure = str(line.number)
        if line.number and text.endswith(f" {figure}", start, end):
            typed.append(Region(end - len(figure), end, regions.NUMBERING))
        elif line.number and text.startswith(f"{figure} ", start, end):
            typed.append(Region(start, start + len(figure), regions.NUMBERING))
    return replace(
        document,
        edition_lines=regions.flatten(_numbered(lines, divisions)),
        omitted=regions.flatten([*document.omitted, *typed]),
    )


def margin_numbers(verse: Sequence[Block], divisions: Sequence[int]) -> Iterator[Region]:
    """Yield the lines of a poem that has every fifth or tenth number in its margin."""
    lines = [
        Counted(line.start, line.end, int(n[1]) if (n := IN_THE_MARGIN.search(line.text)) else None)
        for block in verse
        for line in block
    ]
    if sum(line.number is not None for line in lines) > 1:
        yield from _numbered(lines, divisions)


def _numbered(lines: Sequence[Counted], divisions: Sequence[int]) -> Iterator[Region]:
    """Count from the lines that bear a number to the others of their division.

    Where the counts from the number before and the number after disagree, the label is the range
    between them, as in ``101–102``.
    """
    edges = sorted(divisions)
    for _, group in groupby(lines, key=lambda line: bisect_right(edges, line.start)):
        yield from _count(list(group))


def _count(lines: Sequence[Counted]) -> Iterator[Region]:
    counts, count = [], 0
    for line in lines:
        count += not line.shared
        counts.append(count)
    known = [(place, line.number) for place, line in enumerate(lines) if line.number is not None]
    bounds = [None, *known, None]
    for before, after in pairwise(bounds) if known else ():
        leads = [number - counts[place] for place, number in filter(None, (before, after))]
        if before and after and after[1] < before[1]:
            leads.pop()
        for place in range(before[0] if before else 0, after[0] if after else len(lines)):
            line = lines[place]
            first, last = (counts[place] + lead for lead in (min(leads), max(leads)))
            if line.number is not None:
                first = last = line.number
            elif before and after and len(leads) > 1:
                first, last = (min(max(n, before[1]), after[1]) for n in (first, last))
            if (first > 0 and max(leads) - min(leads) <= _LARGEST_SLIP) or line.number:
                yield Region(
                    line.start, line.end, f"{first}–{last}" if last > first else str(first)
                )
