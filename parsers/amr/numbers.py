"""The values of numbers, in digits or in words."""

import re
from collections.abc import Sequence
from decimal import Decimal
from types import MappingProxyType

from text_to_num import find_numbers

from quasiphrase.data.analysis import Token

LANGUAGES = frozenset({"en", "fr", "pt", "es", "it", "de"})
MULTIPLIERS = MappingProxyType(
    {
        **dict.fromkeys(("hundred",), 10**2),
        **dict.fromkeys(("thousand", "mille", "mil"), 10**3),
        **dict.fromkeys(("million", "millions", "m", "milhão", "milhões", "millones"), 10**6),
        **dict.fromkeys(("billion", "bn", "milliard", "milliards", "bilhão", "bilhões"), 10**9),
        **dict.fromkeys(("trillion",), 10**12),
    }
)
DIGITS = re.compile(r"([0-9]{1,18}(?:[.,][0-9]{1,9}){0,5})(?:st|nd|rd|th|s|er|e|ème|º|ª|%)?")
GROUPED = re.compile(r"[0-9]{1,3}(?: [0-9]{3}){1,5}")
_ANY_DIGIT = re.compile("[0-9]")


class _Word(str):
    """A token as text2num wants it."""

    __slots__ = ()
    text = str.__str__

    def nt_separated(self, previous: object) -> bool:
        return False

    def not_a_number_part(self) -> bool:
        return False


def number_values(tokens: Sequence[Token], language: str) -> dict[int, tuple[str, int]]:
    """Map the first token of each number to its value and to the index after its last token."""
    values = {}
    texts = [token.text for token in tokens]
    if language in LANGUAGES:
        for found in find_numbers(list(map(_Word, texts)), language, 0):
            values[found.start] = (_written(Decimal(repr(found.value))), found.end)
    if not _ANY_DIGIT.search("".join(texts)):
        return values
    forms = [*map(str.lower, texts), ""]
    index = 0
    while index < len(tokens):
        end = index + 1
        if not forms[index][:1].isdigit():
            index = end
            continue
        # French sets thousands off with spaces.
        while language == "fr" and GROUPED.fullmatch(" ".join(forms[index : end + 1])):
            end += 1
        if (value := _digits("".join(forms[index:end]), language)) is not None:
            if factor := MULTIPLIERS.get(forms[end]):
                values.pop(end, None)
                value, end = value * factor, end + 1
            values[index] = (_written(value), end)
        index = end
    return values


def _digits(text: str, language: str) -> Decimal | None:
    if not (found := DIGITS.fullmatch(text)):
        return None
    grouping = "," if language == "en" else r"\."
    plain = re.sub(rf"{grouping}(?=\d{{3}}(?!\d))", "", found[1]).replace(",", ".")
    return Decimal(plain) if plain.count(".") <= 1 else None


def _written(value: Decimal) -> str:
    return f"{value.normalize():f}"
