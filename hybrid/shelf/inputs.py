"""Reads and analyses the two sides of a search, and any control texts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path

from quasiphrase.data.document import Corpus
from quasiphrase.data.forking import meanwhile
from quasiphrase.data.memory import give_back
from quasiphrase.data.storage import codec
from quasiphrase.data.storage.cache import Cache
from quasiphrase.data.storage.manifest import is_index, read_manifest
from quasiphrase.errors import ConfigError, InputError
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.shelf import indexed
from quasiphrase.hybrid.shelf.copies import without_own_copies
from quasiphrase.hybrid.shelf.readings import Side, packed, unpacked
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.sentences.corpus import ReadOptions, forget_tables

UNLOAD_FROM = 15_000
"""A search of so many sentences needs the models' memory, and takes far longer than a reload."""
_BOOK_SENTENCES, _BOOK_BYTES = 2000, 200_000


@dataclass(frozen=True)
class Inputs:
    """What to compare, and how to read each side. A source may be an index."""

    suspect: Sequence[str]
    sources: Sequence[str]
    control: Sequence[str]
    suspect_options: ReadOptions
    source_options: ReadOptions

    def read(
        self, cache: Cache | None = None, chores: Sequence[Callable[[], object]] = ()
    ) -> Sequence[Corpus]:
        """Return the suspect, the sources that are files, and the control.

        Books that the *cache* lacks are read on another core while this one does *chores*.
        """
        sides = self._sides()
        keys = [side.key() if cache else None for side in sides]
        saved = cache.get(filter(None, keys)) if cache else {}
        unread = [side for side, key in zip(sides, keys, strict=True) if key not in saved]
        is_long = sum(side.size or 0 for side in sides) >= _BOOK_BYTES
        fresh, corpora = iter(_read(unread, chores if is_long else ())), []
        for side, key in zip(sides, keys, strict=True):
            corpora.append(unpacked(saved[key]) if key in saved else next(fresh))
            # A file that was saved again meanwhile may have been read as either version.
            if cache and key and key not in saved and key == side.key():
                cache.put({key: packed(corpora[-1])})
        return corpora

    def _sides(self) -> list[Side]:
        if not self.sources:
            raise ConfigError("Name at least one source.")
        for path in (*self.suspect, *self.control):
            if is_index(Path(path)):
                raise InputError("is an index, which can only be a source.", path)
        indexed.check_options(self._indexes, self.source_options)
        files = [path for path in self.sources if Path(path) not in self._indexes]
        # A control may be in either side's language, and is always read whole.
        whole = replace(self.source_options, language=None, start=None, end=None, metadata=None)
        return [
            Side(self.suspect, self.suspect_options),
            Side(files, self.source_options),
            Side(self.control, whole),
        ]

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
        if size > UNLOAD_FROM:
            analyser.models.unload()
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


def _read(sides: Sequence[Side], chores: Sequence[Callable[[], object]]) -> list[Corpus]:
    sizes = [side.size for side in sides]
    # If a fork fails, the files are read again here. A pipe would then be empty.
    if any(sizes) and None not in sizes:
        read = meanwhile(lambda: codec.pack([packed(side.read()) for side in sides]), chores)
        if read:
            return list(map(unpacked, codec.unpack(read)))
    return [side.read() for side in sides]
