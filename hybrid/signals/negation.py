"""Whether one sentence denies what the other says."""

from quasiphrase.hybrid.changes.negation import negators, unanswered
from quasiphrase.hybrid.core.batch import Row
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.signals.signal import Signal, each_pair


def _opposites(pair: Row) -> int:
    """Count the antonyms. ``never`` for ``always`` is counted as a negation instead."""
    ours, theirs = pair.suspect.view(negators), pair.source.view(negators)
    return sum(
        link.kind == "opposite" and link.suspect not in ours and link.source not in theirs
        for link in pair.links
    )


def _extra_negations(pair: Row) -> int:
    return abs(len(pair.suspect.view(negators)) - len(pair.source.view(negators)))


def _negation(pair: Row) -> float | None:
    """A negation with an antonym cancels out: ``not rich`` keeps the claim of ``poor``."""
    if not (pair.suspect.tree and pair.source.tree):
        return None
    if not _extra_negations(pair):
        return 0.0
    ours = unanswered(pair.suspect, pair.linked[0], pair.source)
    theirs = unanswered(pair.source, pair.linked[1], pair.suspect)
    return pair.closeness * (max(ours, theirs) > _opposites(pair))


def _antonyms(pair: Row) -> float | None:
    if not (pair.suspect.tree and pair.source.tree):
        return None
    return pair.closeness * (_opposites(pair) > _extra_negations(pair))


def _denied_tokens(side: Profile) -> set[int]:
    if not side.amr:
        return set()
    attributes = side.amr.graph.attributes
    nodes = [node for node, role, value in attributes if (role, value) == ("polarity", "-")]
    return set(side.amr.tokens[nodes].tolist())


def _polarity(pair: Row) -> float | None:
    if not (pair.suspect.amr and pair.source.amr):
        return None
    ours, theirs = pair.suspect.view(_denied_tokens), pair.source.view(_denied_tokens)
    flipped = len(ours) != len(theirs) and any(
        (link.suspect in ours) != (link.source in theirs) and link.kind != "opposite"
        for link in pair.links
    )
    return pair.closeness * flipped


NEGATION = Signal(
    "negation",
    "symbolic",
    "Changes",
    "Negation changed",
    "One sentence negates a word that both have, and no antonym makes up for it.",
    each_pair(_negation),
    trend=-1,
)
ANTONYMS = Signal(
    "antonyms",
    "symbolic",
    "Changes",
    "Opposite words",
    "A word has become its opposite, and no negation makes up for it.",
    each_pair(_antonyms),
    trend=-1,
)
POLARITY = Signal(
    "polarity",
    "symbolic",
    "Changes",
    "Concept negated in the graph",
    "A concept that both AMR graphs have is negated in only one.",
    each_pair(_polarity),
    trend=-1,
    reads_amr=True,
    channels=("fragments",),
)
