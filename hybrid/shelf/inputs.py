"""Reads and analyses the two sides of a search, and any control texts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from quasiphrase.data.document import Corpus
from quasiphrase.errors import ConfigError, InputError
from quasiphrase.hybrid.core.sides import Side, join, with_analyses
from quasiphrase.hybrid.shelf import collection, indexed
from quasiphrase.hybrid.shelf.copies import without_own_copies
from quasiphrase.parsers.analysis.service import AnalysisService
from quasiphrase.parsers.sentences.corpus import ReadOptions, read_corpus

UNLOAD_FROM = 15_000
"""A search of so many sentences needs the models' memory, and takes far longer than a reload."""


@dataclass(frozen=True)
class Inputs:
    """What to compare, and how to read each side. A source may be an index."""

    suspect: Sequence[str]
    sources: Sequence[str]
    control: Sequence[str]
    suspect_options: ReadOptions
    source_options: ReadOptions


class Sides(NamedTuple):
    """The analysed texts."""

    suspect: Side
    source: Side
    control: Side | None


class Texts:
    """The inputs as read, so that a bad file is refused before any model loads."""

    def __init__(self, inputs: Inputs) -> None:
        if not inputs.sources:
            raise ConfigError("Name at least one source.")
        for path in (*inputs.suspect, *inputs.control):
            if collection.is_index(Path(path)):
                raise InputError("is an index, which can only be a source.", path)
        self._indexes = [Path(path) for path in inputs.sources if collection.is_index(Path(path))]
        plain = [path for path in inputs.sources if Path(path) not in self._indexes]
        self._options = inputs.source_options
        indexed.check_options(self._indexes, self._options)
        self._suspect = _read(inputs.suspect, inputs.suspect_options)
        self._source = _read(plain, inputs.source_options) if plain else Corpus((), ())
        # A control may be in either side's language, and is always read whole.
        options = replace(inputs.source_options, language=None, start=None, end=None, metadata=None)
        self._control = _read(inputs.control, options) if inputs.control else Corpus((), ())

    def analyse(self, service: AnalysisService) -> Sides:
        """Analyse all sentences in one pass, and fetch those of the indexes."""
        corpora = self._suspect, self._source, self._control
        analyses = service.analyse([s for corpus in corpora for s in corpus.sentences])
        suspect, source, control = with_analyses(corpora, analyses)
        shelved = sum(collection.indexed_sentences(index) for index in self._indexes)
        if len(analyses) + shelved > UNLOAD_FROM:
            service.analyser.unload()
        if self._indexes:
            source = join(source, indexed.load(self._indexes, suspect, self._options, service))
        source = source.narrowed(without_own_copies(suspect.corpus, source.corpus))
        if not source.sentences:
            raise InputError("The sources hold no sentence to compare.")
        return Sides(suspect, source, control if control.sentences else None)


def _read(paths: Sequence[str], options: ReadOptions) -> Corpus:
    corpus = read_corpus(paths, options)
    if not corpus.sentences:
        raise InputError("holds no sentence to compare.", ", ".join(paths))
    return corpus
