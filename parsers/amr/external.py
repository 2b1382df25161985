"""What the parsers that are not ours share: their graphs are checked and aligned to words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Protocol

from quasiphrase.data.analysis import Parse, Utterance
from quasiphrase.graphs.graph import Span
from quasiphrase.graphs.limits import size_problem
from quasiphrase.graphs.penman_io import GraphSyntaxError, decode
from quasiphrase.parsers.amr.interface import ParserInput
from quasiphrase.parsers.amr.word_alignment import WordAligner
from quasiphrase.parsers.lexicon.lexicon import Lexicon

EMPTY_CONCEPT = "amr-empty"
NO_GRAPH = "the parser gave no graph"


@dataclass(frozen=True)
class Answer:
    """Another parser's result, and the spans of those nodes that it aligned itself."""

    parse: Parse
    spans: Mapping[int, Span] = field(default_factory=dict)


class GraphSource(Protocol):
    """Gives graphs for plain sentences."""

    @property
    def signature(self) -> str:
        """As for `Parser`."""

    def answers(self, utterances: Sequence[Utterance]) -> list[Answer]:
        """Return one answer a sentence, in order."""


def read_answer(penman: str | None, repair: str = "") -> Answer:
    """Return what a parser wrote for one sentence. Malformed text is a failure, not an error."""
    if not penman:
        return Answer(Parse(None, "failed", NO_GRAPH))
    try:
        return Answer(Parse(decode(penman), "repaired" if repair else "ok", repair))
    except GraphSyntaxError as error:
        return Answer(Parse(None, "failed", f"the parser's graph is malformed: {error.problem}"))


class ExternalParser:
    """A `Parser` whose graphs come from a `GraphSource`."""

    def __init__(self, source: GraphSource) -> None:
        self._source = source

    @property
    def signature(self) -> str:
        """Names the source and changes whenever its graphs would."""
        return self._source.signature

    def parse(self, sentences: Sequence[ParserInput]) -> list[Parse]:
        """Return one result a sentence, in order."""
        answers = self._source.answers([sentence.utterance for sentence in sentences])
        return [self._finish(*each) for each in zip(sentences, answers, strict=True)]

    @cached_property
    def _aligner(self) -> WordAligner:
        return WordAligner(Lexicon())

    def _finish(self, sentence: ParserInput, answer: Answer) -> Parse:
        parse, graph = answer.parse, answer.parse.graph
        if graph is None or graph.concepts == (EMPTY_CONCEPT,):
            return Parse(None, "failed", parse.reason or NO_GRAPH)
        if problem := size_problem(len(graph.concepts), len(graph.edges) + len(graph.attributes)):
            return Parse(None, "failed", problem)
        language = sentence.utterance.language
        aligned = self._aligner.align(graph, sentence.tokens, language, answer.spans)
        return replace(parse, graph=aligned)
