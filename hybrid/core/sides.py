"""One side of a search: its sentences, their analyses and where they stand."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice
from typing import Self

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import Corpus, Sentence

_DOCUMENT_STRIDE = 1 << 32


@dataclass(frozen=True)
class Side:
    """A corpus, with one analysis for each of its sentences."""

    corpus: Corpus
    analyses: Sequence[Analysis] = field(repr=False)

    @property
    def sentences(self) -> tuple[Sentence, ...]:
        """The sentences, in reading order."""
        return self.corpus.sentences

    @cached_property
    def addresses(self) -> list[int]:
        """For each sentence, a number that differs by 1 from a neighbour's.

        Documents lie so far apart that no step leads from one into another.
        """
        numbers: dict[str, int] = {}
        return [
            numbers.setdefault(sentence.document, len(numbers)) * _DOCUMENT_STRIDE
            + sentence.position
            for sentence in self.sentences
        ]

    @cached_property
    def at(self) -> dict[int, int]:
        """The index of the sentence at each address."""
        return {address: index for index, address in enumerate(self.addresses)}

    def has_neighbours(self, index: int) -> bool:
        """Whether a sentence's document has any other."""
        return self.sentences[index].position > 0 or self.addresses[index] + 1 in self.at

    def without(self, documents: Iterable[str]) -> Self:
        """Return this side less the named documents."""
        unwanted = set(documents)
        if not unwanted:
            return self
        kept = [i for i, sentence in enumerate(self.sentences) if sentence.document not in unwanted]
        corpus = replace(
            self.corpus,
            documents=tuple(d for d in self.corpus.documents if d.name not in unwanted),
            sentences=tuple(self.sentences[index] for index in kept),
        )
        return type(self)(corpus, [self.analyses[index] for index in kept])


def with_analyses(corpora: Iterable[Corpus], analyses: Iterable[Analysis]) -> list[Side]:
    """Deal out analyses that were made of all the corpora's sentences in one pass."""
    rest = iter(analyses)
    return [Side(corpus, list(islice(rest, len(corpus.sentences)))) for corpus in corpora]


def join(first: Side, second: Side) -> Side:
    """Put two sides together. A document that both have is taken from the first."""
    second = second.without(document.name for document in first.corpus.documents)
    one, other = first.corpus, second.corpus
    corpus = Corpus(
        one.documents + other.documents,
        one.sentences + other.sentences,
        one.warnings + other.warnings,
    )
    return Side(corpus, list(chain(first.analyses, second.analyses)))
