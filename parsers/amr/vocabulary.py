"""What the parser remembers of its training graphs, and how it numbers things."""

from bisect import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from quasiphrase.parsers.amr.words import Origin

MOST_CANDIDATES = 10
MOST_NODES_A_WORD = 5
SHARE_STEPS = (1e-9, 0.05, 0.15, 0.35, 0.6, 0.85)
SEEN_STEPS = (1, 3, 10)
FREQUENCY_STEPS = (1, 2, 4, 10, 40)
PRIORS = (len(SHARE_STEPS) + 1) * (len(SEEN_STEPS) + 1)
_ORIGINS = len(Origin) + 1
_SUREST = frozenset({Origin.NUMBER, Origin.NAME, Origin.PHRASE, Origin.LEMMA})
CANDIDATE_TRAITS = _ORIGINS + 2 * PRIORS + len(FREQUENCY_STEPS) + 1
TOTAL = ""
"""The key under which a word's memory counts the word itself."""
SILENT = " "
"""The key under which it counts the times that the word gave no node."""
LIGHT_SHARE = 0.15
_Traits = tuple[int, int, int, int]
"""The numbers that describe a candidate label to the network."""
_REMEMBERED = Origin.REMEMBERED


@dataclass(frozen=True)
class Vocabulary:
    """In each numbered list, place 0 stands for anything unknown."""

    words: Sequence[str]
    tags: Sequence[str]
    relations: Sequence[str]
    concepts: Sequence[str]
    roles: Sequence[str]
    literals: Sequence[str]
    """Labels that any word may take. Place 0 means that the word has no more nodes."""
    memory: Mapping[str, Mapping[str, int]]
    """For ``lemma`` and ``lemma/TAG``, how often it gave each label."""
    frequencies: Mapping[str, int]

    @cached_property
    def numbers(self) -> dict[str, dict[str, int]]:
        """For each list, the place of each item."""
        names = ("words", "tags", "relations", "concepts", "roles", "literals")
        return {name: {item: i for i, item in enumerate(getattr(self, name))} for name in names}

    def candidates(
        self, gloss: str, pos: str, proposals: Mapping[str, Origin]
    ) -> dict[str, _Traits]:
        """Return a word's likeliest labels, in order."""
        general, specific = self.memory.get(gloss, {}), self.memory.get(f"{gloss}/{pos}", {})
        seen, seen_so = general.get(TOTAL, 0), specific.get(TOTAL, 0)
        least, frequencies = max(1, 0.02 * seen), self.frequencies
        origins = {
            label: _REMEMBERED for label, uses in general.items() if uses >= least and label.strip()
        }
        origins.update(proposals)

        # Counts are negated, so that the commonest sort first. Ties keep their order.
        given, anywhere = general.get, frequencies.get
        ranked = [
            (origin not in _SUREST, -given(label, 0), origin, -anywhere(label, 0), place, label)
            for place, (label, origin) in enumerate(origins.items())
        ]
        ranked.sort()
        prior = _ORIGINS + bisect(SEEN_STEPS, seen)
        prior_so = _ORIGINS + PRIORS + bisect(SEEN_STEPS, seen_so)
        stride = len(SEEN_STEPS) + 1
        return {
            label: (
                origin,
                prior + stride * bisect(SHARE_STEPS, -uses / (seen or 1)),
                prior_so + stride * bisect(SHARE_STEPS, specific.get(label, 0) / (seen_so or 1)),
                _ORIGINS + 2 * PRIORS + bisect(FREQUENCY_STEPS, -frequency),
            )
            for _, uses, origin, frequency, _, label in ranked[:MOST_CANDIDATES]
        }

    def is_light(self, gloss: str, pos: str) -> bool:
        """Whether AMR often gives this word no node, as with the verb of ``take a walk``."""
        counts = self.memory.get(f"{gloss}/{pos}") or self.memory.get(gloss, {})
        silent = counts.get(SILENT, 0)
        return silent >= 3 and silent >= LIGHT_SHARE * counts[TOTAL]
