"""Makes a match as tight as its evidence: one clause of a period, or several sentences as one.

The likeliest other extents are analysed and scored like any sentence. One that scores
higher takes the place of every match that it overlaps.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby, product
from typing import Any, NamedTuple

from scipy.special import expit

from quasiphrase.data.document import Corpus
from quasiphrase.data.forking import in_parallel
from quasiphrase.data.storage import codec
from quasiphrase.data.storage.cache import Cache
from quasiphrase.hybrid.core.pair import Pair
from quasiphrase.hybrid.core.signal import Signal
from quasiphrase.hybrid.core.text import Analyse, Text
from quasiphrase.hybrid.judge.background import LOWEST_LEVEL
from quasiphrase.hybrid.judge.extents import Extent, Extents, nearest
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.search.backdrop import Backdrop
from quasiphrase.hybrid.search.best import score_cells
from quasiphrase.hybrid.search.channels import evenly
from quasiphrase.hybrid.search.errands import Cell
from quasiphrase.hybrid.search.shortlist import Shortlist
from quasiphrase.hybrid.signals.brevity import BREVITY
from quasiphrase.hybrid.signals.echo import ECHO

EXTENT = Signal(
    "extent",
    "context",
    "Neighbours",
    "Cut to fit",
    "The match is part of a sentence, or several. Trying many cuts helps chance too, so it costs.",
    trend=-1,
    search_only=True,
)
PRICE = 0.7
"""How much of a cut's gain in log-odds it gives up."""

_LEAST_GAIN, _LOGITS_A_GAIN = 0.03, 15.0
_MERGED_WITHIN = 0.5  # One match for a whole window is worth a slightly lower score.
_BOOK_SENTENCES, _HOPED_IN_A_BOOK = 400, -1.5
"""Among a whole book's matches, a cut that stays under 5% would never be read."""
_TRIED_EACH = 5  # Of a sentence's matches.
_WEIGHED_A_CUT, _WEIGHED_AT_ONCE = 10, 100
_SAMPLE = 400  # Of each text, to show what is usual in it.


class Cut(NamedTuple):
    """Other extents for the match at a cell."""

    cell: Cell
    suspect: Extent
    source: Extent

    @classmethod
    def of(cls, cell: Cell, *extents: Any) -> "Cut":
        """Undo `plain`."""
        return cls(cell, *(Extent(range(start, stop), span) for start, stop, span in extents))

    def plain(self) -> tuple[Any, ...]:
        """Return it as numbers, which can pass between processes."""
        return self.cell, *((one.places.start, one.places.stop, one.span) for one in self[1:])

    @property
    def covers(self) -> list[Cell]:
        """The cells whose sentences it overlaps."""
        return list(product(self.suspect.places, self.source.places))


@dataclass(frozen=True)
class Recutter:
    """Scores other extents of the matches between two texts."""

    scorer: Scorer
    analyse: Analyse
    suspect: Text
    source: Text
    cache: Cache | None = None
    backdrop: Backdrop | None = None

    def better(self, matches: Mapping[Cell, Pair]) -> Iterator[tuple[Cut, Pair]]:
        """Yield the cuts that beat all that they cover, best first. *matches* are best first."""
        extents = Extents(self.suspect), Extents(self.source)
        cuts = self._likeliest(matches, *extents)
        scored = self._scored(cuts, matches, *extents) if cuts else []
        taken: set[Cell] = set()
        both = zip(cuts, scored, strict=True)
        placed = [(cut, _in_place_of(cut, pair, matches)) for cut, pair in both]
        for cut, pair in sorted(placed, key=lambda item: -item[1].logit):
            gain = pair.logit - max(matches[cell].logit for cell in cut.covers if cell in matches)
            is_better = gain > (-_MERGED_WITHIN if len(cut.covers) > 1 else 0)
            if is_better and pair.logit - PRICE > LOWEST_LEVEL and taken.isdisjoint(cut.covers):
                taken.update(cut.covers)
                yield cut, pair.with_terms(pair.labels, [1.0], [-min(PRICE, max(gain, 0.0))])

    def _likeliest(self, matches: Mapping[Cell, Pair], ours: Extents, theirs: Extents) -> list[Cut]:
        count = self.scorer.effort.cuts(len(self.suspect))
        weighed = [cell for cell, match in matches.items() if match.rank <= _TRIED_EACH]
        weighed = sorted(weighed[: _WEIGHED_A_CUT * count])
        # In order, since a large index reads each text when it is needed.
        for place in sorted({source for _, source in weighed}):
            theirs.windows(place)

        def weigh(first: int) -> bytes:
            part = {cell: matches[cell] for cell in weighed[first : first + _WEIGHED_AT_ONCE]}
            hopes = self._hopes(part, ours, theirs)
            return codec.pack([(hope, cut.plain()) for hope, cut in hopes])

        parts = in_parallel(weigh, range(0, len(weighed), _WEIGHED_AT_ONCE))
        hopes = sorted(chain.from_iterable(map(codec.unpack, parts)), key=lambda item: -item[0])
        distinct: dict[tuple[Extent, Extent], Cut] = {}
        for cut in (Cut.of(*plain) for _, plain in hopes):
            distinct.setdefault((cut.suspect, cut.source), cut)
        return list(distinct.values())[:count]

    def _hopes(
        self, matches: Mapping[Cell, Pair], ours: Extents, theirs: Extents
    ) -> Iterator[tuple[float, Cut]]:
        """Yield each promising cut, with how much it may be expected to gain."""
        least = _HOPED_IN_A_BOOK if len(self.suspect) > _BOOK_SENTENCES else LOWEST_LEVEL
        for query, cells in groupby(matches, lambda cell: cell[0]):
            own = ours.of(query)
            for cell in cells:
                match = matches[cell]
                # A repeated sentence lists its other places whole.
                one, other, gain = nearest(own, theirs.of(cell[1], not match.also_at))
                if gain >= _LEAST_GAIN:
                    # A scrap is no longer one when it is joined to its neighbour.
                    joins = len(one.places) + len(other.places) > 2
                    logit = match.logit - joins * match.contributions.get(BREVITY.name, 0.0)
                    if (hoped := logit + _LOGITS_A_GAIN * gain) > least:
                        yield gain * expit(hoped), Cut(cell, one, other)

    def _scored(
        self, cuts: Sequence[Cut], matches: Mapping[Cell, Pair], ours: Extents, theirs: Extents
    ) -> list[Pair]:
        """Score them among the same rivals, and a sample of both texts, as the whole sentences."""
        asking = {cut.cell[0] for cut in cuts}
        rivals = {source for query, source in matches if query in asking}
        suspect, queries = self._among(self.suspect, ours, [cut.suspect for cut in cuts], set())
        source, sources = self._among(self.source, theirs, [cut.source for cut in cuts], rivals)
        cells = list(zip(queries, sources, strict=True))
        shortlist = Shortlist(self.scorer, suspect, source, self.backdrop)
        scored = score_cells(shortlist, cells, self.cache)
        return [scored[cell] for cell in cells]

    def _among(
        self, text: Text, extents: Extents, wanted: Sequence[Extent], rivals: set[int]
    ) -> tuple[Text, list[int]]:
        """Return a text of the *wanted* and of other sentences, and where each wanted one is."""
        new = [one for one in dict.fromkeys(wanted) if one.span or len(one.places) > 1]
        whole = {one.places[0] for one in wanted if not one.span and len(one.places) == 1}
        others = rivals.union(evenly(len(text), _SAMPLE).tolist())
        kept = sorted(whole | others.difference(*(one.places for one in new)))
        units, rest = [extents.unit(one) for one in new], text.only(kept)
        corpus = Corpus(text.corpus.documents, (*units, *rest.sentences))
        every = [*new, *(Extent(range(place, place + 1)) for place in kept)]
        numbers = {extent: number for number, extent in enumerate(every)}
        joined = Text(corpus, [*self.analyse(units), *rest.analyses])
        return joined, [numbers[one] for one in wanted]


def _in_place_of(cut: Cut, scored: Pair, matches: Mapping[Cell, Pair]) -> Pair:
    """Give the scored cut the context and the marks of the match that it came from."""
    match = matches[cut.cell]
    signals = {**match.signals, **scored.signals}
    terms = {**match.contributions, **scored.contributions}
    # An echo fades as the shared words fill the pair, and must not be lost by cutting to fit them.
    for other in (matches[cell] for cell in cut.covers if cell in matches):
        echo = other.contributions.get(ECHO.name, 0)
        if scored.wording >= other.wording and echo > terms.get(ECHO.name, 0):
            signals[ECHO.name], terms[ECHO.name] = other.signals[ECHO.name], echo
    return replace(
        scored,
        signals=signals,
        contributions=terms,
        labels=match.labels,
        rank=match.rank,
        also_at=match.also_at,
        quotation=match.quotation,
        repeat=match.repeat,
    )
