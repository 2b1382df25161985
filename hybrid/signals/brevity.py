"""Discounts sentences so slight that two books share them by chance, such as "Yes, said he".

So are a bare reference, and a Latin tag that shares no words: to the encoder, all references are
alike, and so is all Latin.
"""

import re
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Analysis, Token
from quasiphrase.hybrid.core.batch import Batch, Floats
from quasiphrase.hybrid.core.pool import Pool
from quasiphrase.hybrid.core.rarity import Rarity
from quasiphrase.hybrid.signals.signal import Signal

ENOUGH_WEIGHT = 9.0
"""The summed rarity of three or four ordinary content words."""
UNTELLING = 0.7
"""The shortfall of a reference, and of a foreign sentence that shares no word."""
ENOUGH_SHARED = 0.7
FEWEST_QUOTED, QUOTED_SHARE = 4, 0.4
"""So many words in a row are telling even if each is common, and keep that much of a shortfall."""
MOST_PROSE_WORDS = 3
FOREIGN_SHARE, UNKNOWN_WEIGHT = 0.6, 3.5
STEM_LETTERS = 5
LOCATOR = re.compile(r"\b[^\W\d_]{1,5}\.\s*(?:\d|[IVXLC]+\b)|\b1\d{3}\W*$")
"""As in ``p. 308`` or ``ch. VII``, or a year at the end."""
_IN_GENERAL = Rarity()
PROSE_WORD = re.compile(r"\b[^\W\d_]{3,}\b(?!\.\s*\w)")


class _Traits(NamedTuple):
    """Of each sentence."""

    shortfalls: Floats
    are_references: NDArray[np.bool_]
    are_foreign: NDArray[np.bool_]


def _traits(pool: Pool) -> _Traits:
    """A maxim is no scrap for using the words of its book's subject."""
    places, keys = pool.keys
    says = np.maximum(pool.total_weights, keys.sums(pool.each_token(_in_general, float)[places]))
    are_references = np.array([_is_reference(analysis) for analysis in pool.analyses], bool)
    return _Traits((1 - says / ENOUGH_WEIGHT).clip(0), are_references, _are_foreign(pool))


def _in_general(token: Token, language: str) -> float:
    return _IN_GENERAL.weight(token, language) if token.is_content and token.pos != "PROPN" else 0


def _is_reference(sentence: Analysis) -> bool:
    if not LOCATOR.search(sentence.text):
        return False
    has_verb = any(t.pos in ("VERB", "AUX") and t.text.islower() for t in sentence.tokens[1:])
    prose = sum(word.islower() for word in PROSE_WORD.findall(sentence.text))
    return prose < (2 if has_verb else MOST_PROSE_WORDS + 1)


def _are_foreign(pool: Pool) -> NDArray[np.bool_]:
    """Whether each is Latin, or most of its words, names apart, are unknown in its language."""

    def is_plain(token: Token, _: str) -> bool:
        return token.is_content and token.text.islower()

    def is_unknown(token: Token, language: str) -> bool:
        is_rare = (
            is_plain(token, language) and pool.rarity.weight(token, language) >= UNKNOWN_WEIGHT
        )
        return is_rare and not pool.lexicon.entry_of(token, language).senses

    places, keys = pool.keys
    plain, unknown = (keys.sums(pool.each_token(t, bool)[places]) for t in (is_plain, is_unknown))
    has_lexicon = np.isin(pool.languages, pool.lexicon.languages)
    seem_foreign = (plain > 1) & (unknown >= FOREIGN_SHARE * plain)
    return np.where(has_lexicon, seem_foreign, pool.languages == "la")


def _stems(pool: Pool, sentence: int) -> dict[str, float]:
    weights = pool.token_weights[pool.words[0][pool.words[1][sentence]]].tolist()
    stems = (form[:STEM_LETTERS] for form in pool.forms_of(sentence))
    return {stem: weight for stem, weight in zip(stems, weights, strict=True) if len(stem) > 3}


def _is_quoted_whole(shorter: list[str], longer: list[str]) -> bool:
    return len(shorter) >= FEWEST_QUOTED and f" {' '.join(shorter)} " in f" {' '.join(longer)} "


def _shortfalls(batch: Batch) -> Floats:
    """A short source may be the very maxim that a long sentence spells out, so it costs nothing."""
    pairs, cells = batch.pairs, batch.pairs.cells.tolist()
    one, other = pairs.suspects, pairs.sources
    shortfalls = one.view(_traits).shortfalls[pairs.cells[:, 0]]
    for row in np.flatnonzero(shortfalls).tolist():
        forms = one.forms_of(cells[row][0]), other.forms_of(cells[row][1])
        if _is_quoted_whole(*sorted(forms, key=len)):
            shortfalls[row] *= QUOTED_SHARE
    least = UNTELLING * np.logical_or(*pairs.both(lambda pool: pool.view(_traits).are_references))
    are_foreign = np.logical_or(*pairs.both(lambda pool: pool.view(_traits).are_foreign))
    for row in np.flatnonzero(are_foreign & (least == 0)).tolist():
        ours, theirs = _stems(one, cells[row][0]), _stems(other, cells[row][1])
        shared = sum(ours[stem] for stem in sorted(ours.keys() & theirs.keys()))
        needed = max(ENOUGH_WEIGHT, ENOUGH_SHARED * min(sum(ours.values()), sum(theirs.values())))
        least[row] = UNTELLING * (1 - shared / needed)
    return pairs.if_worded(np.maximum(shortfalls, least))


BREVITY = Signal(
    "brevity",
    "surface",
    "Against the rest",
    "Too slight to tell",
    "The suspect sentence says so little that any two long texts could share it, or either is a "
    "bare reference, or a foreign tag that shares no words.",
    _shortfalls,
    trend=-1,
    cheap=True,
    search_only=True,
    inherited=True,
)
