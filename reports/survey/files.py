"""A survey as JSON, CSV and GraphML."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import networkx as nx

from quasiphrase.data.document import Span
from quasiphrase.hybrid.survey.dates import moment
from quasiphrase.hybrid.survey.result import Survey, Witness
from quasiphrase.reports.cells import spreadsheet_text
from quasiphrase.reports.citations import Names, heading
from quasiphrase.reports.records import Record, _document, _place

FORMAT, VERSION = "quasiphrase-survey", 1

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def survey_record(survey: Survey) -> Record:
    """Return ``survey.json``."""
    texts = _texts(survey)

    def witness(one: Witness) -> Record:
        whole = replace(one.sentences[0], end=one.sentences[-1].end, location=one.location)
        text = texts[one.document][whole.start, whole.end]
        return {**_place(whole), "text": text, "score": one.match.score}

    return {
        "format": FORMAT,
        "version": VERSION,
        "settings": dict(survey.settings),
        "versions": dict(survey.versions),
        "warnings": list(survey.warnings),
        "documents": [
            {**_document(one), "sentences": survey.sentences[one.name]} for one in survey.documents
        ],
        "ties": [tie.to_dict() for tie in survey.ties],
        "passages": [
            {
                "works": passage.works,
                "commonplace": passage.commonplace,
                "witnesses": [witness(one) for one in passage.witnesses],
            }
            for passage in survey.passages
        ],
    }


def _texts(survey: Survey) -> dict[str, dict[Span, str]]:
    """Quote the witnesses a document at a time, since its text is on the disk."""
    spans = defaultdict(list)
    for one in (one for passage in survey.passages for one in passage.witnesses):
        spans[one.document].append((one.sentences[0].start, one.sentences[-1].end))
    return {
        one.name: {(start, end): one.text[start:end] for start, end in spans[one.name]}
        for one in survey.documents
    }


def write_ties(path: Path, survey: Survey, decimal_comma: bool) -> None:
    """Write a row for every pair."""
    dates = {document.name: document.date for document in survey.documents}
    header = ["document1", "document2", "date1", "date2", *list(survey.ties[0].to_dict())[1:]]
    rows = (
        [*tie.documents, *map(dates.get, tie.documents), *list(tie.to_dict().values())[1:]]
        for tie in survey.ties
    )
    _write_table(path, header, rows, decimal_comma)


def write_passages(path: Path, survey: Survey, decimal_comma: bool) -> None:
    """Write a row for each document that has a passage."""
    dates = {document.name: document.date for document in survey.documents}
    header = ["passage", "works", "commonplace", "document", "date"]
    header += ["location", "start", "end", "score", "text"]
    rows = (
        [
            *(number, passage.works, passage.commonplace, one.document, dates[one.document]),
            *(str(one.location), one.sentences[0].start, one.sentences[-1].end),
            *(one.match.score, " ".join(sentence.quoted(" / ") for sentence in one.sentences)),
        ]
        for number, passage in enumerate(survey.passages, 1)
        for one in passage.witnesses
    )
    _write_table(path, header, rows, decimal_comma)


def write_network(path: Path, survey: Survey) -> None:
    """Write every document and the related ties, without direction."""
    names, graph = Names(survey.documents), nx.Graph()
    for one in survey.documents:
        short, when = names.of(one.name), moment(one.date)
        facts = {"label": heading(one, short), "year": when and when[0]}
        facts |= {fact: getattr(one, fact) for fact in ("author", "title", "date", "language")}
        graph.add_node(_in_xml(one.name), **_known(facts), sentences=survey.sentences[one.name])
    for tie in survey.related:
        figures = tie.to_dict() | {"documents": None, "weight": float(max(tie.strong_matches, 1))}
        graph.add_edge(*map(_in_xml, tie.documents), **_known(figures))
    nx.write_graphml_xml(graph, path, named_key_ids=True)


def _known(facts: Record) -> Record:
    return {name: _in_xml(value) for name, value in facts.items() if value is not None}


def _in_xml(value: Any) -> Any:
    if not isinstance(value, str):
        return value
    return _NOT_IN_XML.sub(lambda found: f"\\u{ord(found[0]):04x}", value)


def _write_table(
    path: Path, header: Sequence[str], rows: Iterable[Sequence[Any]], decimal_comma: bool
) -> None:
    def cell(value: Any) -> Any:
        if isinstance(value, float):
            return f"{value:.6g}".replace(".", "," if decimal_comma else ".")
        return spreadsheet_text(value) if isinstance(value, str) else value

    # Excel reads UTF-8 only after a byte-order mark.
    with path.open("w", encoding="utf-8-sig", errors="backslashreplace", newline="") as file:
        writer = csv.writer(file, delimiter=";" if decimal_comma else ",")
        writer.writerow(header)
        writer.writerows(map(cell, row) for row in rows)
