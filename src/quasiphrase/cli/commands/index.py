"""`quasiphrase index`: build, change and list a searchable collection."""

from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from quasiphrase.cli import analysis, reading


def index(
    models: analysis.Models,
    read: reading.Reading,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="DIR", help="The index's folder.")
    ],
    sources: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SOURCE]...", help="Files and folders to add or bring up to date."),
    ] = None,
    remove: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Remove a file, a folder or a record. May be repeated."),
    ] = None,
    prune: Annotated[
        bool, typer.Option("--prune", help="Remove the files that are no longer on the disk.")
    ] = False,
    refresh: Annotated[
        bool, typer.Option("--refresh", help="Analyse again what older models analysed.")
    ] = False,
    listing: Annotated[bool, typer.Option("--list", help="List the indexed files.")] = False,
    start: reading.StartOption = None,
    end: reading.EndOption = None,
) -> None:
    """Build or extend a collection that `find` can search."""
    from quasiphrase.data.progress import warn
    from quasiphrase.hybrid.shelf.indexing import Request, update_index
    from quasiphrase.parsers.sentences.corpus import ReadOptions

    changing = bool(sources or remove or prune or refresh)
    if changing:
        options = ReadOptions(start=start, end=end, **read.keywords())
        request = Request(sources or (), options, remove or (), prune, refresh)
        analyser = models.matcher().analyser
        changes = update_index(output, request, analyser)
        for warning in changes.warnings:
            warn(warning)
        for verb in ("added", "changed", "unchanged", "removed", "refreshed"):
            _print_names(verb, getattr(changes, verb))
    _print_contents(output, listing or not changing)


def _print_names(verb: str, names: list[str], most: int = 8) -> None:
    if names:
        more = f" and {len(names) - most:,} more" if len(names) > most else ""
        print(f"{verb.capitalize()}: {', '.join(names[:most])}{more}")


def _print_contents(folder: Path, each_file: bool) -> None:
    from quasiphrase.data.storage.manifest import read_manifest
    from quasiphrase.data.storage.sizes import folder_size, format_size
    from quasiphrase.hybrid.shelf.files import location

    manifest = read_manifest(folder)
    if each_file:
        print(f"{'sentences':>9}  {'documents':>9}  file")
        uses = Counter(file.name for file in manifest.files)
        for file in manifest.files:
            place = f"  (from {location(file, folder)})" if uses[file.name] > 1 else ""
            print(f"{file.sentences:>9,}  {file.documents:>9,}  {file.name}{place}")
        print(f"Encoder: {manifest.encoder}")
    documents = sum(file.documents for file in manifest.files)
    print(
        f"{folder}: {documents:,} document{'s' * (documents != 1)}, "
        f"{manifest.sentences:,} sentence{'s' * (manifest.sentences != 1)}, "
        f"{format_size(folder_size(folder))}{'' if manifest.complete else ' (unfinished)'}"
    )
