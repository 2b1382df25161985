"""Everything that the page's scripts need, as one JSON value (data.js reads it)."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from quasiphrase.data.document import Corpus, Document, Sentence
from quasiphrase.hybrid.core.findings import Findings, Match, Passage
from quasiphrase.reports.breakdown import describe_terms
from quasiphrase.reports.citations import Names, cautions, heading
from quasiphrase.reports.evidence import Numbering, pack_analysis, pack_evidence
from quasiphrase.reports.selection import Budget, Side, by_interest, choose_text

SCORE_PLACES = 8
"""Scores and the bounds that they are compared with must be rounded alike."""


@dataclass(frozen=True)
class Payload:
    """The page's data, and how much of the run it holds."""

    json: str
    pairs: int
    explained: int
    sentences: int
    all_sentences: int


def build_payload(findings: Findings, names: Names, methods: str, budget: Budget) -> Payload:
    """Pack as much of a run as *budget* allows."""
    strong, weak = by_interest(findings)
    wanted = (strong + weak)[: budget.pairs]
    suspect = Side(chain(findings.suspect.sentences, (match.suspect for match in wanted)))
    matched = (sentence for match in wanted for sentence in (match.source, *match.also_at))
    source = Side(chain(findings.source.sentences, matched))
    choose_text(suspect, source, wanted, budget.text_bytes)
    held = [m for m in wanted if suspect.holds(m.suspect) and source.holds(m.source)]

    packer = _Packer(findings, names, suspect, source, held)
    parts = {
        "sides": _json(packer.sides),
        "pairs": _json([packer.pair(match) for match in held]),
        "passages": _json([row for p in findings.passages if (row := packer.passage(p))]),
        "terms": _json(packer.terms),
        "chance": _json(_chance(findings)),
        "methods": _json(methods),
    }
    room = budget.data_bytes - sum(map(_size, parts.values()))
    more = max(budget.weak_explained, int(budget.weak_share * len(held)))
    evidence = packer.explain(held[: len(strong) + more], room)
    parts["evidence"] = f"[{','.join(evidence)}]"
    parts["analyses"] = f"[{','.join(_object(side) for side in packer.analyses)}]"
    parts["strings"] = _json(list(packer.strings))
    return Payload(
        json=_object(parts),
        pairs=len(held),
        explained=len(evidence),
        sentences=len(suspect.chosen) + len(source.chosen),
        all_sentences=len(suspect.known) + len(source.known),
    )


class _Packer:
    """Numbers the documents, sentences and recurring strings of one page."""

    def __init__(
        self, findings: Findings, names: Names, suspect: Side, source: Side, held: Sequence[Match]
    ) -> None:
        self.strings: Numbering[str] = Numbering({"": 0})
        self.analyses: tuple[dict[str, str], dict[str, str]] = ({}, {})
        layouts = dict.fromkeys(tuple(match.comparison.contributions) for match in held)
        unscored = held[0].comparison.signals if held else ()
        self.terms = describe_terms(chain(*layouts, unscored))
        self._names = names
        self._numbers: list[dict[tuple[str, int], int]] = []
        self.sides = [self._side(findings.suspect, suspect), self._side(findings.source, source)]
        self._pairs = {self._ends(match): number for number, match in enumerate(held)}

    def pair(self, match: Match) -> list[Any]:
        row = [
            *self._ends(match),
            round(match.score, SCORE_PLACES),
            round(match.comparison.wording, 3),
            None if match.fdr is None else round(match.fdr, 3),
            self.strings[match.quotation or ""],
        ]
        places = [self._number(1, sentence) for sentence in match.also_at]
        return row + [place for place in places if place >= 0]

    def passage(self, passage: Passage) -> list[Any]:
        pairs = [self._pairs.get(self._ends(match)) for match in passage.matches]
        held = [number for number in pairs if number is not None]
        return [round(passage.score, 3), held] if held else []

    def explain(self, matches: Iterable[Match], room: int) -> list[str]:
        """Pack the evidence of as many of *matches* as fit into *room* bytes."""
        packed = []
        for match in matches:
            if room < 12 * len(self.strings):
                break
            packed.append(_json(pack_evidence(match, self.terms, self.strings)))
            room -= _size(packed[-1])
            sides = (
                (match.suspect, match.comparison.suspect),
                (match.source, match.comparison.source),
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

    def _ends(self, match: Match) -> tuple[int, int]:
        return self._number(0, match.suspect), self._number(1, match.source)

    def _side(self, corpus: Corpus, side: Side) -> dict[str, Any]:
        lengths: dict[str, int] = {}
        for sentence in side.known.values():
            lengths[sentence.document] = max(
                lengths.get(sentence.document, 0), sentence.position + 1
            )
        chosen = [place for place in side.known if place in side.chosen]
        self._numbers.append({place: number for number, place in enumerate(chosen)})
        documents: Numbering[str] = Numbering()
        sentences = [self._sentence(side.chosen[place], documents) for place in chosen]
        described = {document.name: document for document in corpus.documents}
        return {
            "sentences": sentences,
            "documents": [
                self._document(described.get(name) or Document(name, ""), lengths[name])
                for name in documents
            ],
        }

    def _sentence(self, sentence: Sentence, documents: Numbering[str]) -> list[Any]:
        location = sentence.location
        row = [
            sentence.text,
            documents[sentence.document],
            sentence.position,
            sentence.start,
            self.strings[location.chapter or ""],
            location.line or 0,
            self.strings[location.page or ""],
            self.strings[", ".join(cautions(sentence))],
        ]
        while len(row) > 4 and not row[-1]:
            row.pop()
        return row

    def _document(self, document: Document, length: int) -> list[Any]:
        name = self._names.of(document.name)
        facts = (
            heading(document, name),
            document.author,
            document.title,
            document.date,
            document.translator,
        )
        return [name, length, document.language, *(self.strings[fact or ""] for fact in facts)]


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
