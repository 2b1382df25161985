"""Graph metrics on the two AMR graphs."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from quasiphrase import graphs
from quasiphrase.hybrid.core.batch import Batch, Row
from quasiphrase.hybrid.core.profile import Profile, Structure
from quasiphrase.hybrid.core.signal import Family, Measure
from quasiphrase.hybrid.links.nodes import align_nodes
from quasiphrase.hybrid.signals.signal import Signal
from quasiphrase.hybrid.signals.structures import Matches, by_vector, match_all, scores

RELATION_WEIGHT = 0.5


def _amr(side: Profile) -> Structure | None:
    return side.amr


def exact_matches(batch: Batch) -> Matches:
    """Return each pair's Smatch alignment."""
    return match_all(graphs.Smatch(effort="quick"), batch, _amr, None)


def _grades(batch: Batch) -> dict[Row, NDArray[np.float32]]:
    both = ((pair, pair.suspect.amr, pair.source.amr) for pair in batch.rows)
    return {pair: by_vector(pair, one, other) for pair, one, other in both if one and other}


def graded_matches(batch: Batch) -> Matches:
    """Return each pair's S2match scores, with the nodes aligned as the words are linked."""
    matches = match_all(
        graphs.S2match(effort="quick"), batch, _amr, lambda pair, *_: batch.shared(_grades)[pair]
    )
    for row, (pair, match) in enumerate(zip(batch.rows, matches, strict=True)):
        if match and (one := pair.suspect.amr) and (other := pair.source.amr):
            matches[row] = replace(match, node_pairs=align_nodes(one, other, pair.links))
    return matches


def _carried_over(batch: Batch) -> NDArray[np.float64]:
    """Return rows for the rarity of the shared relations, and for the share that carries over."""
    found = np.full((len(batch), 2), np.nan)
    for row, (pair, match) in enumerate(zip(batch.rows, batch.shared(graded_matches), strict=True)):
        one, other = pair.suspect.amr, pair.source.amr
        if match and one and other and pair.has_words:
            found[row] = _weigh_shared(
                pair, one, other, dict(match.node_pairs), batch.shared(_grades)[pair]
            )
    return found.T


def _weigh_shared(
    pair: Row,
    one: Structure,
    other: Structure,
    partner: dict[int, int],
    grades: NDArray[np.float32],
) -> tuple[float, float]:
    """Smatch credits a role between unlike concepts. Here a triple counts as its concepts do."""
    ours, theirs = pair.suspect.view(_node_weights), pair.source.view(_node_weights)
    kept = {a: grades.item(a, b) for a, b in partner.items()}
    concepts = sum(grade * (ours[a] + theirs[partner[a]]) for a, grade in kept.items())
    their_edges = set(other.graph.edges)
    relations = sum(
        kept[a] * kept[b] * (ours[a] * ours[b]) ** 0.5
        for a, role, b in one.graph.edges
        if role != "name" and (partner.get(a), role, partner.get(b)) in their_edges
    )
    whole = pair.suspect.view(_graph_weight) + pair.source.view(_graph_weight)
    shared = concepts + 2 * RELATION_WEIGHT * relations
    return relations, min(1.0, shared / whole) if whole else 0.0


def _node_weights(side: Profile) -> list[float]:
    """Return the rarity of each node's word, and 0 for a node without one."""
    return (
        (side.token_weights[side.amr.tokens] * (side.amr.tokens >= 0)).tolist() if side.amr else []
    )


def _graph_weight(side: Profile) -> float:
    weights, edges = side.view(_node_weights), side.amr.graph.edges if side.amr else ()
    relations = sum((weights[a] * weights[b]) ** 0.5 for a, role, b in edges if role != "name")
    return sum(weights) + RELATION_WEIGHT * relations


def _signal(name: str, family: Family, label: str, description: str, measure: Measure) -> Signal:
    channels = ("topic", "fragments") if family == "mixed" else ("fragments",)
    return Signal(
        name, family, "Structure", label, description, measure, reads_amr=True, channels=channels
    )


SIGNALS = (
    _signal(
        "smatch",
        "symbolic",
        "Same meaning graph",
        "Smatch: the share of the two AMR graphs' triples that match.",
        lambda batch: scores(batch.shared(exact_matches)),
    ),
    _signal(
        "kernel",
        "symbolic",
        "Same graph neighbourhoods",
        "The Weisfeiler-Leman kernel on the two AMR graphs.",
        lambda batch: scores(match_all(graphs.WL(), batch, _amr, None)),
    ),
    _signal(
        "s2match",
        "mixed",
        "Similar meaning graph",
        "Smatch with partial credit for concepts whose words are near in meaning.",
        lambda batch: scores(batch.shared(graded_matches)),
    ),
    _signal(
        "subgraph",
        "mixed",
        "One graph inside the other",
        "How much of the smaller AMR graph is found in the larger.",
        lambda batch: [
            max(m.precision, m.recall) if m else None for m in batch.shared(graded_matches)
        ],
    ),
    _signal(
        "relations",
        "mixed",
        "Shared relations",
        "The summed rarity of the AMR relations in which both concepts and the role carry over.",
        lambda batch: batch.shared(_carried_over)[0],
    ),
    _signal(
        "propositions",
        "mixed",
        "Concepts and roles kept",
        "The share of the AMR graphs that carries over, with rare concepts counting most.",
        lambda batch: batch.shared(_carried_over)[1],
    ),
)
