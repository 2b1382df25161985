"""Analyses what goes into an index and writes it, holding one batch in memory at a time."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from quasiphrase.data.document import Corpus, Sentence
from quasiphrase.data.progress import Advance, progress
from quasiphrase.data.storage import rows
from quasiphrase.data.storage.manifest import SourceFile
from quasiphrase.data.storage.rows import Row
from quasiphrase.data.storage.shards import ShardReader
from quasiphrase.data.storage.writer import IndexWriter
from quasiphrase.parsers.analysis.service import AnalysisService

Reading = tuple[SourceFile, Corpus]


def store(
    writer: IndexWriter,
    readings: Iterable[Reading],
    replaced: Mapping[str, Sequence[SourceFile]],
    service: AnalysisService,
    advance: Advance,
) -> None:
    """Write files into shards. One commit adds a shard and drops the entries that it replaces."""
    for batch in _batches(readings, service.batch_size):
        documents: list[Row] = []
        sentences: list[tuple[Sentence, int]] = []
        for file, corpus in batch:
            numbers = {one.name: len(documents) + n for n, one in enumerate(corpus.documents)}
            documents += [
                rows.document_row(d, numbers[d.name], file.place) for d in corpus.documents
            ]
            sentences += [(sentence, numbers[sentence.document]) for sentence in corpus.sentences]
        files = [file for file, _ in batch]
        writer.remove_files(old for file in files for old in replaced[file.place])
        analysed = _analysed(iter(sentences), service, advance)
        writer.add(files, service.analyser.versions, documents, analysed)
        writer.commit(complete=False)


def refresh(writer: IndexWriter, service: AnalysisService) -> list[SourceFile]:
    """Analyse again what other models analysed, from the stored text, and return those files."""
    versions = service.analyser.versions
    shards = [shard for shard in writer.manifest.shards if shard.versions != versions]
    with progress("Refreshing", sum(shard.sentences for shard in shards)) as advance:
        for shard in shards:
            reader = ShardReader(writer.folder, shard)
            documents = reader.documents()
            names = {row["number"]: row["name"] for row in documents}
            stored = (
                (rows.row_sentence(row, names), row["document"]) for row in reader.sentences()
            )
            writer.add(shard.files, versions, documents, _analysed(stored, service, advance), shard)
            writer.commit(complete=writer.manifest.complete)
    return [file for shard in shards for file in shard.files]


def _batches(readings: Iterable[Reading], size: int) -> Iterator[list[Reading]]:
    """Put small files together and leave a large one alone, so that removing one copies little."""
    batch: list[Reading] = []
    sentences = 0
    for file, corpus in readings:
        if batch and sentences + file.sentences > size:
            yield batch
            batch, sentences = [], 0
        batch.append((file, corpus))
        sentences += file.sentences
    if batch:
        yield batch


def _analysed(
    sentences: Iterator[tuple[Sentence, int]], service: AnalysisService, advance: Advance
) -> Iterator[Row]:
    while batch := list(islice(sentences, service.batch_size)):
        yield from (
            rows.sentence_row(sentence, document) | rows.analysis_row(analysis)
            for (sentence, document), analysis in zip(
                batch, service.analyse([sentence for sentence, _ in batch], advance), strict=True
            )
        )
