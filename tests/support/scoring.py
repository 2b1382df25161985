"""Scoring and searching analyses that a test already has."""

from quasiphrase.data.document import Corpus, Sentence
from quasiphrase.hybrid.core.text import Text
from quasiphrase.hybrid.search.best import search
from quasiphrase.hybrid.search.shortlist import Shortlist


def text_of(analyses):
    sentences = (
        Sentence(str(place), 0, len(one.text), one.text, one.text, one.language)
        for place, one in enumerate(analyses)
    )
    return Text(Corpus((), tuple(sentences)), list(analyses))


def score_analyses(scorer, pairs):
    return scorer.score(*map(text_of, zip(*pairs, strict=True)))


def best_sources(scorer, queries, sources, keep, **options):
    """Return, for each query, its best pairs by the place of their source."""
    found = search(Shortlist(scorer, text_of(queries), text_of(sources)), keep, **options)
    return [{s: pair for (q, s), pair in found.items() if q == own} for own in range(len(queries))]
