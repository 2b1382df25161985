"""Everything that the page's scripts need, as one JSON value (data.js reads it)."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from quasiphrase.data.document import Corpus, Document, Sentence
from quasiphrase.hybrid.core.findings import Findings, Passage
from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.reports.breakdown import describe_terms
from quasiphrase.reports.citations import Names, cautions, heading, title_of
from quasiphrase.reports.evidence import Numbering, pack_analysis, pack_evidence
from quasiphrase.reports.selection import Budget, Quoted, Selection

SCORE_PLACES = 8
"""Scores and the bounds that they are compared with must be rounded alike."""
_MOST_SPANS = 100_000
_MOST_UNQUOTED = 2_000
"""Up to this many, documents with no sentence in the page keep their place on the map."""


@dataclass(frozen=True)
class Payload:
    """The page's data, and how much of the run it holds."""

    json: str
    pairs: int
    explained: int
    sentences: int
    all_sentences: int
    best: Sequence[Pair]
    """The pairs that stand out, for a browser that runs no script."""


def build_payload(
    findings: Findings, names: Names, methods: str, budget: Budget, whole_texts: bool = False
) -> Payload:
    """Pack the pairs that the page lists, with their context or with the *whole_texts*."""
    selection = Selection(findings, budget, whole_texts)
    suspect, source, held = selection.suspect, selection.source, selection.matches
    packer = _Packer(findings, names, suspect, source, held)
    parts = {
        "sides": _json(packer.sides),
        "pairs": _json([packer.pair(match) for match in held]),
        "passages": _json([row for p in findings.passages if (row := packer.passage(p))]),
        "terms": _json([(t.name, t.topic, t.label, t.description) for t in packer.terms]),
        "chance": _json(_chance(findings)),
        "methods": _json(methods),
        "withheld": _json(0 if whole_texts else len(findings.matches) - len(held)),
    }
    room = budget.data_bytes - sum(map(_size, parts.values()))
    more = max(budget.weak_explained, int(budget.weak_share * len(findings.matches)))
    evidence = packer.explain(held[: selection.standing_out + more], room)
    parts["evidence"] = f"[{','.join(evidence)}]"
    parts["analyses"] = f"[{','.join(_object(side) for side in packer.analyses)}]"
    parts["strings"] = _json(list(packer.strings))
    return Payload(
        json=_object(parts),
        pairs=len(held),
        explained=len(evidence),
        sentences=len(suspect.chosen) + len(source.chosen),
        all_sentences=len(suspect.known) + len(source.known),
        best=held[: selection.standing_out],
    )


class _Packer:
    """Numbers the documents, sentences and recurring strings of one page."""

    def __init__(
        self,
        findings: Findings,
        names: Names,
        suspect: Quoted,
        source: Quoted,
        held: Sequence[Pair],
    ) -> None:
        self.strings: Numbering[str] = Numbering({"": 0})
        self.analyses: tuple[dict[str, str], dict[str, str]] = ({}, {})
        self.terms = describe_terms(held[0].labels if held else ())
        self._names = names
        self._repeats = findings.repeats
        self._numbers: list[dict[tuple[str, int], int]] = []
        self.sides = [self._side(findings.suspect, suspect), self._side(findings.source, source)]
        self._pairs = {self._ends(match): number for number, match in enumerate(held)}

    def pair(self, match: Pair) -> list[Any]:
        row = [
            *self._ends(match),
            round(match.score, SCORE_PLACES),
            round(match.wording, 3),
            None if match.fdr is None else round(match.fdr, 3),
            self.strings[match.quotation or ""],
        ]
        places = [self._number(1, sentence) for sentence in match.also_at]
        others = 0 if match.repeat is None else len(self._repeats[match.repeat]) - 1
        return [*row, others, *(place for place in places if place >= 0)]

    def passage(self, passage: Passage) -> list[Any]:
        pairs = [self._pairs.get(self._ends(match)) for match in passage.matches]
        held = [number for number in pairs if number is not None]
        return [round(passage.score, 3), held] if held else []

    def explain(self, matches: Iterable[Pair], room: int) -> list[str]:
        """Pack the evidence of as many of *matches* as fit into *room* bytes."""
        packed = []
        for match in matches:
            if room < 12 * len(self.strings):
                break
            packed.append(_json(pack_evidence(match, self.terms, self.strings)))
            room -= _size(packed[-1])
            sides = (
                (match.suspect, match.suspect_analysis),
                (match.source, match.source_analysis),
            )
            for side, (sentence, analysis) in enumerate(sides):
                if (key := str(self._number(side, sentence))) not in self.analyses[side]:
                    self.analyses[side][key] = _json(
                        pack_analysis(sentence, analysis, self.strings)
                    )
                    room -= len(self.analyses[side][key])
        return packed

    def _number(self, side: int, sentence: Sentence) -> int:
        return self._numbers[side].get((sentence.document, sentence.start), -1)

    def _ends(self, match: Pair) -> tuple[int, int]:
        return self._number(0, match.suspect), self._number(1, match.source)

    def _side(self, corpus: Corpus, side: Quoted) -> dict[str, Any]:
        chosen = [place for place in side.known if place in side.chosen]
        self._numbers.append({place: number for number, place in enumerate(chosen)})
        quoted = {name for name, _ in chosen}
        few = len(side.lengths) <= _MOST_UNQUOTED
        documents: Numbering[str] = Numbering()
        for name in side.lengths:
            if few or name in quoted:
                documents[name] = len(documents)
        described = {document.name: document for document in corpus.documents}
        return {
            "sentences": [self._sentence(side.chosen[place], documents) for place in chosen],
            "documents": [
                self._document(described.get(name) or Document(name, ""), side.lengths[name])
                for name in documents
            ],
            "spans": _spans(side, documents),
            "checksums": list(dict.fromkeys(filter(None, map(_checksum, corpus.documents)))),
        }

    def _sentence(self, sentence: Sentence, documents: Numbering[str]) -> list[Any]:
        location = sentence.location
        row = [
            sentence.text,
            documents[sentence.document],
            sentence.position,
            sentence.start,
            self.strings[location.chapter or ""],
            (location.lines if location.edition_line else location.line) or 0,
            self.strings[location.page or ""],
            self.strings[", ".join(cautions(sentence))],
            self.strings[sentence.speaker or ""],
            int(sentence.verse),
        ]
        while len(row) > 4 and not row[-1]:
            row.pop()
        return row

    def _document(self, document: Document, length: int) -> list[Any]:
        name = self._names.of(document.name)
        facts = (
            heading(document, name),
            document.author,
            title_of(document, name),
            document.date,
            document.translator,
            _checksum(document),
        )
        return [name, length, document.language, *(self.strings[fact or ""] for fact in facts)]


def _spans(side: Quoted, documents: Numbering[str]) -> list[list[int]]:
    """Give the gap before each sentence left out, and its length, for each document.

    They hold no word, yet let the page know its files in decisions that have no checksum.
    """
    spans: list[list[int]] = [[] for _ in documents]
    ends: dict[str, int] = {}
    for place, sentence in islice(side.known.items(), _MOST_SPANS):
        if place not in side.chosen and sentence.document in documents:
            gap = sentence.start - ends.get(sentence.document, 0)
            spans[documents[sentence.document]] += (gap, sentence.end - sentence.start)
            ends[sentence.document] = sentence.end
    return spans


def _checksum(document: Document) -> str:
    """Enough to tell whose a decision is. The prefix keeps a spreadsheet from seeing a number."""
    return f"sha256:{document.checksum[:12]}" if document.checksum else ""


def _chance(findings: Findings) -> dict[str, Any] | None:
    if findings.chance is None:
        return None
    threshold = findings.chance.threshold
    return {"threshold": None if threshold is None else round(threshold, SCORE_PLACES)}


def _json(value: Any) -> str:
    """Write JSON that no text can break out of, inside a script element."""
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def _object(members: dict[str, str]) -> str:
    return "{" + ",".join(f'"{key}":{value}' for key, value in members.items()) + "}"


def _size(text: str) -> int:
    return len(text.encode("utf-8", "replace"))
