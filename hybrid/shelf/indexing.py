"""Builds an index, and adds, changes and removes its documents."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path

from quasiphrase.data.progress import progress
from quasiphrase.data.storage.manifest import Manifest, SourceFile, is_index, read_manifest
from quasiphrase.data.storage.shards import ShardReader
from quasiphrase.data.storage.writer import IndexWriter, open_writer
from quasiphrase.errors import InputError
from quasiphrase.hybrid.shelf import storing
from quasiphrase.hybrid.shelf.compatibility import check_encoder
from quasiphrase.hybrid.shelf.files import Catalogue, describe, is_gone, is_meant
from quasiphrase.parsers.analysis.service import AnalysisService
from quasiphrase.parsers.sentences.corpus import ReadOptions, iter_corpus


@dataclass(frozen=True)
class Request:
    """What to do to an index."""

    sources: Sequence[str] = ()
    """Files and folders to add, or to bring up to date."""
    options: ReadOptions = field(default_factory=ReadOptions)
    remove: Sequence[str] = ()
    """Files, folders and record ids to take off the shelf."""
    prune: bool = False
    """Whether to remove the files that are no longer on the disk."""
    refresh: bool = False
    """Whether to analyse again what other models analysed."""


@dataclass
class Changes:
    """What was done. Files are named as they were given, and records by their ids."""

    added: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    unchanged: list[str] = field(default_factory=list)
    removed: list[str] = field(default_factory=list)
    refreshed: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def update_index(folder: Path, request: Request, service: AnalysisService) -> Changes:
    """Carry out the request. If it is interrupted, the same request resumes it."""
    changes = Changes()
    _check(folder, request, service)
    options = replace(request.options, exclude=(*request.options.exclude, folder))
    request = replace(request, options=options)
    files, languages = _survey(folder, request, changes)
    new = None
    if files:
        service.fetch_models(languages)
        new = Manifest(service.analyser.versions["encoder"], service.encoder_id, complete=False)
    with open_writer(folder, new) as writer:
        if files or request.refresh:
            check_encoder(folder, writer.manifest, service)
        known = [*writer.manifest.files, *files]
        _forget_damaged(writer, files, request, changes)
        _check_removals(writer, known, request)
        wanted = [file for file in files if not _is_unwanted(file, folder, request)]
        _add(writer, wanted, request, service, changes)
        _remove(writer, request, changes)
        if request.refresh:
            changes.refreshed = [file.name for file in storing.refresh(writer, service)]
        writer.finish(complete=bool(files) or writer.manifest.complete)
    return changes


def _check(folder: Path, request: Request, service: AnalysisService) -> None:
    for source in request.sources:
        if is_index(Path(source)):
            raise InputError("is an index, not a text. `find` can search several at once.", source)
    if is_index(folder) or not request.sources:
        manifest = read_manifest(folder)
        if request.sources:
            check_encoder(folder, manifest, service)
    elif folder.is_file() or any(folder.glob("[!.]*")):
        raise InputError("is not an index and is not empty. Name a new folder.", folder)


def _readings(folder: Path, request: Request, warnings: list[str]) -> Iterator[storing.Reading]:
    for corpus in iter_corpus(request.sources, request.options):
        warnings += corpus.warnings
        if corpus.sentences:
            yield describe(corpus, folder), corpus


def _survey(folder: Path, request: Request, changes: Changes) -> tuple[list[SourceFile], set[str]]:
    """Return the sources' files and languages. A bad one is thus met before anything changes."""
    if not request.sources:
        return [], set()
    files: dict[str, SourceFile] = {}
    languages: set[str] = set()
    with progress("Reading files", None) as advance:
        for file, corpus in _readings(folder, request, changes.warnings):
            files.setdefault(file.place, file)
            languages.update(sentence.language for sentence in corpus.sentences)
            advance(1)
    if not files:
        reason = f" {changes.warnings[0]}" if changes.warnings else ""
        raise InputError(f"holds no sentence to index.{reason}", ", ".join(request.sources))
    return list(files.values()), languages


def _is_unwanted(file: SourceFile, folder: Path, request: Request) -> bool:
    return any(is_meant(file, folder, name) for name in request.remove)


def _forget_damaged(
    writer: IndexWriter, files: Sequence[SourceFile], request: Request, changes: Changes
) -> None:
    """Drop a damaged shard if the request names a file of it; otherwise refuse to go on."""
    catalogue = Catalogue(writer.manifest.files, writer.folder)
    given = {old for file in files for old in catalogue.earlier(file)}
    for shard in writer.manifest.shards:
        reader = ShardReader(writer.folder, shard)
        if reader.is_whole():
            continue
        others = [file for file in shard.files if file not in given]
        lost = [file.name for file in others if not _is_unwanted(file, writer.folder, request)]
        if len(lost) == len(shard.files):
            raise reader.damage()
        writer.drop(shard)
        changes.removed += [file.name for file in others if file.name not in lost]
        remedy = f" Index these again: {', '.join(lost)}." if lost else ""
        changes.warnings.append(f"Shard {shard.number} was damaged, and was dropped.{remedy}")


def _check_removals(writer: IndexWriter, files: Sequence[SourceFile], request: Request) -> None:
    folder = writer.folder
    if request.prune and files and all(is_gone(file, folder) for file in files):
        raise InputError(
            "none of the indexed files is where it was, so --prune would empty the index. "
            "If they have moved, index them from their new place.",
            folder,
        )
    if not request.remove:
        return
    readers = [ShardReader(folder, shard) for shard in writer.manifest.shards]
    names = {row["name"] for reader in readers for row in reader.documents(["name"])}
    for name in request.remove:
        if name not in names and not any(is_meant(file, folder, name) for file in files):
            close = [one for one in sorted(names) if Path(one).name == Path(name).name]
            close += get_close_matches(name, names, 1)
            hint = f"Did you mean {close[0]}?" if close else "--list shows what it holds."
            raise InputError(f"this index holds no {name}. {hint}", folder)


def _add(
    writer: IndexWriter,
    files: Sequence[SourceFile],
    request: Request,
    service: AnalysisService,
    changes: Changes,
) -> None:
    catalogue = Catalogue(writer.manifest.files, writer.folder)
    replaced = {}
    for file in files:
        earlier = catalogue.earlier(file)
        if [old.fingerprint for old in earlier] == [file.fingerprint]:
            changes.unchanged.append(file.name)
        else:
            (changes.changed if earlier else changes.added).append(file.name)
            replaced[file.place] = earlier
    if not replaced:
        return
    writer.commit(complete=False)
    total = sum(file.sentences for file in files if file.place in replaced)
    with progress("Indexing sentences", total) as advance:
        readings = _read_again(writer.folder, request, set(replaced))
        storing.store(writer, readings, replaced, service, advance)


def _read_again(folder: Path, request: Request, places: set[str]) -> Iterator[storing.Reading]:
    for file, corpus in _readings(folder, request, []):
        if file.place in places:
            places.remove(file.place)
            yield file, corpus
        if not places:
            return


def _remove(writer: IndexWriter, request: Request, changes: Changes) -> None:
    folder = writer.folder
    gone = {file for file in writer.manifest.files if is_gone(file, folder)}
    files = [
        file
        for file in writer.manifest.files
        if _is_unwanted(file, folder, request) or (request.prune and file in gone)
    ]
    writer.remove_files(files)
    changes.removed += [file.name for file in files]
    if request.remove:
        for shard in writer.manifest.shards:
            changes.removed += writer.remove(shard, lambda row: row["name"] in request.remove)
    gone.difference_update(files)
    missed = sum(any(is_meant(file, folder, name) for name in request.sources) for file in gone)
    if missed:
        changes.warnings.append(
            f"{missed} of the indexed files can no longer be found, but are still searched. "
            "--prune removes them."
        )
