"""The WordNet path between two words."""

from collections.abc import Mapping

from quasiphrase.parsers.lexicon.entry import Entry, Relation, RelationKind
from quasiphrase.parsers.lexicon.wordnet import WordNet

_DERIVATION = 0.9
_NEIGHBOUR = 0.7
_SISTER = 0.35
_DISTANT = 0.25
_FAINT = 0.2


def relate(wordnet: WordNet, one: Entry, other: Entry) -> Relation | None:
    """Return the strongest relation between two words, if there is one."""
    if not one.senses or not other.senses:
        return None
    alike: tuple[RelationKind, str] = ("synonym", "synonym")
    if one.language != other.language:
        alike = ("translated", "translation")
    below_antonyms = min(_shared(one.opposite, other.parents), _shared(one.parents, other.opposite))
    routes: tuple[tuple[tuple[RelationKind, str], float], ...] = (
        (alike, _shared(one.weights, other.weights)),
        (("opposite", "antonym"), _shared(one.opposite, other.weights)),
        (("opposite", "antonym"), _shared(one.weights, other.opposite)),
        (("opposite", "antonym"), below_antonyms),
        (("related", "derivation"), _DERIVATION * _shared(one.derived, other.weights)),
        (("related", "derivation"), _DERIVATION * _shared(one.weights, other.derived)),
        (("broader", "broader"), _NEIGHBOUR * _shared(one.broader, other.weights)),
        (("broader", "narrower"), _NEIGHBOUR * _shared(one.weights, other.broader)),
        (("related", "similar"), _NEIGHBOUR * _shared(one.similar, other.weights)),
        (("related", "sister"), _SISTER * _shared(one.parents, other.parents)),
    )
    (kind, step), strength = max(routes, key=lambda route: route[1])
    if strength < _FAINT:
        if other.senses[0] in one.lineage:
            (kind, step), strength = ("broader", "broader"), _DISTANT
        elif one.senses[0] in other.lineage:
            (kind, step), strength = ("broader", "narrower"), _DISTANT
    if not strength:
        return None
    if step == "sister":
        parents = sorted(one.parents.keys() & other.parents.keys())
        parent = max(parents, key=lambda concept: one.parents[concept] * other.parents[concept])
        step = f"broader- {wordnet.name(parent)} -narrower"
    return Relation(kind, strength, f"{one.lemma} -{step}- {other.lemma}")


def _shared(one: Mapping[int, float], other: Mapping[int, float]) -> float:
    """Return the weight of the heaviest concept that both have."""
    if common := one.keys() & other.keys():
        return float(max([one[concept] * other[concept] for concept in common]) ** 0.5)
    return 0.0
