"""The stages in order, from files to findings. `score` needs only the second and the fourth."""

import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import partial
from typing import Any

from quasiphrase import __version__
from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import Corpus, Sentence
from quasiphrase.data.memory import give_back
from quasiphrase.data.progress import Advance, progress, warn
from quasiphrase.data.storage.cache import Cache
from quasiphrase.data.storage.codec import collector_paused
from quasiphrase.hybrid.core.findings import Findings
from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.judge import ranking
from quasiphrase.hybrid.judge.background import LOWEST_LEVEL
from quasiphrase.hybrid.judge.control import Control
from quasiphrase.hybrid.judge.matches import Gathering, Selection
from quasiphrase.hybrid.judge.recutting import Recutter
from quasiphrase.hybrid.judge.tally import count_side, missing_signals
from quasiphrase.hybrid.judge.trials import describe_chance, search_editions
from quasiphrase.hybrid.judge.verdicts import judge
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.search.backdrop import Backdrop
from quasiphrase.hybrid.search.repeats import Repeats
from quasiphrase.hybrid.search.warming import compiling
from quasiphrase.hybrid.shelf.copies import own_copies
from quasiphrase.hybrid.shelf.editions import editions
from quasiphrase.hybrid.shelf.inputs import UNLOAD_FROM, Inputs
from quasiphrase.parsers.analysis.analyser import Analyser

MOST_DRAWN = 100
"""If no signal reads graphs, only so many of the best matches are parsed, to be drawn."""
LEADS = 20
"""So many, if none stands out from chance. The report then lists no more."""


@dataclass(frozen=True)
class Pipeline:
    """An analyser and a scorer, as a `Matcher` assembles them."""

    analyser: Analyser
    scorer: Scorer
    use_context: bool = True
    backdrop: Backdrop | None = None
    """The shelf that the sources were picked from. Scores then depend on it, so none is saved."""

    def find(self, inputs: Inputs, selection: Selection) -> Findings:
        """Search the sources for what the suspect text reworks."""
        seconds: dict[str, float] = {}
        before, scale = dict(self.analyser.counts), self.scorer.bundle.cosines.sentences
        # 1. Read files into sentences.
        with _timed(seconds, "read"):
            corpora = inputs.read(self.analyser.cache, self.analyser.chores(self.scorer.reads_amr))
        # 2. Analyse each sentence, or fetch its analysis from the cache or an index.
        with _timed(seconds, "analyse"), compiling():
            suspect, source, control = inputs.analyse(corpora, self.analyser, self.scorer.reads_amr)
        # 3 and 4. Shortlist pairs, measure and score them, an edition of each work at a time.
        with _timed(seconds, "rank"), collector_paused():
            works, own = editions([source], scale), own_copies(suspect.corpus, source.corpus)
            trials = search_editions(self.rank, suspect, source, works, own, selection.top)
        # 5. Judge them against chance, and chain them into passages.
        with _timed(seconds, "chance"), collector_paused():
            measured = Control.run(self.rank, trials[0].ranking, control) if len(control) else None
            trials = [replace(trial, control=measured) for trial in trials]
            verdicts, chance = judge(trials, works, scale.near), describe_chance(trials)
        with _timed(seconds, "passages"), collector_paused():
            found = Gathering(trials, Repeats(suspect.corpus, source.corpus, own), selection, scale)
            if self._may_recut(inputs):
                texts = suspect, source
                found.recut(Recutter(self.scorer, self.analyse, *texts, self._cache, self.backdrop))
            if not self.scorer.reads_amr:
                threshold = chance.threshold if chance else 0.0
                found.revise(
                    self._with_graphs, threshold, LEADS if threshold is None else MOST_DRAWN
                )
            if len(suspect) + len(source) > UNLOAD_FROM:
                self.analyser.models.unload()
                give_back()
            # Most runners-up are strangers to their sentence, and have no changes to tell.
            kin = {
                cell: match
                for cell, match in found.matches.items()
                if (match.rank == 1 or match.logit > LOWEST_LEVEL) and not match.screened_out
            }
            told = self.scorer.reader.explain(list(kin.values()), (suspect, source), self._cache)
            found.matches |= zip(kin, told, strict=True)
            matches, passages = tuple(found.matches.values()), tuple(found.passages())
        counts = {
            "suspect": count_side(suspect),
            "source": count_side(source),
            "matches": len(matches),
            "passages": len(passages),
            **{name: count - before[name] for name, count in self.analyser.counts.items()},
        }
        warnings = [
            *(warning for text in (suspect, source, control) for warning in text.corpus.warnings),
            *missing_signals(row[0].pair for trial in trials for row in trial.ranking.rows if row),
            *(measured.warnings if measured else ()),
        ]
        signals = (*self.scorer.labels, *(ranking.IN_CONTEXT if self.use_context else ()))
        return Findings(
            suspect.corpus,
            source.corpus,
            matches,
            passages,
            verdicts,
            chance,
            self._settings(inputs, selection) | {"signals": [signal.name for signal in signals]},
            {"quasiphrase": __version__, **self.analyser.models.versions, **self.scorer.versions},
            counts,
            seconds,
            tuple(dict.fromkeys(warnings)),
            signals,
            control.corpus.documents,
            found.repeats(),
        )

    def score(self, pairs: Sequence[tuple[Sentence, Sentence]], shown: bool = False) -> list[Pair]:
        """Score each (suspect, source) on its own. Pairs that are *shown* get their graphs."""
        sides = [Corpus((), tuple(pair[side] for pair in pairs)) for side in (0, 1)]
        suspect, source = Text.each(sides, self.analyse)
        with progress("Scoring pairs", len(pairs)) as advance:
            scored = self.scorer.score(suspect, source, advance)
        for warning in missing_signals(scored):
            warn(warning)
        return self._with_graphs(scored) if shown and not self.scorer.reads_amr else scored

    def analyse(
        self, sentences: Sequence[Sentence], advance: Advance | None = None
    ) -> list[Analysis]:
        """Return as much analysis of each sentence as the signals read."""
        return self.analyser.analyse(sentences, advance, self.scorer.reads_amr)

    @property
    def rank(self) -> ranking.Rank:
        """Searches one analysed text in another."""
        tools = self.scorer, self._cache, self.use_context
        return partial(ranking.rank, *tools, backdrop=self.backdrop)

    @property
    def _cache(self) -> Cache | None:
        return None if self.backdrop or self.scorer.has_own else self.analyser.cache

    def _may_recut(self, inputs: Inputs) -> bool:
        """Units that were given stay as they are, and so do those whose parses were."""
        settings = self.analyser.models.settings
        given = not inputs.suspect_options.split or settings.conllu or settings.parser
        return self.use_context and not given

    def _with_graphs(self, pairs: Sequence[Pair]) -> list[Pair]:
        parsed = self.analyser.analyse([side for p in pairs for side in (p.suspect, p.source)])
        return self.scorer.with_graphs(pairs, list(zip(parsed[::2], parsed[1::2], strict=True)))

    def _settings(self, inputs: Inputs, selection: Selection) -> dict[str, Any]:
        reading = {"suspect": inputs.suspect_options, "source": inputs.source_options}
        return {
            "suspect": list(inputs.suspect),
            "sources": list(inputs.sources),
            "control": list(inputs.control),
            **asdict(selection),
            "effort": self.scorer.effort.name,
            "conceptnet": self.scorer.lexicon.has_conceptnet,
            **asdict(self.analyser.models.settings),
            "reading": {
                side: {name: value for name, value in asdict(options).items() if name != "exclude"}
                for side, options in reading.items()
            },
        }


@contextmanager
def _timed(seconds: dict[str, float], stage: str) -> Iterator[None]:
    started = time.perf_counter()
    yield
    seconds[stage] = time.perf_counter() - started
