"""One dataset, with the models and caches that its tasks share."""

import platform
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from importlib import metadata
from pathlib import Path

import numpy as np

from quasiphrase import __version__
from quasiphrase.data.analysis import Utterance
from quasiphrase.data.datasets.types import Dataset, Pair
from quasiphrase.data.progress import warn
from quasiphrase.errors import InputError
from quasiphrase.hybrid.study.material import Column, Material
from quasiphrase.hybrid.study.store import Store, digest
from quasiphrase.parsers.analysis.service import AnalysisService
from quasiphrase.parsers.sentences.corpus import detect_language

_LANGUAGE_SAMPLE = 300


@dataclass(frozen=True)
class StudyOptions:
    """The settings of a study that are not about analysing sentences."""

    ranker: Path | None = None
    """Stands in for the shipped ranker."""
    train_text: tuple[Path, ...] = ()
    """Running text for word vectors and Skip-Thought, in place of the dataset's own sentences."""
    negatives: int = 100_000
    positive_from: float | None = None
    seed: int = 0


class Bench:
    """Hands out a dataset's splits as `Material`, and collects what the user should be told."""

    def __init__(
        self,
        dataset: Dataset,
        service: AnalysisService,
        options: StudyOptions | None = None,
        split: str = "test",
    ) -> None:
        """*split* is the one that is reported."""
        self.options = options or StudyOptions()
        grade = self.options.positive_from
        self.dataset = dataset if grade is None else dataset.labelled_from(grade)
        self.service, self.split = service, split
        self.store = Store(service)
        self.notes: list[str] = []
        self._tables: dict[str, Material] = {}
        self._texts: dict[str, Material] = {}
        for note in dataset.notes:
            self.note(note)

    def note(self, message: str) -> None:
        """Warn once, and keep the warning for the results."""
        if message not in self.notes:
            self.notes.append(message)
            warn(message)

    def for_task(self, task: str) -> "Bench":
        """Return the bench less the pairs that lack the gold which *task* needs."""
        dataset = self.dataset.having("score" if task == "correlation" else "label")
        if dataset is self.dataset:
            return self
        narrowed = Bench(replace(dataset, notes=()), self.service, self.options, self.split)
        narrowed.store, narrowed.notes, narrowed.languages = self.store, self.notes, self.languages
        return narrowed

    @cached_property
    def analysis_versions(self) -> dict[str, str]:
        """What decides the analyses. An encoder's folder counts by its content, not its path."""
        return {**self.service.analyser.versions, "encoder": self.service.encoder_id}

    @property
    def has_train(self) -> bool:
        """Whether there is a train split, other than the one reported."""
        return self.split != "train" and "train" in (self.dataset.pairs or self.dataset.retrieval)

    def pairs(self, split: str) -> Sequence[Pair]:
        """Return a split's pairs. A train split loses those that the reported split also has."""
        if split == "train" and self.has_train:
            return self._unleaked
        return self.dataset.pairs.get(split, ())

    def table(self, split: str) -> Material:
        """Return the two columns of a split's pairs."""
        if split not in self._tables:
            pairs = self.pairs(split)
            suspect, source = self.languages
            self._tables[split] = Material(
                Column([f"{p.id}.1" for p in pairs], [p.sentence1 for p in pairs], suspect),
                Column([f"{p.id}.2" for p in pairs], [p.sentence2 for p in pairs], source),
                own_scores={
                    name: np.array([pair.columns[name] for pair in pairs])
                    for name in pairs[0].columns
                },
            )
        return self._tables[split]

    def texts(self, split: str) -> Material:
        """Return a split's queries with the whole source text."""
        if split not in self._texts:
            found, (suspect, source) = self.dataset.retrieval[split], self.languages
            self._texts[split] = Material(
                Column(found.queries.ids, found.queries.texts, suspect, "query"),
                Column(found.corpus.ids, found.corpus.texts, source, "document"),
                whole=True,
                barred=found.barred,
            )
        return self._texts[split]

    def columns(self, split: str) -> list[Column]:
        """Return every column of sentences that a split has."""
        parts = [self.texts(split)] if split in self.dataset.retrieval else []
        parts += [self.table(split)] if self.pairs(split) else []
        return [column for part in parts for column in (part.suspects, part.sources)]

    @cached_property
    def background(self) -> list[Column]:
        """The sentences that word counts come from: the train split's, if there is one."""
        return self.columns("train" if self.has_train else self.split)[:2]

    @cached_property
    def background_utterances(self) -> list[Utterance]:
        """The distinct sentences of `background`."""
        return list(dict.fromkeys(one for column in self.background for one in column.utterances))

    @cached_property
    def languages(self) -> tuple[str, str]:
        """The language of each side: as given, or else detected from the whole column."""
        if found := self.dataset.retrieval.get(self.split):
            columns = found.queries.texts, found.corpus.texts
        else:
            pairs = self.dataset.pairs[self.split]
            columns = tuple(p.sentence1 for p in pairs), tuple(p.sentence2 for p in pairs)
        suspect, source = (
            given or detect_language("\n".join(texts[:: len(texts) // _LANGUAGE_SAMPLE + 1]))
            for given, texts in zip(self.dataset.languages, columns, strict=True)
        )
        return suspect, source

    def provenance(self) -> dict[str, str]:
        """Return the versions, data and settings that every result depends on."""
        pairs = [(p.sentence1, p.sentence2, p.score, p.label) for p in self.pairs(self.split)]
        found = self.dataset.retrieval.get(self.split)
        gold = found and [found.gold(query) for query in range(len(found.queries))]
        content = found and (found.queries.texts, found.corpus.texts, gold)
        grade = self.options.positive_from
        return {
            "quasiphrase": __version__,
            "python": platform.python_version(),
            **{name: metadata.version(name) for name in ("numpy", "scikit-learn", "torch")},
            "dataset": f"{Path(self.dataset.name).resolve().name} {digest(pairs, content)[:12]}",
            "split": self.split if self.dataset.divided else "all",
            "languages": "-".join(self.languages),
            "seed": str(self.options.seed),
            **({} if grade is None else {"positive-from": f"{grade:g}"}),
        }

    @cached_property
    def _unleaked(self) -> Sequence[Pair]:
        reported = {pair.key for pair in self.pairs(self.split)}
        every = self.dataset.pairs.get("train", ())
        kept = [pair for pair in every if pair.key not in reported]
        if every and not kept:
            raise InputError(f"every train pair is also in {self.split}", self.dataset.name)
        if lost := len(every) - len(kept):
            self.note(f"{lost} train pairs also occur in {self.split}, and are not fitted on.")
        return kept
