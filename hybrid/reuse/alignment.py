"""Text alignment: the reworked stretches of two documents, as character spans."""

from quasiphrase.data.document import Span
from quasiphrase.hybrid.reuse import passages
from quasiphrase.hybrid.reuse.ranking import Ranking


def aligned_spans(ranking: Ranking) -> list[tuple[Span, Span]]:
    """Return the (suspect, source) span of each passage."""
    suspects, sources = ranking.suspect.sentences, ranking.source.sentences
    return [
        (
            (suspects[run[0].suspect].start, suspects[run[-1].suspect].end),
            (min(sources[c.source].start for c in run), max(sources[c.source].end for c in run)),
        )
        for run in passages.find_runs(ranking)
    ]
