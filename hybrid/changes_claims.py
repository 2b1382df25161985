"""Changes to what is claimed: negation, and who does what."""

from collections.abc import Iterator, Mapping, Sequence

from quasiphrase.hybrid.changes_sides import Change, Side, listed
from quasiphrase.hybrid.changes_words import Fate

_MOST_STATEMENTS = 2
_ACTED_ON = ("patient", "recipient")
_NOMINAL = ("NOUN", "PROPN", "PRON")


def negation_changes(suspect: Side, source: Side, paired: Sequence[Fate]) -> Iterator[Change]:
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
        for word, negator in _unanswered(side, other, own, theirs, couples)[:_MOST_STATEMENTS]:
            _, partner, kind = couples[word]
            negation = f"{side.quoted([word])}, with {side.quoted([negator])}"
            text = f"Only the {name} negates {negation}."
            if kind == "reversed":
                text = f"The {name} negates {negation}, where the other has its opposite."
            words = ((word, negator), (partner,))
            yield Change("negated", text, *(words if side is suspect else words[::-1]))


def _negated(side: Side, couples: Mapping[int, Fate]) -> dict[int, int]:
    """Map each negated word to the word that negates it."""
    return {_target(side, negator, couples): negator for negator in side.negators}


def _target(side: Side, negator: int, couples: Mapping[int, Fate]) -> int:
    """Return the word that a negation bears on: for "no man came" and "is not wise", the claim."""
    word = negator
    if side.tokens[negator].pos == "ADP":
        word = next((i for i, t in enumerate(side.tokens) if t.head == negator), word)
    if word == negator and side.tokens[negator].head >= 0:
        word = side.tokens[negator].head
    if side.tokens[negator].pos == "DET":
        core = ("agent", "patient", "complement")
        word = next((h for h, role, tail in side.edges if tail == word and role in core), word)
    if side.tokens[word].pos == "AUX" or word not in couples:
        word = next(
            (c for c in side.dependants(word, "complement", "patient") if c in couples), word
        )
    return word


def _unanswered(
    side: Side,
    other: Side,
    own: Mapping[int, int],
    theirs: Mapping[int, int],
    couples: Mapping[int, Fate],
) -> list[tuple[int, int]]:
    """Return the negations that the other side lacks, rather than puts on a word nearby."""
    answered = {couples[word].source for word in own if word in couples}
    spare = [word for word in theirs if word not in answered]

    def may_have_moved(partner: int) -> bool:
        near = {word for edge in other.edges if partner in edge[::2] for word in edge[::2]}
        parallel = {*other.dependants(partner, "conjunct")}
        parallel |= {h for h, role, tail in other.edges if tail == partner and role == "conjunct"}
        return any(word not in other.partners or word in near - parallel for word in spare)

    return [
        (word, negator)
        for word, negator in own.items()
        if word in couples
        and couples[word].source not in theirs
        and not may_have_moved(couples[word].source)
    ]


def actor_changes(suspect: Side, source: Side, paired: Sequence[Fate]) -> list[Change]:
    """State where a paired verb has another doer."""
    found: dict[str, Change] = {}
    for fate in paired:
        if change := _other_doer(suspect, source, fate, _doers(suspect, source, fate)):
            found.setdefault(source.tokens[change.source[0]].lemma, change)
    return list(found.values())[:_MOST_STATEMENTS]


def same_actors(suspect: Side, source: Side, paired: Sequence[Fate]) -> str:
    """Name the doers that paired verbs have in common, or return nothing."""
    names = [
        source.quoted([doers[1]])
        for fate in paired
        if (doers := _doers(suspect, source, fate)) and _are_one(suspect, *doers)
    ]
    return f"The doer stays the same: {listed(names, _MOST_STATEMENTS)}." if names else ""


def _doers(suspect: Side, source: Side, verb: Fate) -> tuple[int, int] | None:
    if not suspect.tokens[verb.suspect].pos == source.tokens[verb.source].pos == "VERB":
        return None
    ones, others = (
        suspect.dependants(verb.suspect, "agent"),
        source.dependants(verb.source, "agent"),
    )
    if len(ones) != 1 or len(others) != 1:
        return None
    tags = (suspect.tokens[ones[0]].pos, source.tokens[others[0]].pos)
    return (ones[0], others[0]) if all(tag in _NOMINAL for tag in tags) else None


def _are_one(suspect: Side, one: int, other: int) -> bool:
    link = suspect.partners.get(one, {}).get(other)
    return link is not None and link.kind not in ("opposite", "related")


def _other_doer(
    suspect: Side, source: Side, verb: Fate, doers: tuple[int, int] | None
) -> Change | None:
    if doers is None or _are_one(suspect, *doers):
        return None
    one, other = doers
    swapped = _is_acted_on(suspect, one, source, verb.source) and _is_acted_on(
        source, other, suspect, verb.suspect
    )
    is_linked = verb.suspect in suspect.partners
    if not swapped and not (is_linked and _plainly_differ(suspect, one, source, other)):
        return None
    verbs = "/".join(dict.fromkeys([source.quoted([verb.source]), suspect.quoted([verb.suspect])]))
    text = (
        f"{'The actors change places: the' if swapped else 'The'} doer of {verbs} is "
        f"{source.quoted([other])} in the source and {suspect.quoted([one])} in the suspect."
    )
    return Change("actors", text, (one, verb.suspect), (other, verb.source))


def _is_acted_on(side: Side, word: int, other: Side, verb: int) -> bool:
    """Whether the counterpart of *word* is on the receiving end of the other side's *verb*."""
    objects = other.dependants(verb, *_ACTED_ON, "oblique")
    return any(partner in objects for partner in side.partners.get(word, ()))


def _plainly_differ(suspect: Side, one: int, source: Side, other: int) -> bool:
    """Not so if a pronoun may stand for the other's noun, or one is part of the other's phrase."""
    if "PRON" in (suspect.tokens[one].pos, source.tokens[other].pos):
        are_persons = suspect.is_person(one) and source.is_person(other)
        forms = {_person(suspect, one), _person(source, other)}
        return are_persons and suspect.language == source.language and len(forms) == 2
    return not any(
        word in far.partners.get(far_word, ())
        for near, head, far, far_word in (
            (suspect, one, source, other),
            (source, other, suspect, one),
        )
        for word in near.dependants(head, "conjunct", "oblique", "modifier")
    )


def _person(side: Side, pronoun: int) -> frozenset[str]:
    """Return a pronoun's features other than case, in which "he" and "him" agree."""
    features = side.tokens[pronoun].morph.split("|")
    return frozenset(f for f in features if f.startswith(("Person=", "Number=", "Gender=")))
