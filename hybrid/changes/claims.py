"""Changes to what is claimed: negation, and who does what.

Trees of long sentences have many errors, so these rules ask more of them than of short ones.
"""

from collections.abc import Iterator, Mapping, Sequence

from quasiphrase.graphs.negation import IMPLIED_DENIALS
from quasiphrase.hybrid.changes.linked import Change, Linked, listed
from quasiphrase.hybrid.changes.negation import unanswered
from quasiphrase.hybrid.changes.words import Fate

_MOST_STATEMENTS = 2
_SHORT = 22
_NEGATION_REACH = 4
_NOMINAL = ("NOUN", "PROPN", "PRON")


def negation_changes(suspect: Linked, source: Linked, paired: Sequence[Fate]) -> Iterator[Change]:
    """State which paired words are negated on one side alone."""
    if not (suspect.knows_negation and source.knows_negation):
        return
    forwards = {fate.suspect: fate for fate in paired}
    backwards = {f.source: Fate(f.source, f.suspect, f.kind) for f in paired}
    ones, others = _negated(suspect, forwards), _negated(source, backwards)
    for name, side, other, own, theirs, couples in (
        ("suspect", suspect, source, ones, others, forwards),
        ("source", source, suspect, others, ones, backwards),
    ):
        for word in _denied_words(side, other, own, theirs, couples)[:_MOST_STATEMENTS]:
            _, partner, kind = couples[word]
            negation = f"{side.quoted([word])}, with {side.quoted([own[word]])}"
            text = f"Only the {name} negates {negation}."
            if kind == "reversed":
                text = f"The {name} negates {negation}, where the other has its opposite."
            words = ((word, own[word]), (partner,))
            yield Change("negated", text, *(words if side is suspect else words[::-1]))


def _are_short(*sides: Linked) -> bool:
    return all(len(side.tokens) <= _SHORT for side in sides)


def _negated(side: Linked, couples: Mapping[int, Fate]) -> dict[int, int]:
    """Map each negated word to the word that negates it."""
    return {_target(side, negator, couples): negator for negator in side.negators}


def _target(side: Linked, negator: int, couples: Mapping[int, Fate]) -> int:
    """Return the word that a negation bears on: for "no man came" and "is not wise", the claim."""
    tokens = side.tokens
    word = negator if tokens[negator].head < 0 else tokens[negator].head
    if tokens[negator].pos == "ADP":
        word = next((i for i in range(negator, len(tokens)) if tokens[i].head == negator), word)
    elif tokens[negator].pos == "DET":
        core = ("agent", "patient", "complement")
        word = next((h for h, role, tail in side.edges if tail == word and role in core), word)
    if word not in couples:
        word = next((c for c in side.dependants(word, "complement") if c in couples), word)
    return word


def _denied_words(
    side: Linked,
    other: Linked,
    own: Mapping[int, int],
    theirs: Mapping[int, int],
    couples: Mapping[int, Fate],
) -> list[int]:
    """Return the negated words whose negation the other side lacks, and has not just moved."""
    if unanswered(side, side.partners.keys(), other) < 1:
        return []
    implying = IMPLIED_DENIALS[other.language]
    denials = [
        i
        for i, token in enumerate(other.tokens)
        if token.lemma in implying and i not in other.partners
    ]
    is_short = _are_short(side, other)
    answered = {couples[word].source for word in own if word in couples}
    spare = [word for word in theirs if word not in answered]

    def may_have_moved(partner: int) -> bool:
        markers = denials if is_short else [*denials, *other.negators]
        if any(0 <= partner - marker <= _NEGATION_REACH for marker in markers):
            return True
        near = {w for e in other.edges if partner in e[::2] and e[1] != "conjunct" for w in e[::2]}
        return any(word not in other.partners or word in near for word in spare)

    return [
        word
        for word in own
        if word in couples
        and (is_short or couples[word].kind != "replaced")
        and (is_short or abs(word - own[word]) <= _NEGATION_REACH)
        and couples[word].source not in theirs
        and not may_have_moved(couples[word].source)
    ]


def actor_changes(suspect: Linked, source: Linked, paired: Sequence[Fate]) -> list[Change]:
    """State where a paired verb has another doer."""
    found: dict[str, Change] = {}
    for verb in paired:
        doers = _doers(suspect, source, verb)
        if doers is None or _are_one(suspect, *doers):
            continue
        swapped = _are_swapped(suspect, source, verb, *doers)
        if swapped or _plainly_differ(suspect, source, verb, *doers):
            change = _other_doer(suspect, source, verb, doers, swapped)
            found.setdefault(source.tokens[doers[1]].lemma, change)
    return list(found.values())[:_MOST_STATEMENTS]


def same_actors(suspect: Linked, source: Linked, paired: Sequence[Fate]) -> str:
    """Name the doers that paired verbs have in common, or return nothing."""
    names = [
        source.quoted([doers[1]])
        for fate in paired
        if (doers := _doers(suspect, source, fate)) and _are_one(suspect, *doers)
    ]
    return f"The doer stays the same: {listed(names, _MOST_STATEMENTS)}." if names else ""


def _doers(suspect: Linked, source: Linked, verb: Fate) -> tuple[int, int] | None:
    if not suspect.tokens[verb.suspect].pos == source.tokens[verb.source].pos == "VERB":
        return None
    ones = suspect.dependants(verb.suspect, "agent")
    others = source.dependants(verb.source, "agent")
    if len(ones) != 1 or len(others) != 1:
        return None
    tags = (suspect.tokens[ones[0]].pos, source.tokens[others[0]].pos)
    return (ones[0], others[0]) if all(tag in _NOMINAL for tag in tags) else None


def _are_one(suspect: Linked, one: int, other: int) -> bool:
    link = suspect.partners.get(one, {}).get(other)
    return link is not None and link.kind not in ("opposite", "related")


def _other_doer(
    suspect: Linked, source: Linked, verb: Fate, doers: tuple[int, int], swapped: bool
) -> Change:
    one, other = doers
    verbs = "/".join(dict.fromkeys([source.quoted([verb.source]), suspect.quoted([verb.suspect])]))
    text = (
        f"{'The actors change places: the' if swapped else 'The'} doer of {verbs} is "
        f"{source.quoted([other])} in the source and {suspect.quoted([one])} in the suspect."
    )
    return Change("actors", text, (one, verb.suspect), (other, verb.source))


def _are_swapped(suspect: Linked, source: Linked, verb: Fate, one: int, other: int) -> bool:
    """Whether each doer's counterpart is on the receiving end of the other side's verb."""
    roles = ["patient", "recipient"]
    if verb.kind == "kept" or _are_short(suspect, source):
        roles.append("oblique")
    return all(
        any(word in side.partners.get(doer, ()) for word in far.dependants(far_verb, *roles))
        for side, doer, far, far_verb in (
            (suspect, one, source, verb.source),
            (source, other, suspect, verb.suspect),
        )
    )


def _plainly_differ(suspect: Linked, source: Linked, verb: Fate, one: int, other: int) -> bool:
    """Not so if a pronoun may stand for the other's noun, or one is part of the other's phrase."""
    if verb.suspect not in suspect.partners:
        return False
    if not _are_short(suspect, source):
        is_main = suspect.tokens[verb.suspect].head < 0 and source.tokens[verb.source].head < 0
        is_elsewhere = {*suspect.partners.get(one, ())} - {other}
        if verb.kind != "kept" or not is_main or is_elsewhere:
            return False
    if "PRON" in (suspect.tokens[one].pos, source.tokens[other].pos):
        are_persons = suspect.is_person(one) and source.is_person(other)
        differ = _person(suspect, one) != _person(source, other)
        return are_persons and suspect.language == source.language and differ
    return not any(
        word in far.partners.get(doer, ())
        for near, head, far, doer in ((suspect, one, source, other), (source, other, suspect, one))
        for word in near.dependants(head, "conjunct", "oblique", "modifier")
    )


def _person(side: Linked, pronoun: int) -> frozenset[str]:
    """Return a pronoun's features other than case, in which "he" and "him" agree."""
    features = side.tokens[pronoun].morph.split("|")
    return frozenset(f for f in features if f.startswith(("Person=", "Number=", "Gender=")))
