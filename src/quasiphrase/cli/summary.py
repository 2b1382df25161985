"""What `find` and `demo` print when they finish."""

import webbrowser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from rich.text import Text

from quasiphrase.data import terminal
from quasiphrase.data.document import Corpus, Sentence
from quasiphrase.data.progress import warn
from quasiphrase.hybrid.core.findings import Findings
from quasiphrase.reports.citations import Names, heading
from quasiphrase.reports.output import REPORT, RUN
from quasiphrase.reports.summary import overall_verdict
from quasiphrase.reports.terminal import pair_line

_BEST, _SOURCES, _WARNINGS = 5, 5, 10


def show(findings: Findings, folder: Path, open_report: bool = False, freest: bool = False) -> None:
    """Print the best matches, the verdicts, an account of the run and the report's path.

    With *freest*, the matches are those beyond chance that share the least wording.
    """
    for warning in findings.warnings[:_WARNINGS]:
        warn(warning)
    if (more := len(findings.warnings) - _WARNINGS) > 0:
        warn(f"{more:,} more warnings are in {folder / RUN}.")
    console = terminal.console()
    best, title = [match for match in findings.matches if match.rank == 1], "Best matches"
    if findings.chance and (threshold := findings.chance.threshold) is None:
        title += " (none stands out from chance)"
    elif findings.chance and threshold and freest:
        best = sorted((one for one in best if one.score >= threshold), key=lambda one: one.wording)
        title += ", those that share the least wording first"
    if best := best[:_BEST]:
        console.print(Text(title, style="bold"))
    names = Names([*findings.suspect.documents, *findings.source.documents])
    for match in best:
        suspect = _book(findings.suspect, match.suspect, names)
        console.print(pair_line(match, (suspect, _book(findings.source, match.source, names))), "")
    console.print(Text(overall_verdict(findings.sources, names.of), style="bold"))
    for line in (*_verdicts(findings), "", *_account(findings), f"Report: {folder / REPORT}"):
        console.print(line, soft_wrap=True)
    if open_report and not webbrowser.open((folder / REPORT).resolve().as_uri()):
        warn("No browser could be started. Open the report by hand.")


def _book(corpus: Corpus, sentence: Sentence, names: Names) -> str:
    """Name a sentence's document, if its side has several."""
    if len(corpus.documents) < 2:
        return ""
    document = next(one for one in corpus.documents if one.name == sentence.document)
    return heading(document, names.of(document.name))


def _verdicts(findings: Findings) -> Iterator[str]:
    for verdict in findings.sources[:_SOURCES]:
        yield f"  {verdict.document}: {verdict.reason}"
    if (more := len(findings.sources) - _SOURCES) > 0:
        yield f"  {more:,} more sources are in {RUN}."


def _account(findings: Findings) -> Iterator[str]:
    parses: Counter[str] = Counter()
    for side in ("suspect", "source"):
        counts = findings.counts[side]
        parses.update(counts["parses"])
        line = (
            f"{side.capitalize()}: {_many(counts['sentences'], 'sentence')} in "
            f"{_many(counts['documents'], 'document')} ({', '.join(counts['languages'])})."
        )
        if left_out := counts["words_left_out"]:
            line += f" Left out: {_many(sum(left_out.values()), 'word')} ({', '.join(left_out)})."
        yield line
    yield f"Meaning graphs: {', '.join(f'{count:,} {status}' for status, count in parses.items())}."
    kept = f"Kept: {len(findings.matches):,} matches, {_many(len(findings.passages), 'passage')}."
    yield kept.replace(" 1 matches", " 1 match")
    if not findings.settings["conceptnet"]:
        yield "For more links between words, add ConceptNet: quasiphrase resources add conceptnet"


def _many(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
