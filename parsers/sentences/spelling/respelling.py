"""Put the analysed form of sentences into modern spelling, where the text shows that it is old."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from quasiphrase.data.document import Sentence
from quasiphrase.parsers.sentences.spelling.conventions import CONVENTIONS
from quasiphrase.parsers.sentences.spelling.dictionary import (
    Habit,
    Reading,
    dictionary,
    same_letters,
)
from quasiphrase.parsers.sentences.spelling.variants import listed_in

Edit = tuple[int, int, str]

_LETTERS = r"[^\W\d_]++"
_JOINS_DE = "h?um|el|es[st]|is[st]|aqu|al|ah?[ií]|antes|onde|outr"
# Addresses, file names and words with figures in them are passed over.
_WORD = r"(?i)(?<![\w@/\\])(?<!\w\.)(?:{elided}|(?:{whole}|&)(?![\w@/\\]|\.\w\w))"
_WORDS = {
    "en": _WORD.format(
        elided=r"'t(?:is|was|were|will|would)\b|th'", whole=rf"{_LETTERS}(?:'(?!s\b){_LETTERS})*+"
    ),
    "fr": _WORD.format(elided="i'", whole=_LETTERS),
    "pt": _WORD.format(
        elided=rf"(?:co|d(?!'(?:{_JOINS_DE})))'(?=\w)", whole=rf"(?:[dn]')?{_LETTERS}"
    ),
}
# "A bee" and "the doe" are no old spellings of be and do.
_NOUNS = frozenset({"bee", "doe", "wee"})
_ARTICLES = frozenset({"a", "the", "each", "every", "his", "her", "its", "their", "my", "your"})
_INNER_CAPITAL = re.compile("[a-z][A-Z]|[IVX]{2}e")
_SHORT_S = re.compile(r"s(?=[a-zà-ÿ])")
# A text has a habit if several of its words show it, and they are not too thinly spread.
_FEWEST_WITNESSES, _LEAST_SHARE = 3, 0.004


def modernised(
    sentences: Sequence[Sentence], variants: Mapping[str, str] | None = None
) -> list[Sentence]:
    """Respell the sentences of one text, all of one language. The user's *variants* come first."""
    # The words are found twice, since to keep them would take far more memory than the text.
    habits = _habits(_Words(one) for one in sentences if one.language in CONVENTIONS)
    return [_edited(one, _edits(one, habits, variants or {})) for one in sentences]


def _edits(sentence: Sentence, habits: frozenset[Habit], variants: Mapping[str, str]) -> list[Edit]:
    given = list(listed_in(sentence.clean, variants))
    found = _Words(sentence).edits(habits) if sentence.language in CONVENTIONS else ()
    free = [one for one in found if all(one[1] <= a or b <= one[0] for a, b, _ in given)]
    return [
        (start, end, _in_case_of(old, new))
        for start, end, new in sorted(given + free)
        if (old := sentence.clean[start:end]).lower() != new
    ]


class _Words:
    """The words of one sentence, and how each may be read."""

    def __init__(self, sentence: Sentence) -> None:
        self._text, self._language = sentence.clean, sentence.language
        self._foreign = sentence.foreign
        self._dictionary = dictionary(self._language)
        self._found = list(re.finditer(_WORDS[self._language], self._text))
        self.lower = [word[0].lower() for word in self._found]
        self._readings = {
            place: reading
            for place, reading in enumerate(map(self._dictionary.reading, self.lower))
            if reading and self._may_be(place, reading)
        }

    def witnesses(self) -> Iterator[tuple[Habit, str, float]]:
        """Yield the words that show a habit, each with its weight."""
        for place, reading in self._readings.items():
            word = self._found[place][0]
            if not reading.witness or word.isupper() or self._foreign:
                continue
            old, common = self.lower[place], self._dictionary.zipf(reading.word) >= 5
            # Names have spellings of their own, but "Iudah" is no one's today.
            if word.islower() or (common and not place) or same_letters(old, reading.word):
                yield reading.habit, old, reading.witness
            elif not self._dictionary.zipf(old):
                yield reading.habit, old, reading.witness / 2

    def edits(self, habits: frozenset[Habit]) -> Iterator[Edit]:
        """Yield the changes that the habits of the text, or of this sentence, call for."""
        shown = dict.fromkeys(Habit, 0.0)
        for habit, _, weight in set(self.witnesses()):
            shown[habit] += weight
        # Where short s is in use, one f for it is a slip, and "fame" means fame.
        scanned = len(_SHORT_S.findall(self._text)) <= shown[Habit.LONG_S]
        shown[Habit.LONG_S] -= not scanned
        if shown[Habit.LETTERS]:
            shown[Habit.LETTERS] -= self._strangers(0, len(self.lower)) // 2
        habits |= {Habit.NONE, *(habit for habit, weight in shown.items() if weight >= 1)}
        scanned &= Habit.LONG_S in habits
        if Habit.LONG_S in habits:
            habits |= {Habit.LETTERS}
        for place, found in enumerate(self._found):
            if reading := self._readings.get(place):
                if scanned and reading.if_scanned:
                    yield *found.span(), reading.if_scanned
                elif reading.habit in habits:
                    yield *found.span(), reading.word
            elif scanned and "f" in found[0] and found[0][0] != "F":
                yield *found.span(), self._dictionary.with_long_s(self.lower[place])

    def _may_be(self, place: int, reading: Reading) -> bool:
        word, old = self._found[place][0], self.lower[place]
        if word != old:
            acronym = 1 < len(word) < 5 if word.isupper() else bool(_INNER_CAPITAL.search(word))
            capital_f = word[0] == "F" and reading.word[0] == "s"
            if acronym or capital_f or not reading.fits_a_name:
                return False
        if old in _NOUNS and place and self.lower[place - 1] in _ARTICLES:
            return False
        return reading.habit is Habit.NONE or self._strangers(max(place - 3, 0), place + 4) < 2

    def _strangers(self, start: int, end: int) -> int:
        """Count the words that no reading explains. Several mean a phrase of another language."""
        known = self._dictionary
        near = (word[0] for word in self._found[start:end])
        small = (word for word in near if len(word) > 1 and word.islower())
        return sum(not (known.reading(word) or known.knows(word)) for word in small)


def _habits(sentences: Iterator[_Words]) -> frozenset[Habit]:
    weights: dict[Habit, dict[str, float]] = {Habit.LETTERS: {}, Habit.LONG_S: {}}
    total = 0
    for words in sentences:
        total += len(words.lower)
        for habit, word, weight in words.witnesses():
            weights[habit][word] = weights[habit].get(word, 0) + weight
    return frozenset(
        habit
        for habit, shown in weights.items()
        if sum(min(weight, 1) for weight in shown.values()) >= _FEWEST_WITNESSES
        and sum(shown.values()) >= _LEAST_SHARE * total
    )


def _in_case_of(old: str, new: str) -> str:
    letters = old.strip("'")
    if len(letters) > 1 and letters.isupper():
        return new.upper()
    return new[0].upper() + new[1:] if letters[:1].isupper() else new


def _edited(sentence: Sentence, edits: Sequence[Edit]) -> Sentence:
    """Make the changes, so that each new word still maps to the whole of the printed one."""
    if not edits:
        return sentence
    printed = sentence.clean
    pieces: list[str] = []
    came_from: list[int] = []
    done = 0
    for start, end, new in edits:
        pieces += [printed[done:start], new]
        came_from += range(done, start)
        came_from += [start + step * (end - start) // len(new) for step in range(len(new))]
        if len(new) > 1:
            came_from[-1] = end - 1
        done = end
    came_from += range(done, len(printed))
    if sentence.offsets:
        came_from = [sentence.original_span((place, place + 1))[0] for place in came_from]
    steps = [
        (place, origin)
        for place, (before, origin) in enumerate(zip([-1, *came_from], came_from, strict=False))
        if origin != before + 1
    ]
    return replace(
        sentence,
        clean="".join([*pieces, printed[done:]]),
        printed=printed,
        offsets=(*(place for place, _ in steps), *(origin for _, origin in steps)),
    )
