"""The words with which books in six languages name their divisions."""

import re
import unicodedata
from typing import NamedTuple

from quasiphrase.data.readers import regions
from quasiphrase.data.readers.layout.numerals import CARDINAL, ORDINAL, ROMAN, roman, value
from quasiphrase.text import fold

END, AUTHORIAL = "end", "authorial"
SECTION_RANK = 3

# By rank, the largest first. The rank decides only where a book's own numbering does not.
_DIVISIONS = (
    "volume|vol|tome|tomo|band|volumen",
    "book|booke|livre|livro|libro|liber|lib|buch|part|partie|parte|pars|teil|theil|partition|act"
    "|acte|acto|actus|ato|atto|akt|aufzug|jornada",
    "chapter|chap|cap|chapitre|capitulo|capitolo|caput|kapitel|canto|chant|gesang|dialogue|dialogo"
    "|letter|lettre|carta|lettera|brief|epistle|sermon|meditation|lecture|essay|stave|psalm|psaume"
    "|salmo|sonnet|soneto|ode|elegy|eclogue|satire|fable|discourse|discours",
    "section|sect|sec|seccao|secao|seccion|sezione|abschnitt|scene|cena|escena|scena|scoena|scaena"
    "|szene|auftritt",
    "member|memb|article|art|artigo|articulo|articolo|artikel",
    "subsection|subsect|subs",
)
_RANKS = {word: rank for rank, words in enumerate(_DIVISIONS) for word in words.split("|")}
_IN_FULL = {
    "vol": "volume", "booke": "book", "lib": "liber", "chap": "chapter", "sect": "section",
    "sec": "section", "memb": "member", "art": "article", "subsect": "subsection",
    "subs": "subsection", "scoena": "scena", "scaena": "scena",
}  # fmt: skip
SCENES = frozenset({"scene", "cena", "escena", "scena", "szene", "auftritt"})
ACTS = frozenset({"act", "acte", "acto", "actus", "ato", "atto", "akt", "aufzug", "jornada"})
_ANY = "|".join(_RANKS)
_FIGURE = rf"(?:\d{{1,4}}|{ROMAN})"
_ORDINAL = rf"{ORDINAL}|\d+(?:st|nd|rd|th|re|er|[eoa])"
_DIVISION = re.compile(
    rf"(?:(?P<before>{_ANY})(?:[.,]\s*|\s+)(?:(?:the )?(?P<ordinal>{_ORDINAL})"
    rf"|(?P<cardinal>{CARDINAL})|(?P<figure>{_FIGURE}(?:\.{_FIGURE})*))"
    rf"|(?:the )?(?P<leading>{_ORDINAL}|{ROMAN}(?:e|re)?(?= partie)"
    rf"|\d+\.(?= (?:kapitel|buch|teil|akt|szene))) (?P<after>{_ANY}))(?![\w'’])"
)

_EDITOR = (
    "translator|editor|publisher|transcriber|edition|traducteur|editeur|tradutor|traductor"
    "|traduttore|curatore|herausgeber|ubersetzer|edicao|edicion|edizione"
)
_PREFACE = (
    "preface|introduction|introductory|foreword|advertisement|avertissement|avant propos|notice"
    "|prefacio|introducao|advertencia|introduccion|prefazione|introduzione|vorwort|vorrede"
    "|einleitung"
)
_SECTIONS = {
    regions.CONTENTS: r"(?:(?:table|list) of )?contents(?: of .*)?|list of (?:illustrations|plates)"
    r"|illustrations|table(?: \w+)? des (?:matieres|chapitres)|table|sommaire|sumario|sommario"
    r"|conteudo|contenido|inhalt(?:sverzeichnis)?|indice(?: gera?l| generale?)?",
    regions.NOTES: r"(?:\w+ s |explanatory |textual )?(?:foot ?|end ?)?notes(?: (?:to|on) chap.*)?"
    r"|footnote|notas(?: de rodape)?|anmerkungen|fussnoten|note al testo",
    regions.INDEX: r"(?:general |alphabetical )?index(?: (?:of|to|des|alphabetique)\b.*)?|register"
    r"|indice (?:remissivo|alfabetico|analitico|onomastico|dei nomi)",
    regions.BACK: r"(?:appendix|appendice|apendice|anhang|annexe)(?: \w{1,4})?|glossary|glossaire"
    r"|glossario|(?:select )?bibliogra(?:phy|phie|fia)|references|referencias|works cited|errata"
    r"|colophon|advertisements|literaturverzeichnis|afterword|postface|posfacio|nachwort",
    END: r"(?:the )?end of (?:the )?(?:\w+ )?(?:act|book|part|vol\w*)(?: \w+)?"
    r"|the end|finis|fin|fim|fine|ende",
    AUTHORIAL: r"dedication|dedicace|dedicatoria|dedica|widmung|prologue|prologo|proem|invocation"
    r"|(?:the )?(?:epilogue|epilogo|induction)|dramatis person\w*|persons represented|personnages"
    r"|(?:the )?author s .*|.* (?:de l auteur|do autor|del autor|dell autore|des verfassers)"
    r"|(?:.* )?(?:to the reader|to his book|au lecteur|ao leitor|al lector|al lettore)",
    regions.FRONT: rf"(?:\w+ ){{0,3}}(?:{_PREFACE})(?: (?:to|by|of|de|du|do|del|des|a|note)\b.*)?"
    rf"|(?:\w+ )?(?:{_EDITOR})s? (?:s )?note|nota? d\w+ (?:l )?(?:{_EDITOR})"
    r"|note d\w+ (?:l )?(?:traducteur|editeur)|(?:life|memoir|account) of the author"
    r"|biographical (?:note|sketch)",
}
_SECTION_PATTERNS = tuple((name, re.compile(pattern)) for name, pattern in _SECTIONS.items())
_EDITORIAL = re.compile(_EDITOR)


class Division(NamedTuple):
    """The numbered name with which a heading opens, such as ``Chapter IV``."""

    rank: int
    """0 for a volume, and higher for each smaller division."""
    kind: str
    number: int | None
    name: str
    """As it is cited."""
    rest: str


def _fold(text: str) -> str:
    """Return *text* folded, and no longer or shorter."""
    return text.lower() if text.isascii() else "".join(fold(one)[:1] or one for one in text)


def division(text: str) -> Division | None:
    """Return the division that *text* opens by naming.

    >>> division("CAPÍTULO QUARTO. Do mar")
    Division(rank=2, kind='capitulo', number=4, name='Capítulo IV', rest='. Do mar')
    """
    text = text.lstrip("_*#= ")
    match = None if text[:1].islower() else _DIVISION.match(_fold(text[:60]))
    if not match:
        return None
    side = "before" if match["before"] else "after"
    spelt = match["ordinal"] or match["leading"] or match["cardinal"]
    number = value(spelt or match["figure"].rpartition(".")[2])
    if not spelt:
        figure = match["figure"].upper()
    elif number is None:
        figure = text[slice(*match.span("ordinal" if match["ordinal"] else "leading"))].lower()
    else:
        figure = str(number) if match["cardinal"] else roman(number)
    named = kind_of(text[slice(*match.span(side))])
    assert named
    rank, kind, word = named
    name = f"{word} {figure}" if number is not None else f"{figure.capitalize()} {word}"
    return Division(rank, kind, number, name, text[match.end() :])


def kind_of(word: str) -> tuple[int, str, str] | None:
    """Return the rank, the kind and the name in full of the division that *word* stands for."""
    key = _fold(word)
    if key not in _RANKS:
        return None
    return _RANKS[key], _IN_FULL.get(key, key), _IN_FULL.get(key, word).capitalize()


def section(text: str) -> str | None:
    """Return what kind of section a heading announces, if it is one that books commonly have."""
    if len(text) > 80 or division(text):
        return None
    words = " ".join(re.findall(r"[a-z0-9]+", _fold(unicodedata.normalize("NFC", text))))
    return next((name for name, pattern in _SECTION_PATTERNS if pattern.fullmatch(words)), None)


def names_an_editor(text: str) -> bool:
    """Whether a heading says that its section is not the author's."""
    return bool(_EDITORIAL.search(_fold(text)))
