"""Numbers as headings spell them: in figures, Roman numerals or words."""

import re

ROMAN = "(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,4})"
_LETTERS = {"c": 100, "xc": 90, "l": 50, "xl": 40, "x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}
_VALUES = (*range(1, 21), 30, 40, 50, 60, 70, 80, 90)

_FRENCH = (
    "un deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize"
    " - - - vingt trente quarante cinquante soixante"
)
_CARDINALS = (
    "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
    " sixteen seventeen eighteen nineteen twenty thirty forty fifty sixty seventy eighty ninety",
    _FRENCH,
    "um|uno|eins dois|dos|zwei tres|drei",
)
# Each language's stems in the order of `_VALUES`, and the endings that they take.
_ORDINALS = {
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth"
    " fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth thirtieth fortieth"
    " fiftieth sixtieth seventieth eightieth ninetieth": ("",),
    re.sub(r"e\b", "", _FRENCH).replace("cinq ", "cinqu ").replace("neuf", "neuv"): ("ieme",),
    "premier|primer second tercer": ("", "e"),
    "primeir|primer|prim segund|second|secund terceir|tercer|terz|terti quart|cuart quint sext|sest"
    " setim|septim|settim oitav|octav|ottav non|noven decim undecim|undicesim duodecim|dodicesim"
    " tredicesim quattordicesim quindicesim sedicesim diciassettesim diciottesim diciannovesim"
    " vigesim|vicesim|ventesim trigesim|tricesim|trentesim": ("o", "a", "us", "um"),
    "ers zwei drit vier funf sechs sieben ach neun zehn elf zwolf dreizehn vierzehn funfzehn"
    " sechzehn siebzehn achtzehn neunzehn zwanzigs": ("te", "ter", "tes"),
}


def _spelt(stems: str, endings: tuple[str, ...] = ("",)) -> dict[str, int]:
    return {
        stem + ending: value
        for value, forms in zip(_VALUES, stems.split(), strict=False)
        for stem in forms.split("|")
        for ending in endings
        if stem != "-"
    }


_CARDINAL = {word: n for words in _CARDINALS for word, n in _spelt(words).items()}
_ORDINAL = {word: n for row in _ORDINALS.items() for word, n in _spelt(*row).items()}
_WORDS = _CARDINAL | _ORDINAL
_TENS = "|".join(word for word, n in _WORDS.items() if n % 10 == 0 and word != "ten")
_COMPOUND = rf"(?:(?:{_TENS})[ -](?:et[ -])?)?"

CARDINAL = rf"{_COMPOUND}(?:{'|'.join(_CARDINAL)})"
ORDINAL = rf"{_COMPOUND}(?:{'|'.join(_ORDINAL)})|last|derniere?|ultim[oa]"


def value(number: str) -> int | None:
    """Return the value of a number that is in lower case and has no accents.

    >>> value("xiv"), value("2nd"), value("vingt et unieme"), value("last")
    (14, 2, 21, None)
    """
    if figures := re.match(r"\d+", number):
        return int(figures[0])
    if letters := re.fullmatch(f"({ROMAN})(?:e|re|er)?", number):
        return sum(_LETTERS[part] for part in re.findall("xc|xl|ix|iv|.", letters[1]))
    return sum(_WORDS.get(word, 0) for word in re.split("[ -]", number)) or None


def roman(number: int) -> str:
    """Return *number* in Roman numerals."""
    written = ""
    for letters, worth in _LETTERS.items():
        times, number = divmod(number, worth)
        written += letters.upper() * times
    return written
