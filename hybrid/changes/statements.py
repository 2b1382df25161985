"""Turns judged sites into the changes that are stated, so that no two speak of one word."""

from collections.abc import Sequence
from functools import cached_property
from typing import get_args

from quasiphrase.data.document import Span
from quasiphrase.hybrid.changes.facing import Site, face
from quasiphrase.hybrid.changes.words import stretches
from quasiphrase.hybrid.core.batch import Row
from quasiphrase.hybrid.core.change import Change, ChangeKind, Claim
from quasiphrase.hybrid.core.pair import Pair, WordLink
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.links.kinds import is_rarer
from quasiphrase.parsers.lexicon.lexicon import Entry

_SUSPECT, _SOURCE = 0, 1
_ORDER = get_args(ChangeKind)
_PHRASE_REACH = 3
_POSSIBLE = 0.3
"""A word that may have been replaced is not called added or dropped."""
_USUAL_SENSES = 2
_FOUND_BESIDE = 0.25
"""If a neighbouring sentence has this share of a stretch's words, the stretch stands there."""
Words = Sequence[int]


class Statements:
    """The changes of one pair, added the surest first."""

    def __init__(self, pair: Pair, row: Row, beside: Sequence[Sequence[Profile]]) -> None:
        """*beside* holds the neighbours of the suspect, and those of the source."""
        self._pair, self._row, self._beside = pair, row, beside
        self._sides = face(row)
        self._changes: list[Change] = []
        self._opposites: list[WordLink] = []
        self._spoken: tuple[set[int], set[int]] = set(), set()

    def changes(self) -> tuple[Change, ...]:
        """Return them by kind, and in reading order."""
        return tuple(
            sorted(self._changes, key=lambda c: (_ORDER.index(c.kind), c.source or c.suspect))
        )

    def links(self) -> tuple[WordLink, ...]:
        """Return the pair's links, in which the words said to be reversed are opposites."""
        links = self._pair.links
        for new in self._opposites:
            others = (k for k in links if k.suspect != new.suspect and k.source != new.source)
            links = tuple(sorted([*others, new], key=lambda k: (k.suspect, -k.strength)))
        return links

    def add_claim(self, claim: Claim) -> None:
        """State a negation, a reversal or an exchange of actors."""
        kind, ours, theirs = claim.kind, list(claim.suspect), list(claim.source)
        if not self._are_new(ours, theirs):
            return
        relation, path = "", ""
        if kind == "negated":
            relation = "suspect" if len(ours) > 1 else "source"
        elif kind == "actors":
            ours, theirs = self._phrase(_SUSPECT, ours[0]), self._phrase(_SOURCE, theirs[1])
        else:
            link = self._link(ours[0], theirs[0])
            if not (link and link.kind == "opposite"):
                lemmas = self._entry(_SUSPECT, ours[0]).lemma, self._entry(_SOURCE, theirs[0]).lemma
                link = WordLink(
                    ours[0], theirs[0], "opposite", claim.confidence, " -antonym- ".join(lemmas)
                )
                self._opposites.append(link)
            relation, path = link.kind, link.path
        self._state(kind, ours, theirs, claim.confidence, relation, path)
        self._speak_of(claim.suspect, claim.source)

    def is_extra(self, site: Site) -> bool:
        """Whether it is a lone word, and the other sentence has no word that could stand for it."""
        other = self._sides[_SOURCE if site.suspect else _SUSPECT]
        return site.kind != "replaced" and all(map(other.is_kept, other.side.keys))

    def add_word(self, site: Site, chance: float, is_sure: bool) -> None:
        """State what became of a word, if that *is_sure* and no neighbouring sentence has it."""
        if not self._are_new(site.suspect, site.source):
            return
        if site.kind == "replaced":
            if is_sure:
                self._add_replacement(site.suspect[0], site.source[0], chance)
            if chance >= _POSSIBLE:
                self._speak_of(site.suspect, site.source)
        elif is_sure and site.kind:
            side, (word,) = (_SUSPECT, site.suspect) if site.suspect else (_SOURCE, site.source)
            if word not in self._found_beside[side]:
                self._state(site.kind, site.suspect, site.source, chance)

    def _add_replacement(self, word: int, rival: int, chance: float) -> None:
        link, kind = self._link(word, rival), self._breadth(word, rival)
        if link and link.kind == "opposite":
            return
        if not link and (word in self._found_beside[0] or rival in self._found_beside[1]):
            return
        # Between languages, a different word is as a rule just the translation.
        if self._row.same_language or kind != "replaced":
            ours, theirs = self._phrase(_SUSPECT, word), self._phrase(_SOURCE, rival)
            self._state(kind, ours, theirs, chance, *((link.kind, link.path) if link else ()))

    def _breadth(self, word: int, rival: int) -> ChangeKind:
        """Only nouns in their usual senses: rare ones put almost any word below another."""
        link = self._link(word, rival)
        tags = self._row.suspect.tokens[word].pos, self._row.source.tokens[rival].pos
        if link and link.kind == "broader" and tags == ("NOUN", "NOUN"):
            ours, theirs = self._entry(_SUSPECT, word), self._entry(_SOURCE, rival)
            if _is_above(ours, theirs):
                return "generalised"
            if _is_above(theirs, ours):
                return "narrowed"
        return "replaced"

    def _phrase(self, side: int, word: int) -> list[int]:
        """Return a word with its particle, the rest of its name, and what shares its link."""
        own = self._sides[side]
        tokens, partner = own.tokens, own.partner.get(word, -1)
        near = range(max(word - _PHRASE_REACH, 0), min(word + _PHRASE_REACH + 1, len(tokens)))
        return [word] + [
            i
            for i in near
            if (own.partner.get(i) == partner and abs(i - word) == 1)
            or (tokens[i].head == word and tokens[i].dep == "prt" and not own.is_kept(i))
        ]

    @cached_property
    def _found_beside(self) -> tuple[set[int], set[int]]:
        """Each side's unlinked words that stand in a neighbour of the other side."""
        found: tuple[set[int], set[int]] = set(), set()
        for side, neighbours in zip((_SUSPECT, _SOURCE), self._beside[::-1], strict=True):
            own = self._sides[side]
            there = {
                word for other in neighbours for word in self._echoed(own.side, own.free, other)
            }
            for run in stretches(own):
                is_there = len(there.intersection(run)) >= _FOUND_BESIDE * len(run)
                found[side].update(run if is_there else there.intersection(run))
        return found

    def _echoed(self, side: Profile, words: list[int], other: Profile) -> list[int]:
        """Return the *words* that the other sentence has, or has a synonym or a near word for."""
        if not other.tokens:
            return []
        cosines = side.unit_vectors[words] @ other.unit_vectors.T
        scale, known = self._row.scale.words, other.view(_meanings)
        return [
            word
            for word, cosine in zip(words, cosines.max(axis=1), strict=True)
            if cosine >= (scale.chance + scale.link) / 2
            or not known.isdisjoint(_meaning(side, word))
        ]

    def _state(
        self, kind: ChangeKind, ours: Words, theirs: Words, confidence: float, *why: str
    ) -> None:
        sides = (_SUSPECT, ours), (_SOURCE, theirs)
        one, other = (self._span(side, words) if words else None for side, words in sides)
        lemmas = [self._entry(side, words[0]).lemma if words else "" for side, words in sides]
        self._changes.append(Change(kind, one, other, confidence, *lemmas, *why))
        self._speak_of(ours, theirs)

    def _span(self, side: int, words: Words) -> Span:
        tokens, sentence = self._sides[side].tokens, (self._pair.suspect, self._pair.source)[side]
        return sentence.original_span((tokens[min(words)].start, tokens[max(words)].end))

    def _entry(self, side: int, word: int) -> Entry:
        own = self._sides[side].side
        return own.lexicon.entry_of(own.tokens[word], own.language)

    def _link(self, word: int, rival: int) -> WordLink | None:
        return next((link for link in self._pair.links if link[:2] == (word, rival)), None)

    def _are_new(self, ours: Words, theirs: Words) -> bool:
        return self._spoken[_SUSPECT].isdisjoint(ours) and self._spoken[_SOURCE].isdisjoint(theirs)

    def _speak_of(self, ours: Words, theirs: Words) -> None:
        self._spoken[_SUSPECT].update(ours)
        self._spoken[_SOURCE].update(theirs)


def _is_above(broad: Entry, narrow: Entry) -> bool:
    senses = set(broad.senses[:_USUAL_SENSES])
    one, other = ((entry.lemma, entry.language) for entry in (broad, narrow))
    is_near_synonym = not senses.isdisjoint(narrow.parents) and is_rarer(one, other)
    return not senses.isdisjoint(narrow.lineage) and not is_near_synonym


def _meaning(side: Profile, word: int) -> set[str | int]:
    entry = side.lexicon.entry_of(side.tokens[word], side.language)
    return {entry.lemma, *entry.senses[: 2 * _USUAL_SENSES]}


def _meanings(side: Profile) -> set[str | int]:
    return {each for word in side.words for each in _meaning(side, word)}
