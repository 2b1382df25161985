"""Compare every document of a shelf with every other."""

from pathlib import Path
from typing import Any

from quasiphrase.api.arguments import StrPath, checked
from quasiphrase.api.matcher import Matcher
from quasiphrase.api.texts import Reading, gather
from quasiphrase.hybrid.shelf.stacks import Stacks
from quasiphrase.hybrid.survey.result import Survey
from quasiphrase.hybrid.survey.running import Plan, run
from quasiphrase.reports.survey.folder import SurveyFolder


@checked(Reading)
def survey(
    *sources: Any,
    output: StrPath | None = None,
    fdr: float = 0.05,
    top: int = 5,
    every_pair: bool = False,
    decimal_comma: bool = False,
    whole_texts: bool = False,
    matcher: Matcher | None = None,
    **reading: Any,
) -> Survey:
    """Find which documents of *sources* are related, and follow the passages that they share.

    They are given as to `find`. With *output*, the report and the other result files are written
    to that folder. The other arguments are the `survey` command's options.
    """
    plan, read = Plan(fdr, top, every_pair), Reading(**reading)
    given, matcher = gather(sources, "source", read.text_column), matcher or Matcher()
    inputs = map(Path, [*given, *matcher.files, *read.files])
    folder = None if output is None else SurveyFolder(Path(output), inputs)
    stacks = Stacks(given, read.options(exclude=(folder.path,) if folder else ()))
    found = run(matcher.pipeline, stacks, plan)
    return folder.write(found, decimal_comma, whole_texts) if folder else found
