"""`quasiphrase train`: fit a ranker on your own data."""

from pathlib import Path
from typing import Annotated

import typer

from quasiphrase.cli import study

Datasets = Annotated[
    list[Path],
    typer.Argument(
        metavar="DATASET...",
        help="Pair tables, BEIR folders or review decisions. Of a folder, the train split is used.",
    ),
]
File = Annotated[
    Path,
    typer.Option("--output", "-o", metavar="FILE", dir_okay=False, help="The ranker to write."),
]
Signals = Annotated[
    str | None,
    typer.Option("--signals", metavar="LIST", help="Fit only these signals, separated by commas."),
]


def train(shared: study.Shared, datasets: Datasets, output: File, signals: Signals = None) -> None:
    """Fit a ranker, for the --ranker option of the other commands."""
    from quasiphrase.errors import ConfigError
    from quasiphrase.hybrid.study.training import train_ranker

    if output.exists() and any(path.exists() and output.samefile(path) for path in datasets):
        raise ConfigError(f"{output} is one of the datasets. Name another file for the ranker.")
    benches = [shared.bench(path, None) for path in datasets]
    output.parent.mkdir(parents=True, exist_ok=True)  # Before the long part, in case it cannot be.
    ranker, lines = train_ranker(benches, study.listed([signals or ""]))
    ranker.save(output)
    print(*lines, f"Wrote {output}. Use it with --ranker.", sep="\n")


def register(app: typer.Typer) -> None:
    """Add the command."""
    app.command()(study.with_shared_options(train))
