"""The whole of `find`: read, analyse, rank, weigh against chance, and chain into passages."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import groupby
from typing import Any

from quasiphrase import __version__
from quasiphrase.data.storage.codec import collector_paused
from quasiphrase.errors import ConfigError
from quasiphrase.hybrid.core.findings import Findings, Match, Passage, Quotation, SignalInfo
from quasiphrase.hybrid.judge import passages
from quasiphrase.hybrid.judge.chance import Null
from quasiphrase.hybrid.judge.context import CONTEXT
from quasiphrase.hybrid.judge.control import Control
from quasiphrase.hybrid.judge.quotations import Quotations
from quasiphrase.hybrid.judge.ranking import Ranking, Searcher
from quasiphrase.hybrid.judge.tally import MissingSignals, count_side
from quasiphrase.hybrid.judge.verdicts import judge
from quasiphrase.hybrid.shelf import collection
from quasiphrase.hybrid.shelf.inputs import Inputs, Sides, Texts

Pair = tuple[int, int]


@dataclass(frozen=True)
class Selection:
    """Which matches of each suspect sentence are kept. It has no bearing on verdicts."""

    top: int = 5
    max_wording: float | None = None

    def __post_init__(self) -> None:
        if self.top < 0:
            raise ConfigError(f"--top must be 0 or more, not {self.top}.")
        if self.max_wording is not None and not 0 <= self.max_wording <= 1:
            raise ConfigError(f"--max-wording must be from 0 to 1, not {self.max_wording}.")


def find(searcher: Searcher, inputs: Inputs, selection: Selection) -> Findings:
    """Search the sources for what the suspect text reworks."""
    seconds: dict[str, float] = {}
    before = dict(searcher.service.counts)
    with _timed(seconds, "read"):
        texts = Texts(inputs)
    with _timed(seconds, "analyse"):
        sides = texts.analyse(searcher.service)
    suspect, source = sides.suspect, sides.source
    with _timed(seconds, "rank"), collector_paused():
        copies = collection.own_copies(suspect.corpus, source.corpus)
        others = {
            name: own for name, own in copies.items() if len(own) < len(source.corpus.documents)
        }
        ranking = searcher.rank(suspect, source, selection.top, others)
    with _timed(seconds, "chance"), collector_paused():
        control = Control.run(searcher, suspect, source, sides.control) if sides.control else None
        null = Null(ranking, control) if ranking.background.measured else None
        quotations = _quotations(ranking, control)
        editions = collection.editions(source.corpus, source.analyses)
        verdicts = judge(ranking, null, quotations, editions)
    with _timed(seconds, "passages"), collector_paused():
        matches = _matches(ranking, selection, null, quotations)
        chained = tuple(_passages(ranking, matches))
    counts = {
        "suspect": count_side(suspect),
        "source": count_side(source),
        "matches": len(matches),
        "passages": len(chained),
        **{name: count - before[name] for name, count in searcher.service.counts.items()},
    }
    signals = describe_signals(searcher)
    return Findings(
        suspect.corpus,
        source.corpus,
        tuple(matches.values()),
        chained,
        verdicts,
        null.describe() if null else None,
        _settings(searcher, inputs, selection, signals),
        {
            "quasiphrase": __version__,
            **searcher.service.analyser.versions,
            **searcher.engine.versions,
        },
        counts,
        seconds,
        _warnings(sides, ranking, control),
        signals,
        sides.control.corpus.documents if sides.control else (),
    )


def describe_signals(searcher: Searcher) -> tuple[SignalInfo, ...]:
    """List the terms of the score."""
    own = tuple(SignalInfo(s.name, s.family, s.description) for s in searcher.engine.signals)
    return (*own, CONTEXT) if searcher.use_context else own


@contextmanager
def _timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds[stage] = time.perf_counter() - started


def _quotations(ranking: Ranking, control: Control | None) -> dict[Pair, Quotation]:
    commonplaces = control.commonplaces(ranking) if control else ()
    quotations = Quotations(ranking.suspect, ranking.source, commonplaces)
    return {
        (candidate.suspect, candidate.source): kind
        for candidate in passages.notable(ranking)
        if (kind := quotations.kind(candidate))
    }


def _matches(
    ranking: Ranking, selection: Selection, null: Null | None, quotations: Mapping[Pair, Quotation]
) -> dict[Pair, Match]:
    """Return the matches to keep, sorted by score."""
    limit = 1.0 if selection.max_wording is None else selection.max_wording
    rows = ([c for c in row if c.comparison.wording <= limit] for row in ranking.rows)
    kept = [ranked for row in rows for ranked in enumerate(row[: selection.top], 1)]
    kept.sort(key=lambda ranked: -ranked[1].comparison.logit)
    rates = null.fdr([c.logit for _, c in kept]).tolist() if null else [None] * len(kept)
    suspects, sources = ranking.suspect.sentences, ranking.source.sentences
    matches = [
        Match(
            suspects[c.suspect],
            sources[c.source],
            c.comparison,
            rank,
            tuple(sources[place] for place in c.places if place != c.source),
            rate,
            quotations.get((c.suspect, c.source)),
        )
        for (rank, c), rate in zip(kept, rates, strict=True)
    ]
    extended = collection.with_elsewhere(matches, ranking.source.corpus, ranking.source.analyses)
    return {(c.suspect, c.source): match for (_, c), match in zip(kept, extended, strict=True)}


def _passages(ranking: Ranking, matches: Mapping[Pair, Match]) -> Iterator[Passage]:
    """Cut the runs at the suspect's chapters, so that a whole book is never one passage."""
    for run in passages.find_runs(ranking):
        members = [matches[c.suspect, c.source] for c in run if (c.suspect, c.source) in matches]
        for _, chapter in groupby(members, key=lambda match: match.suspect.location.chapter):
            yield _passage(tuple(chapter))


def _passage(matches: tuple[Match, ...]) -> Passage:
    first, last = matches[0], matches[-1]
    return Passage(
        first.suspect.document,
        (first.suspect.start, last.suspect.end),
        first.source.document,
        (min(match.source.start for match in matches), max(match.source.end for match in matches)),
        sum(match.score for match in matches) / len(matches),
        matches,
    )


def _settings(
    searcher: Searcher, inputs: Inputs, selection: Selection, signals: Sequence[SignalInfo]
) -> dict[str, Any]:
    reading = {"suspect": inputs.suspect_options, "source": inputs.source_options}
    return {
        "suspect": list(inputs.suspect),
        "sources": list(inputs.sources),
        "control": list(inputs.control),
        **asdict(selection),
        "signals": [signal.name for signal in signals],
        "conceptnet": searcher.engine.lexicon.has_conceptnet,
        **asdict(searcher.service.settings),
        "reading": {
            side: {name: value for name, value in asdict(options).items() if name != "exclude"}
            for side, options in reading.items()
        },
    }


def _warnings(sides: Sides, ranking: Ranking, control: Control | None) -> tuple[str, ...]:
    missing = MissingSignals()
    for row in filter(None, ranking.rows):
        missing.note(row[0].comparison)
    skipped = [warning for side in sides if side for warning in side.corpus.warnings]
    return tuple(
        dict.fromkeys([*skipped, *missing.warnings(), *(control.warnings if control else ())])
    )
