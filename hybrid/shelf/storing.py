"""Analyses what goes into an index and writes it, holding one batch in memory at a time."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import NamedTuple

from quasiphrase.data.document import Corpus, Sentence
from quasiphrase.data.progress import Advance, progress
from quasiphrase.data.storage import rows
from quasiphrase.data.storage.manifest import SourceFile
from quasiphrase.data.storage.rows import Row
from quasiphrase.data.storage.shards import ShardReader
from quasiphrase.data.storage.writer import IndexWriter
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.sentences.spelling.respelling import modernised


class Arrival(NamedTuple):
    """A file as read, and the entries whose place it takes."""

    file: SourceFile
    corpus: Corpus
    replaced: Sequence[SourceFile]


def store(
    writer: IndexWriter,
    arrivals: Iterable[Arrival],
    analyser: Analyser,
    advance: Advance,
) -> None:
    """Write files into shards. One commit adds a shard and drops the entries that it replaces."""
    for batch in _batches(arrivals, analyser.batch_size):
        documents: list[Row] = []
        sentences: list[tuple[Sentence, int]] = []
        for file, corpus, _ in batch:
            numbers = {one.name: len(documents) + n for n, one in enumerate(corpus.documents)}
            documents += [
                rows.document_row(d, numbers[d.name], file.place) for d in corpus.documents
            ]
            sentences += [(sentence, numbers[sentence.document]) for sentence in corpus.sentences]
        files = [arrival.file for arrival in batch]
        writer.remove_files(old for arrival in batch for old in arrival.replaced)
        analysed = _analysed(iter(sentences), analyser, advance)
        writer.add(files, analyser.models.versions, documents, analysed)
        writer.commit(complete=False)


def refresh(writer: IndexWriter, analyser: Analyser) -> list[SourceFile]:
    """Analyse again what other models analysed, from the stored text, and return those files."""
    versions = analyser.models.versions
    shards = [shard for shard in writer.manifest.shards if shard.versions != versions]
    with progress("Refreshing", sum(shard.sentences for shard in shards)) as advance:
        for shard in shards:
            reader = ShardReader(writer.folder, shard)
            documents = reader.documents()
            names = {row["number"]: row["name"] for row in documents}
            stored = (
                (rows.row_sentence(row, names), row["document"]) for row in reader.sentences()
            )
            analysed = _analysed(_respelt(stored), analyser, advance)
            writer.add(shard.files, versions, documents, analysed, shard)
            writer.commit(complete=writer.manifest.complete)
    return [file for shard in shards for file in shard.files]


def _respelt(stored: Iterable[tuple[Sentence, int]]) -> Iterator[tuple[Sentence, int]]:
    """Respell the documents that an earlier release stored as they were printed."""
    for document, group in groupby(stored, key=lambda pair: pair[1]):
        sentences = [sentence for sentence, _ in group]
        if not any(sentence.printed for sentence in sentences):
            sentences = modernised(sentences)
        yield from ((sentence, document) for sentence in sentences)


def _batches(arrivals: Iterable[Arrival], size: int) -> Iterator[list[Arrival]]:
    """Put small files together and leave a large one alone, so that removing one copies little."""
    batch: list[Arrival] = []
    sentences = 0
    for arrival in arrivals:
        if batch and sentences + arrival.file.sentences > size:
            yield batch
            batch, sentences = [], 0
        batch.append(arrival)
        sentences += arrival.file.sentences
    if batch:
        yield batch


def _analysed(
    sentences: Iterator[tuple[Sentence, int]], analyser: Analyser, advance: Advance
) -> Iterator[Row]:
    while batch := list(islice(sentences, analyser.batch_size)):
        yield from (
            rows.sentence_row(sentence, document) | rows.analysis_row(analysis)
            for (sentence, document), analysis in zip(
                batch, analyser.analyse([sentence for sentence, _ in batch], advance), strict=True
            )
        )
