"""Measures the ranker's datasets, and keeps the signal tables on disk."""

import hashlib
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from ranker_data import PAIR_SETS, RankerData, utterances, verse_languages
from ranker_foils import foils

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.atomic import atomic_path
from quasiphrase.data.datasets.types import Pair
from quasiphrase.hybrid.core.table import SignalTable
from quasiphrase.hybrid.scoring.engine import Engine
from quasiphrase.hybrid.scoring.ranker import Ranker
from quasiphrase.hybrid.search.searching import Search
from quasiphrase.hybrid.training.curves import TrainingSet
from quasiphrase.parsers.analysis.service import AnalysisService
from quasiphrase.parsers.lexicon.lexicon import Lexicon

HARD_NEGATIVES = 24
REWORDED_SETS = ("stsb-en", "mrpc", "parade")
REWORDED_FROM = 0.76
REWORDINGS_A_SET = 200
FOIL_TARGET = 0.3
"""A reversed copy is reuse, so it should beat an unrelated sentence and lose to a rewording."""
Arrays = dict[str, NDArray]


class Tables:
    """Signals as a default installation computes them, and ConceptNet's beside them."""

    def __init__(
        self, data: RankerData, service: AnalysisService, conceptnet: Path | None, work: Path
    ) -> None:
        self.data, self._service, self._work = data, service, work
        unfitted = Ranker(0.0, {}, ())
        self.engine = Engine(unfitted, lexicon=Lexicon())
        self._associations = Engine(unfitted, ["conceptnet"], Lexicon(conceptnet=conceptnet))

    def analyse(self, texts: Sequence[str], language: str) -> list[Analysis]:
        """Return the texts' analyses."""
        return self._service.analyse_utterances(utterances(texts, language))

    def pairs(self, name: str, split: str) -> TrainingSet:
        """Return a pair set, with its grades scaled to run from 0 to 1."""

        rows = self.data.pairs(name, split)

        def measure() -> Arrays:
            analysed = self._sides(name, rows)
            tables = (engine.measure(analysed) for engine in (self.engine, self._associations))
            return {"values": _joined(*tables), "targets": _targets(rows)}

        return self._cached(f"{name}.{split}", measure, rows)

    def verses(self, name: str, split: str) -> TrainingSet:
        """Return the head of each query's shortlist. Train and dev queries search together."""

        def measure() -> Arrays:
            train, dev = (self.data.verses(name, part) for part in ("train", "dev"))
            asking, answering = verse_languages(name)
            queries = self.analyse(train.queries.texts + dev.queries.texts, asking)
            corpus = self.analyse(train.corpus.texts, answering)
            found = self._search(queries, corpus, train.answers + dev.answers, forced=False)
            return found | {"is_train": found["queries"] < len(train.queries)}

        return self._cached(name, measure, split=split)

    def rewordings(self, split: str) -> TrainingSet:
        """Return a search among the pair sets' second sentences and foils of their first."""

        def measure() -> Arrays:
            queries: list[Analysis] = []
            corpus: list[Analysis] = []
            answers = []
            for name in REWORDED_SETS:
                rows = self.data.pairs(name, split)
                graded = zip(self._sides(name, rows), _targets(rows), strict=True)
                limit = len(queries) + REWORDINGS_A_SET
                for (one, other), target in graded:
                    if target >= REWORDED_FROM and len(queries) < limit:
                        queries.append(one)
                        answers.append({len(corpus): 1.0})
                        corpus.append(other)
                    elif name != "parade":  # Its other rows define the same terms again.
                        corpus.append(other)
            made = [(row, text) for row, query in enumerate(queries) for text in foils(query)]
            for place, (row, _) in enumerate(made, len(corpus)):
                answers[row][place] = FOIL_TARGET
            corpus += self.analyse([text for _, text in made], "en")
            return self._search(queries, corpus, answers, forced=True)

        drawn = [row for name in REWORDED_SETS for row in self.data.pairs(name, split)]
        return self._cached(f"rewordings.{split}", measure, drawn)

    def contrasts(self, split: str) -> TrainingSet:
        """Return each rewording and its foils alone, as `score` would see them."""
        whole = self.rewordings(split)
        rows = whole.targets > 0
        names = [signal.name for signal in self.engine.signals if not signal.search_only]
        table = SignalTable(whole.table.names, whole.table.values[rows]).select(names)
        assert whole.queries is not None
        return TrainingSet(table, whole.targets[rows], whole.queries[rows])

    def measure(
        self, search: Search, queries: list[Analysis], corpus: list[Analysis], cells: Sequence
    ) -> SignalTable:
        """Return every signal of the (query, source) *cells* of a search of *corpus*."""
        associations = Search(self._associations, corpus).measure(queries, cells)
        return SignalTable(self.engine.names, _joined(search.measure(queries, cells), associations))

    def _sides(self, name: str, rows: Sequence[Pair]) -> list[tuple[Analysis, Analysis]]:
        texts = [text for row in rows for text in (row.sentence1, row.sentence2)]
        analyses = self.analyse(texts, PAIR_SETS[name][0])
        return list(zip(analyses[::2], analyses[1::2], strict=True))

    def _search(
        self, queries: list[Analysis], corpus: list[Analysis], answers: Sequence, forced: bool
    ) -> Arrays:
        search = Search(self.engine, corpus)
        cells = []
        for query, (candidates, own) in enumerate(
            zip(search.shortlist(queries), answers, strict=True)
        ):
            head = candidates[: HARD_NEGATIVES // (2 if forced else 1)].tolist()
            if forced or own.keys() & set(head):
                cells += [(query, source) for source in {*head, *(own if forced else ())}]
        return {
            "values": self.measure(search, queries, corpus, cells).values,
            "targets": np.array([min(1.0, answers[q].get(source, 0.0)) for q, source in cells]),
            "queries": np.array([query for query, _ in cells]),
        }

    def _cached(
        self, name: str, measure: Callable[[], Arrays], drawn: Sequence[Pair] = (), split: str = ""
    ) -> TrainingSet:
        engines = (self.engine.signals_signature, self._associations.signals_signature)
        inputs = self._service.analyser.signature, engines, [row.id for row in drawn]
        key = hashlib.sha256(repr(inputs).encode())
        path = self._work / f"{name}.{key.hexdigest()[:12]}.npz"
        if not path.exists():
            arrays = measure()
            with atomic_path(path) as partial, partial.open("wb") as file:
                np.savez(file, allow_pickle=False, **arrays)
        with np.load(path) as stored:
            rows = stored["is_train"] == (split == "train") if split else slice(None)
            table = SignalTable(self.engine.names, stored["values"][rows])
            queries = stored["queries"][rows] if "queries" in stored else None
            return TrainingSet(table, stored["targets"][rows], queries)


def _joined(table: SignalTable, associations: SignalTable) -> NDArray[np.float64]:
    table.values[:, table.names.index("conceptnet")] = associations.column("conceptnet")
    return table.values


def _targets(rows: Sequence[Pair]) -> NDArray[np.float64]:
    grades = np.array([row.grade for row in rows], dtype=np.float64)
    return (grades - grades.min()) / np.ptp(grades)
