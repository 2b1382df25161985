"""`quasiphrase align`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from quasiphrase.cli import analysis, ranking, reading


def align(
    models: analysis.Models,
    pairs: Annotated[Path, typer.Argument(help="Lines of a suspect file's name and a source's.")],
    src_dir: Annotated[Path, typer.Argument(help="The folder of source documents.")],
    susp_dir: Annotated[Path, typer.Argument(help="The folder of suspect documents.")],
    output: ranking.Output,
    language: reading.LanguageOption = None,
    suspect_language: ranking.SuspectLanguage = None,
    source_language: ranking.SourceLanguage = None,
    encoding: reading.EncodingOption = None,
    ranker: ranking.Ranker = None,
) -> None:
    """Write the reworked passages of each listed pair as PAN's XML."""
    from quasiphrase.data.outputs import Outputs
    from quasiphrase.hybrid.judge.alignment import aligned_spans
    from quasiphrase.hybrid.judge.file_pairs import rank_file_pairs
    from quasiphrase.parsers.sentences.corpus import ReadOptions
    from quasiphrase.reports import pan

    listed = pan.read_pairs(pairs)
    files = [(susp_dir / pair.suspect, src_dir / pair.source) for pair in listed]
    inputs = [pairs, ranker, *models.files, *(path for both in files for path in both)]
    # PAN's scorer would count a file that was set aside, if its name still ended in .xml.
    kept = "{stem}{suffix}.kept-{number}"
    outputs = Outputs(output, "align", [pair.file_name for pair in listed], inputs, kept=kept)
    pipeline = models.matcher(ranker=ranker).pipeline
    rankings = rank_file_pairs(
        pipeline.rank,
        partial(pipeline.analyse, advance=lambda done: None),
        files,
        ReadOptions(language=suspect_language or language, encoding=encoding, keep_all=True),
        ReadOptions(language=source_language or language, encoding=encoding, keep_all=True),
    )
    found = [aligned_spans(ranked) if ranked else [] for ranked in rankings]
    with outputs.writing() as staging:
        for pair, spans in zip(listed, found, strict=True):
            pan.write_detections(staging, pair, spans)
    print(f"Pairs: {len(listed):,}. Passages: {sum(map(len, found)):,}. Written to {output}")
