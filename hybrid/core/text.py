"""One side of a search: its sentences, their analyses and where they stand."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import count, islice
from typing import Self

from quasiphrase.data.analysis import Analysis, Utterance
from quasiphrase.data.document import Corpus, Document, Sentence
from quasiphrase.data.fingerprint import fingerprint
from quasiphrase.hybrid.core.identity import same_files
from quasiphrase.parsers.encoders.prompts import Role
from quasiphrase.parsers.sentences.corpus import sentence_from_text, sentences_from_texts

_DOCUMENT_STRIDE = 1 << 32

Analyse = Callable[[Sequence[Sentence]], Sequence[Analysis]]


class Text:
    """A corpus with an analysis of each sentence, or the means to make them when first needed."""

    def __init__(
        self, corpus: Corpus, analyses: Sequence[Analysis] | Analyse, role: Role = "sentence"
    ) -> None:
        """*role* is its part in a search, for which a baseline's encoder may have a prompt."""
        self.corpus, self.sentences, self.role = corpus, corpus.sentences, role
        self._analyses = analyses

    @classmethod
    def of_records(
        cls,
        ids: Iterable[str],
        texts: Iterable[str],
        language: str,
        analyse: Analyse,
        role: Role = "sentence",
    ) -> Self:
        """Take each of a dataset's texts as a document of one sentence."""
        records = tuple(Document(i, text, language) for i, text in zip(ids, texts, strict=True))
        # Published corpora have empty records, which judgements may still name.
        named = [(record.name, record.text.strip() or ".") for record in records]
        if role == "sentence":
            units = [sentence_from_text(text, language, name) for name, text in named]
        else:  # A search's texts share their habits of spelling, as a file's records do.
            units = list(sentences_from_texts(named, language))
        return cls(Corpus(records, tuple(units)), analyse, role)

    @classmethod
    def each(cls, corpora: Sequence[Corpus], analyse: Analyse) -> list[Self]:
        """Analyse several corpora in one pass."""
        rest = iter(analyse([sentence for corpus in corpora for sentence in corpus.sentences]))
        return [cls(corpus, list(islice(rest, len(corpus.sentences)))) for corpus in corpora]

    def __len__(self) -> int:
        return len(self.sentences)

    @cached_property
    def analyses(self) -> Sequence[Analysis]:
        """One for each sentence."""
        return self._analyses(self.sentences) if callable(self._analyses) else self._analyses

    @cached_property
    def ids(self) -> list[str]:
        """The name of each document."""
        return [document.name for document in self.corpus.documents]

    @cached_property
    def texts(self) -> list[str]:
        """Each document as it was given."""
        return [document.text for document in self.corpus.documents]

    @cached_property
    def utterances(self) -> list[Utterance]:
        """Each sentence as it is analysed."""
        return [Utterance(sentence.clean, sentence.language) for sentence in self.sentences]

    @cached_property
    def language(self) -> str:
        """That of most of its sentences."""
        return Counter(sentence.language for sentence in self.sentences).most_common(1)[0][0]

    @cached_property
    def fingerprint(self) -> str:
        """Stands for what it says, without analysing it."""
        return fingerprint(self.ids, self.texts, self.utterances, self.role)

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

    def only(self, indexes: Sequence[int]) -> Self:
        """Return the same documents with just some of their sentences."""
        corpus = replace(self.corpus, sentences=tuple(self.sentences[i] for i in indexes))
        return type(self)(corpus, [self.analyses[index] for index in indexes])

    def narrowed(self, documents: Iterable[Document]) -> Self:
        """Return just some of its documents."""
        kept = {document.name: document for document in documents}
        own = self.only([i for i, one in enumerate(self.sentences) if one.document in kept])
        return type(self)(replace(own.corpus, documents=tuple(kept.values())), own.analyses)

    def joined(self, second: Self) -> Self:
        """Return this text and then the documents of another, under their `names_after` it."""
        names = names_after(self.corpus, second.corpus)
        kept = second.narrowed(one for one in second.corpus.documents if one.name in names)
        first, later = self.corpus, _renamed(kept.corpus, names)
        parts = first.documents + later.documents, first.sentences + later.sentences
        corpus = Corpus(*parts, first.warnings + later.warnings)
        return type(self)(corpus, [*self.analyses, *kept.analyses])


def names_after(one: Corpus, other: Corpus) -> dict[str, str]:
    """Return the name of each of the *other*'s documents that stays when it follows *one*.

    A file that both have is taken from the first. Another text of the same name is numbered.
    """
    twice = {later.name for first, later in same_files(one, other) if first.text == later.text}
    taken = {document.name for document in one.documents}
    names = {each.name: each.name for each in other.documents if each.name not in twice}
    used = {*taken, *names}
    for name in taken.intersection(names):
        names[name] = next(free for n in count(2) if (free := f"{name} ({n})") not in used)
    return names


def _renamed(corpus: Corpus, names: Mapping[str, str]) -> Corpus:
    return replace(
        corpus,
        documents=tuple(one.with_facts(name=names[one.name]) for one in corpus.documents),
        sentences=tuple(
            one if (name := names[one.document]) == one.document else replace(one, document=name)
            for one in corpus.sentences
        ),
    )
