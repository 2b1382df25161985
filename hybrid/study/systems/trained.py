"""Representations that can be trained on the spot: static word vectors and Skip-Thought."""

from collections.abc import Mapping
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from quasiphrase.data.fingerprint import fingerprint
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.study.baselines import word_vectors
from quasiphrase.hybrid.study.baselines.pooling import PooledWords, Vectors, vocabulary
from quasiphrase.hybrid.study.bench import Arrays, Bench
from quasiphrase.hybrid.study.systems.pretrained import encode_column
from quasiphrase.parsers.sentences.corpus import read_corpus

if TYPE_CHECKING:
    from quasiphrase.hybrid.study.baselines.skip_thought import SkipThought


class TrainingText:
    """The files of ``--train-text``, or else the dataset's own sentences, with no labels."""

    def __init__(self, bench: Bench) -> None:
        self._bench, self._paths = bench, bench.options.train_text

    @cached_property
    def stamp(self) -> str:
        """Stands for the text, and the seed that it is trained with."""
        own = fingerprint([column.fingerprint for column in self._bench.background])[:12]
        text = fingerprint(*self._paths)[:12] if self._paths else own
        return f"{text}, seed {self._bench.options.seed}"

    @property
    def runs_on(self) -> bool:
        """Whether neighbouring sentences follow each other in a real text."""
        return bool(self._paths or self._bench.dataset.retrieval)

    @cached_property
    def documents(self) -> list[list[str]]:
        """Each document's sentences. A table's rows are strung together, as one document."""
        if self._paths:
            documents: dict[str, list[str]] = {}
            corpus = read_corpus(self._paths)
            for warning in corpus.warnings:
                self._bench.note(warning)
            for sentence in corpus.sentences:
                documents.setdefault(sentence.document, []).append(sentence.clean)
            # Records of one sentence each, such as verses, run on from one to the next.
            single = [texts[0] for texts in documents.values() if len(texts) == 1]
            return [*(texts for texts in documents.values() if len(texts) > 1), single]
        sides = [[one.text for one in column.utterances] for column in self._bench.background]
        if self._bench.dataset.retrieval:
            return sides
        return [[text for row in zip(*sides, strict=True) for text in row]]

    def __str__(self) -> str:
        names = ", ".join(path.name for path in self._paths)
        part = "train split" if self._bench.has_train else "dataset"
        return f"{names or f'the {part}'} ({self.stamp})"

    def count(self) -> int:
        """Return the number of sentences."""
        size = self._bench.cached(
            ("training sentences", self.stamp), lambda: np.array(sum(map(len, self.documents)))
        )
        return int(size)


class StaticVectors:
    """Word vectors from *path*, or trained if there is none, and pooled."""

    def __init__(
        self, bench: Bench, text: TrainingText, kind: str, pooling: str, path: Path | None
    ) -> None:
        self._bench, self._text = bench, text
        self._kind, self._pooling, self._path = kind, pooling, path
        self._origin = f"read from {path.name} {fingerprint(path)[:12]}" if path else None

    @property
    def model(self) -> str:
        origin = self._origin or f"trained on {self._text.count()} sentences of {self._text}"
        gensim = metadata.version("gensim")
        return f"{self._kind} {origin}, gensim {gensim}, pooled by {self._pooling}"

    def vectors(self, column: Text) -> Vectors:
        return self._pooled.encode(column.utterances)

    @cached_property
    def _pooled(self) -> PooledWords:
        bench = self._bench
        columns = bench.columns(bench.split) + (bench.columns("train") if bench.has_train else [])

        def find() -> Arrays:
            found = self._find(vocabulary(one for column in columns for one in column.utterances))
            return {"words": np.array(list(found)), "vectors": np.array(list(found.values()))}

        origin = self._origin or self._text.stamp, metadata.version("gensim")
        key = ("word vectors", self._kind, origin, [column.fingerprint for column in columns])
        saved = bench.cached(key, find)
        table = dict(zip(saved["words"].tolist(), saved["vectors"], strict=True))
        return PooledWords(table, self._pooling, bench.background_utterances)

    def _find(self, wanted: set[str]) -> Mapping[str, Vectors]:
        if self._path:
            return word_vectors.read_word_vectors(self._path, wanted, self._kind)
        texts = [text for document in self._text.documents for text in document]
        return word_vectors.train_word_vectors(texts, wanted, self._kind, self._bench.options.seed)


class ThoughtVectors:
    """Skip-Thought, after training or as it stands before."""

    def __init__(self, bench: Bench, text: TrainingText, trained: bool) -> None:
        self._bench, self._text, self._trained = bench, text, trained
        if trained and not text.runs_on:
            bench.note(
                "Skip-Thought learns from running text, and has only the table's rows; "
                "give it some with --train-text."
            )

    @property
    def model(self) -> str:
        state = "trained on" if self._trained else "untrained, with the vocabulary of"
        return f"compact Skip-Thought {state} {self._text.count()} sentences of {self._text}"

    def vectors(self, column: Text) -> Vectors:
        return self._bench.cached(
            ("vectors", self.model, column.fingerprint),
            lambda: encode_column(column, self._network.encode, "Skip-Thought"),
        )

    @cached_property
    def _network(self) -> "SkipThought":
        from quasiphrase.hybrid.study.baselines.skip_thought import SkipThought

        def make() -> Arrays:
            network = SkipThought.for_text(self._text.documents, self._bench.options.seed)
            return (network.fit(self._text.documents) if self._trained else network).to_arrays()

        return SkipThought.from_arrays(self._bench.cached(("model", self.model), make))
