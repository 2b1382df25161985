"""A search's units of work. Each gives the same bytes in any process, after any other."""

import zlib
from collections.abc import Iterator, Sequence
from itertools import groupby, islice, pairwise
from typing import NamedTuple

import numpy as np

from quasiphrase.data.storage import codec
from quasiphrase.hybrid.core.batch import Batch, Floats
from quasiphrase.hybrid.core.pair import Evidence, Pair, WordLink
from quasiphrase.hybrid.core.pool import Places
from quasiphrase.hybrid.core.scores import Scores, columns_of
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.search import screening
from quasiphrase.hybrid.search.recall import Found, with_evidence
from quasiphrase.hybrid.search.shortlist import Barred, Shortlist, cells_of

SPARE_FINALISTS = 0.5
MOST_GAIN = 0.5
"""What the costly signals add to a chance pair's log-odds is less 99 times in a hundred."""
REREAD_IN_ENGLISH = 30
"""The larger English encoder reads each sentence just once, so it can be asked about more."""

Cell = tuple[int, int]


class Errand(NamedTuple):
    """Some cells to score, or else a block of queries to search for."""

    cells: Sequence[Cell] = ()
    first: int = 0
    bars: Sequence[Sequence[int]] = ()
    """For each query from the `first`, the sources that it may not match."""
    keep: int = 0
    depth: int = 0
    floors: Sequence[float] = ()
    """For each cell or query, the log-odds below which a pair is not wanted."""

    @property
    def queries(self) -> set[int]:
        """Those that it is about."""
        return {query for query, _ in self.cells}.union(
            range(self.first, self.first + len(self.bars))
        )


def run(shortlist: Shortlist, errand: Errand) -> bytes:
    """Return the scored pairs, compressed, and beside them the evidence that is new."""
    found, learnt = (_scored if errand.cells else _searched)(shortlist, errand)
    pairs = found.values()
    signals = np.array([list(pair.signals.values()) for pair in pairs], np.float64)
    terms = np.array([list(pair.contributions.values()) for pair in pairs])
    rows = [(*cell, p.wording, p.links, p.node_pairs, p.screened_out) for cell, p in found.items()]
    return codec.pack((zlib.compress(codec.pack((signals, terms, rows)), 1), learnt))


def unpacked(shortlist: Shortlist, scored: bytes) -> Iterator[tuple[Cell, Pair]]:
    """Yield the pairs that `run` gave."""
    ours, theirs, labels = shortlist.suspect, shortlist.source, shortlist.scorer.labels
    names = [label.name for label in labels]
    signal_columns, term_columns = columns_of(names), columns_of(["base", *names])
    signals, terms, rows = codec.unpack(zlib.decompress(scored))
    for row, (query, source, wording, links, nodes, screened_out) in enumerate(rows):
        pair = Pair(
            ours.sentences[query],
            theirs.sentences[source],
            ours.analyses[query],
            theirs.analyses[source],
            Scores(signal_columns, signals, row),
            Scores(term_columns, terms, row),
            wording,
            tuple(map(WordLink._make, links)),
            nodes,
            labels,
            screened_out=screened_out,
        )
        yield (query, source), pair


def finalists(
    shortlist: Shortlist,
    scorer: Scorer,
    keep: int,
    depth: int = 0,
    barred: Barred | None = None,
    only: slice | None = None,
) -> Iterator[tuple[Places, Batch]]:
    """Yield cells with their cheap signals, narrowed by the ranker if it weighs any of those."""
    spare = 0 if shortlist.is_long else int(SPARE_FINALISTS * keep)
    count = max(keep + spare + 1, depth)
    for block, candidates in shortlist.candidates(scorer.signals, barred, count, only):
        cells = cells_of(block, candidates)
        batch = shortlist.measure(cells, scorer.cheap)
        if scorer.can_screen:
            rows = np.concatenate(_best(cells, scorer.ranker.logits(batch), count))
            cells, batch = cells[rows], batch.take(rows)
        yield cells, batch


def _searched(shortlist: Shortlist, errand: Errand) -> tuple[dict[Cell, Pair], Found]:
    scorer, (_, first, bars, keep, depth, floors) = shortlist.scorer, errand
    only = slice(first, first + len(bars))
    is_wide = scorer.effort.large_models and shortlist.is_english
    reread = max(keep, REREAD_IN_ENGLISH) if is_wide else keep
    listed = max(reread, depth)
    [(cells, cheap)] = finalists(shortlist, scorer, keep, listed, lambda q: bars[q - first], only)
    if floors:
        cells, cheap = _hopeful(scorer, cells, cheap, np.array(floors)[cells[:, 0] - first])
    if not len(cells):
        return {}, []
    wanted = np.ones(len(cells), bool)
    if shortlist.is_long:
        wanted = screening.worth_measuring(scorer, cells[:, 0], cheap, depth)
    batch, evidence, learnt = with_evidence(shortlist, cells, cheap, wanted)
    best = _best(cells, scorer.ranker.logits(batch), listed)
    scored = _pairs(shortlist, cells, batch, evidence, np.concatenate(best))
    kept = cells[np.concatenate([rows[:reread] for rows in best])].tolist()
    scored |= _reread(scorer, {(q, s): scored[q, s] for q, s in kept})
    in_order = sorted(scored, key=lambda cell: (cell[0], -scored[cell].logit))
    rows = groupby(in_order, lambda cell: cell[0])
    found = {cell: scored[cell] for _, row in rows for cell in islice(row, max(keep, depth))}
    return found, learnt


def _scored(shortlist: Shortlist, errand: Errand) -> tuple[dict[Cell, Pair], Found]:
    cells, scorer = np.array(errand.cells, dtype=np.int64), shortlist.scorer
    cheap = shortlist.measure(cells, scorer.cheap)
    if errand.floors:
        cells, cheap = _hopeful(scorer, cells, cheap, np.array(errand.floors))
    if not len(cells):
        return {}, []
    batch, evidence, learnt = with_evidence(shortlist, cells, cheap, np.ones(len(cells), bool))
    return _reread(scorer, _pairs(shortlist, cells, batch, evidence, np.arange(len(cells)))), learnt


def _hopeful(scorer: Scorer, cells: Places, cheap: Batch, floors: Floats) -> tuple[Places, Batch]:
    """Keep the cells that the costly signals might bring up to their floors."""
    if not screening.can_foresee(scorer):
        return cells, cheap
    hopeful = scorer.ranker.logits(cheap) + MOST_GAIN > floors
    return cells[hopeful], cheap.take(hopeful)


def _best(cells: Places, logits: Floats, count: int) -> list[Places]:
    """Return, for each query of some *cells*, the rows of its *count* highest logits."""
    bounds = [0, *(np.flatnonzero(np.diff(cells[:, 0])) + 1).tolist(), len(cells)]
    return [a + np.argsort(-logits[a:b], kind="stable")[:count] for a, b in pairwise(bounds)]


def _pairs(
    shortlist: Shortlist,
    cells: Places,
    batch: Batch,
    evidence: Sequence[Evidence | None],
    rows: Places,
) -> dict[Cell, Pair]:
    chosen = [(query, source) for query, source in cells[rows].tolist()]
    suspects, sources = shortlist.suspect.sentences, shortlist.source.sentences
    pairs = shortlist.scorer.pairs(
        batch.take(rows),
        shortlist.pairs(cells[rows]),
        [(suspects[query], sources[source]) for query, source in chosen],
        [evidence[row] for row in rows],
    )
    return dict(zip(chosen, pairs, strict=True))


def _reread(scorer: Scorer, scored: dict[Cell, Pair]) -> dict[Cell, Pair]:
    return dict(zip(scored, scorer.reread(list(scored.values()), "search"), strict=True))
