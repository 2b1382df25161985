"""Our own parser: small enough to read whole books on a laptop."""

from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

from quasiphrase.data.analysis import Parse
from quasiphrase.data.fingerprint import file_sha256
from quasiphrase.data.storage.codec import collector_paused
from quasiphrase.errors import InputError
from quasiphrase.graphs.graph import Graph
from quasiphrase.parsers.amr.interface import ParserInput
from quasiphrase.parsers.lexicon.lexicon import Lexicon

if TYPE_CHECKING:
    from quasiphrase.parsers.amr.decoder import Decoder
    from quasiphrase.parsers.amr.words import WordReader, Words

SUFFIX = ".safetensors"


class BuiltinParser:
    """Parses with a bundle's weights, or with a file from `quasiphrase train-parser`."""

    def __init__(self, path: Path, encoder: str, lexicon: Callable[[], Lexicon] = Lexicon) -> None:
        """*encoder* is the identity of that in use. *lexicon* is called only to parse."""
        self._path, self._encoder, self._lexicon = path, encoder, lexicon

    @cached_property
    def signature(self) -> str:
        """Names the weights by their checksum."""
        return f"quasiphrase {file_sha256(self._path)[:12]}"

    def parse(self, sentences: Sequence[ParserInput]) -> list[Parse]:
        """Return one result a sentence, in order."""
        # Parsing leaves no cycles, and each collection would scan every word remembered so far.
        with collector_paused():
            return self._parse(sentences)

    def _parse(self, sentences: Sequence[ParserInput]) -> list[Parse]:
        from quasiphrase.parsers.amr.clauses import split_clauses

        reader, decoder = self.parts
        clauses = [
            split_clauses(reader.read(sentence)) if any(t.dep for t in sentence.tokens) else []
            for sentence in sentences
        ]
        graphs = iter(decoder.graphs([clause for own in clauses for clause in own]))
        return [
            _result(sentence, own, list(islice(graphs, len(own))))
            for sentence, own in zip(sentences, clauses, strict=True)
        ]

    @cached_property
    def parts(self) -> "tuple[WordReader, Decoder]":
        """What it parses with, loaded on first use."""
        from quasiphrase.parsers.amr.decoder import Decoder
        from quasiphrase.parsers.amr.model import Model
        from quasiphrase.parsers.amr.words import WordReader

        model = Model.load(self._path)
        if model.encoder != self._encoder:
            raise InputError(
                f"this parser reads the encoder {model.encoder}, and this run has {self._encoder}. "
                "Give the --model that it was trained with.",
                self._path,
            )
        return WordReader(model.lists, self._lexicon()), Decoder(model.weights, model.vocabulary)


def _result(
    sentence: ParserInput, clauses: "Sequence[Words]", graphs: Sequence[Graph | None]
) -> Parse:
    from quasiphrase.parsers.amr.clauses import join_clauses
    from quasiphrase.parsers.amr.mentions import merge_mentions

    if not any(letter.isalnum() for letter in sentence.utterance.text):
        return Parse(None, "failed", "it has no words")
    if not clauses:
        return Parse(None, "failed", f"no tagger for the language {sentence.utterance.language!r}")
    whole = [graph or _as_string(clause) for clause, graph in zip(clauses, graphs, strict=True)]
    kept = [graph for graph in whole if graph]
    if not kept:
        return Parse(None, "failed", "no word gave a concept")
    graph = merge_mentions(join_clauses(kept))
    if all(graphs):
        return Parse(graph)
    return Parse(graph, "repaired", "a clause gave no concept and is kept as words")


def _as_string(clause: "Words") -> Graph | None:
    """Keep a clause such as a bare number as a quoted string, which AMR has a concept for."""
    from quasiphrase.parsers.amr.labels import CONSTANT, string_label

    words = [token for token in clause.tokens if any(map(str.isalnum, token.text))]
    if not words:
        return None
    value = string_label(" ".join(word.text for word in words)).removeprefix(CONSTANT)
    return Graph(
        ("string-entity",), (), ((0, "value", value),), 0, ((words[0].start, words[-1].end),)
    )
