"""`quasiphrase find`."""

from typing import Annotated

import typer

from quasiphrase.cli import analysis, ranking, reading

Control = Annotated[
    list[str] | None,
    typer.Option(
        metavar="FILE",
        help="A file or folder known to be unrelated, by which to measure chance. May be repeated.",
    ),
]
MaxWording = Annotated[
    float | None,
    typer.Option(
        metavar="SHARE",
        help="Keep only pairs that share at most this much wording, from 0 to 1: "
        "close meaning in different words.",
    ),
]
NoContext = Annotated[
    bool, typer.Option("--no-context", help="Do not let matching neighbours promote a pair.")
]
DecimalComma = Annotated[
    bool,
    typer.Option(
        "--decimal-comma",
        help="Write matches.csv with semicolons and decimal commas, "
        "for Excel in French, Portuguese and the like.",
    ),
]
WholeTexts = Annotated[
    bool,
    typer.Option(
        "--whole-texts",
        help="Put both sides in full into report.html, to review every weak pair and add missed "
        "ones from anywhere. Whoever gets the report then gets the texts.",
    ),
]
Opening = Annotated[
    str | None, typer.Option(metavar="WORDS", help="Read this side from these words on.")
]
Closing = Annotated[
    str | None, typer.Option(metavar="WORDS", help="Read this side up to these words.")
]


def find(
    models: analysis.Models,
    suspect: Annotated[str, typer.Argument(help="The later text: a file or a folder.")],
    source: Annotated[
        list[str], typer.Argument(help="What it may draw on: files, folders or indexes.")
    ],
    output: ranking.Output,
    top: Annotated[int, typer.Option(metavar="K", help="Matches kept for each sentence.")] = 5,
    max_wording: MaxWording = None,
    control: Control = None,
    open_report: ranking.Open = False,
    decimal_comma: DecimalComma = False,
    whole_texts: WholeTexts = False,
    language: reading.LanguageOption = None,
    suspect_language: ranking.SuspectLanguage = None,
    source_language: ranking.SourceLanguage = None,
    no_split: reading.NoSplitOption = False,
    suspect_start: Opening = None,
    suspect_end: Closing = None,
    source_start: Opening = None,
    source_end: Closing = None,
    encoding: reading.EncodingOption = None,
    metadata: reading.MetadataOption = None,
    text_column: reading.TextColumnOption = None,
    keep_all: reading.KeepAllOption = False,
    variants: reading.VariantsOption = None,
    heading: reading.HeadingOption = None,
    divisions: reading.DivisionsOption = None,
    signals: ranking.Signals = None,
    no_context: NoContext = False,
    ranker: ranking.Ranker = None,
) -> None:
    """Find the sentences and passages of SUSPECT that rework a SOURCE."""
    from quasiphrase import api
    from quasiphrase.cli import summary

    matcher = models.matcher(ranker=ranker, signals=signals, context=not no_context)
    findings = api.find(
        suspect,
        source,
        output=output,
        top=top,
        max_wording=max_wording,
        control=control or (),
        language=language,
        suspect_language=suspect_language,
        source_language=source_language,
        suspect_part=(suspect_start, suspect_end),
        source_part=(source_start, source_end),
        split=not no_split,
        encoding=encoding,
        metadata=metadata,
        text_column=text_column,
        keep_all=keep_all,
        decimal_comma=decimal_comma,
        whole_texts=whole_texts,
        variants=variants,
        headings=heading or (),
        divisions=divisions,
        matcher=matcher,
    )
    summary.show(findings, output, open_report)


def register(app: typer.Typer) -> None:
    """Add the command to *app*."""
    app.command()(analysis.with_shared_options(find))
