"""Measure every system that needs no file of its own, and print the tables of docs/results.md.

python benchmarks/results.py DATA [--update] [--only SECTION]...
"""

import argparse
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from quasiphrase.data.atomic import write_text
from quasiphrase.data.datasets.loading import read_dataset
from quasiphrase.hybrid.study.ablation import ablate
from quasiphrase.hybrid.study.bench import Bench, StudyOptions
from quasiphrase.hybrid.study.evaluation import evaluate
from quasiphrase.hybrid.study.outcomes import Metrics
from quasiphrase.hybrid.study.tasks.classifiers import BALANCINGS, CLASSIFIERS
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.reports.study.ablation_tables import ablation_tables, graph_summary
from quasiphrase.reports.study.table import Cell, shown

PAGE = Path(__file__).resolve().parent.parent / "docs" / "results.md"
BOOKS = ("burton-anatomy", "sterne-tristram", "prince-marriott", "prince-ricci")
ENCODERS = ("bert", "mbert", "xlm-r", "distiluse", "labse", "sbert")
SEARCHERS = ("hybrid", "cosine", "amr", "bm25", "rrf")
STATIC = ("word2vec-all", "fasttext-all")
THOUGHTS = ("skip-thought-untrained", "skip-thought")
# Each column is a dataset, a task and one of its measures.
STS = ("pairs/stsb-en", "correlation", "spearman")
ASSIN = ("pairs/assin-ptbr", "correlation", "spearman")
VERSES = ("retrieval/parallels-en", "retrieval", "hit@10")


def markdown(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> str:
    """Return a Markdown table whose first column names the rows."""
    body = [
        [f"`{name}`", *(shown(cell).replace("*", r"\*") for cell in rest)] for name, *rest in rows
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in (header, ["---"] * len(header), *body))


def measures(results: Mapping[str, Metrics], names: Sequence[str]) -> str:
    """Return the named measures of each system."""
    rows = ([system, *(own[name] for name in names)] for system, own in results.items())
    return markdown(["system", *names], rows)


class Sections:
    """One method for each generated part of the page."""

    NAMES = ("encoders", "static", "thoughts", "souza", "sts", "verses", "assin", "ablation")

    def __init__(self, data: Path) -> None:
        self._data, self._analyser = data, Analyser()

    def sts(self) -> str:
        results = self._run("pairs/stsb-en", "correlation", [*SEARCHERS, "signals"])
        return measures(results, ("pearson", "spearman"))

    def encoders(self) -> str:
        # One at a time, so that only one large model is in memory.
        runs = (self._run("pairs/stsb-en", "correlation", [system]) for system in ENCODERS)
        return measures({name: run[name] for run in runs for name in run}, ("pearson", "spearman"))

    def static(self) -> str:
        return self._across(STATIC, (STS, ASSIN, VERSES))

    def thoughts(self) -> str:
        books = tuple(self._data / "books" / f"{name}.txt" for name in BOOKS)
        return self._across(THOUGHTS, (STS, ("pairs/mrpc", "identification", "auc"), VERSES), books)

    def verses(self) -> str:
        # Smatch on all 2.5 million pairs takes about ten minutes of CPU time.
        systems = [system for system in SEARCHERS if system != "amr"]
        results = self._run("retrieval/parallels-en", "retrieval", systems)
        return measures(results, ("hit@1", "hit@5", "hit@10", "p@10", "mrr", "ndcg@10"))

    def souza(self) -> str:
        results = self._run("pairs/assin-ptbr", "classification", ["souza-sanches"])
        ways = [f"f1/{kind}/{balancing}" for kind in CLASSIFIERS for balancing in BALANCINGS]
        return measures(results, ways).replace("f1/", "").replace("/", ", ")

    def assin(self) -> str:
        bench = self._bench("pairs/assin-ptbr")
        results = evaluate(bench, SEARCHERS, ["identification", "classification"]).metrics()
        return measures(results, ("auc", "ap", "precision", "recall", "f1"))

    def ablation(self) -> str:
        result = ablate(self._bench("pairs/assin-ptbr"))
        overall, *_, by_overlap = ablation_tables(result)
        groups = {variant.name for variant in result.variants if variant.family == "group"}
        wanted = groups | {"all", "symbolic", "distributional", "surface"}
        tables = [
            replace(table, rows=[row for row in table.rows if row[0] in wanted])
            for table in (overall, by_overlap)
        ]
        parts = (f"{markdown(table.header, table.rows)}\n\n{table.caption}" for table in tables)
        return "\n\n".join([*parts, *graph_summary(result)])

    def _across(
        self, systems: Sequence[str], columns: Sequence[Sequence[str]], text: tuple[Path, ...] = ()
    ) -> str:
        runs = [(self._run(name, task, systems, text), metric) for name, task, metric in columns]
        rows = ([system, *(run[system][metric] for run, metric in runs)] for system in runs[0][0])
        return markdown(["system", *(f"{Path(name).name} {m}" for name, _, m in columns)], rows)

    def _run(
        self, name: str, task: str, systems: Sequence[str], text: tuple[Path, ...] = ()
    ) -> dict[str, Metrics]:
        return evaluate(self._bench(name, text), systems, [task]).metrics()

    def _bench(self, name: str, text: tuple[Path, ...] = ()) -> Bench:
        return Bench(read_dataset(self._data / name), self._analyser, StudyOptions(train_text=text))


def update_page(section: str, text: str) -> None:
    """Replace what stands between a section's two marks."""
    marks = re.compile(rf"(<!-- {section} -->\n).*?(<!-- end -->)", re.DOTALL)
    page = PAGE.read_text("utf-8")
    write_text(PAGE, marks.sub(lambda found: f"{found[1]}\n{text}\n\n{found[2]}", page))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--update", action="store_true", help="also rewrite docs/results.md")
    parser.add_argument("--only", action="append", choices=Sections.NAMES)
    arguments = parser.parse_args()
    sections = Sections(arguments.data)
    for name in arguments.only or Sections.NAMES:
        text = getattr(sections, name)()
        print(f"## {name}\n\n{text}\n", flush=True)
        if arguments.update:
            update_page(name, text)


if __name__ == "__main__":
    main()
