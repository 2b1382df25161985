"""`quasiphrase train`: fit a ranker on your own data."""

from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from quasiphrase.cli import study


def train(
    shared: study.Shared,
    datasets: Annotated[
        list[Path],
        typer.Argument(
            metavar="DATASET...",
            help="Pair tables, BEIR folders or review decisions. A folder gives its train split.",
        ),
    ],
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="FILE", dir_okay=False, help="The ranker to write."),
    ],
    signals: Annotated[
        str | None,
        typer.Option(
            "--signals", metavar="LIST", help="Fit only these signals, separated by commas."
        ),
    ] = None,
) -> None:
    """Fit a ranker, for the --ranker option of the other commands."""
    from quasiphrase.data.outputs import Output
    from quasiphrase.hybrid.study.own_ranker import train_ranker

    books = (*(shared.suspect or ()), *(shared.source or ()))
    # A table of a dataset's folder is as much an input as one that is named.
    tables = [table for path in datasets if path.is_dir() for table in _tables(path)]
    file = Output(output, "train", [*datasets, *tables, *books, *shared.files])
    benches = [shared.bench(path, None) for path in datasets]
    ranker, lines = train_ranker(benches, study.listed([signals or ""]))
    with file.writing() as path:
        ranker.save(path)
    print(*lines, f"Wrote {output}. Use it with --ranker.", sep="\n")


def _tables(folder: Path) -> Iterable[Path]:
    from quasiphrase.data.datasets.beir import is_beir
    from quasiphrase.data.datasets.folders import split_files

    if is_beir(folder):
        return [*folder.glob("corpus.*"), *folder.glob("queries.*"), *folder.glob("qrels/*")]
    return split_files(folder).values()
