"""Each query's best sources: a wide shortlist, a cheap first ranking, then every signal."""

from collections.abc import Callable, Sequence
from functools import partial

from threadpoolctl import threadpool_limits

from quasiphrase.data.fingerprint import fingerprint
from quasiphrase.data.forking import in_parallel
from quasiphrase.data.progress import Advance
from quasiphrase.data.storage import codec
from quasiphrase.data.storage.cache import Cache, cached
from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.hybrid.search import errands, remote
from quasiphrase.hybrid.search.channels import blocks
from quasiphrase.hybrid.search.errands import Cell, Errand
from quasiphrase.hybrid.search.recall import Recall, stamp
from quasiphrase.hybrid.search.shortlist import Barred, Shortlist

_CELLS_AN_ERRAND = 32


def search(
    shortlist: Shortlist,
    keep: int,
    depth: int = 0,
    barred: Barred | None = None,
    advance: Advance | None = None,
    cache: Cache | None = None,
    floors: Sequence[float] = (),
) -> dict[Cell, Pair]:
    """Return the best *keep* sources of each query, best first, then runners-up to *depth*.

    Given *floors*, a log-odds for each query, those that have no hope of reaching it are left out.
    """
    queries, sources = len(shortlist.suspect), len(shortlist.source)
    if not (queries and sources > len(shortlist.closed) and max(keep, depth)):
        return {}
    # The queries of one document mostly share their bars, which may be a whole book.
    listed: dict[frozenset[int], list[int]] = {}
    sets = (frozenset(barred(query) if barred else ()) for query in range(queries))
    bars = [listed[own] if own in listed else listed.setdefault(own, sorted(own)) for own in sets]
    work = [
        Errand((), one.start, bars[one], keep, depth, floors[one])
        for one in blocks(queries, sources)
    ]
    hashes = {id(own): hash(tuple(own)) for own in listed.values()}
    question = "best", keep, depth, floors, [hashes[id(own)] for own in bars]
    return _answer(shortlist, work, question, cache, lambda one: advance and advance(len(one.bars)))


def score_cells(
    shortlist: Shortlist,
    cells: Sequence[Cell],
    cache: Cache | None = None,
    floors: Sequence[float] = (),
) -> dict[Cell, Pair]:
    """Score the given pairs as `search` would, but for any with no hope of reaching its floor."""
    parts = (slice(n, n + _CELLS_AN_ERRAND) for n in range(0, len(cells), _CELLS_AN_ERRAND))
    work = [Errand(cells[part], floors=floors[part]) for part in parts]
    return (
        _answer(shortlist, work, ("cells", cells, floors), cache, lambda _: None) if cells else {}
    )


def _answer(
    shortlist: Shortlist,
    work: Sequence[Errand],
    question: tuple[object, ...],
    cache: Cache | None,
    done: Callable[[Errand], object],
) -> dict[Cell, Pair]:
    inputs = (cache and shortlist.fingerprint, *question)
    results = cached(cache, inputs, lambda: _recalling(shortlist, work, done, cache))
    return dict(pair for result in results for pair in errands.unpacked(shortlist, result))


def _recalling(
    shortlist: Shortlist,
    work: Sequence[Errand],
    done: Callable[[Errand], object],
    cache: Cache | None,
) -> list[bytes]:
    """Return each errand's scored pairs, measuring only what no earlier search has."""
    recall = cache and Recall(
        cache, fingerprint(shortlist.scorer.signals_fingerprint, shortlist.scorer.names)
    )
    if recall:
        queries = {query for errand in work for query in errand.queries}
        shortlist.known = recall.fetch(stamp(shortlist.queries, query) for query in queries)
    results = [codec.unpack(result) for result in _results(shortlist, work, done)]
    if recall:
        recall.keep((one for _, learnt in results for one in learnt), shortlist.known)
    shortlist.known = {}
    return [scored for scored, _ in results]


def _results(
    shortlist: Shortlist, work: Sequence[Errand], done: Callable[[Errand], object]
) -> list[bytes]:
    scorer, run = shortlist.scorer, partial(errands.run, shortlist)
    if results := remote.run_all(shortlist, work, done):
        return results
    # The larger models have threads of their own, and a user's signal may do anything.
    is_safe = not (scorer.has_own or scorer.effort.large_models)
    # Scoring is many small products, for which a second thread only spins.
    with threadpool_limits(1):
        return list(in_parallel(run, work, done, is_safe))
