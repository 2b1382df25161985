"""The recipe of a bundle's reader: what each of its judges learns from."""

import random
from collections.abc import Collection, Iterable, Iterator, Sequence
from difflib import SequenceMatcher

import torch

from quasiphrase.data.analysis import Analysis
from quasiphrase.hybrid.changes.model import Judge
from quasiphrase.hybrid.changes.sites import OF_CLAIMS, OF_WORDS, Sites, find_sites
from quasiphrase.hybrid.core.batch import Row
from quasiphrase.hybrid.links.candidates import Cell
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.training import alignments
from quasiphrase.hybrid.training.contrasts import (
    CONTRADICTION,
    EDITED,
    Contrast,
    analysed,
    contrasts,
)
from quasiphrase.hybrid.training.judges import Example, fit_networks, fit_table
from quasiphrase.hybrid.training.reworkings import Reworking
from quasiphrase.hybrid.training.standard import StandardData
from quasiphrase.parsers.analysis.analyser import Analyser
from quasiphrase.parsers.lexicon.lexicon import Lexicon

WITHOUT_GRAPHS = 0.15
"""The share of pairs that are read as in a run that parses nothing."""
RETOLD_WEIGHT = 4.0
"""In books, far more pairs keep a claim than reverse it."""
OTHER_CONTRADICTIONS = 0.25
"""Many of people's contradictions change a name, a number or a deed, and reverse nothing."""
_NEAR_COPY = 0.75


def fit_reader(data: StandardData, analyser: Analyser) -> dict[str, Judge]:
    """Return every judge. The networks see only sets that neural weights may be trained on."""
    scorer = Scorer(analyser.models.bundle, signals=(), lexicon=Lexicon())
    found = contrasts(data, "encoder", analyser, scorer.linker)
    rows = [
        Reworking(p.sentence1, p.sentence2, "" if p.label else CONTRADICTION, "en", "en", "")
        for p in data.pairs("paws-en", "train")
    ]
    swaps = list(claim_examples(analysed(rows, "paws", analyser), scorer))
    aligned = alignments.aligned_pairs(alignments.training_records(data), analyser)
    with torch.random.fork_rng():
        torch.manual_seed(0)
        origins = [one.origin for one in found]
        judges = fit_claims(list(claim_examples(found, scorer)), origins, swaps)
        words = list(word_examples(aligned, found, scorer))
        return judges | {name: fit_table(name, words) for name in OF_WORDS}


def fit_claims(
    examples: Sequence[Example], origins: Sequence[str], swaps: Sequence[Example]
) -> dict[str, Judge]:
    """Fit the table of exchanges on the pairs that nothing else reverses, and then the rest."""
    plain = [
        one
        for one, origin in zip(examples, origins, strict=True)
        if not one.holds or origin.endswith("swapped")
    ]
    given = {"exchanges": fit_table("exchanges", [*plain, *swaps])}
    # The judge of whole pairs comes last, or it would take the blame from those that name a place.
    given |= fit_networks(("polarity", "opposites"), examples, given)
    return given | fit_networks(["whole"], [one._replace(otherwise=0) for one in examples], given)


def claim_examples(found: Iterable[Contrast], scorer: Scorer) -> Iterator[Example]:
    """Yield each pair's sites."""
    chance = random.Random(0)
    for one in found:
        row = _row(one.suspect, one.source, scorer)
        sites = find_sites(row, OF_CLAIMS, chance.random() >= WITHOUT_GRAPHS)
        yield example(one, sites)


def example(pair: Contrast, sites: dict[str, Sites]) -> Example:
    """Give a pair its say in the fit."""
    if pair.origin.startswith((*EDITED, "paws")):
        return Example(sites, pair.reverses, 1.0, OTHER_CONTRADICTIONS)
    return Example(sites, pair.reverses, 1.0 if pair.reverses else RETOLD_WEIGHT)


def word_examples(
    aligned: Sequence[alignments.AlignedPair], found: Sequence[Contrast], scorer: Scorer
) -> Iterator[Example]:
    """Yield one example a site: from people's alignments, near copies, and mere neighbours."""
    for pair in aligned:
        gold = pair.sure | pair.possible
        cells = {
            (i, j)
            for i, one in enumerate(pair.suspect_words)
            for j, other in enumerate(pair.source_words)
            if (one, other) in gold
        }
        yield from _labelled(_row(pair.suspect, pair.source, scorer), cells, OF_WORDS)
    for one in found:
        if one.origin == "neighbours":
            yield from _labelled(_row(one.suspect, one.source, scorer), set(), ["replacements"])
        elif one.origin in EDITED and (cells := _edit_cells(one.suspect, one.source)):
            yield from _labelled(_row(one.suspect, one.source, scorer), cells, OF_WORDS)


def _edit_cells(suspect: Analysis, source: Analysis) -> set[Cell]:
    """In a near copy, what stands between the same words answers to each other."""
    ours, theirs = ([token.lemma for token in side.tokens] for side in (suspect, source))
    matcher = SequenceMatcher(None, ours, theirs, autojunk=False)
    blocks = matcher.get_opcodes() if matcher.ratio() >= _NEAR_COPY else ()
    return {
        (i, j)
        for kind, a, b, c, d in blocks
        for i in range(a, b)
        for j in range(c, d)
        if kind != "equal" or i - a == j - c
    }


def _labelled(row: Row, cells: set[Cell], names: Collection[str]) -> Iterator[Example]:
    ours, theirs = {i for i, _ in cells}, {j for _, j in cells}
    for name, own in find_sites(row, {name: OF_WORDS[name] for name in names}).items():
        for site, evidence in zip(*own, strict=True):
            is_lone = ours.isdisjoint(site.suspect) and theirs.isdisjoint(site.source)
            holds = (*site.suspect, *site.source) in cells if site.kind == "replaced" else is_lone
            yield Example({name: Sites([site], evidence[None])}, holds)


def _row(suspect: Analysis, source: Analysis, scorer: Scorer) -> Row:
    return scorer.paired([(suspect, source)]).rows[0]
