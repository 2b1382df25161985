"""Runs the models: tokens, tree, vectors and meaning graph, from one encoder pass."""

import gc
from collections import defaultdict
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from functools import cached_property
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from threadpoolctl import ThreadpoolController

from quasiphrase.cores import usable_cores
from quasiphrase.data.analysis import (
    Analysis,
    Parse,
    Token,
    Utterance,
    byte_rows,
    coarse_rows,
    unit_rows,
)
from quasiphrase.data.fingerprint import code_fingerprint, file_sha256, fingerprint
from quasiphrase.data.model import Bundle
from quasiphrase.errors import ResourceError
from quasiphrase.parsers.amr import builtin
from quasiphrase.parsers.amr.interface import Parser, ParserInput
from quasiphrase.parsers.analysis.settings import AnalysisSettings
from quasiphrase.parsers.encoders.one_pass import Encoding, OnePassEncoder
from quasiphrase.parsers.encoders.projection import WordProjection
from quasiphrase.parsers.lexicon.lexicon import Lexicon
from quasiphrase.parsers.models import store
from quasiphrase.parsers.models.devices import resolve_device
from quasiphrase.parsers.syntax.clauses import clause_starts
from quasiphrase.parsers.syntax.tagger import Tagger, import_spacy

if TYPE_CHECKING:
    from quasiphrase.parsers.encoders.transformer import SentenceEncoder
    from quasiphrase.parsers.syntax.conllu import TreeBank

_CODE = ("data.analysis", "data.storage.codec", "parsers.analysis.models", "parsers.encoders")
_CODE_OF_PARSES = ("parsers.syntax", "parsers.amr", "parsers.lexicon", "graphs.graph", "data.runs")
_SKIPPED = Parse(None, "skipped")
STEP = 48
WORD_STEPS, IDEA_STEPS = 2.2, 4.0
"""About 3.3 and 4.1 bits a value, which move a cosine by about 0.015 and 0.005."""
Prepared = tuple[list[ParserInput], list[Encoding]]


class Models:
    """Owns the models, and loads each on first use."""

    def __init__(
        self,
        settings: AnalysisSettings | None = None,
        threads: int | None = None,
        bundle: Bundle | None = None,
    ) -> None:
        """A *bundle* that is still being built takes the place of the settings' one."""
        settings = settings or AnalysisSettings()
        self.bundle = bundle or Bundle.load(settings.model)
        self._encoder_name = settings.encoder or self.bundle.encoder.name
        self.settings = replace(settings, encoder=self._encoder_name)
        self._threads = threads or usable_cores()
        self._tagger = Tagger()

    @cached_property
    def encoder_id(self) -> str:
        """Tells these sentence vectors from those of any other encoder."""
        return store.encoder_identity(self._encoder_name)

    @cached_property
    def input_versions(self) -> dict[str, str]:
        """What decides all that a parser reads, in a form fit to record."""
        facts, trees = self.bundle.encoder, self.settings.conllu
        is_default = facts.identity == store.DEFAULT_ENCODER
        states = store.DEFAULT_ENCODER_COMMIT if is_default else fingerprint(facts.identity)
        quantised = self._device == "cpu" and facts.quantises
        return {
            "analysis": code_fingerprint(*_CODE, *_CODE_OF_PARSES)[:12],
            "encoder": store.encoder_name(self._encoder_name),
            "precision": self.settings.precision if quantised else "fp32",
            "word_vectors": f"{states[:12]}-{file_sha256(self.bundle.projection)[:12]}",
            "tagger": (
                f"CoNLL-U {file_sha256(Path(trees))[:12]}"
                if trees
                else f"spaCy {metadata.version('spacy')}, models {store.TAGGER_VERSION}"
            ),
        }

    @cached_property
    def versions(self) -> dict[str, str]:
        """The same, the tuned layers and the parser."""
        tuned = file_sha256(self.bundle.tuned)[:12]
        return {**self.input_versions, "ideas": tuned, "parser": self.parser.signature}

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever the analyses would, and not when a model moves. Loads no model."""
        facts = self.bundle.encoder
        encoders = [store.encoder_content(name) for name in (facts.name, self._encoder_name)]
        return fingerprint(self.versions | {"encoder": ""}, facts._replace(name=""), encoders)

    @cached_property
    def parser(self) -> Parser:
        """The AMR parser in use."""
        choice = self.settings.parser
        if not choice or choice.endswith(builtin.SUFFIX):
            path = Path(choice or self.bundle.parser)
            return builtin.BuiltinParser(path, self.bundle.encoder.identity, lambda: self.lexicon)
        from quasiphrase.parsers.amr.choice import load_parser

        return load_parser(choice, self.settings.device)

    @cached_property
    def lexicon(self) -> Lexicon:
        """The shipped WordNet, with the words that the parser has looked up."""
        return Lexicon()

    def fetch(self, languages: Iterable[str]) -> None:
        """Download what analysis will need, so that its progress bars come before any other."""
        for encoder in (self._encoder_name, self.bundle.encoder.name):
            store.encoder_folder(encoder)
        if not self.settings.conllu:
            for language in sorted(store.TAGGERS.keys() & set(languages)):
                store.tagger_folder(language)

    def chores(self, graphs: bool) -> list[Callable[[], object]]:
        """Return the steps that load the default models, if those are here and not yet loaded."""
        is_default = self.settings == AnalysisSettings(encoder=store.DEFAULT_ENCODER)
        if not is_default or "encoder" in vars(self) or not store.has_default_encoder():
            return []
        parser = self.parser if graphs else None
        parsing = [lambda: parser.parts] if isinstance(parser, builtin.BuiltinParser) else []
        return [lambda: self.encoder, import_spacy, *parsing]

    def analyse(self, utterances: Sequence[Utterance], graphs: bool = True) -> list[Analysis]:
        """Return one analysis a sentence. None depends on the other sentences."""
        [analyses] = self.analyse_chunks([utterances], graphs)
        return analyses

    def analyse_chunks(
        self, chunks: Sequence[Sequence[Utterance]], graphs: bool = True
    ) -> Generator[list[Analysis], None, None]:
        """Yield each chunk's analyses, while other threads encode the later chunks."""
        with self.encoder.start([one.text for chunk in chunks for one in chunk]) as encodings:
            for chunk in chunks:
                steps = self._steps(chunk, encodings)
                yield [one for step in steps for one in self._finish(*step, graphs)]

    def prepare(self, utterances: Sequence[Utterance]) -> list[ParserInput]:
        """Return what a parser reads."""
        with self.encoder.start([utterance.text for utterance in utterances]) as encodings:
            return [item for inputs, _ in self._steps(utterances, encodings) for item in inputs]

    def unload(self) -> None:
        """Free the models' memory. They load again when next needed."""
        self._tagger = Tagger()
        for name in ("encoder", "sentence_encoder", "parser"):
            vars(self).pop(name, None)
        # Models loaded during a pause are still young, which spares scanning a whole shelf.
        gc.collect(2 if gc.isenabled() else 0)

    def _steps(
        self, utterances: Sequence[Utterance], encodings: Iterator[Encoding]
    ) -> Iterator[Prepared]:
        """Tag a few sentences at a time, and join them with their encodings."""
        for first in range(0, len(utterances), STEP):
            step = utterances[first : first + STEP]
            inputs, own = [], []
            with self._one_thread():
                for utterance, tokens in zip(step, self._tokens(step), strict=True):
                    encoding = next(encodings)
                    words = encoding.words([(token.start, token.end) for token in tokens])
                    reduced = self.projection.reduce(words.meaning)
                    inputs.append(ParserInput(utterance, tokens, words.parser_input, reduced))
                    own.append(encoding)
            yield inputs, own

    def _finish(
        self, inputs: list[ParserInput], encodings: list[Encoding], graphs: bool
    ) -> list[Analysis]:
        vectors = np.array([encoding.vector for encoding in encodings])
        if self.sentence_encoder:
            vectors = self.sentence_encoder.encode([item.utterance.text for item in inputs])
        elif self.input_versions["precision"] == "int8":
            vectors = unit_rows(byte_rows(vectors))  # As an index will keep them.
        parses = self._parse(inputs) if graphs else [_SKIPPED] * len(inputs)
        return [
            Analysis(
                *item.utterance[:2],
                item.tokens,
                vector.astype(np.float16),
                coarse_rows(item.word_vectors, WORD_STEPS),
                parse,
                coarse_rows(encoding.ideas(clause_starts(item.tokens)), IDEA_STEPS),
            )
            for item, vector, parse, encoding in zip(
                inputs, vectors, parses, encodings, strict=True
            )
        ]

    def _parse(self, inputs: Sequence[ParserInput]) -> list[Parse]:
        with (
            self._one_thread() if isinstance(self.parser, builtin.BuiltinParser) else nullcontext()
        ):
            return self.parser.parse(inputs)

    def _one_thread(self) -> AbstractContextManager[object]:
        """The 8-bit encoder's threads fill the cores; more threads would only collide with them."""
        if self.input_versions["precision"] != "int8":
            return nullcontext()
        return self._thread_pools.limit(limits=1)

    @cached_property
    def _thread_pools(self) -> ThreadpoolController:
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
    def encoder(self) -> OnePassEncoder:
        """The bundle's encoder."""
        facts, precision = self.bundle.encoder, self.settings.precision
        if store.encoder_identity(facts.name) != facts.identity:
            raise ResourceError(
                f"The encoder {facts.name} has changed since the model in {self.bundle.folder} "
                "was built for it. Build that again with `quasiphrase train-model`."
            )
        return OnePassEncoder(facts, precision, self._device, self._threads, self.bundle.tuned)

    @cached_property
    def projection(self) -> WordProjection:
        """The bundle's reduction of word states."""
        return WordProjection.load(self.bundle.projection)

    @cached_property
    def sentence_encoder(self) -> "SentenceEncoder | None":
        """What gives the sentence vector, if the one pass does not."""
        facts = self.bundle.encoder
        if facts.pools_by_mean and self.input_versions["encoder"] == store.encoder_name(facts.name):
            return None
        from quasiphrase.parsers.encoders.transformer import SentenceEncoder

        return SentenceEncoder(store.encoder_folder(self._encoder_name), self._device)

    @cached_property
    def _treebank(self) -> "TreeBank | None":
        if not self.settings.conllu:
            return None
        from quasiphrase.parsers.syntax.conllu import TreeBank

        return TreeBank(Path(self.settings.conllu))
