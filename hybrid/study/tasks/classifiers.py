"""The classifiers of Souza and Sanches, each with and without class balancing."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray

CLASSIFIERS = ("svm", "naive-bayes", "decision-tree")
BALANCINGS = ("unbalanced", "balanced")
_SVM_PASSES = 300


def classify(
    kind: str, balanced: bool, seed: int, known: NDArray, labels: NDArray, asked: NDArray
) -> NDArray[np.bool_]:
    """Fit on *known* and label *asked*. Balancing gives both classes the same total weight."""
    from sklearn.exceptions import ConvergenceWarning

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        classifier = _classifier(kind, balanced, seed, known.shape[1])
        return classifier.fit(known, labels).predict(asked).astype(bool)


def _classifier(kind: str, balanced: bool, seed: int, features: int) -> Any:
    from sklearn.naive_bayes import GaussianNB
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    from sklearn.svm import LinearSVC
    from sklearn.tree import DecisionTreeClassifier

    weights = "balanced" if balanced else None
    if kind == "svm":
        # The usual C of 1, for rows of unit length. More would let wide features memorise.
        machine = LinearSVC(
            C=1 / features, class_weight=weights, max_iter=_SVM_PASSES, random_state=seed
        )
        return make_pipeline(StandardScaler(), machine)
    if kind == "naive-bayes":
        return GaussianNB(priors=[0.5, 0.5] if balanced else None)
    return DecisionTreeClassifier(class_weight=weights, random_state=seed)
