"""Finds where else on the shelf a matched sentence stands, so that a commonplace is seen as one."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.model import SentenceCosines
from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.hybrid.core.text import Text

# Each sentence looked for costs a pass over the shelf, so only matches worth reading get one.
_LEAST_SCORE = 0.3
_MOST_LOOKED_FOR = 2000
_MOST_PLACES = 20
_FEWEST_CONTENT_WORDS = 3
# Within a language the words must agree as well; across languages the vectors alone decide.
_SHARED_WORDS = 0.5
_BLOCK = 128


def with_elsewhere(
    matches: Sequence[Pair], source: Text, scale: SentenceCosines
) -> tuple[Pair, ...]:
    """Add to `also_at` the nearly identical sentence of each other document that has one.

    The matches come best first, and keep their order.
    """
    if len(source.ids) < 2:
        return tuple(matches)
    places = {(one.document, one.start): place for place, one in enumerate(source.sentences)}
    matched = [places[match.source.document, match.source.start] for match in matches]
    strong = dict.fromkeys(
        place
        for place, match in zip(matched, matches, strict=True)
        if match.score >= _LEAST_SCORE
        and len(_lemmas(source.analyses[place])) >= _FEWEST_CONTENT_WORDS
    )
    near = dict(_near(list(strong)[:_MOST_LOOKED_FOR], source, scale))
    extended = []
    for place, match in zip(matched, matches, strict=True):
        listed = {one.document for one in (match.suspect, *match.also_at)}
        others = (source.sentences[other] for other in near.get(place, ()))
        more = tuple(one for one in others if one.document not in listed)
        extended.append(replace(match, also_at=match.also_at + more) if more else match)
    return tuple(extended)


def _near(
    wanted: Sequence[int], source: Text, scale: SentenceCosines
) -> Iterator[tuple[int, list[int]]]:
    if not wanted:
        return
    analyses = source.analyses
    vectors = np.array([analysis.vector for analysis in analyses], dtype=np.float32)
    for first in range(0, len(wanted), _BLOCK):
        block = list(wanted[first : first + _BLOCK])
        for place, cosines in zip(block, vectors[block] @ vectors.T, strict=True):
            close = np.flatnonzero(cosines >= scale.repeat)
            best = {source.sentences[place].document: place}
            for other in close[np.argsort(-cosines[close])][: 5 * _MOST_PLACES].tolist():
                document = source.sentences[other].document
                if document not in best and _same(
                    analyses[place], analyses[other], cosines[other] >= scale.repeat_translated
                ):
                    best[document] = other
            yield place, sorted(list(best.values())[1 : _MOST_PLACES + 1])


def _same(one: Analysis, other: Analysis, are_translations: bool) -> bool:
    if one.language != other.language:
        return are_translations
    ours, theirs = _lemmas(one), _lemmas(other)
    return len(ours & theirs) >= _SHARED_WORDS * len(ours | theirs)


def _lemmas(analysis: Analysis) -> set[str]:
    return {token.lemma for token in analysis.tokens if token.is_content}
