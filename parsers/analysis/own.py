"""Analyses whose sentence vectors or graphs come from the user's own objects."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from quasiphrase.data.analysis import Analysis, Parse, Utterance
from quasiphrase.data.fingerprint import fingerprint
from quasiphrase.data.progress import Advance, progress
from quasiphrase.data.storage import codec
from quasiphrase.data.storage.cache import cache_key
from quasiphrase.data.supplied import (
    as_array,
    blamed,
    fingerprint_of,
    method_of,
    name_of,
    revision_of,
)
from quasiphrase.errors import ConfigError, InputError
from quasiphrase.graphs.penman_io import as_graph
from quasiphrase.parsers.amr.external import NO_GRAPH, Answer, ExternalParser
from quasiphrase.parsers.amr.interface import ParserInput
from quasiphrase.parsers.analysis.analyser import CHUNK_SENTENCES, Analyser
from quasiphrase.parsers.analysis.models import Models

_PROBES = ("The ferry left before dawn.", "Nobody had paid the miller.", "Le roi est mort hier.")


class OwnEncoder:
    """An object with ``encode(texts)``, which gives one vector a text."""

    def __init__(self, model: object) -> None:
        self.model, self._encode = model, method_of(model, "encoder", "encode")

    @property
    def identity(self) -> str:
        """Its `fingerprint` or, since two objects of one class may differ, some of its output."""
        mark: object = fingerprint_of(self.model)
        try:
            mark = mark or (self.vectors(_PROBES).cumsum(axis=1)[:, -1::-97] * 100).round() + 0.0
        except ConfigError:  # It may only look up the sentences of one dataset.
            mark = revision_of(self.model)
        return f"own {name_of(self.model)} {fingerprint(mark)[:8]}"

    def vectors(self, texts: Sequence[str]) -> np.ndarray:
        """Return unit vectors."""
        with blamed(f"The encoder {name_of(self.model)}"):
            found = as_array(self._encode(list(texts)))
            if found.ndim != 2 or len(found) != len(texts) or not found.size:
                raise ConfigError(f"it gave the shape {found.shape} for {len(texts)} texts.")
            if not np.isfinite(found).all():
                raise ConfigError("some of its values are NaN or infinite.")
        return found / np.maximum(np.linalg.norm(found, axis=1, keepdims=True), 1e-12)

    def revise(self, analyses: Sequence[Analysis]) -> list[Analysis]:
        """Put its vectors in the place of ours."""
        vectors = self.vectors([one.text for one in analyses]).astype(np.float16)
        return [replace(one, vector=own) for one, own in zip(analyses, vectors, strict=True)]


class OwnParser:
    """An object with ``parse(texts)``, which gives for each text a graph or None."""

    def __init__(self, model: object) -> None:
        self.model, self._parse = model, method_of(model, "parser", "parse", "parse_sents")
        self.signature = f"own {name_of(model)} {revision_of(model)}".strip()
        self._aligning = ExternalParser(self)

    def answers(self, utterances: Sequence[Utterance]) -> list[Answer]:
        """A malformed graph is that sentence's failure, and spoils no other."""
        with blamed(f"The parser {name_of(self.model)}"):
            given = self._parse([one.text for one in utterances])
            graphs = [given] if isinstance(given, str) else list(given)
            if len(graphs) != len(utterances):
                raise ConfigError(f"it gave {len(graphs)} graphs for {len(utterances)} texts.")
            return list(map(_answer, graphs))

    def revise(self, analyses: Sequence[Analysis]) -> list[Analysis]:
        """Put its graphs, aligned to the words, in the place of ours."""
        inputs = [
            ParserInput(Utterance(a.text, a.language), a.tokens, np.empty(0), a.word_vectors)
            for a in analyses
        ]
        parses = self._aligning.parse(inputs)
        return [replace(one, parse=own) for one, own in zip(analyses, parses, strict=True)]


def _answer(graph: Any) -> Answer:
    if graph is None or (isinstance(graph, str) and not graph.strip()):
        return Answer(Parse(None, "failed", NO_GRAPH))
    try:
        return Answer(Parse(as_graph(graph)))
    except InputError as error:
        return Answer(Parse(None, "failed", f"the parser's graph is malformed: {error.problem}"))


class _Described(Models):
    """Says which models made the analyses. It runs none: our own `Models` do."""

    def __init__(self, ours: Models, encoder: OwnEncoder | None, parser: OwnParser | None) -> None:
        super().__init__(ours.settings, bundle=ours.bundle)
        self._ours, self._encoder, self._parser = ours, encoder, parser

    @property
    def encoder_id(self) -> str:  # type: ignore[override]
        return self._encoder.identity if self._encoder else self._ours.encoder_id

    @property
    def versions(self) -> dict[str, str]:  # type: ignore[override]
        encoder = {"encoder": self.encoder_id} if self._encoder else {}
        parser = {"parser": self._parser.signature} if self._parser else {}
        return self._ours.versions | encoder | parser

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(self._ours.fingerprint, self.versions)

    def unload(self) -> None:
        self._ours.unload()


class OwnAnalyser(Analyser):
    """Takes our analyses, which are cached, and has the user's objects revise them.

    An object can change at any time. So what it gives is kept only if it has a ``fingerprint``,
    and whatever is worked out from that is not kept.
    """

    def __init__(self, ours: Analyser, encoder: object, parser: object) -> None:
        self._ours = ours
        self._encoder = None if encoder is None else OwnEncoder(encoder)
        self._parser = None if parser is None else OwnParser(parser)
        super().__init__(_Described(ours.models, self._encoder, self._parser), cache=False)
        self.counts, self.fetch_models = ours.counts, ours.fetch_models  # type: ignore[method-assign]

    def chores(self, graphs: bool) -> list[Callable[[], object]]:
        """Return those of our own models."""
        return self._ours.chores(graphs and not self._parser)

    def analyse_utterances(
        self, utterances: Sequence[Utterance], advance: Advance | None = None, graphs: bool = True
    ) -> list[Analysis]:
        """Like `analyse`, for texts that are already clean."""
        ours = self._ours.analyse_utterances(utterances, advance, graphs and not self._parser)
        distinct = list(dict.fromkeys(ours))
        revised = distinct
        for own in (self._encoder, self._parser if graphs else None):
            if not own:
                continue
            chunks, revised = revised, []
            with progress(f"Running {name_of(own.model)}", len(chunks)) as count:
                for first in range(0, len(chunks), CHUNK_SENTENCES):
                    chunk = chunks[first : first + CHUNK_SENTENCES]
                    revised += self._kept(own.revise, fingerprint_of(own.model), chunk)
                    count(len(chunk))
        if len({one.vector.shape for one in revised}) > 1:
            raise ConfigError("The encoder must give vectors of one length in every call.")
        known = dict(zip(distinct, revised, strict=True))
        return [known[one] for one in ours]

    def _kept(
        self,
        revise: Callable[[Sequence[Analysis]], list[Analysis]],
        promised: str | None,
        analyses: Sequence[Analysis],
    ) -> list[Analysis]:
        cache = self._ours.cache
        if not (promised and cache):
            return revise(analyses)
        origin = revise.__qualname__, promised, self._ours.models.fingerprint
        keys = [cache_key(origin, codec.encode(one)) for one in analyses]
        known = {key: codec.decode(value) for key, value in cache.get(keys).items()}
        if missing := {k: one for k, one in zip(keys, analyses, strict=True) if k not in known}:
            new = dict(zip(missing, revise(list(missing.values())), strict=True))
            cache.put({key: codec.encode(one) for key, one in new.items()})
            known |= new
        return [known[key] for key in keys]
