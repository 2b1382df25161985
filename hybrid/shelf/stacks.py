"""A shelf whose analyses stay in its indexes or the cache until they are asked for."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from weakref import WeakValueDictionary

import numpy as np

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import Corpus, Document, Sentence
from quasiphrase.data.storage import rows
from quasiphrase.data.storage.manifest import read_manifest
from quasiphrase.data.storage.shards import ShardReader
from quasiphrase.hybrid.shelf.compatibility import check_encoder, notes_on
from quasiphrase.hybrid.shelf.loading import named_documents, read_rows
from quasiphrase.parsers.analysis.analyser import Analyser

Wording = tuple[str, str]


class Stacks:
    """The texts of some indexes, and the way to any sentence's analysis."""

    def __init__(self, folders: Sequence[Path], analyser: Analyser, graphs: bool) -> None:
        self._analyser, self._graphs = analyser, graphs
        self._names: dict[ShardReader, dict[int, str]] = {}
        self._places: dict[Wording, tuple[ShardReader, int]] = {}
        # A match keeps its analyses alive. A second copy of them would be a waste.
        self._alive: WeakValueDictionary[Wording, Analysis] = WeakValueDictionary()
        documents, sentences = list[Document](), list[Sentence]()
        warnings, taken = list[str](), set[str]()
        for folder in {folder.resolve(): folder for folder in folders}.values():
            manifest = read_manifest(folder)
            check_encoder(folder, manifest, analyser)
            warnings += notes_on(folder, manifest, analyser)
            for reader in (ShardReader(folder, shard) for shard in manifest.shards):
                names = self._names[reader] = named_documents(reader, documents, taken, False)
                for number, row in enumerate(reader.sentences()):
                    sentences.append(sentence := rows.row_sentence(row, names))
                    self._places[sentence.clean, sentence.language] = reader, number
        self.corpus = Corpus(tuple(documents), tuple(sentences), tuple(warnings))

    def analyse(self, sentences: Sequence[Sentence]) -> list[Analysis]:
        """Return each one's analysis: one still in use, an index's, or the analyser's."""
        keys = [(sentence.clean, sentence.language) for sentence in sentences]
        known = {key: analysis for key in keys if (analysis := self._alive.get(key))}
        shelved: dict[ShardReader, dict[int, Wording]] = defaultdict(dict)
        for key in (set(keys) - known.keys()) & self._places.keys():
            reader, number = self._places[key]
            shelved[reader][number] = key
        for reader, wanted in shelved.items():
            numbers = sorted(wanted)
            _, found = read_rows(reader, np.array(numbers), self._names[reader], self._analyser)
            known.update(zip((wanted[number] for number in numbers), found, strict=True))
        rest = {key: one for key, one in zip(keys, sentences, strict=True) if key not in known}
        found = self._analyser.analyse(list(rest.values()), graphs=self._graphs)
        known.update(zip(rest, found, strict=True))
        self._alive.update(known)
        return [known[key] for key in keys]
