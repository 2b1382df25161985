"""`quasiphrase evaluate`: measure systems on gold data."""

from pathlib import Path
from typing import Annotated

import typer

from quasiphrase.cli import ranking, study


def evaluate(
    shared: study.Shared,
    dataset: study.Dataset,
    systems: Annotated[
        list[str] | None,
        typer.Option(
            "--systems",
            metavar="LIST",
            help="Default: hybrid,cosine,bm25. Also amr, rrf, signals, a signal, encoder, sbert, "
            "distiluse, labse, sentence:MODEL, bert, mbert, xlm-r, camembert, contextual:MODEL, "
            "word2vec, fasttext or numberbatch with [-mean|-tfidf|-idf|-sif|-all][:FILE], "
            "skip-thought, skip-thought-untrained, souza-sanches, use:FOLDER, vectors:FILE, "
            "python:FILE.py:FUNCTION, column:HEADER and hybrid:RANKER.",
        ),
    ] = None,
    task: Annotated[
        list[str] | None,
        typer.Option(
            "--task",
            metavar="TASK",
            help="correlation, retrieval, identification, classification or statistics. "
            "Default: all that the data allows.",
        ),
    ] = None,
    as_json: study.Json = False,
    output: study.Folder = None,
    split: study.Split = "test",
    ranker: ranking.Ranker = None,
    train_text: Annotated[
        list[Path] | None,
        typer.Option(
            "--train-text",
            metavar="PATH",
            exists=True,
            help="Running text on which to train word vectors and Skip-Thought. May be repeated.",
        ),
    ] = None,
    negatives: Annotated[
        int,
        typer.Option(
            "--negatives", min=1, metavar="N", help="How many other pairs identification draws."
        ),
    ] = 100_000,
) -> None:
    """Measure the ranker and baselines on graded pairs or annotated texts."""
    from quasiphrase.hybrid.study import evaluation
    from quasiphrase.hybrid.study.systems.catalogue import DEFAULT_SYSTEMS, score_columns
    from quasiphrase.reports.study.report import check_folder

    names = study.listed(systems) or list(DEFAULT_SYSTEMS)
    tasks = [name.lower() for name in study.listed(task)]
    named = [part for name in names for part in (*name.split(":"), name.partition(":")[2])]
    inputs = [dataset, ranker, *(train_text or ()), *named, *shared.files]
    if output:
        check_folder(output, "evaluate", inputs)
    bench = shared.bench(
        dataset,
        split,
        score_columns(names),
        "retrieval" in tasks,
        ranker=ranker,
        train_text=tuple(train_text or ()),
        negatives=negatives,
    )
    study.present(evaluation.evaluate(bench, names, tasks, bool(output)), as_json, output, inputs)
