"""Guess the dictionary form of a word that the tagger left inflected, or that is spelt the old way.

The guesses are generous: only those that a word list holds are ever used.
"""

import re
import unicodedata
from collections.abc import Mapping
from functools import cache, lru_cache
from types import MappingProxyType

_MIN_STEM = 2
_CONSONANTS = "bcdfghjklmnpqrstvwxyz"

_ARCHAIC: Mapping[str, str] = MappingProxyType(
    {
        form: base
        for base, forms in {
            "be": "wast wert",
            "break": "brake",
            "choose": "chuse",
            "complete": "compleat",
            "do": "doth dost didst doeth doest",
            "have": "hath hast hadst",
            "say": "saith sayth sayst saidst quoth",
            "show": "shew shews shewed shewn sheweth shewing",
            "speak": "spake",
            "swear": "sware",
        }.items()
        for form in forms.split()
    }
)

# Each rule reads "ending>replacement,replacement". Earlier rules are likelier.
_ENDINGS: Mapping[tuple[str, str], str] = MappingProxyType(
    {
        ("en", "NOUN"): "s> ies>y es> men>man 's>",
        ("en", "VERB"): "s> ies>y es> ied>y ed>e, ing>e, ieth>y eth>e, iest>y est>e, edst>e, "
        "'d>e, 'st>e,",
        ("en", "ADJ"): "ier>y iest>y er>e, est>e, 'd>ed",
        ("fr", "NOUN"): "s> aux>al x> ans>ant ens>ent",
        ("fr", "ADJ"): "s> e> es> aux>al ive>if ives>if euse>eux euses>eux ère>er ères>er",
        ("fr", "VERB"): "e>er,re es>er ent>er,re,ir é>er ée>er és>er ées>er a>er èrent>er ez>er,re "
        "ons>er,re ait>er,re,ir aient>er,re,ir oit>er,re,ir oient>er,re,ir ant>er,re,ir it>ir,re "
        "is>ir,re issent>ir issait>ir ra>r,re ront>r,re rai>r,re ras>r,re rez>r,re rait>r,re",
        ("pt", "NOUN"): "s> es> ões>ão ães>ão ais>al ns>m",
        ("pt", "ADJ"): "s> a>o as>o es> ais>al eis>el",
        ("pt", "VERB"): "a>ar am>ar ou>ar ava>ar avam>ar ado>ar ada>ar ados>ar ando>ar ais>ar "
        "ai>ar ei>ar e>er,ir,ar em>er,ir,ar eu>er iu>ir ia>er,ir iam>er,ir ido>er,ir ida>er,ir "
        "endo>er indo>ir o>ar,er,ir ram>r rá>r rão>r rei>r rás>r reis>r ria>r ste>r stes>r mos>r",
        ("es", "NOUN"): "s> es> ces>z ones>ón",
        ("es", "ADJ"): "s> a>o as>o es> ces>z",
        ("es", "VERB"): "a>ar an>ar ó>ar aba>ar aban>ar ado>ar ada>ar ando>ar e>er,ir en>er,ir "
        "ió>er,ir ía>er,ir ido>er,ir iendo>er,ir ron>r rá>r rán>r ría>r rse>r o>ar,er,ir",
        ("it", "NOUN"): "i>o,e,a,io e>a",
        ("it", "ADJ"): "a>o i>o,e e>o",
        ("it", "VERB"): "a>are ano>are ò>are ava>are ato>are ata>are ando>are e>ere,ire "
        "ono>ere,ire eva>ere iva>ire uto>ere ito>ire endo>ere,ire r>re rsi>re o>are,ere,ire",
        ("de", "NOUN"): "n> en> e> s> es> er> ern>",
        ("de", "ADJ"): "e> en> er> es> em>",
        ("de", "VERB"): "t>en,n te>en ten>en e>en st>en et>en",
    }
)

_OLD_SPELLINGS: Mapping[str, tuple[tuple[str, str], ...]] = MappingProxyType(
    {
        "en": (
            ("-", " "),
            ("-", ""),
            ("our", "or"),
            ("(?<=..)ick$", "ic"),
            ("(?<=...)ll$", "l"),
            ("(?<=..)ie$", "y"),
            ("(?<=[aeiou])u(?=[aeiou])", "v"),
            ("^v(?=[^aeiouy])", "u"),
            ("(?<=...[b-df-hj-np-tv-z])e$", ""),
        ),
        "fr": (("oi(?=s$|t|ss|bl)", "ai"), ("oît", "aît"), ("y$", "i")),
        "pt": (
            ("-(me|te|se|nos|vos|lhes?|[ln]?[oa]s?)$", ""),
            ("ph", "f"),
            ("th", "t"),
            ("y", "i"),
            (r"([cflmnpt])\1", r"\1"),
            ("c(?=[çt])", ""),
        ),
        "de": (("ß", "ss"), ("ss", "ß"), ("th", "t"), ("ey", "ei")),
    }
)

_REFLEXIVE: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {"fr": ("se {}", "s'{}"), "pt": ("{}-se",), "es": ("{}se",), "de": ("sich {}",)}
)


def fold(word: str) -> str:
    """Return *word* as the tables spell it.

    >>> fold("Chef_d’Œuvre")
    "chef d'oeuvre"
    """
    lower = unicodedata.normalize("NFC", word).lower()
    return lower.replace("_", " ").replace("’", "'").replace("œ", "oe").replace("æ", "ae")


def archaic_base(word: str, language: str) -> str | None:
    """Return the base of an irregular old form, such as ``have`` for ``hath``."""
    return _ARCHAIC.get(word) if language == "en" else None


def uninflected(word: str, word_class: str, language: str) -> list[str]:
    """Return what *word* may be an inflection of, likeliest first."""
    forms = []
    for ending, replacements in _rules(language, word_class).get(word[-1:], ()):
        if word.endswith(ending) and len(stem := word.removesuffix(ending)) >= _MIN_STEM:
            forms += [stem + replacement for replacement in replacements]
            if stem[-1] == stem[-2] and stem[-1] in _CONSONANTS:
                forms.append(stem[:-1])
    if word_class == "VERB" and language in _REFLEXIVE:
        forms += [pattern.format(word) for pattern in _REFLEXIVE[language]]
    return forms


@cache
def _rules(language: str, word_class: str) -> dict[str, list[tuple[str, list[str]]]]:
    """Return the endings and their replacements, by last letter."""
    rules: dict[str, list[tuple[str, list[str]]]] = {}
    for rule in _ENDINGS.get((language, word_class), "").split():
        ending, replacements = rule.split(">")
        rules.setdefault(ending[-1], []).append((ending, replacements.split(",")))
    return rules


@lru_cache(8)  # Each word class asks in turn.
def respelt(word: str, language: str) -> tuple[str, ...]:
    """Return other spellings of *word*, such as ``public`` for ``publick``."""
    # Taggers give a verb with a pronoun attached a lemma of two words: "dar ele".
    first = [word.partition(" ")[0]] if language != "en" and " " in word else []
    others = [old.sub(new, word) for old, new in _spelling_rules(language) if old.search(word)]
    return *first, *(other for other in others if other != word)


@cache
def _spelling_rules(language: str) -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(old), new) for old, new in _OLD_SPELLINGS.get(language, ())]
