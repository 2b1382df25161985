"""The words that may have been put otherwise, added or dropped, and what speaks for that."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache

from wordfreq import zipf_frequency

from quasiphrase.data.analysis import Token
from quasiphrase.hybrid.changes.facing import Facing, Site, nearness
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.text import fold

# Taggers call these adverbs or adjectives, but to list them as kept or dropped tells nothing.
_EMPTY = frozenset(
    "also so then thus too as such very just now there here when where how why other own "  # noqa: SIM905
    "only even yet still indeed however therefore else same ever more most much well thing one "
    "be have do aussi ainsi alors donc même très si là où plus bien encore autre tout être avoir "
    "faire chose também assim então pois muito mais já ainda outro mesmo ser estar ter haver "
    "fazer coisa".split()
)
_CLASSES = {"PROPN": "NOUN", "PRON": "NOUN", "AUX": "VERB"}
_TAGS = ("NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM")
_SAME_SPELLING = 0.8
_REACH = 3


def is_telling(token: Token) -> bool:
    """Whether a word is worth naming in an account."""
    is_word = token.text.isdigit() or sum(map(str.isalnum, token.text)) > 1
    return token.is_content and is_word and token.lemma not in _EMPTY


def _telling(side: Profile) -> set[int]:
    return {word for word in side.words if is_telling(side.tokens[word])}


def replacement_sites(one: Facing, other: Facing) -> Iterator[Site]:
    """Yield different words that are linked, or are unlinked and hold the same place."""
    ours, theirs = (side.side.view(_telling).intersection(side.content) for side in (one, other))
    for word in sorted(ours):
        if word in one.partner:
            rivals = [one.partner[word]] if other.partner[one.partner[word]] == word else []
        else:
            rivals = [rival for rival in other.free if _hold_one_place(one, word, other, rival)]
        for rival in rivals if not one.is_kept(word) else ():
            if rival in theirs and not _one_word(one.tokens[word], other.tokens[rival]):
                yield _replacement(one, word, other, rival)


def _hold_one_place(one: Facing, word: int, other: Facing, rival: int) -> bool:
    tags = one.tokens[word].pos, other.tokens[rival].pos
    return _CLASSES.get(tags[0], tags[0]) == _CLASSES.get(tags[1], tags[1]) and (
        one.partner.get(word - 1) == rival - 1 or one.partner.get(word + 1) == rival + 1
    )


def _one_word(one: Token, other: Token) -> bool:
    """Whether they are two spellings, or two forms that the tagger took for different words."""
    shorter, longer = sorted((fold(one.text), fold(other.text)), key=len)
    is_form = longer.startswith(shorter) and longer[len(shorter) :] in ("s", "ed", "ing")
    return one.text.isalpha() and (
        is_form or SequenceMatcher(None, shorter, longer).ratio() >= _SAME_SPELLING
    )


def _replacement(one: Facing, word: int, other: Facing, rival: int) -> Site:
    link, cosine = one.link.get(word), one.cosines[word, rival]
    sides = (one, word), (other, rival)
    entries = (side.side.lexicon.entry_of(side.tokens[w], side.side.language) for side, w in sides)
    relation = one.side.lexicon.relate(*entries)
    listed = relation.strength if relation else 0
    views = _view(one, word, other, rival), _view(other, rival, one, word)
    evidence = [
        link is not None,
        link.strength if link else 0,
        cosine,
        listed,
        listed * (relation is not None and relation.kind in ("synonym", "translated")),
        one.tokens[word].pos == other.tokens[rival].pos,
        one.tokens[word].dep == other.tokens[rival].dep,
        one.shares_slot(word, other, rival)[0],
        *(steps := sorted(one.in_step(word, rival))),
        steps[0] == 1,
        (link is None) * min(one.coverage, other.coverage),
        (link is None) / (len(one.free) + len(other.free) or 1),
        *(one.tokens[word].pos == tag for tag in _TAGS),
        *(a + b for a, b in zip(*views, strict=True)),
    ]
    return Site("replaced", (word,), (rival,), evidence, ())


def _view(side: Facing, word: int, other: Facing, rival: int) -> list[float]:
    tokens, partner = side.tokens, side.partner
    below = [i for i, token in enumerate(tokens) if token.head == word and i in partner]
    return [
        side.cosines[word].max() - side.cosines[word, rival],
        partner.get(tokens[word].head, -2) == other.tokens[rival].head,
        tokens[word].head < 0,
        min(sum(other.tokens[partner[i]].head == rival for i in below), 2),
        sum(abs(near - word) <= _REACH for near in side.free if near != word) / _REACH,
        any(token.lemma == other.tokens[rival].lemma for token in tokens),
        _commonness(tokens[word].text.lower(), side.side.language),
    ]


def lone_sites(one: Facing, other: Facing) -> Iterator[Site]:
    """Yield the words that have no link, and that the other sentence does not have elsewhere."""
    for word, evidence in _lone(one, other):
        yield Site("added", (word,), (), evidence, ())
    for word, evidence in _lone(other, one):
        yield Site("dropped", (), (word,), evidence, ())


def stretches(side: Facing) -> list[list[int]]:
    """Return the runs of unlinked content words that no linked one interrupts."""
    runs: list[list[int]] = [[]]
    for word in side.content:
        if word in side.partner:
            runs.append([])
        else:
            runs[-1].append(word)
    return [run for run in runs if run]


def _lone(side: Facing, other: Facing) -> Iterator[tuple[int, list[float]]]:
    tokens, named = side.tokens, side.side.view(_telling)
    lemmas = {token.lemma for token in other.tokens}
    spare = [word for word in other.side.words if word not in other.partner]
    nearest = side.cosines.max(axis=1).tolist()
    nearest_spare, nearest_free = (
        side.cosines[:, own].max(axis=1, initial=0).tolist() for own in (spare, other.free)
    )
    loose = [word for word in other.content if word in other.partner and not other.is_kept(word)]
    heads_of_linked = {tokens[word].head for word in side.partner}
    for run in stretches(side):
        before, after = side.anchors(run[0], run[-1])
        left = -1 if before is None else side.partner[before]
        right = len(other.tokens) if after is None else side.partner[after]
        # What the other sentence has at that place, which may say the same in other words.
        there = [w for w in spare if 0 < w - left <= _REACH or 0 < right - w <= _REACH]
        rivals = [other.tokens[word].pos for word in there if word in other.free]
        shared = [
            1 / len(run),
            min(len(run), 8) / 8,
            not there,
            not rivals,
            min(len(rivals) / len(run), 2),
            any(other.tokens[word].pos == "PRON" for word in there),
            0 < right - left <= 2,
            max(nearness(left, loose), nearness(right, loose)),
            sum(nearest[word] for word in run) / len(run),
            not other.free,
            min(len(other.free) / len(side.free), 2),
            other.coverage,
        ]
        for word in (w for w in run if w in named and tokens[w].lemma not in lemmas):
            head = tokens[word].head
            yield (
                word,
                [
                    *shared,
                    nearest[word],
                    nearest_spare[word],
                    nearest_free[word],
                    tokens[word].pos in rivals,
                    head < 0,
                    side.is_kept(head),
                    head in side.partner and not side.is_kept(head),
                    word in heads_of_linked,
                    tokens[word].dep in ("conj", "appos"),
                    _commonness(tokens[word].text.lower(), side.side.language),
                    *(tokens[word].pos == tag for tag in _TAGS),
                ],
            )


@lru_cache(50_000)
def _commonness(form: str, language: str) -> float:
    return zipf_frequency(form, language) / 7 if language in ("en", "fr", "pt") else 0.6
