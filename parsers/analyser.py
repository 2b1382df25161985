"""Analyses sentences: tokens, tree, vectors and meaning graph, from one encoder pass."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from quasiphrase.data.analysis import Analysis, Token, Utterance
from quasiphrase.parsers import models
from quasiphrase.parsers.amr.interface import Parser, ParserInput
from quasiphrase.parsers.encoders import default_words
from quasiphrase.parsers.encoders.default import DefaultEncoder
from quasiphrase.parsers.settings import AnalysisSettings, resolve_device
from quasiphrase.parsers.tagger import Tagger

if TYPE_CHECKING:
    from quasiphrase.parsers.conllu import TreeBank
    from quasiphrase.parsers.encoders.transformer import SentenceEncoder

REVISION = 1
"""Raise it when a change to the code changes analyses, so that cached ones are not reused."""


class Analyser:
    """Owns the models, and loads each on first use."""

    def __init__(
        self, settings: AnalysisSettings | None = None, threads: int | None = None
    ) -> None:
        self.settings = settings or AnalysisSettings()
        self._threads = threads or os.cpu_count() or 1
        self._tagger = Tagger()

    @cached_property
    def versions(self) -> dict[str, str]:
        """Everything that decides the analyses."""
        trees = self.settings.conllu
        projection = hashlib.sha256(default_words.shipped_bytes()).hexdigest()[:12]
        return {
            "analysis": str(REVISION),
            "encoder": models.encoder_name(self.settings.encoder),
            "precision": self.settings.precision if self._device == "cpu" else "fp32",
            "word_vectors": f"{models.DEFAULT_ENCODER_REVISION[:12]}-{projection}",
            "tagger": (
                f"CoNLL-U {hashlib.sha256(Path(trees).read_bytes()).hexdigest()[:12]}"
                if trees
                else f"spaCy {metadata.version('spacy')}, models {models.TAGGER_VERSION}"
            ),
            "parser": self.parser.signature,
        }

    @property
    def signature(self) -> str:
        """Changes whenever the analyses would. Loads no model."""
        return "; ".join(f"{name}={value}" for name, value in self.versions.items())

    @cached_property
    def parser(self) -> Parser:
        """The AMR parser in use."""
        if self.settings.parser:
            from quasiphrase.parsers.amr.choice import load_parser

            return load_parser(self.settings.parser)
        from quasiphrase.parsers.amr.builtin import BuiltinParser

        return BuiltinParser()

    def analyse(self, utterances: Sequence[Utterance]) -> list[Analysis]:
        """Return one analysis a sentence. None depends on the other sentences."""
        if not utterances:
            return []
        inputs, vectors = self.prepare(utterances)
        parses = self.parser.parse(inputs)
        if self._other_encoder:
            vectors = self._other_encoder.encode([utterance.text for utterance in utterances])
        return [
            Analysis(
                sentence.utterance.text,
                sentence.utterance.language,
                sentence.tokens,
                vector.astype(np.float16),
                sentence.word_vectors,
                parse,
            )
            for sentence, vector, parse in zip(inputs, vectors, parses, strict=True)
        ]

    def prepare(
        self, utterances: Sequence[Utterance]
    ) -> tuple[list[ParserInput], NDArray[np.float32]]:
        """Return what a parser reads, and the default encoder's sentence vectors."""
        encodings = self._encoder.start([utterance.text for utterance in utterances])
        inputs, vectors = [], []
        # The encoder's threads fill the cores; more threads for small products only collide.
        with threadpool_limits(1, "blas"):
            trees = self._tokens(utterances)
            for utterance, tokens, encoding in zip(utterances, trees, encodings, strict=True):
                words = encoding.words([(token.start, token.end) for token in tokens])
                reduced = self._projection.reduce(words.meaning)
                inputs.append(ParserInput(utterance, tokens, words.parser_input, reduced))
                vectors.append(encoding.vector)
        return inputs, np.array(vectors)

    def _tokens(self, utterances: Sequence[Utterance]) -> list[tuple[Token, ...]]:
        if self._treebank:
            return [self._treebank.tokens(utterance) for utterance in utterances]
        texts = defaultdict(list)
        for utterance in utterances:
            texts[utterance.language].append(utterance.text)
        tagged = {language: iter(self._tagger.tag(texts[language], language)) for language in texts}
        return [next(tagged[utterance.language]) for utterance in utterances]

    @cached_property
    def _device(self) -> str:
        return resolve_device(self.settings.device)

    @cached_property
    def _encoder(self) -> DefaultEncoder:
        return DefaultEncoder(self.settings.precision, self._device, self._threads)

    @cached_property
    def _projection(self) -> default_words.WordProjection:
        return default_words.WordProjection.shipped()

    @cached_property
    def _other_encoder(self) -> "SentenceEncoder | None":
        if models.encoder_name(self.settings.encoder) == models.DEFAULT_ENCODER:
            return None
        from quasiphrase.parsers.encoders.transformer import SentenceEncoder

        return SentenceEncoder(models.encoder_folder(self.settings.encoder), self._device)

    @cached_property
    def _treebank(self) -> "TreeBank | None":
        if not self.settings.conllu:
            return None
        from quasiphrase.parsers.conllu import TreeBank

        return TreeBank(Path(self.settings.conllu))
