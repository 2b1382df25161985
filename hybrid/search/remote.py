"""Ranking on a Dask cluster. Each worker is sent the two sides' analyses once."""

import zlib
from collections.abc import Callable, Sequence

from threadpoolctl import threadpool_limits

from quasiphrase.data import workers
from quasiphrase.data.document import Corpus, Sentence
from quasiphrase.data.model import Bundle
from quasiphrase.data.progress import warn
from quasiphrase.data.storage import codec
from quasiphrase.errors import ResourceError
from quasiphrase.hybrid.core.effort import Effort
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.scoring.ranker import Ranker
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.search import errands
from quasiphrase.hybrid.search.errands import Errand
from quasiphrase.hybrid.search.shortlist import Shortlist
from quasiphrase.hybrid.signals import registry

FEWEST_ERRANDS = 4
"""Fewer take less time than sending the texts."""


def run_all(
    shortlist: Shortlist, work: Sequence[Errand], done: Callable[[Errand], object]
) -> list[bytes]:
    """Return each errand's result, or nothing if the work is not for a cluster."""
    scorer = shortlist.scorer
    if not scorer.cluster or scorer.has_own or shortlist.backdrop or len(work) < FEWEST_ERRANDS:
        return []
    address, model = scorer.cluster
    recipe = model, scorer.ranker.to_json(), scorer.names, scorer.effort.name, scorer.fingerprint
    sides = [list(map(codec.encode, one.analyses)) for one in (shortlist.suspect, shortlist.source)]
    shared = zlib.compress(codec.pack((recipe, sides, shortlist.closed, shortlist.is_long)), 1)
    jobs = (codec.pack((shortlist.fingerprint, errand)) for errand in work)
    results = {}
    try:
        for number, result in workers.spread(rank_task, jobs, address, shared):
            results[number] = result
            done(work[number])
    except workers.RefusalError as refusal:
        warn(f"{refusal} So the ranking is done on this machine.")
        scorer.cluster = None
        return []
    return [results[number] for number in range(len(work))]


def rank_task(job: bytes, shared: bytes) -> bytes:
    """Run on a worker: do one errand."""
    key, errand = codec.unpack(job)
    shortlist = workers.kept("shortlist", key, lambda: _shortlist(shared))
    with threadpool_limits(1):
        return errands.run(shortlist, Errand(*errand))


def _shortlist(shared: bytes) -> Shortlist:
    recipe, (suspect, source), closed, is_long = codec.unpack(zlib.decompress(shared))
    scorer = workers.kept("scorer", recipe, lambda: _scorer(*recipe))
    with codec.collector_paused():
        shortlist = Shortlist(scorer, _text(suspect), _text(source), closed=closed)
    shortlist.is_long = is_long  # Its documents, which decide that, are not sent.
    return shortlist


def _scorer(model: str | None, ranker: str, names: Sequence[str], effort: str, key: str) -> Scorer:
    signals = [registry.select([name])[0] for name in names]
    scorer = Scorer(
        Bundle.load(model), Ranker.from_json(ranker), signals, None, Effort.named(effort)
    )
    if scorer.fingerprint != key:
        raise ResourceError("its release, or its added ConceptNet or WordNet, is not this one's.")
    return scorer


def _text(encoded: Sequence[bytes]) -> Text:
    analyses = [codec.decode(one) for one in encoded]
    sentences = (Sentence("", 0, len(a.text), a.text, a.text, a.language) for a in analyses)
    return Text(Corpus((), tuple(sentences)), analyses)
