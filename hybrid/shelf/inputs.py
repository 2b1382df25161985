"""Reads and analyses the two sides of a search, and any control texts."""

import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from quasiphrase.data.document import Corpus
from quasiphrase.data.forking import meanwhile
from quasiphrase.data.memory import give_back
from quasiphrase.data.storage.manifest import is_index, read_manifest
from quasiphrase.errors import ConfigError, InputError
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.shelf import indexed
from quasiphrase.hybrid.shelf.copies import without_own_copies
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.sentences.corpus import ReadOptions, forget_tables, read_corpus

UNLOAD_FROM = 15_000
"""A search of so many sentences needs the models' memory, and takes far longer than a reload."""
_BOOK_SENTENCES, _BOOK_BYTES = 2000, 200_000
_PLAIN = (".txt", ".md", ".html", ".htm", ".xml", ".epub", ".docx", ".odt")


@dataclass(frozen=True)
class Inputs:
    """What to compare, and how to read each side. A source may be an index."""

    suspect: Sequence[str]
    sources: Sequence[str]
    control: Sequence[str]
    suspect_options: ReadOptions
    source_options: ReadOptions

    def read(self, chores: Sequence[Callable[[], object]] = ()) -> tuple[Corpus, Corpus, Corpus]:
        """Return the suspect, the sources that are files, and the control.

        Books are read on another core while this one does *chores*.
        """
        files = [Path(path) for path in (*self.suspect, *self.sources, *self.control)]
        files = [path for path in files if path not in self._indexes]
        # Other formats may show progress or fetch tools, which a fork must not.
        are_plain = all(path.suffix.lower() in _PLAIN and path.is_file() for path in files)
        if not are_plain or sum(path.stat().st_size for path in files) < _BOOK_BYTES:
            return self._corpora()
        # The pickle is our own, and never leaves the two processes.
        read = meanwhile(lambda: pickle.dumps(self._corpora()), chores)
        return pickle.loads(read) if read else self._corpora()

    def _corpora(self) -> tuple[Corpus, Corpus, Corpus]:
        if not self.sources:
            raise ConfigError("Name at least one source.")
        for path in (*self.suspect, *self.control):
            if is_index(Path(path)):
                raise InputError("is an index, which can only be a source.", path)
        indexed.check_options(self._indexes, self.source_options)
        files = [path for path in self.sources if Path(path) not in self._indexes]
        # A control may be in either side's language, and is always read whole.
        whole = replace(self.source_options, language=None, start=None, end=None, metadata=None)
        return (
            _read(self.suspect, self.suspect_options),
            _read(files, self.source_options) if files else Corpus((), ()),
            _read(self.control, whole) if self.control else Corpus((), ()),
        )

    def analyse(
        self, corpora: Sequence[Corpus], analyser: Analyser, graphs: bool
    ) -> tuple[Text, Text, Text]:
        """Analyse what `read` gave in one pass, and add the indexes to the sources."""
        shelved = sum(read_manifest(index).sentences for index in self._indexes)
        size = shelved + sum(len(corpus.sentences) for corpus in corpora)
        if size > _BOOK_SENTENCES:
            forget_tables()
            give_back()
        suspect, source, control = Text.each(corpora, partial(analyser.analyse, graphs=graphs))
        if size > _BOOK_SENTENCES:
            analyser.models.unload(taggers=size > UNLOAD_FROM)
        if self._indexes:
            source = source.joined(
                indexed.load(self._indexes, suspect, self.source_options, analyser)
            )
        others = without_own_copies(suspect.corpus, source.corpus)
        source = Text(others, source.narrowed(others.documents).analyses)
        if not source.sentences:
            raise InputError("The sources hold no sentence to compare.")
        give_back()
        return suspect, source, control

    @cached_property
    def _indexes(self) -> list[Path]:
        return [Path(path) for path in self.sources if is_index(Path(path))]


def _read(paths: Sequence[str], options: ReadOptions) -> Corpus:
    corpus = read_corpus(paths, options)
    if not corpus.sentences:
        raise InputError("holds no sentence to compare.", ", ".join(paths))
    return corpus
