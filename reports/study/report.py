"""A study's results as a terminal view, as JSON, and as a folder of files."""

import base64
import json
from collections.abc import Iterator
from importlib import resources
from pathlib import Path

import jinja2
from rich.text import Text

from quasiphrase.data import terminal
from quasiphrase.data.outputs import Inputs, Outputs
from quasiphrase.hybrid.study.ablation import Ablation
from quasiphrase.hybrid.study.outcomes import Evaluation
from quasiphrase.reports.bundle import style
from quasiphrase.reports.study import exports
from quasiphrase.reports.study.ablation_tables import ablation_tables, graph_summary
from quasiphrase.reports.study.evaluation_tables import evaluation_tables
from quasiphrase.reports.study.signature import Signature
from quasiphrase.reports.study.table import shown, terminal_view, to_csv, to_latex

FORMAT_VERSION = 1
_SPREADSHEET = "utf-8-sig"  # Without the mark, Excel garbles accents.
_TASKS = ("correlation", "retrieval", "identification", "classification")
_TABLES = {
    "evaluate": ("dataset", "retrieval-by-grade", *_TASKS),
    "ablate": ("ablation", "ablation-by-grade", "ablation-by-overlap"),
}


def check_folder(folder: Path, command: str, inputs: Inputs) -> None:
    """Refuse, before the long work, a folder that *command* cannot write into without harm."""
    tables = [f"{name}.{kind}" for name in _TABLES[command] for kind in ("csv", "tex")]
    predictions = [f"predictions/{task}.csv" for task in _TASKS]
    others = ["report.html", "results.json", "sentences.jsonl", "runs/qrels.txt", "figures/*"]
    Outputs(folder, command, [*tables, *predictions, *others], inputs)


class StudyReport:
    """Presents what `evaluate` or `ablate` found."""

    def __init__(self, result: Evaluation | Ablation) -> None:
        self._result = result
        self.signature = Signature(result.provenance, result.models)
        if isinstance(result, Ablation):
            self._kind, self._summary = "Ablation", graph_summary(result)
            self.tables = ablation_tables(result)
        else:
            self._kind, self._summary = "Evaluation", []
            self.tables = evaluation_tables(result)

    def print(self) -> None:
        """Print the tables. A narrow terminal wraps their lines, and never cuts a figure."""
        console = terminal.console()
        width = console.width
        for view, needed in map(terminal_view, self.tables):
            console.width = max(width, needed)
            console.print(view)
        console.width = width
        for line in self._summary:
            console.print(Text(line), end="\n\n")
        console.print(Text(f"Signature: {self.signature}", "dim"), soft_wrap=True)

    def json(self) -> str:
        """Return ``{system: {metric: value}}``, each system with its signature."""
        return json.dumps(self._figures(), indent=2, ensure_ascii=False, allow_nan=False)

    def write(self, folder: Path, inputs: Inputs = ()) -> None:
        """Write the page, tables, figures, predictions and runs into *folder*."""
        command = "ablate" if isinstance(self._result, Ablation) else "evaluate"
        with Outputs(folder, command, (), inputs, whole=True).writing() as staging:
            for name, content in self._files():
                (staging / name).parent.mkdir(exist_ok=True)
                (staging / name).write_bytes(content)

    def _figures(self) -> dict[str, dict[str, object]]:
        figures = self._result.metrics() or {"dataset": self._result.statistics}
        return {
            name: {**own, "signature": self.signature.of(name)} for name, own in figures.items()
        }

    def _files(self) -> Iterator[tuple[str, bytes]]:
        from quasiphrase.reports.study.figures import draw

        pictures = draw(self._result, self.signature)
        for picture in pictures:
            for kind, content in picture.files.items():
                yield f"figures/{picture.name}.{kind}", content
        for table in self.tables:
            yield f"{table.name}.csv", to_csv(table, self.signature).encode(_SPREADSHEET)
            yield f"{table.name}.tex", to_latex(table, self.signature).encode()
        yield from self._predictions()
        yield "sentences.jsonl", exports.sentences_jsonl(self._result.sentences).encode()
        yield "results.json", self._record().encode()
        images = [(p.caption, base64.b64encode(p.files["svg"]).decode()) for p in pictures]
        yield "report.html", self._page(images).encode()

    def _predictions(self) -> Iterator[tuple[str, bytes]]:
        found = self._result.retrieval
        for outcome in self._result.outcomes:
            if outcome.predictions:
                text = exports.predictions_csv(outcome.predictions, self.signature)
                yield f"predictions/{outcome.task}.csv", text.encode(_SPREADSHEET)
            if outcome.rankings and found:
                yield "runs/qrels.txt", exports.trec_qrels(found).encode()
                for system, name in exports.file_names(list(outcome.rankings)).items():
                    tag = f"{name}.{self.signature.id}"
                    run = exports.trec_run(found, outcome.rankings[system], tag)
                    yield f"runs/{name}.trec", run.encode()

    def _record(self) -> str:
        record = {
            "format": FORMAT_VERSION,
            "signature": {"id": self.signature.id, **self._result.provenance},
            "models": self._result.models,
            "statistics": self._result.statistics,
            "methods": {outcome.task: outcome.method for outcome in self._result.outcomes},
            "notes": self._result.notes,
            "results": self._result.metrics(),
        }
        return json.dumps(record, indent=2, ensure_ascii=False, allow_nan=False) + "\n"

    def _page(self, pictures: list[tuple[str, str]]) -> str:
        source = resources.files(__package__).joinpath("assets/page.html").read_text("utf-8")
        dataset = self._result.provenance["dataset"].rpartition(" ")[0]
        return jinja2.Template(source, autoescape=True).render(
            title=f"{self._kind} on {dataset}",
            summary=self._summary,
            notes=self._result.notes,
            tables=self.tables,
            pictures=pictures,
            signature=self.signature,
            shown=shown,
            style=style("theme.css") + style("base.css"),
        )
