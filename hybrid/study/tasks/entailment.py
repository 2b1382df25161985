"""How the hybrid decides on paraphrase, which is entailment in both directions.

A ranker grades likeness, and one added detail hardly lowers that. So what each sentence says and
the other does not is measured apart, and two classifiers vote beside the ranker.
"""

import re
from functools import partial
from importlib import metadata
from itertools import accumulate

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

from quasiphrase.data.progress import progress
from quasiphrase.hybrid.core.batch import BATCH_PAIRS, Row
from quasiphrase.hybrid.scoring.scorer import Scorer
from quasiphrase.hybrid.study.bench import Bench
from quasiphrase.hybrid.study.folds import Folds
from quasiphrase.hybrid.study.metrics.pairs import Floats, expected_best_threshold
from quasiphrase.hybrid.study.refitting import PairProblem
from quasiphrase.hybrid.training.material import Material

_NUMBER = re.compile(r"\d+")
_WORD_CLASSES = (("ADP",), ("ADJ", "ADV"), ("VERB",))
_UNLIKE = 0.4
"""A word that is less surely missing than this shortens a stretch of missing words."""
_FEATURES = 31


def hybrid_decisions(
    bench: Bench, scorer: Scorer, folds: Folds, labels: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """Decide the reported pairs by the mean chance of a ranker, a linear model and trees."""
    problem = PairProblem(bench, scorer, folds, by_label=True)
    features = problem.table.values
    if "alignment" in scorer.names:  # A system that aligns no words gets no help from them.
        ways = [_each_way(bench, scorer, bench.table(split)) for split in folds.splits]
        features = np.column_stack([features, np.concatenate(ways)])

    def decide() -> NDArray[np.bool_]:
        chosen = np.zeros(len(labels), bool)
        for held, logits in zip(folds.held_out, problem.logits(problem.table), strict=True):
            voters = _chances(np.nan_to_num(features), labels, ~held, bench.options.seed)
            chances = np.mean([expit(logits), *voters], axis=0)
            chosen[held] = chances[held] >= expected_best_threshold(chances[~held])
        return chosen[folds.reported]

    settings = metadata.version("scikit-learn"), bench.options.seed, problem.table.names
    return bench.cached(("hybrid decisions", settings, features, labels, folds.fold), decide)


def _chances(features: Floats, labels: NDArray, known: NDArray, seed: int) -> list[Floats]:
    from sklearn.ensemble import ExtraTreesClassifier
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    linear = make_pipeline(StandardScaler(), LogisticRegression(C=0.05, max_iter=300))
    trees = ExtraTreesClassifier(
        200, min_samples_leaf=3, max_features=0.3, bootstrap=True, oob_score=True, random_state=seed
    )
    chances = [
        model.fit(features[known], labels[known]).predict_proba(features)[:, 1]
        for model in (linear, trees)
    ]
    # Trees remember their examples, so the threshold is set by those that did not see each.
    chances[1][known] = trees.oob_decision_function_[:, 1]
    return chances


def _each_way(bench: Bench, scorer: Scorer, table: Material) -> Floats:
    def measure() -> Floats:
        pairs = list(zip(table.suspects.analyses, table.sources.analyses, strict=True))
        found = np.zeros((len(pairs), _FEATURES))
        with progress("Measuring entailment", len(pairs)) as advance:
            for start in range(0, len(pairs), BATCH_PAIRS):
                paired = scorer.paired(pairs[start : start + BATCH_PAIRS])
                for place, row in enumerate(paired.rows, start):
                    if row.has_words:
                        longer = np.log1p(row.suspect.total_weight) - np.log1p(
                            row.source.total_weight
                        )
                        found[place] = [*_unsaid(row, 0), *_unsaid(row, 1), longer]
                advance(len(paired.cells))
        return found

    models = bench.analyser.models.fingerprint, scorer.signals_fingerprint
    return bench.cached(("each way", models, table.fingerprint), measure)


def _unsaid(row: Row, side: int) -> list[float]:
    """Measure what the suspect sentence (0) or the source (1) says, and the other does not."""
    one, other = (row.source, row.suspect) if side else (row.suspect, row.source)
    scale, keys, weights = row.scale.words, one.keys, one.weights
    nearest, linked = row.cosines.max(axis=1 - side), np.zeros(len(one.tokens))
    for link in row.links:
        token = link.source if side else link.suspect
        linked[token] = max(linked[token], link.strength)
    tags, lemmas = np.array([t.pos for t in one.tokens]), {t.lemma for t in other.tokens}
    missing = np.interp(nearest[keys], (scale.chance, scale.sure), (1, 0))
    unlinked, alone = linked[keys] == 0, (linked == 0) & (nearest < scale.link)
    stretches = accumulate(weights * (missing - _UNLIKE), lambda a, b: max(a + b, 0), initial=0)
    share = partial(np.average, weights=weights + 1e-9)
    return [
        weights @ missing,
        weights @ unlinked,
        share(1 - linked[keys]),
        share([one.tokens[key].lemma not in lemmas for key in keys]),
        (weights * missing).max(),
        max(stretches),
        nearest[keys].min(),
        missing @ np.isin(tags[keys], ("PROPN", "NUM")),
        (unlinked & (tags[keys] == "NOUN")).sum(),
        alone[one.words].sum(),
        *((alone & np.isin(tags, kind)).sum() for kind in _WORD_CLASSES),
        len(set(_NUMBER.findall(one.text)) - set(_NUMBER.findall(other.text))),
        len(np.setdiff1d(one.grams, other.grams)) / max(len(one.grams), 1),
    ]
