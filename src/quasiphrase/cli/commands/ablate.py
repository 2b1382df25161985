"""`quasiphrase ablate`: measure what each signal adds."""

from typing import Annotated

import typer

from quasiphrase.cli import study


def ablate(
    shared: study.Shared,
    dataset: study.Dataset,
    task: Annotated[
        str | None,
        typer.Option(
            "--task",
            metavar="TASK",
            help="correlation, retrieval, identification or classification. "
            "Default: retrieval, or else the first that the data allows.",
        ),
    ] = None,
    group: Annotated[
        list[str] | None,
        typer.Option(
            "--group",
            metavar="NAME=LIST",
            help="Signals to try together, as only:NAME and without:NAME. May be repeated.",
        ),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            "--column", metavar="HEADER", help="A column of your own scores, as one more signal."
        ),
    ] = None,
    variants: Annotated[
        list[str] | None,
        typer.Option("--variants", metavar="LIST", help="Run only these, beside all."),
    ] = None,
    metric: Annotated[
        str | None,
        typer.Option("--metric", metavar="NAME", help="What retrieval tests. Default: hit@10."),
    ] = None,
    as_json: study.Json = False,
    output: study.Folder = None,
    split: study.Split = "test",
) -> None:
    """Refit the ranker without each signal and with each alone, and test the differences."""
    from quasiphrase.hybrid.study import ablation
    from quasiphrase.hybrid.study.variants import parse_groups
    from quasiphrase.reports.study.report import check_folder

    groups, task = parse_groups(group or ()), task and task.lower()
    inputs = [dataset, *shared.files]
    if output:
        check_folder(output, "ablate", inputs)
    bench = shared.bench(dataset, split, column or (), task == "retrieval")
    result = ablation.ablate(bench, task, groups, study.listed(variants), metric)
    study.present(result, as_json, output, inputs)
