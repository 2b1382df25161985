"""Name the kind of a link, and its path."""

from collections.abc import Mapping
from types import MappingProxyType

from quasiphrase.hybrid.comparison import LinkKind, WordLink
from quasiphrase.hybrid.links_words import Word
from quasiphrase.parsers.lexicon.lexicon import Lexicon, Relation

_NEGATING_PREFIXES: Mapping[str, tuple[str, ...]] = MappingProxyType(
    {
        "en": ("un", "dis", "non", "non-"),
        "fr": ("in", "im", "dés", "mal", "mé"),
        "pt": ("in", "im", "des"),
        "es": ("in", "im", "des"),
        "it": ("in", "im", "dis"),
        "de": ("un",),
    }
)
# WordNet has no prepositions or determiners. Each pair lists its words in the six languages.
_OPPOSED_FUNCTION_WORDS = (
    ("with avec com con mit", "without sans sem senza sin ohne"),
    ("before avant antes prima vor bevor", "after après depois após después dopo nach nachdem"),
    ("above over dessus acima sopra encima über", "below under beneath sous sob sotto bajo unter"),
    ("for pour für", "against contre contra contro gegen"),
    ("all every tout tous todo tutto alle", "no none aucun nenhum nessuno ninguno kein"),
    ("everyone everybody", "nobody"),
    ("everything tudo alles", "nothing rien nada niente nichts"),
    ("inside within", "outside"),
)
_MIN_STEM = 4
_MIN_SPELLING = 0.55
# Rare senses relate almost any two common words, and such a path would mislead.
_MIN_STRENGTH = 0.15
_MIN_OPPOSITION = 0.35


class Namer:
    """Says how two words are related, from the lexicon or from their form."""

    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._opposed = {
            pair
            for ones, others in _OPPOSED_FUNCTION_WORDS
            for one in ones.split()
            for other in others.split()
            for pair in ((one, other), (other, one))
        }
        self.opposable = {one for one, _ in self._opposed}

    def relation(self, one: Word, other: Word) -> Relation | None:
        """Return the relation that best explains two different words, if any does."""
        if (one.lemma, other.lemma) in self._opposed:
            return Relation("opposite", 1.0, f"{one.lemma} -antonym- {other.lemma}")
        found = self._lexicon.relate(one.entry, other.entry)
        if found and found.strength < (
            _MIN_OPPOSITION if found.kind == "opposite" else _MIN_STRENGTH
        ):
            found = None
        if (not found or found.kind == "related") and (
            _negates(one, other) or _negates(other, one)
        ):
            return Relation("opposite", 0.8, f"{one.lemma} -negating prefix- {other.lemma}")
        if found and found.strength >= _MIN_OPPOSITION:
            return found
        associated = self._lexicon.associate(one.entry, other.entry)
        return max(filter(None, (found, associated)), key=lambda r: r.strength, default=None)


def _negates(one: Word, other: Word) -> bool:
    if one.entry.language != other.entry.language or len(other.form) < _MIN_STEM:
        return False
    prefixes = _NEGATING_PREFIXES.get(one.entry.language, ())
    return one.form.endswith(other.form) and one.form.removesuffix(other.form) in prefixes


def unexplained(one: Word, other: Word, spelling: float) -> tuple[LinkKind, str]:
    """Return the kind and path of a link that no lexicon accounts for."""
    across = one.entry.language != other.entry.language
    if spelling < _MIN_SPELLING:
        path = f"{one.lemma} -similar in context- {other.lemma}"
        return "translated" if across else "related", path
    path = f"{one.form} -spelling- {other.form}"
    if across:
        return "translated", path
    return "related" if one.entry.senses and other.entry.senses else "inflected", path


def suspect_is_broader(link: WordLink) -> bool:
    """Return whether, in a link of the kind ``broader``, the suspect's word is the broader."""
    return " -narrower- " in link.path or " <-" in link.path
