"""The options that every command which reads texts shares."""

from pathlib import Path
from typing import Annotated

import typer

LanguageOption = Annotated[
    str | None,
    typer.Option(
        "--language", metavar="L", help="The texts' language, such as en. Default: detected."
    ),
]
EncodingOption = Annotated[
    str | None,
    typer.Option(
        "--encoding", metavar="NAME", help="The files' encoding, such as cp1252. Default: detected."
    ),
]
NoSplitOption = Annotated[
    bool,
    typer.Option("--no-split", help="Take each record, or each line of plain text, as one unit."),
]
StartOption = Annotated[
    str | None, typer.Option("--start", metavar="WORDS", help="Read from these opening words.")
]
EndOption = Annotated[
    str | None, typer.Option("--end", metavar="WORDS", help="Read up to these closing words.")
]
MetadataOption = Annotated[
    Path | None,
    typer.Option(
        "--metadata", metavar="TABLE", help="A table with columns document, author, title, date."
    ),
]
VariantsOption = Annotated[
    Path | None,
    typer.Option(
        "--variants", metavar="TABLE", help="Spellings to match as others: columns variant, modern."
    ),
]
TextColumnOption = Annotated[
    str | None,
    typer.Option("--text-column", metavar="NAME", help="The column or JSON field with the text."),
]
KeepAllOption = Annotated[
    bool, typer.Option("--keep-all", help="Match headings, contents and boilerplate too.")
]
HeadingOption = Annotated[
    list[str] | None,
    typer.Option(
        "--heading",
        metavar="PATTERN",
        help="A regular expression for the lines that open divisions. Repeat it, outermost first.",
    ),
]
DivisionsOption = Annotated[
    Path | None,
    typer.Option(
        "--divisions", metavar="TABLE", help="Corrections to the outline: columns from, chapter."
    ),
]
