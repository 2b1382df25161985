"""A search whose results are kept in the cache, keyed by everything that they depend on."""

import gzip
import hashlib
import json
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import cached_property
from io import BytesIO
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from quasiphrase import __version__
from quasiphrase.data.analysis import Analysis
from quasiphrase.data.progress import Advance
from quasiphrase.data.storage import codec
from quasiphrase.hybrid.core.comparison import Comparison, WordLink
from quasiphrase.hybrid.scoring.engine import Engine
from quasiphrase.hybrid.search.searching import Search
from quasiphrase.parsers.analysis.service import AnalysisService

FORMAT_VERSION = 2
_SCORING = ("core", "links", "signals", "scoring", "search")

Scored = dict[tuple[int, int], Comparison]
"""Comparisons by (query, source) index."""


class SavedSearch:
    """`Search`, but a question that was answered before is read from the cache."""

    def __init__(
        self,
        engine: Engine,
        service: AnalysisService,
        queries: Sequence[Analysis],
        sources: Sequence[Analysis],
    ) -> None:
        self._engine, self._service = engine, service
        self._queries, self._sources = queries, sources

    def best(
        self, keep: int, depth: int, barred: Callable[[int], Collection[int]], advance: Advance
    ) -> Scored:
        """Return what `Search.run` finds for each query, less the sources that are barred."""

        def search() -> Scored:
            hits = self._search.run(self._queries, keep, barred, advance, depth)
            return {(q, hit.source): hit.comparison for q, row in enumerate(hits) for hit in row}

        bars = [hash(frozenset(barred(query))) for query in range(len(self._queries))]
        return self._answer(["best", keep, depth, bars], search)

    def compare(self, pairs: Sequence[tuple[int, int]]) -> Scored:
        """Score the given pairs as `best` would."""

        def search() -> Scored:
            return dict(zip(pairs, self._search.compare(self._queries, pairs), strict=True))

        return self._answer(["compare", pairs], search) if pairs else {}

    @cached_property
    def _search(self) -> Search:
        return Search(self._engine, self._sources)

    @cached_property
    def _inputs(self) -> bytes:
        digest = hashlib.sha256()
        sizes = len(self._queries), len(self._sources)
        digest.update(json.dumps([FORMAT_VERSION, self._engine.signature, sizes]).encode())
        digest.update(json.dumps([__version__, *_code_stamps()]).encode())
        for analysis in (*self._queries, *self._sources):
            digest.update(_content(analysis))
        return digest.digest()

    def _answer(self, question: list[Any], search: Callable[[], Scored]) -> Scored:
        key = hashlib.sha256(self._inputs + json.dumps(question).encode()).hexdigest()
        if (saved := self._service.recall(key)) is not None:
            return self._unpack(saved)
        # Scoring is many small products, for which a second thread only spins.
        with threadpool_limits(1):
            scored = search()
        self._service.remember(key, _pack(scored))
        return scored

    def _unpack(self, saved: bytes) -> Scored:
        rows = codec.unpack_each(gzip.GzipFile(fileobj=BytesIO(saved)))
        return {
            (query, source): Comparison(
                self._queries[query],
                self._sources[source],
                signals,
                terms,
                wording,
                tuple(WordLink(*link) for link in links),
                nodes,
            )
            for query, source, signals, terms, wording, links, nodes in rows
        }


def _pack(scored: Scored) -> bytes:
    """Compress a row at a time: unpacked, those of two long books are hundreds of megabytes."""
    packed = BytesIO()
    with gzip.GzipFile(fileobj=packed, mode="wb", compresslevel=1) as file:
        for pair, c in scored.items():
            row = (*pair, dict(c.signals), dict(c.contributions), c.wording, c.links, c.node_pairs)
            file.write(codec.pack(row))
    return packed.getvalue()


def _content(analysis: Analysis) -> bytes:
    graph = analysis.parse.graph
    return codec.pack(
        (
            analysis.text,
            analysis.language,
            analysis.tokens,
            analysis.vector.tobytes(),
            analysis.word_vectors.tobytes(),
            graph and (graph.concepts, graph.edges, graph.attributes, graph.root, graph.spans),
        )
    )


def _code_stamps() -> Iterator[tuple[str, int, int]]:
    """Stamp the scoring code, so that someone who edits a signal never sees stale scores."""
    root = Path(__file__).resolve().parents[2]
    for package in ("graphs", "parsers/lexicon", *(f"hybrid/{name}" for name in _SCORING)):
        for path in sorted((root / package).glob("*.py")):
            status = path.stat()
            yield path.name, status.st_size, status.st_mtime_ns
