"""A shelf that waits in a temporary file, to be fetched a document at a time."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from weakref import WeakValueDictionary

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import Corpus, Document, Sentence
from quasiphrase.data.storage.scratch import Scratch
from quasiphrase.hybrid.core.text import Analyse, Text, names_after
from quasiphrase.hybrid.shelf import indexed
from quasiphrase.hybrid.shelf.holdings import files_and_indexes
from quasiphrase.hybrid.shelf.shelved import shelved, unshelved
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.sentences.corpus import ReadOptions, iter_corpus

MOST_HELD = 40_000
"""About as many sentences as are fetched at once."""


@dataclass(frozen=True)
class Volume:
    """One document, and the means to fetch the rest of it."""

    document: Document
    size: int
    """In sentences."""
    sentences: Callable[[], tuple[Sentence, ...]]
    alive: WeakValueDictionary[tuple[str, int], Analysis]
    """The shelf's analyses that are in memory, by document and place."""
    analyses: Callable[[], Sequence[Analysis]] = tuple

    @property
    def name(self) -> str:
        """That of its document."""
        return self.document.name

    def corpus(self) -> Corpus:
        """Fetch its text and sentences."""
        sentences = self.sentences()
        if sentences and sentences[0].document != self.name:
            sentences = tuple(replace(one, document=self.name) for one in sentences)
        return Corpus((unshelved(self.document),), sentences)

    def text(self) -> Text:
        """Fetch all of it. An analysis that a match has kept alive is not held twice."""
        corpus, analyses = self.corpus(), enumerate(self.analyses())
        return Text(corpus, [self.alive.setdefault((self.name, n), one) for n, one in analyses])


class Stacks:
    """Files, folders and indexes. Making it reads the files one by one, and loads no model."""

    def __init__(self, sources: Sequence[str], options: ReadOptions) -> None:
        self.sources, self.options = sources, options
        files, self._indexes = files_and_indexes(sources, options)
        # Apart, since a result keeps its documents long after the rest is needed.
        self._documents, self._rest = Scratch(), Scratch()
        self._alive = WeakValueDictionary[tuple[str, int], Analysis]()
        self._files, self._warnings = list[Volume](), list[str]()
        for corpus in iter_corpus(files, options) if files else ():
            self._files += map(self._put, corpus.separated())
            self._warnings += corpus.warnings

    def volumes(self, analyser: Analyser, graphs: bool) -> tuple[list[Volume], list[str]]:
        """Analyse the files and read the indexes. Return every document, and any warnings."""
        analyse = partial(analyser.analyse, graphs=graphs)
        files = [one for lot in in_lots(self._files) for one in self._analysed(lot, analyse)]
        if not self._indexes:
            return files, list(self._warnings)
        from quasiphrase.hybrid.shelf.loading import read_shards  # Arrow is slow to import.

        shards, notes = read_shards(self._indexes, (), analyser, sys.maxsize, self._put_shard)
        stored = [volume for shard in shards for volume in shard]
        later = indexed.described(_listed(stored, notes), self._indexes, self.options)
        names = names_after(_listed(files), later)
        stored = [
            replace(volume, document=document.with_facts(name=names[document.name]))
            for volume, document in zip(stored, later.documents, strict=True)
            if document.name in names
        ]
        return files + stored, [*self._warnings, *later.warnings]

    def _put(self, corpus: Corpus) -> Volume:
        (document,) = corpus.documents
        fetch = self._documents.put(document)
        light = shelved(document, lambda name: getattr(fetch(), name))
        return Volume(light, len(corpus.sentences), self._rest.put(corpus.sentences), self._alive)

    def _analysed(self, lot: Sequence[Volume], analyse: Analyse) -> list[Volume]:
        texts = Text.each([volume.corpus() for volume in lot], analyse)
        return list(map(self._with_analyses, lot, texts))

    def _put_shard(self, shard: Text) -> list[Volume]:
        texts = Text.each(shard.corpus.separated(), lambda _: shard.analyses)
        return [self._with_analyses(self._put(text.corpus), text) for text in texts]

    def _with_analyses(self, volume: Volume, text: Text) -> Volume:
        return replace(volume, analyses=self._rest.put(text.analyses))


def in_lots(volumes: Iterable[Volume]) -> Iterator[list[Volume]]:
    """Yield them in order, as many at a time as may be held."""
    lot, size = list[Volume](), 0
    for volume in volumes:
        if lot and size + volume.size > MOST_HELD:
            yield lot
            lot, size = [], 0
        lot.append(volume)
        size += volume.size
    if lot:
        yield lot


def _listed(volumes: Iterable[Volume], warnings: tuple[str, ...] = ()) -> Corpus:
    return Corpus(tuple(volume.document for volume in volumes), (), warnings)
