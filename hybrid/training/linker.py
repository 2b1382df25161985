"""Fit the linker's coefficients to sentences whose words people have aligned."""

import random
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from quasiphrase.data.analysis import Analysis
from quasiphrase.data.model import WordCosines
from quasiphrase.hybrid.links.candidates import Candidates
from quasiphrase.hybrid.links.choice import choose
from quasiphrase.hybrid.links.linker import Linker
from quasiphrase.hybrid.links.model import LinkModel, Round
from quasiphrase.hybrid.links.words import Floats
from quasiphrase.hybrid.training.alignments import AlignedPair, Tally
from quasiphrase.parsers.lexicon.lexicon import Lexicon

ROUNDS = 2
HIDDEN_UNITS = 48
EPOCHS = 14
PENALTY = 0.02
THRESHOLDS = (0.5, 0.6, 0.7, 0.8, 0.9)
_ALTERED_SHARE = 0.25
_NOUNS = ("NOUN", "PROPN")


def fit_link_model(
    train: Sequence[AlignedPair], dev: Sequence[AlignedPair], scale: WordCosines, seed: int = 0
) -> LinkModel:
    """Fit the coefficients on *train*, and choose the threshold on *dev*."""
    linker = Linker(Lexicon(), LinkModel((), 0.5), scale)
    pairs = [*train, *_altered(train, random.Random(seed))]
    grids = [linker.candidates(*pair.profiles()) for pair in pairs]
    labels = np.concatenate([_labels(*each) for each in zip(pairs, grids, strict=True)])
    own = evidence = [grid.own_evidence() for grid in grids]
    rounds = [_fit_round(own, labels, seed)]
    while len(rounds) < ROUNDS:
        evidence = [
            np.concatenate([first, grid.support(rounds[-1].chances(last))])
            for grid, first, last in zip(grids, own, evidence, strict=True)
        ]
        rounds.append(_fit_round(evidence, labels, seed))
    model = LinkModel(tuple(rounds), 0.5)
    return replace(model, threshold=_best_threshold(model, linker, dev))


def _labels(pair: AlignedPair, grid: Candidates) -> NDArray[np.int8]:
    """Return 1 for a sure link, 0 for none, and -1 for a candidate to leave out."""
    labels = np.zeros(len(grid.rows), np.int8)
    for place, (row, column) in enumerate(zip(grid.rows, grid.columns, strict=True)):
        cell = pair.suspect_words[row], pair.source_words[column]
        labels[place] = 1 if cell in pair.sure else -1 if cell in pair.possible else 0
    return labels


def _fit_round(evidence: Sequence[Floats], labels: NDArray[np.int8], seed: int) -> Round:
    rows = np.concatenate(evidence, axis=1).T[labels >= 0]
    mean, scale = rows.mean(axis=0), rows.std(axis=0) + 0.05
    network = MLPClassifier(
        (HIDDEN_UNITS,), alpha=PENALTY, batch_size=256, max_iter=EPOCHS, random_state=seed
    )
    with warnings.catch_warnings():
        # Stopping early is part of the regularisation.
        warnings.simplefilter("ignore", ConvergenceWarning)
        network.fit((rows - mean) / scale, labels[labels >= 0])
    hidden = network.coefs_[0] / scale[:, None]
    arrays = hidden, network.intercepts_[0] - mean @ hidden, network.coefs_[1][:, 0]
    return Round(*(np.ascontiguousarray(a, np.float32) for a in (*arrays, network.intercepts_[1])))


def _best_threshold(model: LinkModel, linker: Linker, dev: Sequence[AlignedPair]) -> float:
    tallies = {threshold: Tally() for threshold in THRESHOLDS}
    for pair in dev:
        grid = linker.candidates(*pair.profiles())
        chances = model.chances(grid)
        for threshold, tally in tallies.items():
            tally.add(pair, pair.between_words(choose(grid, chances, threshold, linker.relate)))
    return max(tallies, key=lambda threshold: tallies[threshold].f1)


def _altered(pairs: Sequence[AlignedPair], chance: random.Random) -> Iterator[AlignedPair]:
    """Aligned corpora hold only true paraphrases, so make the other cases that a search meets."""
    for pair in pairs:
        stranger = chance.choice(pairs).source
        if chance.random() < _ALTERED_SHARE and stranger.text != pair.source.text:
            yield _unrelated(pair.suspect, stranger)
        linked = {column for _, column in pair.sure}
        nouns = [
            place
            for place, token in enumerate(pair.source.tokens)
            if token.pos in _NOUNS and pair.source_words[place] in linked
        ]
        if chance.random() < _ALTERED_SHARE and len(nouns) > 1:
            yield _swapped(pair, *chance.sample(nouns, 2))
        outsiders = [place for place, token in enumerate(stranger.tokens) if token.pos in _NOUNS]
        if chance.random() < _ALTERED_SHARE and nouns and outsiders:
            yield _replaced(pair, chance.choice(nouns), stranger, chance.choice(outsiders))


def _unrelated(suspect: Analysis, source: Analysis) -> AlignedPair:
    pair = AlignedPair.of(suspect, source, ())
    shared = {
        (pair.suspect_words[i], pair.source_words[j])
        for i, one in enumerate(suspect.tokens)
        for j, other in enumerate(source.tokens)
        if one.is_content and one.lemma == other.lemma
    }
    return replace(pair, possible=frozenset(shared))


def _swapped(pair: AlignedPair, one: int, other: int) -> AlignedPair:
    """Two nouns change places, and keep their links."""
    source = _with_word(_with_word(pair.source, one, pair.source, other), other, pair.source, one)
    words = list(pair.source_words)
    words[one], words[other] = words[other], words[one]
    return replace(pair, source=source, source_words=tuple(words))


def _replaced(pair: AlignedPair, place: int, donor: Analysis, donated: int) -> AlignedPair:
    """A noun gives way to an unrelated one, and loses its links."""
    words = list(pair.source_words)
    words[place] = -1
    source = _with_word(pair.source, place, donor, donated)
    return replace(pair, source=source, source_words=tuple(words))


def _with_word(analysis: Analysis, place: int, donor: Analysis, donated: int) -> Analysis:
    tokens, vectors = list(analysis.tokens), analysis.word_vectors.copy()
    tokens[place] = donor.tokens[donated]._replace(dep=tokens[place].dep, head=tokens[place].head)
    vectors[place] = donor.word_vectors[donated]
    return replace(analysis, tokens=tuple(tokens), word_vectors=vectors)
