"""Whether words that match have changed places in an otherwise unchanged sentence."""

from itertools import pairwise

from quasiphrase.hybrid.core.batch import Row
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.signals.signal import Signal, each_pair

LIST_MARKS = frozenset({",", "/", "-", "&"})
NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM"})


def _groups(side: Profile) -> list[int]:
    """Number the stretches within which order is free: lists, and strings of modifiers."""
    groups, number = [], 0
    for token in side.tokens:
        binds = token.pos in ("CCONJ", "DET") or token.text in LIST_MARKS
        breaks = not binds and (not token.is_content or token.pos == "VERB")
        number += breaks
        groups.append(number)
        number += breaks
    return groups


def _exchanged(pair: Row) -> float | None:
    """Count the places where one linked word stands in for another, beside the same neighbour."""
    if not pair.same_language:
        return None
    ours, partners = pair.suspect.tokens, pair.partners
    origins = {partner: token for token, partner in partners.items()}
    groups = pair.suspect.view(_groups)
    after = dict(pairwise(pair.source.words))
    before = {later: earlier for earlier, later in after.items()}
    replaced = set()
    for left, right in pairwise(pair.suspect.words):
        for anchor, word, beside in ((left, right, after), (right, left, before)):
            if anchor not in partners or word not in partners:
                continue
            rival = origins.get(beside.get(partners[anchor], -1), word)
            kinds = {ours[word].pos, ours[rival].pos}
            if (
                ours[word].lemma != ours[rival].lemma
                and groups[word] != groups[rival]
                and (kinds <= NOMINAL or (len(kinds) == 1 and ours[word].is_content))
            ):
                replaced.add(word)
    return pair.closeness**2 * min(len(replaced), 3) / 3


def _shuffled(pair: Row) -> float | None:
    """Count the breaks in the order of the linked words, other than inside a list."""
    if not pair.same_language:
        return None
    groups = pair.suspect.view(_groups)
    keys = sorted((partner, token) for token, partner in pair.partners.items())
    order = [groups[token] for _, token in keys if pair.suspect.tokens[token].is_content]
    descents = sum(later < earlier for earlier, later in pairwise(order))
    return pair.closeness**2 * (0.0, 0.4, 1.0)[min(descents, 2)]


EXCHANGED = Signal(
    "exchanged",
    "surface",
    "Changes",
    "Words exchanged",
    "Words that match stand in each other's places, outside a list.",
    each_pair(_exchanged),
    trend=-1,
)
ORDER = Signal(
    "order",
    "surface",
    "Changes",
    "Words reordered",
    "The same words come in another order, other than by moving one phrase.",
    each_pair(_shuffled),
    trend=-1,
)
