"""Whether the words that match still fill the same slots."""

from quasiphrase.hybrid.changes.roles import amr_slots, tree_slots, usurped
from quasiphrase.hybrid.core.batch import Row
from quasiphrase.hybrid.signals.signal import Signal, each_pair

ACTOR_ROLES = frozenset({"agent", "patient", "recipient", "ARG0", "ARG1", "ARG2"})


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
