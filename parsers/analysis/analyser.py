"""Analyses sentences: tokens, tree, vectors and meaning graph, from one encoder pass."""

import gc
import hashlib
from collections import defaultdict
from collections.abc import Generator, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from quasiphrase.cores import usable_cores
from quasiphrase.data.analysis import Analysis, Parse, Token, Utterance
from quasiphrase.parsers.amr import builtin
from quasiphrase.parsers.amr.interface import Parser, ParserInput
from quasiphrase.parsers.analysis.settings import AnalysisSettings, resolve_device
from quasiphrase.parsers.encoders import default_words
from quasiphrase.parsers.encoders.default import DefaultEncoder, Encoding
from quasiphrase.parsers.lexicon.lexicon import Lexicon
from quasiphrase.parsers.models import store as models
from quasiphrase.parsers.syntax.tagger import Tagger

if TYPE_CHECKING:
    from quasiphrase.parsers.encoders.transformer import SentenceEncoder
    from quasiphrase.parsers.syntax.conllu import TreeBank

REVISION = 1
"""Raise it when a change to the code changes analyses, so that cached ones are not reused."""
STEP = 48
Prepared = tuple[list[ParserInput], NDArray[np.float32]]


class Analyser:
    """Owns the models, and loads each on first use."""

    def __init__(
        self, settings: AnalysisSettings | None = None, threads: int | None = None
    ) -> None:
        self.settings = settings or AnalysisSettings()
        self._threads = threads or usable_cores()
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
        choice = self.settings.parser
        if not choice or choice.endswith(builtin.SUFFIX):
            return builtin.BuiltinParser(Path(choice) if choice else None, lambda: self.lexicon)
        from quasiphrase.parsers.amr.choice import load_parser

        return load_parser(choice, self.settings.device)

    @cached_property
    def lexicon(self) -> Lexicon:
        """The shipped WordNet, with the words that the parser has looked up."""
        return Lexicon()

    def analyse(self, utterances: Sequence[Utterance]) -> list[Analysis]:
        """Return one analysis a sentence. None depends on the other sentences."""
        [analyses] = self.analyse_chunks([utterances])
        return analyses

    def analyse_chunks(
        self, chunks: Sequence[Sequence[Utterance]]
    ) -> Generator[list[Analysis], None, None]:
        """Yield each chunk's analyses, while other threads encode the later chunks."""
        with self._encoder.start([one.text for chunk in chunks for one in chunk]) as encodings:
            for chunk in chunks:
                yield [one for step in self._steps(chunk, encodings) for one in self._finish(*step)]

    def prepare(self, utterances: Sequence[Utterance]) -> Prepared:
        """Return what a parser reads, and the default encoder's sentence vectors."""
        with self._encoder.start([utterance.text for utterance in utterances]) as encodings:
            inputs, vectors = zip(*self._steps(utterances, encodings), strict=True)
        return [item for step in inputs for item in step], np.concatenate(vectors)

    def unload(self) -> None:
        """Free the models' memory. They load again when next needed."""
        self._tagger = Tagger()
        for name in ("_encoder", "_other_encoder", "parser"):
            vars(self).pop(name, None)
        gc.collect()

    def _steps(
        self, utterances: Sequence[Utterance], encodings: Iterator[Encoding]
    ) -> Iterator[Prepared]:
        """Tag a few sentences at a time, and join them with their encodings."""
        for first in range(0, len(utterances), STEP):
            step = utterances[first : first + STEP]
            inputs, vectors = [], []
            with self._one_thread():
                for utterance, tokens in zip(step, self._tokens(step), strict=True):
                    encoding = next(encodings)
                    words = encoding.words([(token.start, token.end) for token in tokens])
                    reduced = self._projection.reduce(words.meaning)
                    inputs.append(ParserInput(utterance, tokens, words.parser_input, reduced))
                    vectors.append(encoding.vector)
            yield inputs, np.array(vectors)

    def _finish(self, inputs: list[ParserInput], vectors: NDArray[np.float32]) -> list[Analysis]:
        if self._other_encoder:
            vectors = self._other_encoder.encode([item.utterance.text for item in inputs])
        return [
            Analysis(
                *item.utterance[:2],
                item.tokens,
                vector.astype(np.float16),
                item.word_vectors,
                parse,
            )
            for item, vector, parse in zip(inputs, vectors, self._parse(inputs), strict=True)
        ]

    def _parse(self, inputs: Sequence[ParserInput]) -> list[Parse]:
        with (
            self._one_thread() if isinstance(self.parser, builtin.BuiltinParser) else nullcontext()
        ):
            return self.parser.parse(inputs)

    def _one_thread(self) -> AbstractContextManager[object]:
        """The 8-bit encoder's threads fill the cores; more threads would only collide with them."""
        if self.versions["precision"] != "int8":
            return nullcontext()
        return self._thread_pools.limit(limits=1)

    @cached_property
    def _thread_pools(self) -> ThreadpoolController:
        import torch  # noqa: F401  Its thread pool must be loaded to be found.

        return ThreadpoolController()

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
        from quasiphrase.parsers.syntax.conllu import TreeBank

        return TreeBank(Path(self.settings.conllu))
