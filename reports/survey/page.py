"""The survey's page: the network, the matrix, the ties and the shared passages."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import quote

from jinja2.utils import htmlsafe_json_dumps

from quasiphrase.data.document import Document, Sentence
from quasiphrase.hybrid.survey.dates import moment
from quasiphrase.hybrid.survey.result import SharedPassage, Survey, Tie, Witness
from quasiphrase.reports.citations import Names, cautions, heading, language_name
from quasiphrase.reports.page import _render
from quasiphrase.reports.survey.wording import COMMONPLACES, headline, methods, remark

MOST_CHARACTERS = 4_000_000
"""Of passages on the page."""


def render_survey(survey: Survey) -> str:
    """Return the page. It links to the ties' reports where they have a place."""
    names = Names(survey.documents)
    numbers = {document.name: number for number, document in enumerate(survey.documents)}
    documents = [
        {
            "name": names.of(one.name),
            "heading": heading(one, names.of(one.name)),
            "date": one.date if moment(one.date) else None,
            "language": language_name(one.language),
            "sentences": survey.sentences[one.name],
            "checksum": one.checksum,
        }
        for one in survey.documents
    ]
    most = max(tie.strong_matches for tie in survey.ties)
    ties = [_tie(tie, numbers, names, most) for tie in survey.ties]
    passages = list(_passages(survey, numbers))
    drawn = [tie for tie in ties if tie["related"]]
    data = {"documents": documents, "ties": drawn, "passages": passages}
    return _render(
        "survey",
        payload={"json": htmlsafe_json_dumps(data, ensure_ascii=False, separators=(",", ":"))},
        survey=survey,
        documents=documents,
        ties=ties,
        cells={ends: tie for tie in ties for ends in (tie["ends"], tie["ends"][::-1])},
        listed=len(passages),
        headline=headline(survey),
        methods=methods(survey, names),
        warnings=[names.hide(warning) for warning in survey.warnings],
    )


def _tie(tie: Tie, numbers: Mapping[str, int], names: Names, most: int) -> dict[str, Any]:
    return {
        "ends": tuple(numbers[name] for name in tie.documents),
        "related": tie.related,
        "reason": names.hide(tie.reason),
        "remark": remark(tie, names),
        "strong": tie.strong_matches,
        "strength": round(math.log1p(tie.strong_matches) / math.log1p(max(most, 10)), 2),
        "q": tie.q_value,
        "kind": "same" if tie.kind else "indirect" if tie.also_in or tie.only_commonplaces else "",
        "report": tie.report,
    }


def _passages(survey: Survey, numbers: Mapping[str, int]) -> Iterator[dict[str, Any]]:
    ties = {frozenset(tie.documents): tie for tie in survey.ties}
    room = MOST_CHARACTERS
    for passage in survey.passages:
        room -= sum(len(s.text) for witness in passage.witnesses for s in witness.sentences)
        if room < 0:
            return
        yield _passage(passage, survey.documents, numbers, ties)


def _passage(
    passage: SharedPassage,
    documents: Sequence[Document],
    numbers: Mapping[str, int],
    ties: Mapping[frozenset[str], Tie],
) -> dict[str, Any]:
    witnesses = []
    for one in passage.witnesses:
        first, pair = one.sentences[0], (one.match.suspect.document, one.match.source.document)
        compared = [documents[numbers[name]] for name in pair]
        speaker = first.speaker and f"spoken by {first.speaker}"
        witnesses.append(
            {
                "document": numbers[one.document],
                "place": ", ".join(filter(None, [str(one.location), speaker, *cautions(first)])),
                "language": first.language,
                "pieces": _pieces(one),
                "score": round(one.match.score, 3),
                "with": numbers[min({*pair} - {one.document})],
                "link": _link(one, ties[frozenset(pair)], compared),
            }
        )
    why = passage.commonplace and COMMONPLACES[passage.commonplace]
    return {"works": passage.works, "commonplace": why, "witnesses": witnesses}


def _pieces(witness: Witness) -> list[str]:
    """Cut its text so that every second piece is a linked word."""
    pieces = [""]
    for sentence in witness.sentences:
        done = 0
        for start, end in ((a - sentence.start, b - sentence.start) for a, b in witness.linked):
            if done <= start < len(sentence.text):
                pieces[-1] += _spaced(sentence.text[done:start], sentence)
                pieces += [_spaced(sentence.text[start:end], sentence), ""]
                done = end
        pieces[-1] += _spaced(sentence.text[done:], sentence) + " "
    return pieces


def _spaced(text: str, sentence: Sentence) -> str:
    return re.sub(r"\s+", lambda gap: " / " if sentence.verse and "\n" in gap[0] else " ", text)


def _link(witness: Witness, tie: Tie, compared: Sequence[Document]) -> str | None:
    if not tie.report:
        return None
    names = Names(compared)
    sides = witness.match.suspect, witness.match.source
    pair = "~".join(f"{names.of(side.document)}:{side.start}-{side.end}" for side in sides)
    return f"{tie.report}#pairs?pair={quote(pair, safe='', errors='replace')}"
