"""The one path from two sentences to a score with its evidence."""

import secrets
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.document import Sentence
from quasiphrase.data.fingerprint import code_fingerprint, fingerprint
from quasiphrase.data.model import Bundle
from quasiphrase.data.progress import Advance
from quasiphrase.errors import ConfigError
from quasiphrase.hybrid.changes.reader import Reader
from quasiphrase.hybrid.core.batch import BATCH_PAIRS, Batch, Floats, Mode, Pairs, Row, Tools
from quasiphrase.hybrid.core.effort import NORMAL, Effort
from quasiphrase.hybrid.core.pair import Evidence, Pair
from quasiphrase.hybrid.core.pool import Places, Pool
from quasiphrase.hybrid.core.rarity import Rarity
from quasiphrase.hybrid.core.scores import Scores, columns_of
from quasiphrase.hybrid.core.signal import Signal
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.links.linker import Linker
from quasiphrase.hybrid.links.model import LinkModel
from quasiphrase.hybrid.scoring.close_reading import CLOSE_READING, CloseReader
from quasiphrase.hybrid.scoring.ranker import Ranker
from quasiphrase.hybrid.scoring.second_reader import SecondReader
from quasiphrase.hybrid.signals import amr, registry
from quasiphrase.hybrid.signals.wording import wording
from quasiphrase.parsers.lexicon.lexicon import Lexicon

_CODE = ("data.analysis", "data.runs", "graphs", "parsers.lexicon")
_OWN_CODE = ("core", "links", "changes", "signals", "scoring", "search")
_UNMEASURED = 0.4
"""The cheap signals alone put the log-odds of a chance pair about so much too high."""


class Scorer:
    """The signals in use, and the ranker that fuses them."""

    def __init__(
        self,
        bundle: Bundle | None = None,
        ranker: Ranker | None = None,
        signals: Sequence[Signal] | None = None,
        lexicon: Lexicon | None = None,
        effort: Effort = NORMAL,
    ) -> None:
        self.effort = effort
        self.cluster: tuple[str, str | None] | None = None
        """The scheduler that its searches go to, and the bundle as the workers know it."""
        self.bundle, self._ranker, self._lexicon = bundle or Bundle.load(), ranker, lexicon
        self.signals = tuple(registry.SIGNALS if signals is None else signals)
        self.names = tuple(signal.name for signal in self.signals)
        self.cheap = tuple(signal for signal in self.signals if signal.cheap)
        self.labels = tuple(replace(signal, measure=None) for signal in self.signals)
        if effort.large_models:
            self.labels += (CLOSE_READING,)
        self.has_own = any(signal.own for signal in self.signals)
        """Whether some are the user's, which may read anything and change at any time."""
        self.reads_amr = self.has_own or any(signal.reads_amr for signal in self.signals)
        self._rarity = Rarity()

    def using(self, signals: Sequence[Signal], ranker: Ranker | None = None) -> "Scorer":
        """Return a scorer with other signals and, if one is given, another ranker."""
        return Scorer(self.bundle, ranker or self._ranker, signals, self.lexicon, self.effort)

    @cached_property
    def ranker(self) -> Ranker:
        """The one that was given, or else the bundle's."""
        return self._ranker or Ranker.load(self.bundle.ranker)

    @cached_property
    def can_screen(self) -> bool:
        """Whether the ranker weighs any cheap signal, so that those alone give a first score."""
        return any(one.trend and one.name in self.ranker.names for one in self.cheap)

    @cached_property
    def lexicon(self) -> Lexicon:
        """WordNet, and ConceptNet if it was added."""
        return self._lexicon or Lexicon.load()

    @cached_property
    def linker(self) -> Linker:
        """Links words by the bundle's coefficients."""
        return Linker(self.lexicon, LinkModel.load(self.bundle.linker), self.bundle.cosines.words)

    @cached_property
    def second_reader(self) -> SecondReader:
        """The bundle's small network."""
        return SecondReader(self.bundle.second_reader)

    @cached_property
    def close_reader(self) -> CloseReader:
        """The larger models."""
        from quasiphrase.parsers.analysis.large import LargeModels

        return CloseReader(self.bundle.close_reading, LargeModels())

    @cached_property
    def reader(self) -> Reader:
        """Reads polarity and roles, and gives pairs their changes."""
        return Reader(self.lexicon, self.bundle, self.reads_amr)

    @cached_property
    def versions(self) -> dict[str, str]:
        """What decides the scores besides the analyses, in a form fit to record."""
        ranker = fingerprint(self.ranker.to_json())[:12]
        ours = {"signals": self.signals_fingerprint[:12], **self.lexicon.versions, "ranker": ranker}
        return ours | {f"signal {one.name}": one.revision for one in self.signals if one.own}

    @cached_property
    def signals_fingerprint(self) -> str:
        """Changes whenever the signals of the same analyses would."""
        code = code_fingerprint(*_CODE, *(f"hybrid.{name}" for name in _OWN_CODE))
        parts = (
            self.bundle.linker,
            self.bundle.second_reader,
            self.bundle.cosines,
            self.lexicon.versions,
        )
        return fingerprint(code, *parts, self.reader.fingerprint)

    @property
    def fingerprint(self) -> str:
        """Changes whenever their scores would, and so every time if it `has_own`."""
        return secrets.token_hex() if self.has_own else self._fingerprint

    @cached_property
    def _fingerprint(self) -> str:
        return fingerprint(
            self.signals_fingerprint,
            self.names,
            self.ranker.to_json(),
            self.bundle.folder,
            self.effort.name,
            self.effort.large_models and self.bundle.close_reading,
        )

    def measure(
        self,
        pairs: Pairs,
        mode: Mode,
        signals: Sequence[Signal] | None = None,
        given: Mapping[str, Floats] | None = None,
    ) -> Batch:
        """Return the batch of these pairs. A search has *given* some columns."""
        count = len(pairs.cells)
        batch, columns = Batch(mode, (), np.empty((count, 0)), pairs), {}
        for signal in self.signals if signals is None else signals:
            values = (given or {}).get(signal.name, np.full(count, np.nan))
            if count and signal.measure and (mode == "search" or not signal.search_only):
                values = np.array(batch.shared(signal.measure), dtype=np.float64)
            columns[signal.name] = values.round(6)
        return batch.with_columns(columns)

    def score(self, suspect: Text, source: Text, advance: Advance | None = None) -> list[Pair]:
        """Score each sentence of one text against the other's in the same place, each alone."""
        sentences = list(zip(suspect.sentences, source.sentences, strict=True))
        analyses = list(zip(suspect.analyses, source.analyses, strict=True))
        pairs = []
        for first in range(0, len(sentences), BATCH_PAIRS):
            part = slice(first, first + BATCH_PAIRS)
            batch = self.measure(self.paired(analyses[part]), "pair")
            scored = self.pairs(batch, batch.pairs, sentences[part], self.evidence(batch))
            pairs += self.reader.explain(self.reread([one.plain() for one in scored], "pair"))
            if advance:
                advance(len(batch))
        return pairs

    def evidence(self, batch: Batch) -> list[Evidence]:
        """Return what shows why each pair of a batch has its signals."""
        matches = batch.shared(amr.graded_matches) if self.reads_amr else [None] * len(batch)
        return [
            Evidence(wording(batch.pairs, *cell), row.links, match.node_pairs if match else ())
            for cell, row, match in zip(
                batch.pairs.cells.tolist(), batch.rows, matches, strict=True
            )
        ]

    def pairs(
        self,
        batch: Batch,
        given: Pairs,
        sentences: Sequence[tuple[Sentence, Sentence]],
        evidence: Sequence[Evidence | None],
    ) -> list[Pair]:
        """Return the *given* pairs with the scores of their *batch*, and their *evidence*.

        A pair that has none was screened out.
        """
        if set(self.names).isdisjoint(self.ranker.names):
            weighed = ", ".join(self.ranker.names)
            raise ConfigError(f"The ranker weighs none of these signals. It weighs: {weighed}.")
        base = self.ranker.for_mode(batch.mode).base
        terms = np.nan_to_num(self.ranker.terms(batch).select(batch.names).values)
        terms = np.column_stack([[base - _UNMEASURED * (one is None) for one in evidence], terms])
        names, named_terms = columns_of(batch.names), columns_of(("base", *batch.names))
        pairs = []
        for row, (suspect, source) in enumerate(given.cells.tolist()):
            shared, links, nodes = evidence[row] or Evidence(wording(given, suspect, source))
            pair = Pair(
                *sentences[row],
                given.suspects.analyses[suspect],
                given.sources.analyses[source],
                Scores(names, batch.values, row),
                Scores(named_terms, terms, row),
                shared,
                links,
                nodes,
                self.labels,
                screened_out=evidence[row] is None,
            )
            unread = self.effort.large_models
            pairs.append(pair.with_terms(self.labels, [None], [0.0]) if unread else pair)
        return pairs

    def reread(self, pairs: Sequence[Pair], mode: Mode) -> list[Pair]:
        """Return the pairs with the larger models' term, if the effort allows it."""
        return self.close_reader.revised(pairs, mode) if self.effort.large_models else list(pairs)

    def with_graphs(
        self, pairs: Sequence[Pair], analyses: Sequence[tuple[Analysis, Analysis]]
    ) -> list[Pair]:
        """Give pairs whose score needed no graphs their parsed *analyses*, and align those."""
        matches = self.measure(self.paired(analyses), "pair", ()).shared(amr.graded_matches)
        return [
            replace(
                pair,
                suspect_analysis=suspect,
                source_analysis=source,
                node_pairs=match.node_pairs if match else (),
            )
            for pair, (suspect, source), match in zip(pairs, analyses, matches, strict=True)
        ]

    def paired(self, analyses: Sequence[tuple[Analysis, Analysis]]) -> Pairs:
        """Return pairs that were given, in a form in which none depends on another."""
        numbers: dict[Analysis, int] = {}
        places = [numbers.setdefault(side, len(numbers)) for pair in analyses for side in pair]
        pool = Pool(list(numbers), self._rarity, self.lexicon, len(numbers))
        return self.of_cells(pool, pool, np.array(places, np.int64).reshape(-1, 2))

    def of_cells(self, suspects: Pool, sources: Pool, cells: Places) -> Pairs:
        """Return some pairs of two pools' sentences."""
        tools = Tools(self.linker.link, self.reader.read, self._read_again)
        return Pairs(suspects, sources, cells, tools, self.bundle.cosines)

    def _read_again(self, row: Row) -> float | None:
        return self.second_reader.read(row)
