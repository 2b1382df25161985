"""One sentence of a pair, as the account of changes reads it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import Sentence
from quasiphrase.graphs.negation import NEGATORS, NOT_ONLY
from quasiphrase.hybrid.changes.negation import negators
from quasiphrase.hybrid.core.pair import WordLink
from quasiphrase.hybrid.core.profile import Profile

# Taggers call these adverbs or adjectives, but to list them as kept or dropped tells nothing.
_NOT_CONTENT = NOT_ONLY | frozenset(
    "also so then thus too as such very just now there here when where how why other own".split()  # noqa: SIM905
)


@dataclass(frozen=True)
class Change:
    """One statement about a pair, with the tokens of each side that it rests on."""

    kind: str
    """kept, replaced, generalised, narrowed, reversed, negated, actors, added or dropped."""
    text: str
    suspect: tuple[int, ...] = ()
    source: tuple[int, ...] = ()


class Linked(Profile):
    """A sentence with its links to the other, and the roles and negations of its words."""

    def __init__(
        self, sentence: Sentence, analysis: Analysis, links: Iterable[tuple[int, int, WordLink]]
    ) -> None:
        super().__init__(analysis)
        self._sentence = sentence
        self.partners: dict[int, dict[int, WordLink]] = {}
        """For each linked word, its counterparts, the strongest first."""
        for own, other, link in sorted(links, key=lambda each: -each[2].strength):
            self.partners.setdefault(own, {})[other] = link
        self.knows_negation = analysis.language in NEGATORS and analysis.has_tree
        self.negators = self.view(negators)
        empty = _NOT_CONTENT | NEGATORS.get(self.language, frozenset())
        self.content = [
            index
            for index, token in enumerate(self.tokens)
            if token.is_content and token.text.lower() not in empty
        ]
        """The words that carry its content."""
        self.edges = self.tree.word_edges() if self.tree else []
        """Head, role and dependant, as token indexes. Active and passive agree."""
        self._below: dict[int, list[tuple[str, int]]] = {}
        for head, role, word in self.edges:
            self._below.setdefault(head, []).append((role, word))

    def dependants(self, head: int, *roles: str) -> list[int]:
        """Return the words that stand in one of *roles* to *head*."""
        return [word for role, word in self._below.get(head, ()) if role in roles]

    def is_person(self, word: int) -> bool:
        """Whether *word* is a personal pronoun."""
        return self.tokens[word].pos == "PRON" and "Person=" in self.tokens[word].morph

    def quoted(self, words: Sequence[int]) -> str:
        """Quote the text as printed, from the first of *words* to the last."""
        span = self.tokens[min(words)].start, self.tokens[max(words)].end
        start, end = self._sentence.original_span(span)
        return f"“{' '.join(self._sentence.text[start:end].split())}”"


def listed(items: Iterable[str], most: int, separator: str = ", ") -> str:
    """Join up to *most* distinct items as prose, and count the rest.

    >>> listed("abcd", 2)
    'a, b and 2 more'
    """
    distinct = list(dict.fromkeys(items))
    if len(distinct) > most + 1:
        distinct[most:] = [f"{len(distinct) - most} more"]
    return " and ".join(filter(None, [separator.join(distinct[:-1]), distinct[-1]]))
