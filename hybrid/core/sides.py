"""One side of a search: its sentences, their analyses and where they stand."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, count, islice
from typing import Self

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import Corpus, Sentence
from quasiphrase.hybrid.core.identity import same_files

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
        corpus = replace(
            self.corpus,
            documents=tuple(d for d in self.corpus.documents if d.name not in unwanted),
            sentences=tuple(s for s in self.sentences if s.document not in unwanted),
        )
        return self.narrowed(corpus)

    def narrowed(self, corpus: Corpus) -> Self:
        """Return the side of a *corpus* that has only some of this one's documents."""
        kept = {document.name for document in corpus.documents}
        pairs = zip(self.sentences, self.analyses, strict=True)
        return type(self)(corpus, [analysis for one, analysis in pairs if one.document in kept])


def with_analyses(corpora: Iterable[Corpus], analyses: Iterable[Analysis]) -> list[Side]:
    """Deal out analyses that were made of all the corpora's sentences in one pass."""
    rest = iter(analyses)
    return [Side(corpus, list(islice(rest, len(corpus.sentences)))) for corpus in corpora]


def join(first: Side, second: Side) -> Side:
    """Put two sides together. A file that both have is taken from the first.

    Another text of the same name is numbered.
    """
    names = {document.name for document in first.corpus.documents}
    both = same_files(first.corpus, second.corpus)
    second = second.without(other.name for one, other in both if one.text == other.text)
    one, other = first.corpus, _renamed(second.corpus, names)
    corpus = Corpus(
        one.documents + other.documents,
        one.sentences + other.sentences,
        one.warnings + other.warnings,
    )
    return Side(corpus, list(chain(first.analyses, second.analyses)))


def _renamed(corpus: Corpus, taken: Collection[str]) -> Corpus:
    used = {*taken, *(document.name for document in corpus.documents)}
    names = {
        name: next(free for n in count(2) if (free := f"{name} ({n})") not in used)
        for name in (document.name for document in corpus.documents)
        if name in taken
    }
    return replace(
        corpus,
        documents=tuple(replace(d, name=names.get(d.name, d.name)) for d in corpus.documents),
        sentences=tuple(
            replace(s, document=names[s.document]) if s.document in names else s
            for s in corpus.sentences
        ),
    )
