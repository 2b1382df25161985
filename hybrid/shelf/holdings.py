"""Sources that are read and analysed once, for many searches."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from quasiphrase.data.document import Corpus
from quasiphrase.data.storage.manifest import is_index, read_manifest
from quasiphrase.errors import ConfigError
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.shelf import indexed
from quasiphrase.hybrid.shelf.inputs import Inputs
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.sentences.corpus import ReadOptions, read_corpus

NOTHING = Text(Corpus((), ()), ())


def files_and_indexes(sources: Sequence[str], options: ReadOptions) -> tuple[list[str], list[Path]]:
    """Tell the two apart, and refuse the *options* that cannot apply."""
    if not sources:
        raise ConfigError("Name at least one source.")
    indexes = [Path(path) for path in sources if is_index(Path(path))]
    indexed.check_options(indexes, options)
    return [path for path in sources if Path(path) not in indexes], indexes


class Holdings:
    """Files, folders and indexes. Making it reads the files, and loads no model."""

    def __init__(self, sources: Sequence[str], options: ReadOptions) -> None:
        self.sources, self.options = sources, options
        files, self._indexes = files_and_indexes(sources, options)
        self.indexed = sum(read_manifest(index).sentences for index in self._indexes)
        """How many sentences its indexes hold."""
        self._read = read_corpus(files, options) if files else NOTHING.corpus
        self._files: Text | None = None

    def text(self, analyser: Analyser, graphs: bool, most: int, near: Text = NOTHING) -> Text:
        """Return the files, and *most* indexed sentences: those *near* a text, or a sample."""
        if self._files is None:
            (self._files,) = Text.each([self._read], partial(analyser.analyse, graphs=graphs))
        if not self._indexes:
            return self._files
        return self._files.joined(indexed.load(self._indexes, near, self.options, analyser, most))


@dataclass(frozen=True)
class Analysed(Inputs):
    """The two sides of a search, when both are already in hand."""

    texts: tuple[Text, Text] = (NOTHING, NOTHING)

    def read(self, *_: object, **__: object) -> tuple[Corpus, Corpus, Corpus]:
        """Return what was read before."""
        return self.texts[0].corpus, self.texts[1].corpus, NOTHING.corpus

    def analyse(self, *_: object, **__: object) -> tuple[Text, Text, Text]:
        """Return what was analysed before."""
        return *self.texts, NOTHING
