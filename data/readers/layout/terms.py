"""The words with which books in six languages name their divisions."""

import re
import unicodedata
from typing import NamedTuple

from quasiphrase.data.readers import regions

END, AUTHORIAL = "end", "authorial"
CHAPTER_RANK = 2

_DIVISIONS = (
    "volume|vol|tome|tomo|band|volumen",
    "book|livre|livro|libro|liber|buch|part|partie|parte|teil|theil|partition|act|acte|acto|ato"
    "|atto|akt|aufzug",
    "chapter|chap|chapitre|capitulo|capitolo|caput|kapitel|canto|chant|gesang|dialogue|dialogo"
    "|letter|lettre|carta|lettera|brief|epistle|sermon|meditation|lecture|essay|stave|psalm",
    "section|sect|seccao|secao|seccion|sezione|abschnitt|scene|cena|escena|scena|szene|auftritt",
    "member|memb",
    "subsection|subsect|subs",
)
_ORDINAL = (
    "first|second|third|(?:four|fif|six|seven|eigh|nin|ten|eleven|twelf)th|[a-z]+teenth"
    "|(?:twent|thirt|fort|fift)(?:ieth|y-[a-z]+)|last"
    "|premiere?|seconde|(?:[a-z]+ et )?[a-z-]+ieme|derniere?"
    "|(?:primeir|segund|terceir|quart|quint|sext|setim|oitav|non|decim|prim|second|terz|sest"
    "|settim|ottav|primer|tercer|cuart|septim|octav|noven|ultim)[oa]"
    "|(?:ers|zwei|drit|vier|funf|sechs|sieben|ach|neun|zehn)te[rs]?"
    r"|\d+(?:st|nd|rd|th|re|er|e|o|a)|[ivx]+e?(?= partie)|\d+\.(?= (?:kapitel|buch|teil|akt|szene))"
)
_CARDINAL = (
    "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|[a-z]+teen"
    "|(?:twenty|thirty|forty|fifty)(?:-[a-z]+)?|un|deux|trois|um|dois|tres|uno|dos|eins|zwei|drei"
)
ROMAN = "(?=[ivxlc])c{0,3}(?:xc|xl|l?x{0,3})(?:ix|iv|v?i{0,4})"
_NUMBER = rf"(?:\d+|{ROMAN})(?:\.(?:\d+|{ROMAN}))*|(?:the )?(?:{_ORDINAL})|{_CARDINAL}"
_ANY = "|".join(_DIVISIONS)
_DIVISION = re.compile(
    rf"(?:(?P<before>{_ANY})\.? (?:{_NUMBER})|(?:the )?(?:{_ORDINAL}) (?P<after>{_ANY}))(?![\w'’])"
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
    END: r"the end|finis|fin|fim|fine|ende",
    AUTHORIAL: r"dedication|dedicace|dedicatoria|dedica|widmung|prologue|prologo|proem|invocation"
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
    name: str
    rest: str


def _fold(text: str) -> str:
    """Return *text* in lower case without accents, and no longer or shorter."""
    if text.isascii():
        return text.lower()
    return "".join(unicodedata.normalize("NFKD", letter.lower())[0] for letter in text)


def division(text: str) -> Division | None:
    """Return the division that *text* opens by naming.

    >>> division("CAPÍTULO IV. Do mar")
    Division(rank=2, name='CAPÍTULO IV', rest='. Do mar')
    """
    text = text.lstrip("_*#= ")
    match = _DIVISION.match(_fold(text[:60]))
    if not match or text[0].islower():
        return None
    word = match["before"] or match["after"]
    rank = next(rank for rank, words in enumerate(_DIVISIONS) if word in words.split("|"))
    return Division(rank, text[: match.end()], text[match.end() :])


def section(text: str) -> str | None:
    """Return what kind of section a heading announces, if it is one that books commonly have."""
    if len(text) > 80:
        return None
    words = " ".join(re.findall(r"[a-z0-9]+", _fold(unicodedata.normalize("NFC", text))))
    return next((name for name, pattern in _SECTION_PATTERNS if pattern.fullmatch(words)), None)


def names_an_editor(text: str) -> bool:
    """Whether a heading says that its section is not the author's."""
    return bool(_EDITORIAL.search(_fold(text)))
