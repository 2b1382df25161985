"""Nest a text's marks into divisions, and name each stretch by the path to it."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from statistics import median

from quasiphrase.data.document import Region
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout import terms
from quasiphrase.data.readers.layout.marks import BARE_RANK, Mark
from quasiphrase.data.readers.layout.numerals import value
from quasiphrase.data.readers.layout.sheet import letters

_APART = frozenset({regions.NOTES, regions.INDEX, regions.BACK})
_CLOSING = _APART | {terms.END, terms.AUTHORIAL}
_SIGNED = re.compile(r"(?i:(?:\w+ed |written )?by\b)|(?:[A-Z]\. ?){2}")
_FEWEST_IN_STEP = 6


def find_chapters(marks: Sequence[Mark], text: str, title: str | None) -> tuple[Region, ...]:
    """Return each stretch of *text*, labelled with its path. The work's *title* is no step."""
    return regions.successive(_Outline(marks, text, title or "").paths(), len(text))


class _Outline:
    """Follows the marks with a stack of the divisions that are open."""

    def __init__(self, marks: Sequence[Mark], text: str, title: str) -> None:
        self._marks, self._text, self._title = marks, text, title
        self._numbered = [mark for mark in marks if mark.kind]
        self._ranks = {mark.kind: mark.rank for mark in self._numbered}
        self._holds = cache(self._weigh_nesting)
        self._next_numbered: dict[Mark, Mark | None] = {}
        self._next_of_kind: dict[Mark, Mark | None] = {}
        latest: dict[str | None, Mark] = {}
        for mark in reversed(marks):
            self._next_numbered[mark] = latest.get("")
            self._next_of_kind[mark] = latest.get(mark.kind)
            if mark.kind:
                latest[""] = latest[mark.kind] = mark
        gaps = defaultdict(list)
        for mark in self._numbered:
            gaps[mark.kind].append(mark.gap)
        self._gaps = {kind: median(usual) for kind, usual in gaps.items()}
        self._counts = Counter(mark.kind for mark in self._numbered)
        self._in_step = Counter(m.kind for m in self._numbered if self._step_after(m) == 1)
        # How often each kind starts from 1 with no larger division to account for it.
        self._beginnings = Counter(
            mark.kind
            for before, mark in zip([None, *self._numbered], self._numbered, strict=False)
            if mark.number == 1 and not (before and self._holds(before.kind, mark.kind))
        )
        self._open: list[Mark] = []
        self._held: dict[Mark, str | None] = {}
        """The titles that hold numbered divisions, and the kind of those."""
        self._unsure: set[Mark] = set()

    def paths(self) -> list[tuple[int, str | None]]:
        starts: list[tuple[int, str | None]] = []
        titles: list[Mark] = []
        before: Mark | None = None
        for mark, after in zip(self._marks, [*self._marks[1:], None], strict=False):
            if mark.kind:
                self._open_numbered(mark, titles)
                titles = []
            elif self._is_title(mark, before):
                self._open_title(mark)
                titles.append(mark)
            before = mark
            starts.append((mark.start, self._path()))
            if mark.kind and self._lacks_successor(mark):
                # The next heading was missed, so past its first paragraph nothing is sure.
                self._unsure.add(mark)
                stop = _end_of_paragraph(self._text, mark.end)
                if stop < (after.start if after else len(self._text)):
                    starts.append((stop, self._path()))
        pairs = zip([None, *starts], starts, strict=False)
        return [start for before, start in pairs if not before or before[1] != start[1]]

    def _path(self) -> str | None:
        names, outer = [], None
        for mark in self._open:
            if mark in self._unsure:
                break
            if not self._is_in_title(mark):
                names.append(_name_within(mark, outer))
            outer = mark.number or None
        return ", ".join(names) or None

    def _is_in_title(self, mark: Mark) -> bool:
        """Whether the work's title says as much: ``Book II`` is all of a *Second Treatise*."""
        if not mark.kind:
            name, title = letters(mark.name), letters(self._title)
            named = name == title or (len(title) > 20 and name.startswith(title))
            return named or mark.level == 0 or not name
        if mark.rank > 1 or self._counts[mark.kind] > 1 or mark.kind in terms.ACTS:
            return False
        return any(value(word) == mark.number for word in self._title.lower().split())

    def _is_title(self, mark: Mark, before: Mark | None) -> bool:
        """Whether an unnumbered heading names a stretch, and is no subtitle or scrap."""
        if mark.section:
            under_number = before is not None and before.kind and before.run == mark.run
            return not under_number or mark.section != regions.FRONT
        if not re.search(r"[^\W\d_]{3}", mark.name) or _SIGNED.match(mark.name):
            return False
        if before and re.search(r"(?i)\bby$", before.name):
            return False
        if before is None or before.run != mark.run or before.section == terms.END:
            return True
        if mark.level is not None and before.level is not None:
            after = bisect_right(self._marks, mark.start, key=lambda other: other.start)
            later = (self._marks[place] for place in range(after, len(self._marks)))
            sibling = next((m.level for m in later if m.level and m.level <= mark.level), None)
            return mark.level <= before.level or (sibling == mark.level and not before.kind)
        set_off = mark.gap >= min(max(before.gap, 2), 3)
        return not before.kind and bool(
            set_off or self._is_in_title(before) or _SIGNED.match(before.name)
        )

    def _open_title(self, title: Mark) -> None:
        following = self._next_numbered[title]
        kind = following.kind if following else None
        continued = [
            s for s in self._open if s.kind == kind and following and s.number < following.number
        ]
        floor = 0
        if continued:
            floor = self._open.index(continued[0])
        elif kind and all(step.kind != kind for step in self._open):
            floor = max(
                (n + 1 for n, s in enumerate(self._open) if s.kind and self._holds(s.kind, kind)),
                default=0,
            )
        if title.section == terms.END and not (title.name and continued):
            floor = 0
        closed = next(
            (
                n
                for n in range(floor, len(self._open))
                if self._closes(title, self._open[n], bool(continued))
            ),
            None,
        )
        if closed is not None:
            del self._open[closed:]
        elif self._open and (title.level is None or any(step.kind for step in self._open)):
            return
        if title.section != terms.END:
            self._open.append(title)

    def _closes(self, title: Mark, step: Mark, continued: bool) -> bool:
        """Whether a title is set as large as an open division, and so cannot lie inside it."""
        if title.section == regions.NOTES:
            return not continued and (title.capitals or title.gap > 1 or title.level is not None)
        if title.section in _CLOSING and not (continued and title.name):
            return True
        if step.level is not None:
            return title.level is not None and title.level <= step.level
        if step.section in _APART and title.gap < 2 and not title.section:
            return False
        if not step.kind and step not in self._held:
            named = any(rank < BARE_RANK for rank in self._ranks.values())
            as_large = title.gap >= step.gap or (title.gap > 1 and title.capitals >= step.capitals)
            return as_large or not named or bool(title.section)
        usual = self._gaps.get(step.kind, step.gap)
        if (
            continued
            and step is self._open[-1]
            and not title.section
            and title.gap <= min(usual, 2)
        ):
            return False  # Such as a ballad that is sung in a chapter.
        set_off = title.gap > 1 or not (continued or step.kind in terms.SCENES)
        return set_off and title.gap >= min(usual, 3) and title.capitals >= step.capitals

    def _open_numbered(self, mark: Mark, titles: Sequence[Mark]) -> None:
        same = next((step for step in self._open if step.kind == mark.kind), None)
        if same and same.name == mark.name and not titles and mark.number > 1:
            return
        kept = [step for step in self._open if self._stays_open(step, mark)]
        if same and mark.number == 1 and same.name != mark.name:
            # It starts again, so the heading of a larger division may have been missed.
            kept = [step for step in kept if self._step_after(step) == 1]
        if (parent := self._parent(mark, titles)) and parent not in kept:
            self._held[parent] = mark.kind
            kept = [*(step for step in kept if step.kind or step.level is not None), parent]
        self._open = [*kept, mark]

    def _stays_open(self, step: Mark, mark: Mark) -> bool:
        if step.kind:
            return self._holds(step.kind, mark.kind)
        if step.level is not None and mark.level is not None:
            return step.level < mark.level and (not step.section or mark.rank >= BARE_RANK)
        held = self._held.get(step)
        return held is not None and (held == mark.kind or self._holds(held, mark.kind))

    def _parent(self, mark: Mark, titles: Sequence[Mark]) -> Mark | None:
        """Return the title of the work or part in which a numbering begins afresh."""
        titles = [title for title in titles if title.section != terms.END]
        if not titles or mark.number > 1:
            return None
        last = titles[-1]
        # A preface or an induction may have sections and scenes, but chapters come after it.
        small = last.run == mark.run and mark.rank >= terms.SECTION_RANK
        if last.section in _APART or (small and last.section):
            return last
        if self._beginnings[mark.kind] < 2 or mark.level is not None:
            return None
        works = [title for title in titles if not title.section and title.end > title.start]
        return max(reversed(works), key=lambda title: (title.gap, title.capitals), default=None)

    def _step_after(self, mark: Mark) -> int | None:
        following = self._next_of_kind[mark] if mark.kind else None
        return following.number - mark.number if following else None

    def _lacks_successor(self, mark: Mark) -> bool:
        """Whether a numbering that is otherwise whole skips after *mark*."""
        following = self._next_of_kind[mark]
        if not following or self._step_after(mark) not in (2, 3):
            return False
        whole = self._in_step[mark.kind] >= max(_FEWEST_IN_STEP, 0.6 * self._counts[mark.kind])
        return (whole or mark.rank >= BARE_RANK) and self._step_after(following) not in (0, -1)

    def _weigh_nesting(self, outer: str | None, inner: str | None) -> bool:
        """Whether the divisions of one kind hold those of another."""
        if outer == inner:
            return False
        both = list(_unrepeated(m for m in self._numbered if m.kind in (outer, inner)))
        across_outer, across_inner = _crossings(both, inner), _crossings(both, outer)
        if 2 * across_outer < across_inner and self._counts[inner] > 1:
            return True
        if 2 * across_inner < across_outer and self._counts[outer] > 1:
            return False
        stacked = Counter(a.kind for a, b in pairwise(both) if a.run == b.run and a.kind != b.kind)
        if stacked[outer] != stacked[inner]:
            return stacked[outer] > stacked[inner]
        if self._ranks[outer] != self._ranks[inner]:
            return self._ranks[outer] < self._ranks[inner]
        return across_inner > 0 and self._counts[outer] < self._counts[inner]


def _name_within(mark: Mark, outer: int | None) -> str:
    """Name a step inside the division that has the number *outer*, if there is one."""
    if outer and mark.kind == "1" and "." not in mark.name:
        return f"§ {mark.number}"
    # The second volume's "Chapter 2.IV".
    return mark.name.replace(f" {outer}.", " ") if mark.rank < terms.SECTION_RANK else mark.name


def _unrepeated(marks: Iterable[Mark]) -> Iterator[Mark]:
    """Pass over a division that is named again over each of its parts, as an act may be."""
    latest: dict[str | None, Mark] = {}
    for mark in marks:
        same = latest.get(mark.kind)
        if not same or same.number != mark.number:
            yield mark
        latest[mark.kind] = mark


def _crossings(marks: Sequence[Mark], kind: str | None) -> int:
    """Count the times that one kind's numbering goes on across a mark of the other."""
    places = [(place, mark.number) for place, mark in enumerate(marks) if mark.kind == kind]
    return sum(b - a > 1 and after > number for (a, number), (b, after) in pairwise(places))


def _end_of_paragraph(text: str, start: int) -> int:
    paragraph = re.compile(r"\S.*?\n\s*\n", re.DOTALL).search(text, start)
    return paragraph.end() if paragraph else len(text)
