"""The Python interface. The command line only wraps it."""

import os
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path

from quasiphrase.data.document import Sentence
from quasiphrase.data.progress import warn
from quasiphrase.errors import ConfigError, InputError
from quasiphrase.hybrid.core.findings import Findings
from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.hybrid.judge.context import CONTEXT
from quasiphrase.hybrid.judge.matches import Selection
from quasiphrase.hybrid.pipeline import Pipeline
from quasiphrase.hybrid.scoring.ranker import Ranker
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.shelf.inputs import Inputs
from quasiphrase.hybrid.signals import registry
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.analysis.models import Models
from quasiphrase.parsers.analysis.settings import AnalysisSettings
from quasiphrase.parsers.lexicon.lexicon import Lexicon
from quasiphrase.parsers.sentences.corpus import ReadOptions, sentence_from_text
from quasiphrase.parsers.sentences.spelling.variants import Variants
from quasiphrase.reports.output import OutputFolder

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
        model: StrPath | None = None,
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
        self._signals = registry.select(names and [name for name in names if name != CONTEXT.name])
        self._context = context and (names is None or CONTEXT.name in names)
        self._ranker = None if ranker is None else Ranker.load(ranker)
        self._files = [Path(path) for path in (ranker, parser, conllu) if path]
        settings = AnalysisSettings(
            _text(model),
            _text(encoder),
            _text(parser),
            _text(conllu),
            device.lower(),
            precision.lower(),
        )
        self.analyser = Analyser(Models(settings), cache, scheduler)

    @cached_property
    def pipeline(self) -> Pipeline:
        """The stages, which are assembled only when there is something to score."""
        models = self.analyser.models
        scorer = Scorer(models.bundle, self._ranker, self._signals, Lexicon.load(models.lexicon))
        if problem := scorer.ranker.mismatch(models):
            warn(f"The ranker {problem}. Fit another with `train`, or all with `train-model`.")
        return Pipeline(self.analyser, scorer, self._context)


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
    variants: StrPath | None = None,
    headings: str | Sequence[str] = (),
    divisions: StrPath | None = None,
    decimal_comma: bool = False,
    whole_texts: bool = False,
    matcher: Matcher | None = None,
) -> Findings:
    """Find the sentences of *sources* that each sentence of *suspect* may rework.

    Each text is a file or a folder, and a source may be an index. With *output*, the report and
    the other result files are written to that folder. A *part* is the opening and closing words
    of the stretch to read. The other arguments are the `find` command's options.
    """
    selection = Selection(top, max_wording)
    paths = _paths(suspect), _paths(*sources), _paths(control)
    folder = None if output is None else OutputFolder(Path(output))
    matcher = matcher or Matcher()
    given = [Path(path) for group in paths for path in group]
    if folder:
        folder.check(
            [
                *given,
                *matcher._files,
                *(Path(table) for table in (metadata, variants, divisions) if table),
            ]
        )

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
            variants=_text(variants),
            headings=(headings,) if isinstance(headings, str) else tuple(headings),
            divisions=_text(divisions),
        )

    options = reading(suspect_language, suspect_part), reading(source_language, source_part)
    findings = matcher.pipeline.find(Inputs(*paths, *options), selection)
    return folder.write(findings, decimal_comma, whole_texts) if folder else findings


def compare(
    one: str,
    other: str,
    *,
    language: str | None = None,
    language1: str | None = None,
    language2: str | None = None,
    variants: StrPath | None = None,
    matcher: Matcher | None = None,
) -> Pair:
    """Score and explain *one* as a reworking of *other*. Languages are detected unless given."""
    sentences = _sentences(
        (one, other), language1 or language, language2 or language, Variants(variants), "The"
    )
    return (matcher or Matcher()).pipeline.score([sentences], shown=True)[0]


def score(
    pairs: Iterable[tuple[str, str]],
    *,
    language: str | None = None,
    language1: str | None = None,
    language2: str | None = None,
    variants: StrPath | None = None,
    matcher: Matcher | None = None,
) -> list[Pair]:
    """Return `compare` of each pair, in order, far faster than one by one."""
    listed = Variants(variants)
    sentences = [
        _sentences(
            pair, language1 or language, language2 or language, listed, f"Pair {number}: the"
        )
        for number, pair in enumerate(pairs, 1)
    ]
    return (matcher or Matcher()).pipeline.score(sentences)


def _sentences(
    pair: tuple[str, str],
    language1: str | None,
    language2: str | None,
    variants: Variants,
    subject: str,
) -> tuple[Sentence, Sentence]:
    if isinstance(pair, str) or len(pair) != 2:
        raise InputError(f"{subject} pair must be two sentences.")
    for which, text in zip(("first", "second"), pair, strict=True):
        if not isinstance(text, str) or not text.strip():
            raise InputError(f"{subject} {which} sentence is empty, or is not text.")
    read = partial(sentence_from_text, variants=variants)
    return read(pair[0], language1), read(pair[1], language2)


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
