"""Ranks many pairs of files, each pair on its own."""

from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path

from quasiphrase.data.document import Corpus
from quasiphrase.data.progress import progress, warn
from quasiphrase.errors import InputError
from quasiphrase.hybrid.core.text import Analyse, Text
from quasiphrase.hybrid.judge.ranking import Rank, Ranking
from quasiphrase.parsers.sentences.corpus import ReadOptions, read_corpus

_PAIRS_AT_ONCE = 16


def rank_file_pairs(
    rank: Rank,
    analyse: Analyse,
    pairs: Sequence[tuple[Path, Path]],
    suspect_options: ReadOptions,
    source_options: ReadOptions,
) -> Iterator[Ranking | None]:
    """Yield the ranking of each (suspect, source) pair, or None if one holds no readable text."""
    for path in chain.from_iterable(pairs):
        if not path.is_file():
            raise InputError("no such file. The folder of sources is named first.", path)
    with progress("Aligning pairs", len(pairs)) as advance:
        for first in range(0, len(pairs), _PAIRS_AT_ONCE):
            corpora = [
                _read(path, options)
                for pair in pairs[first : first + _PAIRS_AT_ONCE]
                for path, options in zip(pair, (suspect_options, source_options), strict=True)
            ]
            sides = Text.each(corpora, analyse)
            for suspect, source in zip(sides[::2], sides[1::2], strict=True):
                yield rank(suspect, source, quiet=True) if len(suspect) and len(source) else None
                advance(1)


def _read(path: Path, options: ReadOptions) -> Corpus:
    try:
        return read_corpus([path], options)
    except InputError as error:
        warn(f"{error}. Its pair is given no passages.")
        return Corpus((), ())
