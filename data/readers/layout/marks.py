"""Read headings as marks: numbered divisions, and titles that have no number."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

from quasiphrase.data.document import Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout import terms
from quasiphrase.data.readers.layout.numerals import ROMAN, roman, value
from quasiphrase.data.readers.layout.sheet import Block, Line, blocks, joined
from quasiphrase.data.readers.naming import LITTLE_WORDS, plain

_FIGURE = rf"{ROMAN.upper()}|\d{{1,3}}"
_BARE = re.compile(
    rf"(?P<sign>§ ?)?(?P<figure>\d{{1,2}}(?:\.\d+)+|{_FIGURE})"
    r"(?:\.?$|(?:[.:)][\s—–-]+|\s*[—–-]+\s*|(?<=\d) )(?=[^\sa-z]))"
)
_OWN_WORD = re.compile(rf"(?P<word>(?:[^\W\d_]{{2,}}\.? ){{1,2}})(?P<figure>{_FIGURE})(?:$|[.:])")
_PIECES = re.compile(r"(?<=[.,:])\s+|--|—")
_OWN_RANK, BARE_RANK = 2, 8
_LISTED = 4
_JOINTS = frozenset({"of", "to", "and", "or", "de", "du", "des", "da", "do", "et", "ou"})


@dataclass(eq=False)
class Mark:
    """A place where a division opens."""

    start: int
    end: int
    name: str
    run: int
    """Shared by the headings that no text parts."""
    gap: int
    capitals: bool
    level: int | None
    """The heading's level in the markup."""
    section: str | None = None
    kind: str | None = None
    """What it is numbered among, such as the chapters. A title has none."""
    number: int = 0
    rank: int = 0
    italic: bool = False
    run_in: bool = False
    """Whether it shares a paragraph with its text."""


def find_marks(lines: Sequence[Line], levels: Sequence[Region]) -> list[Mark]:
    """Return the marks in order. A number is believed only as far as its sequence allows."""
    kept = [line for line in lines if line.kind not in regions.PASSED_OVER]
    marks: list[Mark] = []
    for run, (kind, group) in enumerate(groupby(kept, key=lambda line: line.kind)):
        for block in blocks(list(group)):
            if kind == regions.HEADING:
                marks += (m for part in _divided(block) for m in _read(part, run, levels))
            elif kind == regions.BOILERPLATE:
                marks.append(replace(_title(block[:1], run, ()), name="", section=terms.END))
                break
            elif not kind:
                marks += _run_in(block, run)
    marks = list(_without_lists(marks))
    by_kind = defaultdict(list)
    for mark in marks:
        by_kind[mark.kind].append(mark)
    believed = {mark for kind, series in by_kind.items() if kind for mark in _believed(series)}
    return [mark for mark in marks if not mark.kind or mark in believed]


def _divided(block: Block) -> list[Block]:
    """Part the headings that were typed on successive lines."""
    parts: list[list[Line]] = []
    for line in block:
        if not parts or terms.division(line.text) or terms.section(parts[-1][-1].text):
            parts.append([])
        parts[-1].append(line)
    return list(parts)


def _title(block: Block, run: int, levels: Sequence[Region]) -> Mark:
    text, first = joined(block), block[0]
    level = regions.label_at(levels, first.start)
    return Mark(
        first.start,
        block[-1].end,
        plain(text),
        run,
        first.gap,
        not any(map(str.islower, text[:4] if terms.division(text) else text[:20])),
        None if level is None else int(level),
        terms.section(text),
        italic=text.startswith("_"),
    )


def _read(block: Block, run: int, levels: Sequence[Region]) -> Iterator[Mark]:
    title, text = _title(block, run, levels), joined(block).strip("_*#= ")
    # A division may follow the work's title, as in "SALT ROADS.--VOLUME THE FIRST".
    titled = re.match(r"[^\W\d_]{3}|A [A-Z]", text)
    starts = [0, *(piece.end() for piece in _PIECES.finditer(text) if titled)]
    named = next((at for at in starts if _division(text[at:])), None)
    if title.section:
        yield title
    elif named is not None:
        if named:
            yield replace(title, name=plain(text[:named]), end=title.start)
        yield from _numbered(title, text[named:])
    elif bare := _BARE.match(text):
        figure = bare["figure"]
        kind = "§" if bare["sign"] else "1" if figure[0].isdigit() else "I"
        if bare.end() < len(text):
            yield replace(title, end=title.start)
        name = {"§": f"§ {figure}", "1": f"Section {figure}", "I": title.name}[kind]
        number, rank = value(figure.lower()) or 0, BARE_RANK + "I1§".index(kind)
        yield replace(title, name=name, kind=kind, number=number, rank=rank)
    elif own := _OWN_WORD.match(text):
        yield replace(title, end=title.start)
        name, number = plain(own[0]), value(own["figure"].lower()) or 0
        yield replace(title, name=name, kind=own["word"].lower(), number=number, rank=_OWN_RANK)
    else:
        yield title


def _division(text: str) -> terms.Division | None:
    """In ``The Second Book of Kings``, the number is part of a name."""
    division = terms.division(text)
    words = division.rest.lower().split() if division else []
    in_a_name = words[1:] and words[0] in ("of", "de", "des", "dos") and text[:4].lower() == "the "
    return None if in_a_name else division


def _numbered(title: Mark, text: str) -> Iterator[Mark]:
    """Yield each division of a heading such as ``ACT I. SCENE II.``"""
    number, figure, kinds = 0, "", set()
    while text:
        if division := _division(text):
            rank, kind, name = division.rank, division.kind, division.name
            number, figure, text = division.number or 0, name.split()[-1], division.rest
        elif (word := re.fullmatch(r"(\w+)(,.*|\.(?: _.*)?|)", text)) and terms.kind_of(word[1]):
            # As in "The First Section, Member, Subsection".
            rank, kind, name = terms.kind_of(word[1]) or (0, "", "")
            name, text = f"{name} {figure}", word[2]
        else:
            return
        if kind in kinds:
            return
        kinds.add(kind)
        yield replace(title, name=name, kind=kind, number=number, rank=rank)
        text = text.lstrip(" .,:;_—–-")


def _run_in(block: Block, run: int) -> Iterator[Mark]:
    """Yield the divisions whose name in capitals shares a paragraph with their text."""
    for line in block:
        division = terms.division(line.text) if line.text[:3].isupper() else None
        if division and re.match(r"$|[.:]| ?[—–-]", division.rest):
            yield from _numbered(replace(_title([line], run, ()), run_in=True), line.text)


def _without_lists(marks: Sequence[Mark]) -> Iterator[Mark]:
    """Drop the tables of contents that no heading announced, and join titles that run on."""
    for _, group in groupby(marks, key=lambda mark: mark.run):
        run = _joined_titles(list(group))
        numbered = [mark for mark in run if mark.kind]
        kinds = Counter(mark.kind for mark in numbered)
        if max(kinds.values(), default=0) >= _LISTED:
            opening = [m for m in numbered[1:] if (m.kind, m.number) == (numbered[0].kind, 1)]
            if opening:
                run = run[run.index(opening[-1]) :]
        yield from run


def _joined_titles(run: list[Mark]) -> list[Mark]:
    whole = run[:1]
    for mark in run[1:]:
        last = whole[-1]
        ending, opening = last.name.lower().rpartition(" ")[2], mark.name.lower().partition(" ")[0]
        joints = (ending in LITTLE_WORDS and ending != "by") or (
            opening in _JOINTS and mark.gap < 2 and mark.capitals
        )
        if joints and not (last.kind or mark.kind or mark.section or mark.level):
            whole[-1] = replace(last, name=plain(f"{last.name} {mark.name}".upper()))
        else:
            whole.append(mark)
    return whole


def _believed(series: list[Mark]) -> list[Mark]:
    """Keep the marks of one kind that its sequence bears out."""
    first = series[0]
    if first.rank >= BARE_RANK or not terms.kind_of(first.kind or ""):
        return [mark for run in _runs(series) if _counts(run) for mark in run]
    small = first.rank >= terms.SECTION_RANK and first.kind not in terms.SCENES
    if small and 2 * sum(mark.run_in for mark in series) > len(series):
        series = [mark for mark in series if not mark.run_in]  # They are numbered paragraphs.
    gaps = [mark.gap for mark in series if mark.capitals]
    # A synopsis or a note names divisions too, but not in the type of their headings.
    least_gap = min(gaps) if len(gaps) > 0.6 * len(series) else None
    kept: list[Mark] = []
    for mark, after in zip(series, [*series[1:], None], strict=False):
        due = kept[-1].number + 1 if kept else None
        if not mark.number and not mark.name[-1].isdigit():  # "The Last Chapter"
            mark.number = due or 1
        aside = least_gap and not mark.capitals and (mark.italic or mark.gap < least_gap)
        if aside and not (mark.number == due and after and after.capitals and kept[-1].capitals):
            continue
        if due and after and mark.number not in (1, due - 1, due):
            if after.number == due:
                continue
            if after.number == due + 1:  # A misprint.
                mark.number, mark.name = due, _following(kept[-1].name, due)
        kept.append(mark)
    return kept


def _following(name: str, number: int) -> str:
    figure = str(number) if name[-1].isdigit() else roman(number)
    return re.sub(r"\w+$", figure, name)


def _runs(series: Sequence[Mark]) -> list[list[Mark]]:
    runs: list[list[Mark]] = []
    for mark in series:
        least = 0 if re.search(r"\d\.\d", mark.name) else 1
        fitting = (run for run in runs[:-3:-1] if least <= mark.number - run[-1].number <= 3)
        if run := next(fitting, None):
            run.append(mark)
        else:
            runs.append([mark])
    return runs


def _counts(run: Sequence[Mark]) -> bool:
    """Whether bare numbers count divisions, and not pages or the items of a list."""
    steps = sum(after.number - mark.number <= 1 for mark, after in pairwise(run))
    if run[0].level is not None or run[0].kind == "§":
        return len(run) > 1 or run[0].number == 1 or run[0].kind == "§"
    return steps >= (1 if run[0].number == 1 else 2) and (run[0].number == 1 or run[0].kind != "1")
