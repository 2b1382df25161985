"""Recasts each language's tree in Universal Dependencies' shape, where content words are heads.

That shape is nearer to AMR, and lets what the parser learns in English serve other languages.
"""

from collections.abc import Sequence
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from quasiphrase.data.analysis import Token
from quasiphrase.data.runs import Ints

Bits = NDArray[np.uint64]

RENAMED = MappingProxyType(
    {
        # spaCy's English labels
        "dobj": "obj",
        "dative": "iobj",
        "nsubjpass": "nsubj:pass",
        "auxpass": "aux:pass",
        "relcl": "acl:relcl",
        "poss": "nmod:poss",
        "neg": "advmod",
        "npadvmod": "obl",
        "oprd": "xcomp",
        "acomp": "xcomp",
        "attr": "xcomp",
        # French
        "obl:mod": "obl",
        "obl:arg": "obl",
        "aux:tense": "aux",
        "expl:subj": "expl",
        # German TIGER
        "sb": "nsubj",
        "oa": "obj",
        "da": "iobj",
        "mo": "advmod",
        "ng": "advmod",
        "ag": "nmod",
        "rc": "acl:relcl",
        "oc": "xcomp",
        "pd": "xcomp",
        "cd": "cc",
        "cj": "conj",
        "cp": "mark",
        "pm": "mark",
        "svp": "prt",
        "pnc": "compound",
        "app": "appos",
    }
)
TIGER_KERNEL = MappingProxyType({"DET": "det", "ADJ": "amod", "NUM": "nummod"})
NOMINAL = frozenset({"NOUN", "PROPN", "PRON", "NUM"})
FARTHEST_KIN = 3


def universal_tree(tokens: Sequence[Token]) -> tuple[list[int], list[str]]:
    """Return each token's head (-1 for the root) and relation."""
    heads = [token.head for token in tokens]
    relations = [RENAMED.get(token.dep, token.dep) for token in tokens]

    def promote(child: int, relation: str, demoted_to: str) -> None:
        parent = heads[child]
        for other, head in enumerate(heads):
            if head == parent:
                heads[other] = child
        heads[child], relations[child] = heads[parent], relation
        heads[parent], relations[parent] = child, demoted_to

    for index, token in enumerate(tokens):
        parent = heads[index]
        if parent < 0 or parent != token.head:
            continue
        is_object = token.dep in ("pobj", "pcomp") or (token.dep == "nk" and token.pos in NOMINAL)
        if is_object and tokens[parent].pos in ("ADP", "SCONJ"):
            above = heads[parent]
            relation = "nmod" if above >= 0 and tokens[above].pos in NOMINAL else "obl"
            if tokens[parent].dep in ("agent", "sbp"):
                relation = "obl:agent"
            promote(index, "advcl" if token.dep == "pcomp" else relation, "case")
        elif token.dep in ("acomp", "attr", "pd") and tokens[parent].lemma in ("be", "sein"):
            promote(index, relations[parent], "cop")
        elif token.dep == "oc" and tokens[parent].pos == "AUX":
            promote(index, relations[parent], "aux")
        elif token.dep == "nk":
            relations[index] = TIGER_KERNEL.get(token.pos, "compound")
    _flatten_coordination(heads, relations)
    return heads, relations


def _flatten_coordination(heads: list[int], relations: list[str]) -> None:
    """Hang every conjunct on the first, and each conjunction on the conjunct that it precedes."""
    for index, relation in enumerate(relations):
        if relation == "conj" and heads[index] >= 0 and relations[heads[index]] == "cc":
            heads[index] = heads[heads[index]]
    for index, relation in enumerate(relations):
        if relation == "cc" and heads[index] < index:
            later = range(index + 1, len(heads))
            conjuncts = (i for i in later if heads[i] == heads[index] and relations[i] == "conj")
            heads[index] = next(conjuncts, heads[index])
    for index, relation in enumerate(relations):
        head = heads[index]
        if relation == "conj" and head >= 0 and relations[head] == "conj" and heads[head] >= 0:
            heads[index] = heads[head]


def steps_up(heads: Sequence[int]) -> Ints:
    """Return, for tokens i and j, the steps from i up to their nearest common ancestor.

    Roots count as children of one shared ancestor.
    """
    given, places = np.array(heads), np.arange(len(heads))
    lines = lineages(np.where(given < 0, places, given), places)
    return steps_between(lines[:, None], lines)


def lineages(heads: Ints, places: Ints) -> Bits:
    """Return a row of bits for each token, set at its own place and at those of its ancestors.

    The tokens may be of many sentences. A root is its own head, and *places* count in a sentence.
    """
    last = int(places.max())
    lines = np.zeros((len(heads), last // 64 + 1), np.uint64)
    lines[np.arange(len(heads)), places // 64] = np.uint64(1) << (places % 64).astype(np.uint64)
    for _ in range(last.bit_length()):  # Each round doubles the steps that it has climbed.
        lines |= lines.take(heads, axis=0)
        heads = heads[heads]
    return lines


def steps_between(one: Bits, other: Bits) -> Ints:
    """Return the steps up from tokens to where they meet others, given the `lineages` of both."""
    return np.bitwise_count(one & ~other).sum(axis=-1, dtype=np.int64)
