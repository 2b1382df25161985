"""Who does what to whom: whether the words that match still fill the same slots."""

from collections import defaultdict

from quasiphrase.hybrid.core.batch import Row
from quasiphrase.hybrid.core.profile import Profile, Structure
from quasiphrase.hybrid.signals.signal import Signal, each_pair

Slot = tuple[int, str]
"""A head token and a role."""
ACTOR_ROLES = frozenset({"agent", "patient", "recipient", "ARG0", "ARG1", "ARG2"})


def tree_slots(side: Profile) -> dict[int, set[Slot]]:
    """Return the slots of each token. Conjuncts share theirs, so their order is free."""
    if not side.tree:
        return {}
    words = side.tokens
    markers = {word.head: word.lemma for word in words if word.dep == "case"}
    markers |= {i: words[word.head].lemma for i, word in enumerate(words) if word.dep == "pobj"}
    slots: dict[int, set[Slot]] = defaultdict(set)
    edges = side.tree.word_edges()
    for head, role, filler in edges:
        if role != "conjunct":
            slots[filler].add((head, markers.get(filler, role) if role == "oblique" else role))
    for head, role, filler in edges:
        if role == "conjunct":
            slots[filler] |= slots[head]
    return slots


def amr_slots(side: Profile) -> dict[int, set[Slot]]:
    """Return the slots of each token, looking through ``and`` and other nodes with no word."""
    if not side.amr:
        return {}
    slots: dict[int, set[Slot]] = defaultdict(set)
    tokens = side.amr.tokens.tolist()
    for head, role, filler in side.amr.graph.edges:
        if tokens[head] >= 0 and role != "name":
            for token in _words_of(side.amr, filler) - {tokens[head], -1}:
                slots[token].add((tokens[head], role))
    return slots


def _words_of(amr: Structure, node: int) -> set[int]:
    """Return a node's token; for ``and`` its members', and for a ``person`` the describing word."""
    if amr.tokens[node] >= 0:
        return {int(amr.tokens[node])}
    edges, spans = amr.graph.edges, amr.graph.spans
    members = [b for a, role, b in edges if a == node and role.startswith("op")]
    spelled = [n for n, span in enumerate(spans) if span and span == spans[node]]
    return set(amr.tokens[members or spelled].tolist())


def usurped(pair: Row, ours: dict[int, set[Slot]], theirs: dict[int, set[Slot]]) -> list[str]:
    """Return the role of each slot that has passed from one linked word to another."""
    partners = pair.partners
    holders = defaultdict(list)
    for token, partner in partners.items():
        for slot in theirs.get(partner, ()):
            holders[slot].append(token)
    lost = []
    for token, partner in partners.items():
        for head, role in ours.get(token, ()):
            slot = (partners.get(head, -1), role)
            if slot not in theirs.get(partner, ()) and any(
                (head, role) not in ours.get(rival, ())
                and pair.suspect.tokens[rival].lemma != pair.suspect.tokens[token].lemma
                for rival in holders.get(slot, ())
            ):
                lost.append(role)
    return lost


def _conflict(pair: Row, lost: list[str]) -> float:
    """One lost slot is often a parser's slip; two are seldom."""
    severity = sum(1.0 if role in ACTOR_ROLES else 0.7 for role in lost)
    return pair.closeness * min(severity, 2.0) / 2


def _tree_conflict(pair: Row) -> float | None:
    one, other = pair.suspect, pair.source
    if not (one.tree and other.tree):
        return None
    return _conflict(pair, usurped(pair, one.view(tree_slots), other.view(tree_slots)))


def _amr_conflict(pair: Row) -> float | None:
    one, other = pair.suspect, pair.source
    if not (one.amr and other.amr):
        return None
    return _conflict(pair, usurped(pair, one.view(amr_slots), other.view(amr_slots)))


def _displaced(pair: Row) -> float | None:
    """Count the linked words whose head is linked too, but is no longer their head."""
    if not (pair.suspect.tree and pair.source.tree):
        return None
    ours, theirs = pair.suspect.view(tree_slots), pair.source.view(tree_slots)
    partners, count = pair.partners, 0
    for token, partner in partners.items():
        heads = {partners[head] for head, _ in ours.get(token, ()) if head in partners}
        now = {head for head, _ in theirs.get(partner, ())}
        count += bool(heads and now and not heads & now)
    return pair.closeness**2 * min(count, 4) / 4


ROLES = Signal(
    "roles",
    "symbolic",
    "Changes",
    "Roles swapped",
    "Words that match have taken each other's places in the dependency tree.",
    each_pair(_tree_conflict),
    trend=-1,
)
AMR_ROLES = Signal(
    "amr_roles",
    "symbolic",
    "Changes",
    "Roles swapped in the graph",
    "Words that match have taken each other's roles in the AMR graph.",
    each_pair(_amr_conflict),
    trend=-1,
    reads_amr=True,
    channels=("fragments",),
)
ATTACHMENT = Signal(
    "attachment",
    "symbolic",
    "Changes",
    "Words attached elsewhere",
    "Words that match now describe or depend on other words.",
    each_pair(_displaced),
    trend=-1,
)
