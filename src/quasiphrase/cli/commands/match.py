"""`quasiphrase match`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from quasiphrase.cli import analysis


class MetricName(StrEnum):
    smatch = "smatch"
    s2match = "s2match"
    wl = "wl"
    wwlk = "wwlk"
    learned = "learned"
    subgraph = "subgraph"


class EngineName(StrEnum):
    native = "native"
    reference = "reference"


def match(
    first: Annotated[Path, typer.Argument(metavar="A", help="Graphs, as .amr or .amr.gz.")],
    second: Annotated[Path, typer.Argument(metavar="B", help="As many again: the gold ones.")],
    metric: Annotated[MetricName, typer.Option(case_sensitive=False)] = MetricName.smatch,
    total: Annotated[
        bool, typer.Option("--total", help="Print corpus precision, recall and F1.")
    ] = False,
    breakdown: Annotated[
        bool, typer.Option("--breakdown", help="Print Smatch totals for concepts, roles and so on.")
    ] = False,
    bootstrap: Annotated[
        bool, typer.Option("--bootstrap", help="Add 95% intervals to the totals.")
    ] = False,
    resamples: Annotated[int, typer.Option(min=10, help="Draws for --bootstrap.")] = 1000,
    seed: Annotated[int, typer.Option(min=0, help="Seed for --bootstrap.")] = 0,
    directions: Annotated[
        bool, typer.Option("--directions", help="After each score, print A in B and B in A.")
    ] = False,
    as_json: Annotated[
        bool, typer.Option("--json", help="Print JSON lines, with the aligned nodes.")
    ] = False,
    root_concept: Annotated[
        bool, typer.Option("--root-concept", help="Match TOP only if the roots' concepts match.")
    ] = False,
    exact: Annotated[
        bool, typer.Option("--exact", help="Prove each optimum with a solver.")
    ] = False,
    engine: Annotated[
        EngineName, typer.Option(case_sensitive=False, help="'reference' is the smatch package.")
    ] = EngineName.native,
    reify: Annotated[bool, typer.Option("--reify", help="Turn roles into nodes first.")] = False,
    dereify: Annotated[
        bool, typer.Option("--dereify", help="Turn reified nodes into roles first.")
    ] = False,
    workers: Annotated[
        int | None, typer.Option(min=1, help="Threads [default: all cores].")
    ] = None,
    model: analysis.Model = None,
) -> None:
    """Score graph i of A against graph i of B, and print one number a line."""
    from quasiphrase.cli import matching
    from quasiphrase.errors import ConfigError

    options = matching.MatchOptions(
        metric=metric.value,
        root_concept=root_concept,
        exact=exact,
        reference=engine is EngineName.reference,
        reify=reify,
        dereify=dereify,
        breakdown=breakdown,
        workers=workers,
        model=model,
    )
    totals_wanted = total or breakdown or bootstrap
    if directions and totals_wanted:
        raise ConfigError("--directions is for single pairs; totals always show both directions.")
    pairs = matching.read_pairs(first, second, options)
    matches = matching.score_pairs(pairs, first, second, options)
    if totals_wanted:
        totals = matching.totals(pairs, matches, options, resamples if bootstrap else 0, seed)
        lines = matching.total_lines(totals, as_json=as_json)
    elif as_json:
        lines = [matching.pair_record(*each) for each in zip(pairs, matches, strict=True)]
    elif directions:
        lines = [f"{m.score:.6f}\t{m.precision:.6f}\t{m.recall:.6f}" for m in matches]
    else:
        lines = [f"{m.score:.6f}" for m in matches]
    print("\n".join(lines))
