"""`quasiphrase parse`."""

from collections import Counter
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from quasiphrase.cli import analysis, reading

if TYPE_CHECKING:
    from quasiphrase.data.document import Sentence
    from quasiphrase.parsers.analysis.analyser import Analyser


class Format(StrEnum):
    """What is printed for each sentence."""

    PENMAN = "penman"
    CONLLU = "conllu"
    TEXT = "text"
    JSONL = "jsonl"


def parse(
    models: analysis.Models,
    read: reading.Reading,
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="Files or folders.")],
    form: Annotated[
        Format,
        typer.Option(
            "--format",
            case_sensitive=False,
            help="AMR graphs, dependency trees, or just the sentences, to parse elsewhere.",
        ),
    ] = Format.PENMAN,
    dataset: Annotated[
        bool,
        typer.Option("--dataset", help="FILE is what score or evaluate reads, such as pairs."),
    ] = False,
    start: reading.StartOption = None,
    end: reading.EndOption = None,
) -> None:
    """Print the AMR graph or the dependency tree of each sentence."""
    from quasiphrase.data.progress import warn
    from quasiphrase.parsers.analysis.export import dataset_sentences, is_pair_table
    from quasiphrase.parsers.sentences.corpus import ReadOptions, read_corpus

    language, encoding = read.language, read.encoding
    if dataset or (not read.text_column and all(is_pair_table(file, encoding) for file in files)):
        sentences = [one for file in files for one in dataset_sentences(file, language, encoding)]
    else:
        options = ReadOptions(start=start, end=end, **read.keywords())
        corpus = read_corpus(files, options)
        for warning in corpus.warnings:
            warn(warning)
        sentences = list(corpus.sentences)
    if form in (Format.TEXT, Format.JSONL):
        _print_sentences(sentences, form)
    else:
        _print_parses(sentences, form, models.matcher().analyser)


def _print_sentences(sentences: list["Sentence"], form: Format) -> None:
    import json

    from quasiphrase.parsers.analysis.export import exported_text, sentence_ids

    for name, sentence in zip(sentence_ids(sentences), sentences, strict=True):
        record = {"id": name, "text": exported_text(sentence), "language": sentence.language}
        print(json.dumps(record, ensure_ascii=False) if form is Format.JSONL else record["text"])


def _print_parses(sentences: list["Sentence"], form: Format, analyser: "Analyser") -> None:
    from quasiphrase.parsers.amr.precomputed import write_parse
    from quasiphrase.parsers.analysis.export import exported_text, sentence_ids
    from quasiphrase.parsers.syntax.conllu import write_tree

    analyses = analyser.analyse(sentences)
    for name, sentence, found in zip(sentence_ids(sentences), sentences, analyses, strict=True):
        if form is Format.CONLLU:
            print(write_tree(name, found.text, found.tokens), end="\n\n")
        else:
            print(write_parse(name, exported_text(sentence), found.text, found.parse), end="\n\n")
    if form is Format.PENMAN:
        counts = Counter(found.parse.status for found in analyses)
        tally = ", ".join(f"{counts[status]:,} {status}" for status in ("ok", "repaired", "failed"))
        typer.echo(f"Parses: {tally}.", err=True)
