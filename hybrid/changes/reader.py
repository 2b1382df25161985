"""Reads what one sentence does with another."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property, lru_cache, partial
from itertools import chain

import numpy as np

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.fingerprint import code_fingerprint, fingerprint
from quasiphrase.data.forking import in_parallel
from quasiphrase.data.model import Bundle
from quasiphrase.data.storage import codec
from quasiphrase.data.storage.cache import Cache, cache_key
from quasiphrase.hybrid.changes.facing import Site
from quasiphrase.hybrid.changes.model import Judge, load_judges
from quasiphrase.hybrid.changes.sites import OF_CLAIMS, OF_WORDS, Finders, find_sites
from quasiphrase.hybrid.changes.statements import Statements
from quasiphrase.hybrid.changes.surroundings import Surroundings
from quasiphrase.hybrid.core.batch import Row
from quasiphrase.hybrid.core.change import Change, Claim, Reading
from quasiphrase.hybrid.core.pair import Pair, WordLink
from quasiphrase.hybrid.core.profile import Profile
from quasiphrase.hybrid.core.rarity import Rarity
from quasiphrase.hybrid.core.text import Text
from quasiphrase.parsers.lexicon.lexicon import Lexicon

SURE_OF_CLAIM = 0.7
SURE_OF_WORD = 0.85
"""The least confidence with which a change is stated."""
SURE_OF_EXTRA = 0.6
"""The same for a word that is added to, or dropped from, a sentence that is otherwise kept."""
_NEGLIGIBLE = 0.1
_PAIRS_AT_ONCE, _KEPT_PROFILES = 64, 500
_CODE = (
    *("data.document", "graphs", "parsers.lexicon", "text"),
    *("hybrid.changes", "hybrid.core", "hybrid.links"),
)

_Beside = Sequence[Sequence[Analysis]]
"""The sentences round a pair's suspect, and those round its source."""


class Reader:
    """Judges polarity and roles by a bundle's coefficients, with or without meaning graphs."""

    def __init__(self, lexicon: Lexicon, bundle: Bundle, reads_amr: bool) -> None:
        self._lexicon, self._bundle, self._reads_amr = lexicon, bundle, reads_amr

    @cached_property
    def judges(self) -> dict[str, Judge]:
        """One for each finder of sites."""
        return load_judges(self._bundle.reader)

    @cached_property
    def fingerprint(self) -> str:
        """Changes whenever its readings of the same links would."""
        parts = self._bundle.reader, self._bundle.cosines, self._lexicon.versions
        return fingerprint(code_fingerprint(*_CODE), *parts, self._reads_amr)

    def read(self, pair: Row) -> Reading:
        """Return the places where the claim may have changed, and the chance that it has."""
        claims, kept = [], 1.0
        for judged in self._judge(pair, OF_CLAIMS):
            kept *= 1 - max(chance for _, chance in judged)
            claims += [
                Claim(site.kind, site.suspect, site.source, chance, bool(site.graph_evidence[0]))
                for site, chance in judged
                if site.kind and chance >= _NEGLIGIBLE
            ]
        return Reading(tuple(sorted(claims, key=lambda claim: -claim.confidence)), 1 - kept)

    def explain(
        self,
        pairs: Sequence[Pair],
        texts: tuple[Text, Text] | None = None,
        cache: Cache | None = None,
    ) -> list[Pair]:
        """Give pairs their `changes`. The (suspect, source) *texts* supply their neighbours."""
        around = [lru_cache(None)(Surroundings(text).of) for text in texts or ()]
        cases = [
            (pair, [around[0](pair.suspect), around[1](pair.source)] if around else [[], []])
            for pair in pairs
        ]
        keys = [self._key(*case) for case in cases] if cache else []
        saved = cache.get(keys) if cache else {}
        told = {number: saved[key] for number, key in enumerate(keys) if key in saved}
        # In the suspect's order, a sentence's pairs come together and its profile is made once.
        new = sorted(
            set(range(len(pairs))).difference(told),
            key=lambda n: (pairs[n].suspect.document, pairs[n].suspect.start, n),
        )
        told.update(zip(new, self._accounts([cases[number] for number in new]), strict=True))
        if cache and new:
            cache.put({keys[number]: told[number] for number in new})
        return [_with_account(pair, told[number]) for number, pair in enumerate(pairs)]

    def _key(self, pair: Pair, beside: _Beside) -> bytes:
        """Stands for all that `_explained` reads."""
        units = [(one.text, one.offsets, bool(one.printed)) for one in (pair.suspect, pair.source)]
        sides = pair.suspect_analysis.digest, pair.source_analysis.digest
        around = [[one.digest for one in own] for own in beside]
        found = pair.links, _may_reverse(pair)
        return cache_key("account", self.fingerprint, units, sides, around, found)

    def _accounts(self, cases: Sequence[tuple[Pair, _Beside]]) -> Iterator[bytes]:
        profile = lru_cache(_KEPT_PROFILES)(
            partial(Profile, rarity=Rarity(), lexicon=self._lexicon)
        )

        def told(first: int) -> bytes:
            found = []
            for pair, beside in cases[first : first + _PAIRS_AT_ONCE]:
                sides = profile(pair.suspect_analysis), profile(pair.source_analysis)
                around = [list(map(profile, own)) for own in beside]
                found.append(codec.pack(self._explained(pair, sides, around)))
            return codec.pack(found)

        parts = in_parallel(told, range(0, len(cases), _PAIRS_AT_ONCE))
        return chain.from_iterable(map(codec.unpack, parts))

    def _explained(
        self, pair: Pair, sides: tuple[Profile, Profile], beside: Sequence[Sequence[Profile]]
    ) -> tuple[tuple[Change, ...], tuple[WordLink, ...]]:
        row = Row(*sides, lambda *_: pair.links, self.read, self._bundle.cosines)
        claims = row.reading.claims if _may_reverse(pair) else ()
        statements = Statements(pair, row, beside)
        for claim in claims:
            if claim.confidence >= SURE_OF_CLAIM:
                statements.add_claim(claim)
        for judged in self._judge(row, OF_WORDS):
            for site, chance in sorted(judged, key=lambda each: -each[1]):
                least = SURE_OF_EXTRA if statements.is_extra(site) else SURE_OF_WORD
                statements.add_word(site, chance, chance >= least)
        return statements.changes(), statements.links()

    def _judge(self, pair: Row, finders: Finders) -> Iterator[list[tuple[Site, float]]]:
        with_graphs = self._reads_amr and finders is OF_CLAIMS
        for name, (sites, evidence) in find_sites(pair, finders, with_graphs).items():
            chances = self.judges[name].chances(evidence, [site.vectors for site in sites])
            yield list(zip(sites, chances.astype(np.float64).round(6).tolist(), strict=True))


def _may_reverse(pair: Pair) -> bool:
    """No claim is likelier than the reversal, so most pairs need not be read again."""
    reversal = pair.signals.get("reversal")
    return reversal is None or reversal >= SURE_OF_CLAIM


def _with_account(pair: Pair, told: bytes) -> Pair:
    changes, links = codec.unpack(told)
    changes, links = tuple(map(Change._make, changes)), tuple(map(WordLink._make, links))
    return replace(pair, changes=changes, links=links)
