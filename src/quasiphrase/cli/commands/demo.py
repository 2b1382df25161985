"""`quasiphrase demo`."""

from pathlib import Path
from typing import Annotated

import typer

from quasiphrase.cli import ranking


def demo(
    output: ranking.Output = Path("quasiphrase-demo"),
    open_report: ranking.Open = False,
    language: Annotated[str, typer.Option(metavar="en|fr|pt", help="Of both texts.")] = "en",
    source_language: ranking.SourceLanguage = None,
) -> None:
    """Run `find` on a bundled essay and a text that reworks it."""
    from quasiphrase import api
    from quasiphrase.cli import summary
    from quasiphrase.data import sample
    from quasiphrase.reports.output import OutputFolder

    suspect = sample.reworking_path(language.lower())
    source = sample.essay_path((source_language or language).lower())
    folder = OutputFolder(output, "demo")
    folder.check([suspect, source])
    summary.show(folder.write(api.find(suspect, source)), output, open_report, freest=True)
