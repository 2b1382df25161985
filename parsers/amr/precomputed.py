"""Parses as a PENMAN file: how they are written, and how they are read back for ``--parser``."""

import re
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from quasiphrase.data.analysis import Parse, Utterance
from quasiphrase.data.fingerprint import file_sha256
from quasiphrase.graphs.graph import Graph, Span
from quasiphrase.graphs.penman_io import Entry, encode, read_graphs, variable_names
from quasiphrase.parsers.amr.external import EMPTY_CONCEPT, Answer
from quasiphrase.parsers.syntax.filing import Filing, locate

_SPAN = re.compile(r"(\S+):(\d{1,9})-(\d{1,9})")


def write_parse(name: str, sentence: str, analysed: str, parse: Parse) -> str:
    """Return a parse as PENMAN. Its spans count characters of *analysed*, the cleaned sentence."""
    metadata = {"id": name, "snt": sentence, "status": parse.status}
    if parse.reason:
        metadata["reason"] = parse.reason
    graph = parse.graph or Graph((EMPTY_CONCEPT,))
    if any(graph.spans):
        moved = _moved(graph.spans, analysed, sentence)
        named = zip(moved, variable_names(graph), strict=True)
        ordered = sorted((span, node) for span, node in named if span)
        metadata["spans"] = " ".join(f"{node}:{start}-{end}" for (start, end), node in ordered)
    return encode(graph, metadata=metadata)


class PrecomputedGraphs:
    """The graphs of a file, matched to sentences by ``::id`` or ``::snt``."""

    def __init__(self, path: Path) -> None:
        self._path = path

    @cached_property
    def signature(self) -> str:
        """Names the file by its content."""
        return f"PENMAN file {file_sha256(self._path)[:12]}"

    def answers(self, utterances: Sequence[Utterance]) -> list[Answer]:
        """Return each sentence's graph, or raise `InputError` if the file lacks one."""
        return [_answer(self._graphs.find(one), one.text) for one in utterances]

    @cached_property
    def _graphs(self) -> Filing[Entry]:
        filed = [
            (
                entry.metadata.get("id"),
                entry.metadata.get("snt") or entry.metadata.get("tok"),
                entry,
            )
            for entry in read_graphs(self._path)
        ]
        return Filing(self._path, "graph", filed)


def _answer(entry: Entry, text: str) -> Answer:
    status, reason = entry.metadata.get("status"), entry.metadata.get("reason", "")
    if status == "failed":
        return Answer(Parse(None, "failed", reason))
    parse = Parse(entry.graph, "repaired", reason) if status == "repaired" else Parse(entry.graph)
    return Answer(parse, marked_spans(entry, text) | _written_spans(entry, text))


def _written_spans(entry: Entry, text: str) -> dict[int, Span]:
    """Return the spans that `write_parse` recorded."""
    nodes = {name: node for node, name in enumerate(entry.graph.variables)}
    sentence = entry.metadata.get("snt", "")
    written = {
        nodes[name]: (int(start), int(end))
        for name, start, end in _SPAN.findall(entry.metadata.get("spans", ""))
        if name in nodes and int(start) < int(end) <= len(sentence)
    }
    moved = _moved(list(written.values()), sentence, text) if written else []
    return {node: span for node, span in zip(written, moved, strict=True) if span}


def marked_spans(entry: Entry, text: str) -> dict[int, Span]:
    """Return the spans of the ``~e.N`` marks, which count the words of ``::tok``."""
    marks = dict(enumerate(entry.node_tokens))
    for (node, _, _), numbers in zip(entry.graph.attributes, entry.attribute_tokens, strict=False):
        if entry.graph.concepts[node] == "name":
            marks[node] += numbers
    if not any(marks.values()):
        return {}
    words = locate(entry.metadata.get("tok", "").split(), text)
    spans = {}
    for node, numbers in marks.items():
        # A node that is mentioned several times keeps its first mention.
        run = [n for place, n in enumerate(sorted(set(numbers))) if n == min(numbers) + place]
        if span := _cover([words[number] for number in run if number < len(words)]):
            spans[node] = span
    return spans


def _moved(spans: Sequence[Span | None], old: str, new: str) -> Sequence[Span | None]:
    """Carry spans from one spelling of a sentence to another."""
    if old == new:
        return spans
    letters = locate(old, new)
    return [span and _cover(letters[span[0] : span[1]]) for span in spans]


def _cover(spans: Sequence[Span | None]) -> Span | None:
    found = [span for span in spans if span]
    return (found[0][0], found[-1][1]) if found else None
