"""Titles, names and dates as a citation gives them."""

import re
from dataclasses import replace

from quasiphrase.data.document import Document
from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout.markers import note_markers
from quasiphrase.data.readers.layout.numerals import ROMAN
from quasiphrase.data.readers.layout.sheet import in_capitals

LITTLE_WORDS = frozenset(
    [
        "a",
        "an",
        "and",
        "as",
        "at",
        "but",
        "by",
        "for",
        "from",
        "in",
        "into",
        "nor",
        "of",
        "on",
        "or",
        "the",
        "to",
        "upon",
        "with",
        "à",
        "au",
        "aux",
        "d",
        "de",
        "des",
        "du",
        "en",
        "entre",
        "et",
        "l",
        "la",
        "le",
        "les",
        "ou",
        "par",
        "pour",
        "sur",
        "un",
        "une",
        "ao",
        "aos",
        "com",
        "da",
        "das",
        "do",
        "dos",
        "e",
        "em",
        "na",
        "nas",
        "nos",
        "o",
        "os",
        "para",
        "por",
        "um",
        "del",
        "di",
        "el",
        "il",
        "y",
        "dem",
        "den",
        "der",
        "und",
        "van",
        "von",
        "zu",
        "ad",
    ]
)
_WORD = re.compile(r"[^\W\d_]+")
_EMPHASIS = re.compile(r"</?(?:[biu]|em|sc|strong)>|(?<!\w)_+|_+(?!\w)|\*+")
_OF_THE_FILE = (
    r"(?:ELTeC|e-?text|e-?book|(?:electronic|digital|TEI) (?:edition|resource|text|version)"
    r"|machine.readable|édition (?:électronique|numérique)|edição (?:digital|eletrónica))"
)
_EDITION_NOTE = re.compile(rf"\s*[:(\[][^:(\[]*\b{_OF_THE_FILE}\b[^:(\[]*$", re.IGNORECASE)
_GUTENBERG = re.compile(
    r"(?:The )?Project Gutenberg(?:'s| E-?(?:book|text) of) (.+?)(?:,? by (.+))?", re.IGNORECASE
)
_PLACEHOLDER = re.compile(
    r"untitled.*|unknown|none|n/a|admin(?:istrator)?|user|microsoft (?:word -|office).*"
    r"|document ?\d*|sans titre|sem título|.*\.(?:docx?|pdf|odt|rtf|tex|dvi|indd|html?|txt)",
    re.IGNORECASE,
)
_LIFE = re.compile(r"\s*[(\[][^()\[\]]*[)\]]|,\s*(?:(?:ca?|b|d|fl)\. ?)?\d{2,4}\b.*")
_EPITHET = re.compile(r"\b(?:jr|sr|junior|of|the|and|inc|ltd|i{2,3}|phd|saint)\b", re.IGNORECASE)
_FILE_DATE = re.compile(r"(.*) \((?:e-text release|file created)\)")


def plain(text: str) -> str:
    """Return a heading or a name without its markup, closing stop or shouting capitals.

    >>> plain("_THE AUTHOR'S DEBT TO HENRY IV._[2]")
    "The Author's Debt to Henry IV"
    """
    text = _EMPHASIS.sub("", regions.blank_out(text, note_markers(text))).replace("_", " ")
    text = " ".join(re.sub(r"\s*-{2,}\s*", "—", text).split()).strip("#= -—,:;")
    if not re.search(r"\b[A-Z]\.[A-Z]\.$|\.\.$|\b(?:etc|Anon|Jr|Sr|Esq|Gent)\.$|&c\.$", text):
        text = text.removesuffix(".").rstrip()
    text = re.sub(r"(?<=\w)[,.]? ?\[[^][]*\]$", "", text)
    shouts = in_capitals(text) or re.search(r"\b[A-Z]{2,} [A-Z]{2,}\b", text) is not None
    return _WORD.sub(lambda word: _quiet(word, shouts), text)


def _quiet(word: re.Match[str], shouts: bool) -> str:
    text, lower = word[0], word[0].lower()
    # Among small letters, a few capitals are an acronym.
    if not (text.isupper() or in_capitals(text)) or (not shouts and len(text) <= 5):
        return text
    before, after = word.string[: word.start()], word.string[word.end() :]
    if re.search(r"\w['’]$", before) and len(text) < 3:
        return lower
    opens = not re.search(r"[\w,'’-]\s*$", before)
    initial = len(text) == 1 and after[:1] in (".", "")
    if lower in LITTLE_WORDS and not opens and not initial:
        return lower
    return text if re.fullmatch(ROMAN, lower) else text.capitalize()


def person(name: str) -> str:
    """Return a name in its natural order, without a catalogue's additions.

    >>> person("CARTER, Ann de (1801-1870)")
    'Ann de Carter'
    """
    bare = _LIFE.sub("", name).strip() or name
    family, _, given = (part.strip() for part in bare.partition(","))
    inverted = len(family.split()) == 1 or len(given.split()) == 1 or bare != name
    if given and inverted and "," not in given and not _EPITHET.search(given):
        bare = re.sub(r"(?<=\w{3})\.$", "", given) + f" {family}"
    return plain(re.sub(r"^by ", "", bare, flags=re.IGNORECASE))


def tidied(document: Document) -> Document:
    """Return *document* with its author, title, translator and date fit to cite."""
    title, author = document.title or "", document.author
    if wrapped := _GUTENBERG.fullmatch(title):
        title, author = wrapped[1], author or wrapped[2]
    title = "" if _PLACEHOLDER.fullmatch(title) else plain(_EDITION_NOTE.sub("", title))
    date, released = document.date or "", document.released
    if of_the_file := _FILE_DATE.fullmatch(date):
        date, released = "", of_the_file[1]
    elif released and date[:4] in released and re.match(r"\d{4}-\d\d-\d\d", date):
        date = ""
    return replace(
        document,
        title=title or None,
        author=_people(author),
        translator=_people(document.translator),
        date=" ".join(re.sub(r"[()\[\]]", "", date).split()).rstrip(".") or None,
        released=released,
    )


def _people(names: str | None) -> str | None:
    listed = (name.strip() for name in (names or "").split(";"))
    return "; ".join(person(n) for n in listed if n and not _PLACEHOLDER.fullmatch(n)) or None
