"""The whole of `find`: read, analyse, rank, weigh against chance, and chain into passages."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from typing import Any

from quasiphrase import __version__
from quasiphrase.data.storage.codec import collector_paused
from quasiphrase.hybrid.core.findings import Chance, Findings, SignalInfo
from quasiphrase.hybrid.judge.context import CONTEXT
from quasiphrase.hybrid.judge.control import Control
from quasiphrase.hybrid.judge.matches import Gathering, Selection
from quasiphrase.hybrid.judge.ranking import Searcher
from quasiphrase.hybrid.judge.tally import MissingSignals, count_side
from quasiphrase.hybrid.judge.trials import Trial, search_editions
from quasiphrase.hybrid.judge.verdicts import judge
from quasiphrase.hybrid.search.repeats import Repeats
from quasiphrase.hybrid.shelf.copies import own_copies
from quasiphrase.hybrid.shelf.editions import editions
from quasiphrase.hybrid.shelf.inputs import Inputs, Sides, Texts

__all__ = ["Selection", "describe_signals", "find"]

_BY_EDITION = (
    " Each edition of a work was searched and judged without the others. The table is for the "
    "search whose matches stand out from the lowest score."
)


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
        works = editions(source.corpus, source.analyses)
        own = own_copies(suspect.corpus, source.corpus)
        trials = search_editions(searcher, suspect, source, works, own, selection.top)
    with _timed(seconds, "chance"), collector_paused():
        control = Control.run(searcher, trials[0].ranking, sides.control) if sides.control else None
        trials = [replace(trial, control=control) for trial in trials]
        verdicts = judge(trials, works)
    with _timed(seconds, "passages"), collector_paused():
        gathering = Gathering(trials, Repeats(suspect.corpus, source.corpus, own), selection)
        matches, chained = gathering.matches, tuple(gathering.passages())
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
        _chance(trials),
        _settings(searcher, inputs, selection, signals),
        {
            "quasiphrase": __version__,
            **searcher.service.analyser.versions,
            **searcher.engine.versions,
        },
        counts,
        seconds,
        _warnings(sides, trials, control),
        signals,
        sides.control.corpus.documents if sides.control else (),
        gathering.repeats(),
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


def _chance(trials: Sequence[Trial]) -> Chance | None:
    """Describe the trial with the lowest threshold, so that what any edition shows is shown."""
    described = [trial.null.describe() for trial in trials if trial.null]
    chance = min(described, key=lambda chance: chance.threshold or 1.0, default=None)
    if chance and len(trials) > 1:
        return replace(chance, method=chance.method + _BY_EDITION)
    return chance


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


def _warnings(sides: Sides, trials: Sequence[Trial], control: Control | None) -> tuple[str, ...]:
    missing = MissingSignals()
    for row in (row for trial in trials for row in trial.ranking.rows if row):
        missing.note(row[0].comparison)
    skipped = [warning for side in sides if side for warning in side.corpus.warnings]
    return tuple(
        dict.fromkeys([*skipped, *missing.warnings(), *(control.warnings if control else ())])
    )
