"""Stage directions."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from quasiphrase.data.document import Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout import terms
from quasiphrase.data.readers.layout.sheet import Line, marked_regions
from quasiphrase.data.readers.layout.speakers import find_speeches

_IN_PARAGRAPH = r"(?:(?!\n[^\S\n]*\n)[^{0}])"
_NOT_A_NOTE = r"(?!\w{1,2}\]|\d|(?i:foot|side)?(?i:note)\b|\w+:|Illustration|Pg\b|Page \d)"
_MOVES = r"(?:Re-?[Ee]nter|Enter|Exit|Exeunt|Manet|Manent)"
_SOUNDS = (
    r"(?:(?:Flourish|Alarums?|Sennet|Thunder|Trumpets|Drums?|Music|Hautboys)[^.\n]{0,30}\.\s+)*"
)
_MANNER = r"(?i:aside|to [A-Z]|within|sings|reads|à part|à parte|aparte|bas\b|haut\b)"
_DIRECTION = re.compile(
    rf"""_?\[{_NOT_A_NOTE}(?=\s*(?:[_(]|[^\W\d_a-zà-ÿ]|{_MANNER}))
            (?:{_IN_PARAGRAPH.format(r"][")}{{1,900}}+\]_?\.? | _[^_\[\]]{{1,400}}_\.? | [^][\n]++)
      | \(_(?!Note)[^()]{{1,400}}?_\.?\) | _\([^()]{{1,400}}\)\.?_ | \((?={_MANNER})[^()]{{1,60}}\)
      | (?<=\n\n)[^\S\n]*\([^\W\d_a-zà-ÿ][^()]{{1,600}}\)\.?(?=[^\S\n]*$)
      | (?<=\n\n)[^\S\n]*_?{_SOUNDS}{_MOVES}\b{_IN_PARAGRAPH.format("[")}{{0,600}}+
      | (?:^|(?<=[.!?]\ )|(?<=\ {{3}}))_?(?:Exit|Exeunt)\b[^\n]{{0,60}}$
      | ^[^\S\n]*_?(?:Re-?enter|Enter)\ (?:[^\n]{{0,30}}\b[A-Z]{{3}}|[A-Z])[^\n?!]*$
    """,
    re.VERBOSE | re.MULTILINE,
)


def mark_directions(text: str, lines: Sequence[Line], omitted: Sequence[Region]) -> list[Region]:
    """Return the stage directions of a play, and mark the lines that they fill."""
    _, scenes = find_speeches(text, regions.flatten([*marked_regions(lines), *omitted]))
    directions = list(_directions(text, scenes))
    for line in lines if directions else ():
        direction = regions.region_at(directions, line.start)
        if direction and line.end <= direction.end and line.kind in (None, regions.SPEAKER):
            line.kind = regions.DIRECTION
    return directions


def find_settings(
    chapters: Sequence[Region],
    scenes: Sequence[Region],
    speeches: Sequence[Region],
    omitted: Sequence[Region],
    text: str,
) -> list[Region]:
    """Return what stands between the heading of an act or a scene and its first speech."""
    settings = []
    for scene in scenes:
        chapter = regions.region_at(chapters, scene.start)
        heading = regions.region_at(omitted, scene.start - 1)
        if not chapter or not heading or heading.start > chapter.start:
            continue
        division = terms.division(chapter.label.rpartition(", ")[2])
        first = speeches[bisect_left(speeches, scene.start, key=lambda one: one.start)].start
        between = text[scene.start : first]
        if (
            division
            and division.kind in terms.SCENES | terms.ACTS
            and 0 < len(between.split()) < 40
        ):
            start = first - len(between.lstrip())
            settings.append(Region(start, start + len(between.strip()), regions.DIRECTION))
    return settings


def _directions(text: str, stretches: Sequence[Region]) -> Iterator[Region]:
    """Yield the directions within the *stretches* that are drama."""
    for stretch in stretches:
        for match in _DIRECTION.finditer(text, stretch.start, stretch.end):
            start = match.end() - len(match[0].lstrip())
            yield Region(start, start + len(match[0].strip()), regions.DIRECTION)
