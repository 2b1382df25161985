"""Findings as plain records, in the form that the output files hold."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any, cast
from weakref import WeakKeyDictionary

import orjson

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import Document, Sentence, Span
from quasiphrase.graphs.penman_io import variable_names, written
from quasiphrase.hybrid.core.change import Change
from quasiphrase.hybrid.core.findings import Findings, Passage
from quasiphrase.hybrid.core.pair import Pair, WordLink

FORMAT_VERSION = 1
RUN_FORMAT = "quasiphrase-run"
SIGNAL_FACTS = ("name", "family", "topic", "label", "description", "search_only")

Record = dict[str, Any]
Named = tuple[str, Sentence, Analysis | None]
_Penman = tuple[str | None, Sequence[str]]
"""Any graph of a sentence on one line, and its variables."""

_written: WeakKeyDictionary[Analysis, _Penman] = WeakKeyDictionary()


def json_line(record: Record) -> str:
    """Return *record* as JSON that no reader will take for more than one line."""
    try:
        line = orjson.dumps(record, default=_plain).decode()
    except TypeError:  # It refuses the stray bytes of a file name in an older encoding.
        line = json.dumps(record, ensure_ascii=False, separators=(",", ":"))
    for separator in "\x85\u2028\u2029":
        line = line.replace(separator, f"\\u{ord(separator):04x}")
    return line


def _plain(value: object) -> object:
    """Return a named tuple as a list, and NumPy's float as Python's."""
    return list(value) if isinstance(value, tuple) else float(cast(float, value))


def match_record(match: Pair) -> Record:
    """Return one line of ``matches.jsonl``."""
    return {
        "suspect": sentence_record(match.suspect),
        "source": sentence_record(match.source),
        "rank": match.rank,
        "score": match.score,
        "wording": round(match.wording, 6),
        "fdr": None if match.fdr is None else round(match.fdr, 6),
        "quotation": match.quotation,
        "signals": {
            name: None if value is None else round(value, 6)
            for name, value in match.signals.items()
        },
        # Not rounded, so that they give back the very score.
        "contributions": dict(match.contributions),
        "links": [_link(match, link) for link in match.links],
        "changes": [_change(change) for change in match.changes],
        "graphs": _graphs(match),
        "also_at": [_place(sentence) for sentence in match.also_at],
        "repeat": match.repeat,
        "screened_out": match.screened_out,
        "version": FORMAT_VERSION,
    }


def named_sentences(matches: Iterable[Pair]) -> list[Named]:
    """Return each sentence that a match names, with its side and any analysis."""
    named: dict[tuple[str, Sentence], Analysis | None] = {}
    for match in matches:
        named["suspect", match.suspect] = match.suspect_analysis
        named["source", match.source] = match.source_analysis
        for sentence in match.also_at:
            named.setdefault(("source", sentence), None)
    return [(*key, analysis) for key, analysis in named.items()]


def analysis_record(named: Named) -> Record:
    """Return one line of ``sentences.jsonl``."""
    side, sentence, analysis = named
    return {
        "side": side,
        "sentence": {**_fields(sentence), "location": _fields(sentence.location)},
        "tokens": analysis and analysis.tokens,
        "parse": analysis and _parse(analysis),
        "version": FORMAT_VERSION,
    }


def passage_record(passage: Passage, suspect: Document, source: Document) -> Record:
    """Return one line of ``passages.jsonl``."""
    return {
        "suspect": _stretch(suspect, passage.suspect_span),
        "source": _stretch(source, passage.source_span),
        "score": passage.score,
        "matches": [
            {
                "suspect": [match.suspect.start, match.suspect.end],
                "source": [match.source.start, match.source.end],
                "score": match.score,
            }
            for match in passage.matches
        ],
        "version": FORMAT_VERSION,
    }


def run_record(findings: Findings, saved_texts: Mapping[tuple[str, str], str]) -> Record:
    """Return ``run.json``. *saved_texts* names the file of each (side, document) that has one."""
    sides = {
        "suspect": findings.suspect.documents,
        "source": findings.source.documents,
        "control": findings.control,
    }
    return {
        "format": RUN_FORMAT,
        "version": FORMAT_VERSION,
        "settings": dict(findings.settings),
        "versions": dict(findings.versions),
        "counts": dict(findings.counts),
        "warnings": list(findings.warnings),
        "seconds": {stage: round(seconds, 3) for stage, seconds in findings.seconds.items()},
        "signals": [
            {fact: getattr(signal, fact) for fact in SIGNAL_FACTS} for signal in findings.signals
        ],
        "sources": [asdict(verdict) for verdict in findings.sources],
        "chance": findings.chance and asdict(findings.chance),
        "documents": [
            {"side": side, **_document(document), "text": saved_texts.get((side, document.name))}
            for side, documents in sides.items()
            for document in documents
        ],
        "repeats": [[_place(sentence) for sentence in places] for places in findings.repeats],
    }


def word_span(sentence: Sentence, analysis: Analysis, index: int) -> list[int]:
    """Return the characters of the sentence's `text` that one of its tokens stands for."""
    token = analysis.tokens[index]
    return list(sentence.original_span((token.start, token.end)))


def _place(sentence: Sentence) -> Record:
    location = sentence.location
    optional = {
        "chapter": location.chapter,
        "page": location.page,
        "line": location.line,
        "line_of": location.line and ("edition" if location.edition_line else "file"),
        "last_line": location.last_line,
        "speaker": sentence.speaker,
        "verse": sentence.verse or None,
        "part": sentence.part if sentence.part != "body" else None,
        "foreign": sentence.foreign,
    }
    return {
        "document": sentence.document,
        "start": sentence.start,
        "end": sentence.end,
        **{name: value for name, value in optional.items() if value is not None},
    }


def sentence_record(sentence: Sentence) -> Record:
    """Return one side of a match."""
    return {**_place(sentence), "language": sentence.language, "text": sentence.text}


def _stretch(document: Document, span: Span) -> Record:
    start, end = span
    return {"document": document.name, "start": start, "end": end, "text": document.text[start:end]}


def _link(match: Pair, link: WordLink) -> Record:
    record = {
        "suspect": word_span(match.suspect, match.suspect_analysis, link.suspect),
        "source": word_span(match.source, match.source_analysis, link.source),
        "kind": link.kind,
        "strength": round(float(link.strength), 3),
    }
    return {**record, "path": link.path} if link.path else record


def _change(change: Change) -> Record:
    return {
        **{name: value for name, value in change._asdict().items() if value != ""},
        "suspect": change.suspect and list(change.suspect),
        "source": change.source and list(change.source),
        "confidence": round(float(change.confidence), 3),
    }


def _penman(analysis: Analysis) -> _Penman:
    if (known := _written.get(analysis)) is None:
        graph = analysis.parse.graph
        names = variable_names(graph) if graph else ()
        known = _written[analysis] = written(graph, names) if graph else None, names
    return known


def _graphs(match: Pair) -> Record:
    (one, ours), (other, theirs) = map(_penman, (match.suspect_analysis, match.source_analysis))
    aligned = [[ours[i], theirs[j]] for i, j in match.node_pairs]
    return {"suspect": one, "source": other, "aligned": aligned}


def _parse(analysis: Analysis) -> Record:
    graph = analysis.parse.graph
    named = graph and {**_fields(graph), "variables": variable_names(graph)}
    return {**_fields(analysis.parse), "graph": named}


def _fields(item: Any) -> Record:
    return {name: getattr(item, name) for name in item.__dataclass_fields__}


def _document(document: Document) -> Record:
    facts: tuple[str, ...] = (
        "path",
        "checksum",
        "format",
        "encoding",
        "language",
        "author",
        "title",
        "date",
    )
    facts += ("translator", "released")
    return {
        "document": document.name,
        **{fact: getattr(document, fact) for fact in facts},
        "words_left_out": document.omitted_words(),
    }
