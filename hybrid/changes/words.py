"""What became of each word: kept, put otherwise, added or dropped."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from quasiphrase.hybrid.changes.linked import Change, Linked, listed
from quasiphrase.hybrid.core.pair import WordLink
from quasiphrase.hybrid.links.kinds import suspect_is_broader

_MOST_WORDS = 4
_MOST_PHRASES = 3
_LONGEST_PHRASE = 9
_PHRASE_REACH = 3
_LEAST_SHARED = 1 / 3
"""With fewer of their words linked, two sentences have no places in common."""
_KEPT = ("same", "inflected", "translated")
_BECOMES = {
    "reversed": "becomes its opposite,",
    "generalised": "becomes the broader",
    "narrowed": "becomes the narrower",
    "replaced": "becomes",
}
_WORD_CLASSES = {"PROPN": "NOUN", "PRON": "NOUN", "AUX": "VERB"}


class Fate(NamedTuple):
    """A word of each side that answer to each other, and how."""

    suspect: int
    source: int
    kind: str


def fates(suspect: Linked, source: Linked) -> list[Fate]:
    """Pair the words: by their links, and then by the place that they hold in the trees."""
    ones, others = set(suspect.content), set(source.content)
    links = [link for word in suspect.content for link in suspect.partners.get(word, {}).values()]
    found = []
    for link in sorted(links, key=lambda link: -link.strength):
        if link.suspect in ones and link.source in others:
            ones.remove(link.suspect)
            others.remove(link.source)
            found.append(Fate(link.suspect, link.source, _kind(link)))
    if len(found) >= _LEAST_SHARED * min(len(suspect.content), len(source.content)):
        found += _same_places(suspect, source)
    return sorted(found, key=lambda fate: fate.source)


def word_changes(suspect: Linked, source: Linked, paired: Sequence[Fate]) -> Iterator[Change]:
    """State what was kept, and what was put otherwise."""
    for kind in ("kept", *_BECOMES):
        if chosen := [fate for fate in paired if fate.kind == kind]:
            text = (_kept if kind == "kept" else _became)(suspect, source, chosen)
            ones, others, _ = zip(*chosen, strict=True)
            yield Change(kind, text, ones, others)


def lone_changes(suspect: Linked, source: Linked, paired: Sequence[Fate]) -> Iterator[Change]:
    """State what has no counterpart."""
    if added := _lone_words(suspect, {fate.suspect for fate in paired}):
        yield Change(
            "added", f"Nothing in the source is linked to {_phrases(suspect, added)}.", added
        )
    if lost := _lone_words(source, {fate.source for fate in paired}):
        text = f"Nothing in the suspect is linked to {_phrases(source, lost)}."
        yield Change("dropped", text, (), lost)


def _kind(link: WordLink) -> str:
    if link.kind == "broader":
        return "generalised" if suspect_is_broader(link) else "narrowed"
    return "kept" if link.kind in _KEPT else "reversed" if link.kind == "opposite" else "replaced"


def _same_places(suspect: Linked, source: Linked) -> Iterator[Fate]:
    """Pair unlinked words of one class that hold the same place, where that is unambiguous."""
    ones, others = _free_words(suspect), _free_words(source)
    if not ones or not others:
        return
    alike = [
        (one, other)
        for one, other in {*_in_trees(suspect, source), *_in_line(suspect, source, ones)}
        if one in ones
        and other in others
        and _class(suspect, one) == _class(source, other)
        and not (suspect.is_person(one) and source.is_person(other))
    ]
    for one, other in alike:
        if sum(one == a or other == b for a, b in alike) == 1:
            yield Fate(one, other, "replaced")


def _free_words(side: Linked) -> set[int]:
    pronouns = (word for _, _, word in side.edges if side.is_person(word))
    return {*side.content, *pronouns}.difference(side.partners)


def _in_trees(suspect: Linked, source: Linked) -> Iterator[tuple[int, int]]:
    """Yield words that hang from linked words in the same role, or hold linked actors."""
    heads = {(role, tail): head for head, role, tail in source.edges}
    for head, role, tail in suspect.edges:
        # The role "oblique" covers every preposition, so it says too little about a place.
        for other_head in suspect.partners.get(head, ()) if role != "oblique" else ():
            yield from ((tail, other) for other in source.dependants(other_head, role))
        if role in ("agent", "patient"):
            actors = suspect.partners.get(tail, ())
            yield from ((head, heads[role, other]) for other in actors if (role, other) in heads)


def _in_line(suspect: Linked, source: Linked, words: set[int]) -> Iterator[tuple[int, int]]:
    """Yield words whose neighbours on both hands are linked, or end a clause."""

    def ends_clause(side: Linked, word: int) -> bool:
        return word >= len(side.tokens) or side.tokens[word].pos == "PUNCT"

    for one in words:
        for before in suspect.partners.get(one - 1, ()):
            at_ends = ends_clause(suspect, one + 1) and ends_clause(source, before + 2)
            if at_ends or before + 2 in suspect.partners.get(one + 1, ()):
                yield one, before + 1


def _class(side: Linked, word: int) -> str:
    return _WORD_CLASSES.get(side.tokens[word].pos, side.tokens[word].pos)


def _kept(suspect: Linked, source: Linked, kept: Sequence[Fate]) -> str:
    def name(fate: Fate) -> str:
        one, other = suspect.quoted([fate.suspect]), source.quoted([fate.source])
        is_translated = suspect.partners[fate.suspect][fate.source].kind == "translated"
        return f"{other} as {one}" if is_translated else other

    longest = sorted(kept, key=lambda fate: -len(source.tokens[fate.source].text))[:_MOST_WORDS]
    names = map(name, [*(fate for fate in kept if fate in longest), *kept])
    return f"It keeps {listed(names, _MOST_WORDS)}."


def _became(suspect: Linked, source: Linked, changed: Sequence[Fate]) -> str:
    def clause(fate: Fate) -> str:
        one = _with_phrase(suspect, fate.suspect, source.partners.get(fate.source, ()))
        other = _with_phrase(source, fate.source, suspect.partners.get(fate.suspect, ()))
        if fate.suspect not in suspect.partners:
            return f"{one} takes the place of {other}"
        return f"{other} {_BECOMES[fate.kind]} {one}"

    # A changed name or number matters more than a changed word, so it is never left out.
    ordered = sorted(changed, key=lambda f: source.tokens[f.source].pos not in ("PROPN", "NUM"))
    return f"{listed(map(clause, ordered), _MOST_WORDS)}."


def _with_phrase(side: Linked, word: int, linked: Iterable[int]) -> str:
    """Quote a word with those nearby that answer only to its partner: "throws away"."""
    near = (each for each in linked if abs(each - word) <= _PHRASE_REACH)
    return side.quoted([word, *(each for each in near if len(side.partners[each]) == 1)])


def _lone_words(side: Linked, paired: set[int]) -> tuple[int, ...]:
    return tuple(word for word in side.content if word not in paired and word not in side.partners)


def _phrases(side: Linked, lone: Sequence[int]) -> str:
    """Quote the longest stretches of lone words, with the small words between them."""
    runs: list[list[int]] = []
    for word in lone:
        between = range(runs[-1][-1] + 1, word) if runs else ()
        broken = any(side.tokens[i].is_content or side.tokens[i].pos == "PUNCT" for i in between)
        if runs and not broken and word - runs[-1][0] < _LONGEST_PHRASE:
            runs[-1].append(word)
        else:
            runs.append([word])
    longest = sorted(sorted(runs, key=len, reverse=True)[:_MOST_PHRASES])
    return listed(map(side.quoted, [*longest, *runs]), _MOST_PHRASES).replace("” and “", "” or “")
