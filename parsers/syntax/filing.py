"""Find our sentences among parses that were made elsewhere, and those parses' words in ours."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, chain
from pathlib import Path
from textwrap import shorten
from typing import Generic, TypeVar

from quasiphrase.data.analysis import Utterance
from quasiphrase.data.document import Span
from quasiphrase.errors import InputError
from quasiphrase.text import fold

Item = TypeVar("Item")

_BRACKET_NAME = re.compile(r"-[lr][rsc]b-")
_MARK = re.compile(r"(?!(?<=\d)[.,](?=\d))[\W_]")
_QUOTED_LENGTH = 90


def loose_form(text: str) -> str:
    """Return what a sentence shares with a tokenised or retyped copy of it.

    >>> loose_form("Zoë doesn’t owe 1.5!") == loose_form("zoe does n't owe 1.5 .")
    True
    """
    return _MARK.sub("", _BRACKET_NAME.sub("", _unspaced(text))) or _unspaced(text)


def _unspaced(text: str) -> str:
    return "".join(fold(text).split())


def _forms(text: str) -> list[tuple[int, str]]:
    """From strict to loose, so that "Go." and "Go?" each find their own parse if both have one."""
    return list(enumerate((text, _unspaced(text), loose_form(text))))


class Filing(Generic[Item]):
    """The graphs or trees of one file, each with its id and its sentence if it has them."""

    def __init__(
        self, path: Path, what: str, items: Iterable[tuple[str | None, str | None, Item]]
    ) -> None:
        self._path, self._what = path, what
        self._by_id: dict[str, list[tuple[str | None, Item]]] = defaultdict(list)
        self._by_text: dict[tuple[int, str], Item] = {}
        for name, text, item in items:
            if name:
                self._by_id[name].append((text, item))
            for form in _forms(text) if text else ():
                self._by_text.setdefault(form, item)
        if not (self._by_id or self._by_text):
            raise InputError(f"no {what} here has an id or a sentence to be matched by", path)

    def find(self, utterance: Utterance) -> Item:
        """Return a sentence's item, or raise `InputError`."""
        named = self._by_id.get(utterance.id or "", [])
        spellings = list(filter(None, (utterance.printed, utterance.text)))
        # Short ids coincide, so an id under which another sentence is filed is the last resort.
        for text, item in named:
            if loose_form(text) in map(loose_form, spellings) if text else len(named) == 1:
                return item
        for form in chain.from_iterable(map(_forms, spellings)):
            if form in self._by_text:
                return self._by_text[form]
        if len(named) == 1:
            return named[0][1]
        cause = f", and {len(named)} have its id {utterance.id!r}" if named else ""
        raise InputError(
            f'no {self._what} has the sentence "{shorten(spellings[0], _QUOTED_LENGTH)}"{cause}. '
            "To list the sentences that need one, run: quasiphrase parse FILE --format text",
            self._path,
        )


def locate(words: Sequence[str], text: str) -> list[Span | None]:
    """Return where each of another tokeniser's *words* lies in *text*, if it does.

    >>> locate(["``", "do", "n't", "go"], "“Don’t go")
    [(0, 1), (1, 3), (3, 6), (7, 9)]
    """
    letters = [_unspaced(character) for character in text]
    origins = [place for place, own in enumerate(letters) for _ in own]
    pieces = [_unspaced(word) for word in words]
    places = _pair_letters("".join(pieces), "".join(letters))
    spans: list[Span | None] = []
    for piece, end in zip(pieces, accumulate(map(len, pieces)), strict=True):
        found = [origins[places[i]] for i in range(end - len(piece), end) if i in places]
        spans.append((found[0], found[-1] + 1) if found else None)
    return spans


def _pair_letters(theirs: str, ours: str) -> dict[int, int]:
    if theirs == ours:
        return {place: place for place in range(len(ours))}
    places = {}
    matcher = SequenceMatcher(None, theirs, ours, autojunk=False)
    for change, start, end, our_start, our_end in matcher.get_opcodes():
        if change in ("equal", "replace"):
            for place in range(start, end):
                places[place] = our_start + (place - start) * (our_end - our_start) // (end - start)
    return places
