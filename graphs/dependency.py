"""Dependency trees as graphs of content words, in which active and passive agree.

Three sets of labels are read: spaCy's English, Universal Dependencies, and TIGER for German.
"""

from collections.abc import Sequence

from quasiphrase.errors import InputError
from quasiphrase.graphs.graph import Attribute, Edge, Graph
from quasiphrase.graphs.negation import PARTICLES

_CONTENT_TAGS = frozenset({"NOUN", "PROPN", "VERB", "ADJ", "ADV", "NUM", "X"})
_RELATIONS_BY_ROLE = {
    "agent": "nsubj csubj sb obl:agent agent sbp",
    "patient": "dobj obj oa oa2 og nsubjpass csubjpass nsubj:pass csubj:pass",
    "recipient": "dative iobj da",
    "complement": "ccomp xcomp oc attr acomp oprd pd",
    "clause": "advcl acl relcl rc parataxis par",
    "conjunct": "conj cj cd",
    "oblique": "prep pobj pcomp obl nmod poss npadvmod op mnr ag pg",
}
_ROLES = {name: role for role, names in _RELATIONS_BY_ROLE.items() for name in names.split()}
_AGENT_PHRASES = frozenset({"agent", "obl:agent", "sbp"})
_PASSIVE_MARKS = _AGENT_PHRASES | {"auxpass", "aux:pass", "nsubjpass", "nsubj:pass"}
_RELATIVE_CLAUSES = frozenset({"relcl", "acl:relcl", "rc"})
_CORE_ROLES = frozenset({"agent", "patient", "recipient"})
_BY = frozenset({"by", "par", "por", "pelo", "pela", "pelos", "pelas", "da", "von", "durch"})
_RELATIVE_PRONOUNS = frozenset(
    "who whom which that qui que lequel qual che quien der welcher".split()  # noqa: SIM905
)


def dependency_graph(
    lemmas: Sequence[str], tags: Sequence[str], relations: Sequence[str], heads: Sequence[int]
) -> Graph:
    """Return the graph of a tagged sentence. A root's head is -1 or its own index.

    Nodes are content words, and pronouns in a core role; each node's span is its token,
    ``(i, i + 1)``. Roles are ``agent``, ``patient``, ``recipient``, ``complement``, ``clause``,
    ``conjunct``, ``oblique`` and ``modifier``. Negation is the attribute ``polarity -``.
    """
    if not len(lemmas) == len(tags) == len(relations) == len(heads) > 0:
        raise InputError("a dependency tree needs a lemma, tag, relation and head for each word")
    if max(heads) >= len(heads):
        raise InputError("a word's head lies outside its sentence")
    tree = _Tree(lemmas, tags, relations, heads)
    tree.lower_german_auxiliaries()
    tree.undo_passives()
    return tree.graph()


class _Tree:
    """A tree that is rewritten in place."""

    def __init__(
        self,
        lemmas: Sequence[str],
        tags: Sequence[str],
        relations: Sequence[str],
        heads: Sequence[int],
    ) -> None:
        self.words = range(len(lemmas))
        self.lemmas, self.tags = [lemma.lower() for lemma in lemmas], tags
        self.relations = [relation.lower() for relation in relations]
        self.heads = [-1 if head == word or head < 0 else head for word, head in enumerate(heads)]
        self.children: list[list[int]] = [[] for _ in self.words]
        for word, head in enumerate(self.heads):
            if head >= 0:
                self.children[head].append(word)
        self.roles = [
            _ROLES.get(relation) or _ROLES.get(relation.partition(":")[0], "modifier")
            for relation in self.relations
        ]

    def lower_german_auxiliaries(self) -> None:
        """TIGER hangs a verb from its auxiliary. Put the verb on top, as the other schemes do."""
        for verb in self.words:
            while self.relations[verb] == "oc" and self.tags[verb] == "VERB":
                auxiliary = self.heads[verb]
                if auxiliary < 0 or self.tags[auxiliary] != "AUX" or self.heads[auxiliary] == verb:
                    break
                self._change_places(verb, auxiliary)

    def _change_places(self, verb: int, auxiliary: int) -> None:
        above = self.heads[verb] = self.heads[auxiliary]
        if above >= 0:
            self.children[above][self.children[above].index(auxiliary)] = verb
        moved = [auxiliary, *(child for child in self.children[auxiliary] if child != verb)]
        for child in moved:
            self.heads[child] = verb
        self.children[verb] += moved
        self.children[auxiliary] = []
        self.relations[verb], self.roles[verb] = self.relations[auxiliary], self.roles[auxiliary]
        # "werden" also forms the future, whose verb is seldom without an object.
        has_object = any(self.relations[child] == "oa" for child in self.children[verb])
        passive = self.lemmas[auxiliary] == "werden" and not has_object
        self.relations[auxiliary] = "aux:pass" if passive else "aux"
        self.roles[auxiliary] = "modifier"

    def undo_passives(self) -> None:
        """Make a passive verb's subject its patient, and its "by" phrase its agent."""
        for verb, children in enumerate(self.children):
            relations = [self.relations[child] for child in children]
            if _PASSIVE_MARKS.isdisjoint(relations):
                continue
            for child, relation in zip(children, relations, strict=True):
                if relation in ("nsubj", "csubj", "sb"):
                    self.roles[child] = "patient"
                elif _AGENT_PHRASES.isdisjoint(relations):
                    phrase = [child, *self.children[child]]
                    if self.tags[verb] == "VERB" and any(map(self._is_by, phrase)):
                        self.roles[child] = "agent"

    def _is_by(self, word: int) -> bool:
        return self.tags[word] == "ADP" and self.lemmas[word].partition(" ")[0] in _BY

    def _is_node(self, word: int) -> bool:
        if self.lemmas[word] in PARTICLES and self.tags[word] not in ("NOUN", "PROPN"):
            return False
        if self.tags[word] == "PRON":
            return self._attachment(word)[1] in _CORE_ROLES and self._antecedent(word) < 0
        # A copula that heads its clause is all that holds the clause together.
        heads_clause = self.tags[word] == "AUX" and bool(self.children[word])
        return self.tags[word] in _CONTENT_TAGS or heads_clause

    def _antecedent(self, word: int) -> int:
        """Return the noun that a relative pronoun stands for, or -1."""
        verb = self.heads[word]
        is_relative = self.lemmas[word] in _RELATIVE_PRONOUNS and verb >= 0
        return self.heads[verb] if is_relative and self.relations[verb] in _RELATIVE_CLAUSES else -1

    def _attachment(self, word: int) -> tuple[int, str]:
        """Return the head and role of *word*, looking through a preposition or conjunction."""
        head, role = self.heads[word], self.roles[word]
        if head >= 0 and self.tags[head] in ("ADP", "CCONJ") and self.heads[head] >= 0:
            role = "oblique" if self.roles[head] == "modifier" else self.roles[head]
            head = self.heads[head]
        return head, role

    def graph(self) -> Graph:
        """Keep the content words, each joined to the nearest one above it."""
        kept = [word for word in self.words if self._is_node(word)] or [0]
        nodes = {word: node for node, word in enumerate(kept)}
        edges: list[Edge] = []
        attributes: list[Attribute] = []
        tops = []
        for word in self.words:
            head, role = self._attachment(word)
            for _ in self.words:  # Bounded, since a damaged tree may have a cycle.
                if head < 0 or head in nodes:
                    break
                head = self.heads[head]
            if head not in nodes or head == word:
                tops += [nodes[word]] if word in nodes else []
            elif word in nodes:
                edges.append((nodes[head], role, nodes[word]))
            elif self.lemmas[word] in PARTICLES:
                attributes.append((nodes[head], "polarity", "-"))
            elif (noun := self._antecedent(word)) in nodes and role in _CORE_ROLES:
                edges.append((nodes[head], role, nodes[noun]))
        root = tops[0] if tops else 0
        edges += [(root, "conjunct", top) for top in tops[1:]]
        concepts = tuple(self.lemmas[word] for word in kept)
        spans = tuple((word, word + 1) for word in kept)
        return Graph(concepts, tuple(edges), tuple(dict.fromkeys(attributes)), root, spans)
