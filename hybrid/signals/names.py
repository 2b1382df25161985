"""Names and numbers that one sentence has and the other lacks."""

from quasiphrase.hybrid.core.batch import Row
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.signals.signal import Signal, each_pair
from quasiphrase.parsers.amr.numbers import number_values

ONE_SIDED = 0.5


def _changed(only_ours: int, only_theirs: int) -> float:
    """A replacement counts in full, and an addition or omission by half."""
    return min(only_ours, only_theirs, 2) + ONE_SIDED * min(abs(only_ours - only_theirs), 2)


def _unlinked_names(side: Profile, linked: set[int], other: Profile) -> int:
    names = {i for i in side.keys if side.tokens[i].pos == "PROPN" and i not in linked}
    return len({side.tokens[i].lemma for i in names} - {token.lemma for token in other.tokens})


def _names(pair: Row) -> float | None:
    if not (pair.suspect.tree and pair.source.tree):
        return None
    ours = _unlinked_names(pair.suspect, pair.linked[0], pair.source)
    theirs = _unlinked_names(pair.source, pair.linked[1], pair.suspect)
    return pair.closeness * _changed(ours, theirs)


def _values(side: Profile) -> set[str]:
    # "One" is as often an article or a pronoun.
    return {value for value, _ in number_values(side.tokens, side.language).values()} - {"1"}


def _numbers(pair: Row) -> float:
    ours, theirs = pair.suspect.view(_values), pair.source.view(_values)
    return pair.closeness * _changed(len(ours - theirs), len(theirs - ours))


NAMES = Signal(
    "names",
    "symbolic",
    "Changes",
    "Names changed",
    "Proper names were replaced, added or dropped.",
    each_pair(_names),
    trend=-1,
)
NUMBERS = Signal(
    "numbers",
    "symbolic",
    "Changes",
    "Numbers changed",
    "Numbers, in digits or in words, were replaced, added or dropped.",
    each_pair(_numbers),
    trend=-1,
)
