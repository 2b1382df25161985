"""The Python interface. The command line only wraps it."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from quasiphrase.data.document import Sentence
from quasiphrase.data.progress import warn
from quasiphrase.errors import ConfigError, InputError
from quasiphrase.hybrid import pipeline as finder
from quasiphrase.hybrid.core.findings import Findings, Match
from quasiphrase.hybrid.judge.context import CONTEXT
from quasiphrase.hybrid.judge.ranking import Searcher
from quasiphrase.hybrid.scoring.engine import Engine
from quasiphrase.hybrid.scoring.pairs import compare_sentences
from quasiphrase.hybrid.shelf.inputs import Inputs
from quasiphrase.parsers.analysis.service import AnalysisService
from quasiphrase.parsers.analysis.settings import AnalysisSettings
from quasiphrase.parsers.lexicon.lexicon import Lexicon
from quasiphrase.parsers.models.store import DEFAULT_ENCODER, encoder_name
from quasiphrase.parsers.sentences.corpus import ReadOptions, sentence_from_text
from quasiphrase.reports.output import OutputFolder
from quasiphrase.reports.page import in_frame, render_pair
from quasiphrase.reports.records import match_record

__all__ = ["Findings", "Matcher", "Pair", "compare", "find", "score"]

StrPath = str | os.PathLike[str]
Paths = StrPath | Sequence[StrPath]
Part = tuple[str | None, str | None]


class Matcher:
    """The models and the ranker. Pass one to several calls, and they load only once.

    The arguments are the command line's options of the same names.
    """

    def __init__(
        self,
        *,
        ranker: StrPath | None = None,
        signals: str | Sequence[str] | None = None,
        context: bool = True,
        encoder: StrPath | None = None,
        parser: StrPath | None = None,
        conllu: StrPath | None = None,
        device: str = "auto",
        precision: str = "int8",
        cache: bool = True,
        scheduler: str | None = None,
    ) -> None:
        names = _signal_names(signals)
        settings = AnalysisSettings(
            encoder=_text(encoder) or DEFAULT_ENCODER,
            parser=_text(parser),
            conllu=_text(conllu),
            device=device.lower(),
            precision=precision.lower(),
        )
        if ranker is None and encoder_name(settings.encoder) != encoder_name(DEFAULT_ENCODER):
            warn("The default ranker was fitted for the default encoder. Fit another with `train`.")
        own = names and [name for name in names if name != CONTEXT.name]
        service = AnalysisService(settings, cache=cache, scheduler=scheduler)
        lexicon = Lexicon.load(service.analyser.lexicon)
        self._searcher = Searcher(
            Engine(None if ranker is None else Path(ranker), own, lexicon),
            service,
            use_context=context and (names is None or CONTEXT.name in names),
        )


class Pair(Match):
    """Two sentences, their score and the evidence for it. A notebook shows it explained."""

    @classmethod
    def _of(cls, match: Match) -> Self:
        return cls(**vars(match))

    @property
    def wording(self) -> float:
        """How much of the wording is shared, from 0 to 1."""
        return self.comparison.wording

    @property
    def signals(self) -> dict[str, float | None]:
        """The value of each signal; None where it could not be computed."""
        return dict(self.comparison.signals)

    @property
    def contributions(self) -> dict[str, float]:
        """The terms that sum to the logit of `score`."""
        return dict(self.comparison.contributions)

    def to_dict(self) -> dict[str, Any]:
        """Return the pair as a record of ``matches.jsonl``."""
        return match_record(self)

    def to_html(self) -> str:
        """Return a page that explains the pair and needs no network."""
        return render_pair(self)

    def _repr_html_(self) -> str:
        return in_frame(self.to_html())

    def __repr__(self) -> str:
        return f"Pair({self.suspect.clean!r}, {self.source.clean!r}, score={self.score:.3f})"


def find(
    suspect: Paths,
    *sources: Paths,
    output: StrPath | None = None,
    top: int = 5,
    max_wording: float | None = None,
    control: Paths = (),
    language: str | None = None,
    suspect_language: str | None = None,
    source_language: str | None = None,
    suspect_part: Part = (None, None),
    source_part: Part = (None, None),
    split: bool = True,
    encoding: str | None = None,
    metadata: StrPath | None = None,
    text_column: str | None = None,
    keep_all: bool = False,
    decimal_comma: bool = False,
    matcher: Matcher | None = None,
) -> Findings:
    """Find the sentences of *sources* that each sentence of *suspect* may rework.

    Each text is a file or a folder, and a source may be an index. With *output*, the report and
    the other result files are written to that folder. A *part* is the opening and closing words
    of the stretch to read. The other arguments are the `find` command's options.
    """
    selection = finder.Selection(top, max_wording)
    paths = _paths(suspect), _paths(*sources), _paths(control)
    folder = None if output is None else OutputFolder(Path(output))
    given = [Path(path) for group in paths for path in group]
    if folder:
        folder.check([*given, *([Path(metadata)] if metadata else [])])

    def reading(own_language: str | None, part: Part) -> ReadOptions:
        return ReadOptions(
            language=own_language or language,
            encoding=encoding,
            split=split,
            start=part[0],
            end=part[1],
            metadata=_text(metadata),
            text_column=text_column,
            exclude=folder.never_read(given) if folder else (),
            keep_all=keep_all,
        )

    options = reading(suspect_language, suspect_part), reading(source_language, source_part)
    findings = finder.find((matcher or Matcher())._searcher, Inputs(*paths, *options), selection)
    return _with_pairs(folder.write(findings, decimal_comma) if folder else findings)


def compare(
    one: str,
    other: str,
    *,
    language: str | None = None,
    language1: str | None = None,
    language2: str | None = None,
    matcher: Matcher | None = None,
) -> Pair:
    """Score and explain *one* as a reworking of *other*. Languages are detected unless given."""
    sentences = _sentences((one, other), language1 or language, language2 or language, "The")
    return _compare([sentences], matcher)[0]


def score(
    pairs: Iterable[tuple[str, str]],
    *,
    language: str | None = None,
    language1: str | None = None,
    language2: str | None = None,
    matcher: Matcher | None = None,
) -> list[Pair]:
    """Return `compare` of each pair, in order, far faster than one by one."""
    sentences = [
        _sentences(pair, language1 or language, language2 or language, f"Pair {number}: the")
        for number, pair in enumerate(pairs, 1)
    ]
    return _compare(sentences, matcher)


def _compare(pairs: Sequence[tuple[Sentence, Sentence]], matcher: Matcher | None) -> list[Pair]:
    searcher = (matcher or Matcher())._searcher
    return [Pair._of(m) for m in compare_sentences(searcher.engine, searcher.service, pairs)]


def _sentences(
    pair: tuple[str, str], language1: str | None, language2: str | None, subject: str
) -> tuple[Sentence, Sentence]:
    if isinstance(pair, str) or len(pair) != 2:
        raise InputError(f"{subject} pair must be two sentences.")
    for which, text in zip(("first", "second"), pair, strict=True):
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"{subject} {which} sentence is empty, or is not text.")
    return sentence_from_text(pair[0], language1), sentence_from_text(pair[1], language2)


def _with_pairs(findings: Findings) -> Findings:
    pairs = {id(match): Pair._of(match) for match in findings.matches}
    passages = tuple(
        replace(passage, matches=tuple(pairs[id(match)] for match in passage.matches))
        for passage in findings.passages
    )
    return replace(findings, matches=tuple(pairs.values()), passages=passages)


def _signal_names(signals: str | Sequence[str] | None) -> list[str] | None:
    if signals is None:
        return None
    listed = signals.replace(",", " ").split() if isinstance(signals, str) else signals
    names = list(dict.fromkeys(name.lower() for name in listed))
    if not set(names) - {CONTEXT.name}:
        raise ConfigError("Name at least one signal besides context, such as cosine.")
    return names


def _paths(*groups: Paths) -> list[str]:
    lists = ([group] if isinstance(group, str | os.PathLike) else group for group in groups)
    return list(dict.fromkeys(os.fspath(path) for paths in lists for path in paths))


def _text(path: StrPath | None) -> str | None:
    return None if path is None else os.fspath(path)
