"""The output folder of `survey`: its files change all together or not at all."""

import hashlib
import json
import re
import shutil
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from quasiphrase.data.outputs import PRIVATE, Outputs
from quasiphrase.data.progress import Advance, progress
from quasiphrase.errors import InputError
from quasiphrase.hybrid.survey.result import Survey, Tie
from quasiphrase.reports.citations import Names
from quasiphrase.reports.output import REPORT, OutputFolder
from quasiphrase.reports.survey import files
from quasiphrase.reports.survey.page import render_survey
from quasiphrase.text import fold

RECORD, TIES, PASSAGES, NETWORK = "survey.json", "ties.csv", "passages.csv", "network.graphml"
REPORTS = "ties"


class SurveyFolder:
    """Where a survey's results go. Make it before the long work, since it may refuse."""

    def __init__(self, path: Path, inputs: Iterable[Path]) -> None:
        self.path = path
        names = (REPORT, RECORD, TIES, PASSAGES, NETWORK)
        self._outputs = Outputs(path, "survey", names, inputs, whole=True)
        Outputs(path / REPORTS, "survey", ())
        with suppress(OSError, ValueError, KeyError, TypeError):
            stored = json.loads((path / RECORD).read_text(encoding="utf-8-sig"))
            if stored["format"] == files.FORMAT and stored["version"] > files.VERSION:
                problem = "holds results of a newer quasiphrase. Upgrade, or name another folder."
                raise InputError(problem, path)

    def write(self, survey: Survey, decimal_comma: bool, whole_texts: bool) -> Survey:
        """Write the files, and return *survey* with its reports' places and any warnings."""
        names, notes = Names(survey.documents), list[str]()
        earlier = {name.rpartition("/")[0] for name in self._outputs.written()}

        def with_report(tie: Tie, staging: Path, advance: Advance) -> Tie:
            if not (findings := tie.findings):
                return tie
            folder = f"{REPORTS}/{_folder_name(tie, names)}"
            OutputFolder(staging / folder).write(findings, decimal_comma, whole_texts)
            shutil.rmtree(staging / folder / PRIVATE)  # The survey's own ledger has its files.
            advance(1)
            return replace(tie, report=f"{folder}/{REPORT}")

        with self._outputs.writing(notes.append) as staging:
            with progress("Writing reports", sum(bool(t.fetch) for t in survey.ties)) as advance:
                ties = tuple(with_report(tie, staging, advance) for tie in survey.ties)
            survey = replace(survey, ties=ties)
            record = json.dumps(files.survey_record(survey), ensure_ascii=False, indent=2)
            for name, text in ((REPORT, render_survey(survey)), (RECORD, record)):
                (staging / name).write_text(text, "utf-8", "backslashreplace", newline="")
            files.write_ties(staging / TIES, survey, decimal_comma)
            files.write_passages(staging / PASSAGES, survey, decimal_comma)
            files.write_network(staging / NETWORK, survey)
        for folder in sorted(earlier, reverse=True):
            with suppress(OSError):  # Only those that were left empty go.
                if folder.startswith(f"{REPORTS}/"):
                    (self.path / folder).rmdir()
        return replace(survey, warnings=(*notes, *survey.warnings))


def _folder_name(tie: Tie, names: Names) -> str:
    """Fit for any disk and for a link, and the same when other documents come or go."""
    stems = (Path(names.of(name)).stem for name in tie.documents)
    slugs = (re.sub(r"[^a-z0-9]+", "-", fold(stem)).strip("-")[:30] for stem in stems)
    digest = hashlib.sha256(json.dumps(sorted(tie.documents)).encode()).hexdigest()
    return "_".join([*filter(None, slugs), digest[:8]])
