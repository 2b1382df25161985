"""A contradiction that lies in no one word, as when a phrase gives way to one of opposite sense."""

import math
from collections.abc import Iterator

import numpy as np

from quasiphrase.hybrid.changes.facing import Facing, Floats, Site
from quasiphrase.hybrid.changes.negation import HINTS, PLAIN
from quasiphrase.hybrid.core.profile import Profile

_LEAST_DIFFERENCE = 0.02


def whole_sites(one: Facing, other: Facing) -> Iterator[Site]:
    """Yield the pair as a whole, with the meaning of what each side alone says."""
    sides, views, changed, whole = (one, other), [], [], []
    for side in sides:
        words, tokens = side.side.words, side.tokens
        lacks = np.maximum(1 - side.cosines.max(axis=1)[words], _LEAST_DIFFERENCE)
        shares = lacks**3
        changed.append(shares @ side.side.unit_vectors[words] / max(shares.sum(), np.float32(1e-3)))
        whole.append(side.side.view(_mean_word))
        new = [tokens[word].pos for word in side.content if not side.is_kept(word)]
        kinds = [denial.kind for denial in side.denials if not side.is_kept(denial.word)]
        views.append(
            [
                lacks.sum() / len(lacks),
                lacks.max(),
                *(min(new.count(tag), 2) / 2 for tag in ("NUM", "PROPN", "NOUN", "VERB", "ADJ")),
                any(kind in PLAIN for kind in kinds),
                *(kind in kinds for kind in ("refusal", *HINTS)),
            ]
        )
    counts = [sum(denial.kind in PLAIN for denial in side.denials) for side in sides]
    evidence = [
        *(value for both in zip(*views, strict=True) for value in sorted(both)),
        *(float(a @ b) / max(math.sqrt((a @ a) * (b @ b)), 1e-6) for a, b in (changed, whole)),
        bool(counts[0]) != bool(counts[1]),
        min(counts) > 0,
    ]
    denied = [bool(side.denied_in_graph) for side in sides]
    yield Site(None, (), (), evidence, [denied[0] != denied[1], all(denied)], [*changed, *whole])


def _mean_word(side: Profile) -> Floats:
    return side.unit_vectors[side.words].mean(axis=0)
