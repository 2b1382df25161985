"""The words that may have given way to their opposites."""

from collections.abc import Hashable, Iterator

from quasiphrase.hybrid.changes.facing import Facing, Site, nearness
from quasiphrase.hybrid.changes.negation import PLAIN, STATED, denials
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.links.opposition import Poles, opposition, poles

_HALF = frozenset("half demi moitié meio medio mezzo halb".split())  # noqa: SIM905
_TAGS = (("VERB", "AUX"), ("ADJ",), ("ADV", "ADP", "SCONJ"), ("NOUN",))
_REACH = 3


def opposite_sites(one: Facing, other: Facing) -> Iterator[Site]:
    """Yield the pairs of words that the lexicon or their form opposes, linked or not."""
    ours, theirs = _unmatched(one), _unmatched(other)
    # Few words are opposed by anything in the other sentence, and only they need a closer look.
    we_oppose, they_oppose = (side.side.view(_opposed) for side in (one, other))
    opposed = [(rival, its) for rival, its in theirs if not we_oppose.isdisjoint(its.own)]
    for word, own in ours:
        is_linked = word in one.link and one.link[word].kind == "opposite"
        for rival, its in theirs if is_linked or not they_oppose.isdisjoint(own.own) else opposed:
            link = one.link[word] if one.partner.get(word) == rival else None
            if link is None and word in one.partner and rival in other.partner:
                continue
            are_opposed = not (own.against.isdisjoint(its.own) and its.against.isdisjoint(own.own))
            are_opposed = are_opposed or bool(link and link.kind == "opposite")
            if are_opposed and _is_denied(one, word) == _is_denied(other, rival):
                yield _site(one, word, other, rival, opposition(own, its))


def _is_denied(side: Facing, word: int) -> bool:
    """A negation of just one of two opposites undoes them: "never able" is "unable"."""
    return any(one.kind in PLAIN and word in one.scope[:1] for one in side.denials)


def _unmatched(side: Facing) -> list[tuple[int, Poles]]:
    return [
        (word, own)
        for word, own in side.side.view(_opposable)
        if word not in side.link or side.link[word].kind not in ("same", "inflected")
    ]


def _opposed(side: Profile) -> frozenset[Hashable]:
    return frozenset[Hashable]().union(*(own.against for _, own in side.view(_opposable)))


def _opposable(side: Profile) -> list[tuple[int, Poles]]:
    """Leave out negations, which are judged as such. And to be half alive is to be half dead."""
    tokens = side.tokens
    negations = {word for one in side.view(denials) if one.kind in PLAIN for word in one[:2]}
    halved = {i + step for i, token in enumerate(tokens) if token.lemma in _HALF for step in (1, 2)}
    return [
        (word, poles(side.lexicon.entry_of(tokens[word], side.language), tokens[word].text.lower()))
        for word in side.words
        if word not in negations and word not in halved
    ]


def _site(one: Facing, word: int, other: Facing, rival: int, grades: list[float]) -> Site:
    link = one.link[word] if one.partner.get(word) == rival else None
    views = _view(one, word, other, rival), _view(other, rival, one, word)
    in_tree, in_graph = one.shares_slot(word, other, rival)
    denied = [view[0] for view in views]
    evidence = [
        *grades,
        link is not None,
        link is not None and link.kind == "opposite",
        link is not None and link.kind in ("synonym", "translated", "broader"),
        one.cosines[word, rival],
        one.tokens[word].pos == other.tokens[rival].pos,
        one.tokens[word].dep == other.tokens[rival].dep,
        *(sum(s.tokens[w].pos in tags for s, w in ((one, word), (other, rival))) for tags in _TAGS),
        denied[0] != denied[1],
        in_tree,
        *(value for both in zip(*views, strict=True) for value in sorted(both)),
    ]
    slots = one.slots[1], other.slots[1]
    flips = (word in one.denied_in_graph) != (rival in other.denied_in_graph)
    fills = any(
        (rival, role) in slots[1].get(one.partner.get(filler, -1), ())
        for filler, own in slots[0].items()
        for head, role in own
        if head == word
    )
    graph_evidence = [in_graph, fills, flips]
    vectors = one.mean_vector([word]), other.mean_vector([rival])
    # "For" and "against" have too many senses to be opposed, unless all around them is the same.
    is_plain = (
        one.tokens[word].is_content
        or other.tokens[rival].is_content
        or not (one.free or other.free or min(one.in_step(word, rival)) < 1)
    )
    return Site(
        "reversed" if is_plain else None, (word,), (rival,), evidence, graph_evidence, vectors
    )


def _view(side: Facing, word: int, other: Facing, rival: int) -> list[float]:
    """Return what one sentence shows of the change; first, whether it denies the word."""
    tokens, partner = side.tokens, side.partner
    below = [i for i, token in enumerate(tokens) if token.head == word and i in partner]
    stated = [one for one in side.denials if one.kind in STATED and one.word != word]
    hints = (one.word for one in side.denials if one.kind == "faint" and one.word != word)
    return [
        any(word in one.scope for one in stated),
        nearness(word, (one.word for one in stated if one.word not in partner)),
        nearness(word, (hint for hint in hints if not side.is_kept(hint))),
        *side.in_step(word, rival),
        partner.get(tokens[word].head, -2) == other.tokens[rival].head,
        tokens[word].head < 0,
        sum(other.tokens[partner[i]].head == rival for i in below) / 3,
        # "A bought from B" is "B sold to A".
        any((i < word) != (partner[i] < rival) for i in below if tokens[i].is_content),
        word in partner and partner[word] != rival,
        any(token.lemma == other.tokens[rival].lemma for token in tokens),
        side.cosines[word].max() - side.cosines[word, rival],
        sum(abs(near - word) <= _REACH for near in side.free if near != word) / _REACH,
        any(token.pos == "CCONJ" for token in tokens[max(word - 1, 0) : word + 2]),
    ]
