"""Turn the candidates' chances into links, by the rules that a reader expects links to keep."""

from collections.abc import Callable

import numpy as np

from quasiphrase.data.model import WordCosines
from quasiphrase.hybrid.core.pair import WordLink
from quasiphrase.hybrid.links.candidates import Candidates
from quasiphrase.hybrid.links.kinds import kind_and_path
from quasiphrase.hybrid.links.words import Floats, Word
from quasiphrase.parsers.lexicon.lexicon import Relation

Relate = Callable[[Word, Word], Relation | None]

# The chance that two words need if both are still free, and if meaning alone speaks for them.
_FREE = 0.45
_LONG_SHOT = 0.1
_SURE_RELATION = 0.5
_NAME_SPELLING = 0.35
_PREDICATES = frozenset({"AUX", "VERB", "ADJ", "X"})


def choose(
    candidates: Candidates, chances: Floats, threshold: float, relate: Relate
) -> tuple[WordLink, ...]:
    """Return the links. *threshold* is the chance needed to give a word a second one."""
    first, second, scale = candidates.suspect, candidates.source, candidates.scale
    # A word that occurs once on each side stays with its twin wherever that has moved.
    twins = first.actors & second.actors
    # Twins go first, and a function word gets a content word only if both are left over.
    ranks = chances + (candidates.are_twins & candidates.are_content) - 2 * candidates.are_mixed
    places = np.flatnonzero(np.maximum(ranks, chances) >= _LONG_SHOT)
    places = places[(-ranks[places]).argsort(kind="stable")]
    facts = candidates.rows, candidates.columns, chances, candidates.cosine, candidates.spelling
    links = []
    linked_rows, linked_columns = set(), set()
    for row, column, chance, cosine, spelling in zip(
        *(each[places].tolist() for each in facts), strict=True
    ):
        free = row not in linked_rows and column not in linked_columns
        one, other = first.words[row], second.words[column]
        link = None
        if one.lemma == other.lemma or one.form == other.form:
            if free and (one.is_content or one.lemma in twins or chance >= _FREE):
                link = WordLink(row, column, "same" if one.form == other.form else "inflected")
        elif free or (chance >= threshold and one.is_content == other.is_content):
            if one.lemma in twins and other.lemma in twins:
                continue
            relation = relate(one, other)
            if not free and relation and relation.kind == "opposite":
                continue
            if _convinces(one, other, relation, chance, cosine, spelling, scale):
                kind, path = kind_and_path(one, other, relation, cosine >= scale.synonym, spelling)
                closeness = max(cosine, relation.strength if relation else _LONG_SHOT)
                strength = min((max(chance, _FREE) * closeness) ** 0.5, 1.0)
                link = WordLink(row, column, kind, strength, path)
        if link:
            links.append(link)
            linked_rows.add(row)
            linked_columns.add(column)
    return tuple(sorted(links, key=lambda link: (link.suspect, -link.strength)))


def _convinces(
    one: Word,
    other: Word,
    relation: Relation | None,
    chance: float,
    cosine: float,
    spelling: float,
    scale: WordCosines,
) -> bool:
    """Return whether two different words may be linked."""
    listed = relation is not None and relation.strength >= _SURE_RELATION
    if one.tag == other.tag == "NUM":
        return _same_number(one, other, relation, cosine >= scale.link)
    if one.is_name and other.is_name and not listed and spelling < _NAME_SPELLING:
        return one.entry.language != other.entry.language and cosine >= scale.link
    if "AUX" in (one.tag, other.tag) and not {one.tag, other.tag} <= _PREDICATES:
        return False
    if one.tag != other.tag and not (one.is_content and other.is_content):
        return chance >= _FREE and (listed or cosine >= scale.other_class)
    return chance >= _FREE or listed or cosine >= scale.link


def _same_number(one: Word, other: Word, relation: Relation | None, is_near: bool) -> bool:
    """The encoder finds all numbers alike, so it decides only for those that nothing else knows."""
    digits = ["".join(filter(str.isdigit, word.form)) for word in (one, other)]
    if all(digits):
        return digits[0] == digits[1]
    if one.entry.senses and other.entry.senses:
        return relation is not None and relation.kind in ("synonym", "translated")
    return is_near
