"""The output folder of `find`: its files change all together or not at all."""

import hashlib
import json
import re
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from io import StringIO
from pathlib import Path
from typing import TextIO, TypeVar

from quasiphrase.data.document import Document
from quasiphrase.data.forking import in_parallel
from quasiphrase.data.outputs import Outputs
from quasiphrase.errors import InputError
from quasiphrase.hybrid.core.findings import Findings, Passage
from quasiphrase.reports import records
from quasiphrase.reports.page import render_report
from quasiphrase.reports.spreadsheet import Cell, match_header, match_row, write_rows

REPORT, TABLE, RUN = "report.html", "matches.csv", "run.json"
MATCHES, PASSAGES, SENTENCES = "matches.jsonl", "passages.jsonl", "sentences.jsonl"
FILES = (REPORT, MATCHES, TABLE, PASSAGES, SENTENCES, RUN)
TEXTS = "extracted"

_ITEMS_AT_ONCE = 256

Item = TypeVar("Item")
_Part = tuple[str, Callable[[], str]]
"""A file's name, and what gives the next part of it."""

SAVED_TEXT = re.compile(r"[\w-]*-[0-9a-f]{12}(-kept-\d+)?\.txt")


class OutputFolder:
    """Where a run's results go, under the rule of `Outputs`."""

    def __init__(self, path: Path, command: str = "find") -> None:
        self.path, self._command = path, command
        self._inputs: list[Path] = []

    def check(self, inputs: Iterable[Path]) -> None:
        """Refuse now what would otherwise fail after all the work."""
        self._inputs = list(inputs)
        written = self._outputs().written()
        if not self._holds_results() and self._is_read(self._inputs):
            # These would be read as texts, had they not our names.
            theirs = [self.path / name for name in FILES if name not in written]
            here = self.path.resolve()
            if any(here.is_relative_to(path.resolve()) for path in self._inputs):
                Outputs(self.path, self._command, FILES, theirs)

    def never_read(self, inputs: Sequence[Path]) -> tuple[Path, ...]:
        """Return what reading must pass over: the folder, or the results if inputs lie in it."""
        if not self._is_read(inputs):
            return (self.path,)
        kept = [path for name in FILES for path in self.path.glob(name.replace(".", "-kept-*."))]
        texts = [path for path in self.path.glob(f"{TEXTS}/*") if SAVED_TEXT.fullmatch(path.name)]
        return (*(self.path / name for name in (*FILES, *self._outputs().written())), *kept, *texts)

    def write(
        self, findings: Findings, decimal_comma: bool = False, whole_texts: bool = False
    ) -> Findings:
        """Write the files, and return *findings* with this stage's time and warnings added."""
        started = time.perf_counter()
        texts = _texts_to_save(findings)
        notes: list[str] = []
        with self._outputs().writing(notes.append) as staging:
            _write_results(staging, findings, decimal_comma, whole_texts)
            for name, document in texts.values():
                with _create(staging / name) as file:
                    file.write(document.text)
            seconds = {**findings.seconds, "write": time.perf_counter() - started}
            findings = replace(findings, seconds=seconds)
            names = {key: name for key, (name, _) in texts.items()}
            with _create(staging / RUN) as file:
                json.dump(records.run_record(findings, names), file, ensure_ascii=False, indent=2)
        # First, since only so many warnings are printed.
        return replace(findings, warnings=(*notes, *findings.warnings))

    def _outputs(self) -> Outputs:
        return Outputs(self.path, self._command, FILES, self._inputs, whole=True)

    def _is_read(self, inputs: Sequence[Path]) -> bool:
        return any(path.resolve().is_relative_to(self.path.resolve()) for path in inputs)

    def _holds_results(self) -> bool:
        try:
            run = json.loads((self.path / RUN).read_text(encoding="utf-8-sig"))
            if run["format"] == records.RUN_FORMAT and run["version"] > records.FORMAT_VERSION:
                problem = "holds results of a newer quasiphrase. Upgrade, or name another folder."
                raise InputError(problem, self.path)
            return bool(run["format"] == records.RUN_FORMAT)
        except (OSError, ValueError, KeyError, TypeError):
            return False


def _write_results(
    folder: Path, findings: Findings, decimal_comma: bool, whole_texts: bool
) -> None:
    """Turn the findings into text on every core."""
    parts = list(_parts(findings, decimal_comma, whole_texts))
    texts = in_parallel(lambda part: part[1]().encode(errors="backslashreplace"), parts)
    with ExitStack() as stack:
        names = (name for name in FILES if name != RUN)
        files = {name: stack.enter_context((folder / name).open("wb")) for name in names}
        for (name, _), text in zip(parts, texts, strict=True):
            files[name].write(text)


def _parts(findings: Findings, decimal_comma: bool, whole_texts: bool) -> Iterator[_Part]:
    signals = [signal.name for signal in findings.signals]
    suspects = {document.name: document for document in findings.suspect.documents}
    sources = {document.name: document for document in findings.source.documents}

    def table(rows: Iterable[Sequence[Cell]]) -> str:
        write_rows(text := StringIO(), rows, decimal_comma)
        return text.getvalue()

    def passage(one: Passage) -> records.Record:
        sides = suspects[one.suspect_document], sources[one.source_document]
        return records.passage_record(one, *sides)

    # Excel reads UTF-8 only after a byte-order mark.
    yield TABLE, lambda: "\ufeff" + table([match_header(signals)])
    yield REPORT, lambda: render_report(findings, whole_texts=whole_texts)
    yield from _in_lots(MATCHES, findings.matches, partial(_lines, records.match_record))
    named = records.named_sentences(findings.matches)
    yield from _in_lots(SENTENCES, named, partial(_lines, records.analysis_record))
    yield from _in_lots(PASSAGES, findings.passages, partial(_lines, passage))
    yield from _in_lots(
        TABLE, findings.matches, lambda lot: table(match_row(m, signals) for m in lot)
    )


def _in_lots(
    name: str, items: Sequence[Item], text: Callable[[Sequence[Item]], str]
) -> Iterator[_Part]:
    for first in range(0, len(items), _ITEMS_AT_ONCE):
        yield name, partial(text, items[first : first + _ITEMS_AT_ONCE])


def _lines(record: Callable[[Item], records.Record], items: Sequence[Item]) -> str:
    return "".join(f"{records.json_line(record(item))}\n" for item in items)


def _create(path: Path) -> TextIO:
    path.parent.mkdir(exist_ok=True)
    return path.open("w", encoding="utf-8", errors="backslashreplace", newline="")


def _texts_to_save(findings: Findings) -> dict[tuple[str, str], tuple[str, Document]]:
    """Name a file for each text that was drawn out of markup and that offsets point into."""
    matched = {s.document for match in findings.matches for s in (match.source, *match.also_at)}
    matched.update(sentence.document for places in findings.repeats for sentence in places)
    wanted = [
        *(("suspect", document) for document in findings.suspect.documents),
        *(("source", d) for d in findings.source.documents if d.name in matched),
    ]
    return {(side, d.name): (_text_name(d), d) for side, d in wanted if d.extracted}


def _text_name(document: Document) -> str:
    stem = re.sub(r"[^\w-]+", "-", Path(document.name).name)[:50]
    digest = hashlib.sha256(document.text.encode(errors="replace")).hexdigest()
    return f"{TEXTS}/{stem}-{digest[:12]}.txt"
