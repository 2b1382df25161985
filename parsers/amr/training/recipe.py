"""From corpora to a parser file: encode, align, train, project across languages, train on."""

import hashlib
import json
import os
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from quasiphrase.data.analysis import Utterance
from quasiphrase.data.atomic import write_text
from quasiphrase.errors import InputError
from quasiphrase.graphs.penman_io import encode
from quasiphrase.parsers.amr.builtin import shipped_weights
from quasiphrase.parsers.amr.decoder import Decoder
from quasiphrase.parsers.amr.features import Featuriser
from quasiphrase.parsers.amr.model import Model
from quasiphrase.parsers.amr.training import corpus
from quasiphrase.parsers.amr.training.aligner import Aligner, Associations, Nodes
from quasiphrase.parsers.amr.training.corpus import Example, read_examples
from quasiphrase.parsers.amr.training.inputs import InputStore
from quasiphrase.parsers.amr.training.targets import Aligned, Target, build_target, build_vocabulary
from quasiphrase.parsers.amr.training.trainer import Trainer
from quasiphrase.parsers.amr.training.word_lists import compile_word_lists
from quasiphrase.parsers.amr.words import WordLists, WordReader, Words
from quasiphrase.parsers.analyser import Analyser
from quasiphrase.parsers.encoders.default import DefaultEncoder

PROJECT_AT = 0.5
"""The share of the epochs after which English parses are good enough to teach with."""
PROJECTED_REPEATS = 0.7
LEAST_TRANSLATED = 0.45
"""A verse in which fewer of the English words find a partner is too free a translation."""


@dataclass(frozen=True)
class Recipe:
    """What to train on, and for how long."""

    examples: Sequence[Example]
    lists: WordLists
    translations: Sequence[tuple[Utterance, Utterance]] = ()
    """English sentences, each with a translation that its parse is projected onto."""
    epochs: int = 8
    seed: int = 0

    @classmethod
    def gather(cls, corpora: Sequence[Path], data: Path | None, epochs: int, seed: int) -> Self:
        """Read a researcher's *corpora*, the standard *data*, or both."""
        own = corpus.own_examples(corpora)
        if data is None:
            return cls(own, Model.load(shipped_weights()).lists, (), epochs, seed)
        examples = corpus.standard_examples(data) + own
        lists = compile_word_lists(data, DefaultEncoder(threads=os.cpu_count() or 1))
        return cls(examples, lists, corpus.parallel_verses(data, seed), epochs, seed)


class Training:
    """One run. All that is costly is kept under *work*, so the same call resumes."""

    def __init__(self, recipe: Recipe, work: Path, analyser: Analyser) -> None:
        if not recipe.examples:
            raise InputError("there is no graph to train on")
        self._recipe, self._work = recipe, work
        self._store = InputStore(analyser, work / "inputs")
        self._reader = WordReader(recipe.lists)
        aligners = self._aligners(recipe.examples)
        self._associations = Associations.learn(aligners)
        aligned = self._align(recipe.examples, aligners)
        self._vocabulary = build_vocabulary(aligned)
        self._targets = self._build(aligned, remembered=True)
        described = (recipe.examples, recipe.translations, recipe.epochs, recipe.seed)
        settled = json.dumps([repr(described), self._vocabulary.concepts, self._vocabulary.words])
        self._name = hashlib.sha256(settled.encode()).hexdigest()[:16]
        checkpoint = work / f"{self._name}.safetensors"
        self._trainer = Trainer(self._vocabulary, recipe.epochs, recipe.seed, checkpoint)

    def run(self, after_epoch: Callable[[Model], None] = lambda model: None) -> Model:
        """Train to the end and return the model."""
        model = Model(self._trainer.average, self._vocabulary, self._recipe.lists)
        projected: list[Target] | None = None
        while (done := self._trainer.epochs_done) < self._recipe.epochs:
            if projected is None and done >= PROJECT_AT * self._recipe.epochs:
                projected = self._project()
            found = self._trainer.run_epoch(self._targets + (projected or []))
            parts = zip(("labels", "tree", "edges", "roles"), found, strict=True)
            print("Loss:", ", ".join(f"{n} {loss:.3f}" for n, loss in parts), file=sys.stderr)
            after_epoch(model)
        return model

    def _project(self) -> list[Target]:
        """Give each translation the graph that the network now gives its English."""
        pairs = self._recipe.translations
        if not pairs:
            return []
        path = self._work / f"{self._name}-projected.amr"
        if not path.exists():
            english = list(dict.fromkeys(original for original, _ in pairs))
            parses = Decoder(self._trainer.average, self._vocabulary).graphs(self._words(english))
            graphs = dict(zip(english, parses, strict=True))
            entries = [
                encode(graph, metadata={"lang": translation.language, "snt": translation.text})
                for original, translation in pairs
                if (graph := graphs[original])
            ]
            write_text(path, "\n\n".join(entries))
        examples = read_examples(path, repeats=PROJECTED_REPEATS)
        aligners = self._aligners(examples)
        aligned = self._align(examples, aligners, Associations.learn(aligners, self._associations))
        faithful = [
            item
            for item, aligner in zip(aligned, aligners, strict=True)
            if aligner.spelled.mean() >= LEAST_TRANSLATED
        ]
        return self._build(faithful, remembered=False)

    def _words(self, utterances: Sequence[Utterance]) -> list[Words]:
        return [self._reader.read(sentence) for sentence in self._store.inputs(utterances)]

    def _aligners(self, examples: Sequence[Example]) -> list[Aligner]:
        sentences = self._words([example.utterance for example in examples])
        return [
            Aligner(words, Nodes.of(example.graph), self._reader.glossary)
            for words, example in zip(sentences, examples, strict=True)
        ]

    def _align(
        self,
        examples: Sequence[Example],
        aligners: Sequence[Aligner],
        associations: Associations | None = None,
    ) -> list[Aligned]:
        return [
            Aligned(
                aligner.words,
                aligner.nodes,
                aligner.align(associations or self._associations),
                example.silver,
                example.repeats,
                "".join(example.utterance.text.split()),
            )
            for example, aligner in zip(examples, aligners, strict=True)
        ]

    def _build(self, aligned: Sequence[Aligned], remembered: bool) -> list[Target]:
        featuriser = Featuriser(self._vocabulary)
        built = (build_target(item, self._vocabulary, featuriser, remembered) for item in aligned)
        targets = [target for target in built if target]
        print(f"Aligned {len(targets):,} of {len(aligned):,} graphs.", file=sys.stderr)
        return targets
