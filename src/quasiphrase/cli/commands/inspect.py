"""`quasiphrase inspect`: preview how files are read."""

import json
import sys
from typing import Annotated

import typer

from quasiphrase.cli import reading


def inspect(
    read: reading.Reading,
    files: Annotated[list[str], typer.Argument(metavar="FILE...", help="Files or folders.")],
    samples: Annotated[
        int, typer.Option("--samples", min=0, help="Sentences shown for each file.")
    ] = 5,
    everything: Annotated[
        bool, typer.Option("--all", help="Show every sentence and every omitted stretch.")
    ] = False,
    show_outline: Annotated[
        bool, typer.Option("--outline", help="Show the divisions that places are cited by.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object a file.")] = False,
    start: reading.StartOption = None,
    end: reading.EndOption = None,
) -> None:
    """Preview what is read: language, encoding, counts, what is left out, and sample sentences."""
    from quasiphrase.parsers.sentences.corpus import ReadOptions, iter_corpus
    from quasiphrase.reports.preview import outline, outline_text, preview, preview_text

    options = ReadOptions(start=start, end=end, **read.keywords())
    for corpus in iter_corpus(files, options):
        if corpus.documents and show_outline and not as_json:
            print(outline_text(corpus, everything))
        elif corpus.documents:
            found = preview(corpus, None if everything else samples)
            found |= {"outline": list(outline(corpus))} if show_outline else {}
            print(json.dumps(found, ensure_ascii=False) if as_json else preview_text(found))
        for warning in corpus.warnings:
            print(f"warning: {warning}", file=sys.stderr)
