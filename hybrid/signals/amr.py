"""Graph metrics on the two AMR graphs."""

from quasiphrase import graphs
from quasiphrase.hybrid.pair import Pair, Pairs
from quasiphrase.hybrid.profile import Profile, Structure
from quasiphrase.hybrid.signals.signal import Signal
from quasiphrase.hybrid.signals.structures import Matches, by_vector, match_all, scores


def _amr(side: Profile) -> Structure | None:
    return side.amr


def exact_matches(pairs: Pairs) -> Matches:
    """Return each pair's Smatch alignment."""
    return match_all(graphs.Smatch(effort="quick"), pairs, _amr, None)


def graded_matches(pairs: Pairs) -> Matches:
    """Return each pair's S2match alignment, which is the one that reports draw."""
    return match_all(graphs.S2match(effort="quick"), pairs, _amr, by_vector)


def _shared_relations(pair: Pair, match: "graphs.GraphMatch | None") -> float | None:
    """Sum the rarity of the relations whose two ends and role all carry over."""
    one, other = pair.suspect.amr, pair.source.amr
    if not (match and one and other and pair.has_words):
        return None
    partner, theirs = dict(match.node_pairs), set(other.graph.edges)
    kept = [
        (source, target)
        for source, role, target in one.graph.edges
        if role != "name" and (partner.get(source), role, partner.get(target)) in theirs
    ]
    if not kept:
        return 0.0
    grades = by_vector(pair, one, other)
    weights = pair.suspect.token_weights[one.tokens] * (one.tokens >= 0)
    return float(
        sum(
            grades[a, partner[a]] * grades[b, partner[b]] * (weights[a] * weights[b]) ** 0.5
            for a, b in kept
        )
    )


SIGNALS = (
    Signal(
        "smatch",
        "symbolic",
        "Structure",
        "Same meaning graph",
        "Smatch: the share of the two AMR graphs' triples that match.",
        lambda pairs: scores(pairs.shared(exact_matches)),
        reads_amr=True,
    ),
    Signal(
        "kernel",
        "symbolic",
        "Structure",
        "Same graph neighbourhoods",
        "The Weisfeiler-Leman kernel on the two AMR graphs.",
        lambda pairs: scores(match_all(graphs.WL(), pairs, _amr, None)),
        reads_amr=True,
    ),
    Signal(
        "s2match",
        "mixed",
        "Structure",
        "Similar meaning graph",
        "Smatch with partial credit for concepts whose words are near in meaning.",
        lambda pairs: scores(pairs.shared(graded_matches)),
        reads_amr=True,
    ),
    Signal(
        "subgraph",
        "mixed",
        "Structure",
        "One graph inside the other",
        "How much of the smaller AMR graph is found in the larger.",
        lambda pairs: [
            max(m.precision, m.recall) if m else None for m in pairs.shared(graded_matches)
        ],
        reads_amr=True,
    ),
    Signal(
        "relations",
        "mixed",
        "Structure",
        "Shared relations",
        "The summed rarity of the AMR relations in which both concepts and the role carry over.",
        lambda pairs: list(map(_shared_relations, pairs, pairs.shared(graded_matches))),
        reads_amr=True,
    ),
)
