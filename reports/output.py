"""The output folder of `find`: its files change all together or not at all."""

import hashlib
import json
import os
import re
import shutil
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path
from typing import Any, TextIO

from quasiphrase.data.document import Document
from quasiphrase.errors import InputError
from quasiphrase.hybrid.core.findings import Findings
from quasiphrase.reports import records
from quasiphrase.reports.page import render_report
from quasiphrase.reports.spreadsheet import write_csv

REPORT, RUN = "report.html", "run.json"
FILES = (REPORT, "matches.jsonl", "matches.csv", "passages.jsonl", RUN)
TEXTS = "extracted"

_STAGING = ".quasiphrase-partial"
_SAVED_TEXT = re.compile(rf"{TEXTS}/[\w-]*-[0-9a-f]{{12}}\.txt")


def check_writable(folder: Path) -> None:
    """Refuse a folder for results that can be neither written to nor made."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir():
        raise InputError("is a file, so results cannot go in it. Name a folder.", existing)
    if not os.access(existing, os.W_OK | os.X_OK):
        raise InputError("cannot be written to. Name another folder for results.", existing)


class OutputFolder:
    """Where a run's results go. Nothing in it but our own files is ever replaced."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def check(self, inputs: Iterable[Path]) -> None:
        """Refuse now what would otherwise fail after all the work."""
        check_writable(self.path)
        ours = {(self.path / name).resolve() for name in FILES}
        for path in inputs:
            if path.resolve() in ours:
                raise InputError("would be replaced by the results. Name another folder.", path)
        self._earlier_files()

    def never_read(self, inputs: Sequence[Path]) -> tuple[Path, ...]:
        """Return what reading must pass over: the folder, or our files if inputs lie in it."""
        here = self.path.resolve()
        if not any(path.resolve().is_relative_to(here) for path in inputs):
            return (self.path,)
        return tuple(self.path / name for name in (*FILES, _STAGING, *self._earlier_files()))

    def write(self, findings: Findings, decimal_comma: bool = False) -> Findings:
        """Write the files, and return *findings* with this stage's time and warnings added."""
        started = time.perf_counter()
        texts = _texts_to_save(findings)
        strangers = self._strangers()
        notes = [
            f"{old} was not written by quasiphrase; it is now {new}." for old, new in strangers
        ]
        findings = replace(findings, warnings=(*findings.warnings, *notes))
        with self._staging() as staging:
            _write_results(staging, findings, decimal_comma)
            for name, document in texts.values():
                with _create(staging / name) as file:
                    file.write(document.text)
            seconds = {**findings.seconds, "write": time.perf_counter() - started}
            findings = replace(findings, seconds=seconds)
            names = {key: name for key, (name, _) in texts.items()}
            with _create(staging / RUN) as file:
                json.dump(records.run_record(findings, names), file, ensure_ascii=False, indent=2)
            self._swap(staging, [*dict.fromkeys(names.values()), *FILES], strangers)
        return findings

    @contextmanager
    def _staging(self) -> Iterator[Path]:
        staging = self.path / _STAGING
        shutil.rmtree(staging, ignore_errors=True)
        staging.mkdir(parents=True)
        try:
            yield staging
        except OSError as error:
            problem = f"the results could not be written ({error.strerror or error})."
            hint = " Is one open in another program?" if isinstance(error, PermissionError) else ""
            raise InputError(f"{problem}{hint} Earlier ones are unchanged.", self.path) from error
        finally:
            shutil.rmtree(staging, ignore_errors=True)

    def _swap(self, staging: Path, names: list[str], strangers: list[tuple[Path, Path]]) -> None:
        """Move the old files out and the new ones in, and undo it all if any move fails."""
        old = [self.path / name for name in self._earlier_files()]
        moves = [
            *strangers,
            *((path, staging / f"old-{n}") for n, path in enumerate(old) if path.is_file()),
            *((staging / name, self.path / name) for name in names),
        ]
        done: list[tuple[Path, Path]] = []
        try:
            for origin, target in moves:
                target.parent.mkdir(exist_ok=True)
                origin.replace(target)
                done.append((origin, target))
        except BaseException:
            for origin, target in reversed(done):
                target.replace(origin)
            raise

    def _earlier_files(self) -> list[str]:
        """Name the files that the last run left here."""
        try:
            run = json.loads((self.path / RUN).read_text(encoding="utf-8-sig"))
            if run["format"] != records.RUN_FORMAT:
                return []
            if run["version"] > records.FORMAT_VERSION:
                problem = "holds results of a newer quasiphrase. Upgrade, or name another folder."
                raise InputError(problem, self.path)
            texts = {document["text"] or "" for document in run["documents"]}
            return [*FILES, *filter(_SAVED_TEXT.fullmatch, sorted(texts))]
        except (OSError, ValueError, KeyError, TypeError):
            return []

    def _strangers(self) -> list[tuple[Path, Path]]:
        """Find a free name for each file that has one of our names without being ours."""
        if self._earlier_files():
            return []
        paths = [self.path / name for name in FILES]
        return [(path, _free_name(path)) for path in paths if path.is_file()]


def _write_results(folder: Path, findings: Findings, decimal_comma: bool) -> None:
    with _create(folder / REPORT) as file:
        file.write(render_report(findings))
    _write_lines(folder / "matches.jsonl", map(records.match_record, findings.matches))
    # Excel reads UTF-8 only after a byte-order mark.
    with _create(folder / "matches.csv", "utf-8-sig") as file:
        signals = [signal.name for signal in findings.signals]
        write_csv(file, findings.matches, signals, decimal_comma)
    suspects = {document.name: document for document in findings.suspect.documents}
    sources = {document.name: document for document in findings.source.documents}
    passages = (
        records.passage_record(p, suspects[p.suspect_document], sources[p.source_document])
        for p in findings.passages
    )
    _write_lines(folder / "passages.jsonl", passages)


def _write_lines(path: Path, lines: Iterable[dict[str, Any]]) -> None:
    with _create(path) as file:
        file.writelines(f"{records.json_line(line)}\n" for line in lines)


@contextmanager
def _create(path: Path, encoding: str = "utf-8") -> Iterator[TextIO]:
    path.parent.mkdir(exist_ok=True)
    with path.open("w", encoding=encoding, errors="backslashreplace", newline="") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def _texts_to_save(findings: Findings) -> dict[tuple[str, str], tuple[str, Document]]:
    """Name a file for each text that was drawn out of markup and that offsets point into."""
    matched = {s.document for match in findings.matches for s in (match.source, *match.also_at)}
    wanted = [
        *(("suspect", document) for document in findings.suspect.documents),
        *(("source", d) for d in findings.source.documents if d.name in matched),
    ]
    return {(side, d.name): (_text_name(d), d) for side, d in wanted if d.extracted}


def _text_name(document: Document) -> str:
    stem = re.sub(r"[^\w-]+", "-", Path(document.name).name)[:50]
    digest = hashlib.sha256(document.text.encode(errors="replace")).hexdigest()
    return f"{TEXTS}/{stem}-{digest[:12]}.txt"


def _free_name(path: Path) -> Path:
    names = (path.with_stem(f"{path.stem}-kept-{number}") for number in count(1))
    return next(name for name in names if not name.exists())
