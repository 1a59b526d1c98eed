"""The kind `f1-svm`: a linear SVM whose thresholds are moved to where macro-F1 is highest.

Sparse vectors can be parted with few mistakes, so class weights barely move an SVM's boundary. On
new texts it then names a rare class too seldom, or with a low C, too often.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal, Self

import numpy as np
import scipy
from pydantic import Field

from twothumbs.core.vectors import Matrix
from twothumbs.systems.classifiers.contract import VectorClassifier
from twothumbs.systems.classifiers.decisions import from_each_class, to_each_class
from twothumbs.systems.classifiers.dual_descent import HSIEH
from twothumbs.systems.classifiers.linear import LinearClassifier
from twothumbs.systems.classifiers.svm.solvers import fit_by_descent
from twothumbs.systems.kinds.contract import Method

_FOLDS = 4
_SOFTNESS = 0.25
"""As a share of the decisions' spread. With hard counts, the best threshold would be luck."""


@dataclass(frozen=True)
class _BalancedSvm:
    c: float

    def fit(self, inputs: Matrix, labels: np.ndarray, seed: int) -> LinearClassifier:
        return fit_by_descent(
            inputs, labels, c=self.c, class_weight="balanced", normalize=True, exact=False
        )


class F1Svm(VectorClassifier):
    kind: Literal["f1-svm"] = "f1-svm"
    c: float = Field(default=1.0, gt=0)

    saved_parts = (LinearClassifier,)

    def without_shift(self) -> _BalancedSvm:
        return _BalancedSvm(self.c)

    def fit(self, inputs: Matrix, labels: np.ndarray, seed: int) -> LinearClassifier:
        fit = partial(self.without_shift().fit, seed=seed)
        fitted, folds = fit(inputs, labels), min(_FOLDS, np.bincount(labels).min())
        if folds < 2:
            return fitted
        fold_of, held_out = _consecutive(labels, folds), np.empty((len(labels), len(fitted.bias)))
        for fold in range(folds):
            held = fold_of == fold
            held_out[held] = fit(inputs[~held], labels[~held]).decide(inputs[held])
        return replace(fitted, bias=fitted.bias + best_shift(held_out, labels))

    @property
    def name(self) -> str:
        return "SVM for macro-F1"

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        how = "Those thresholds come from cross-validation inside the training documents."
        return Method("a linear SVM with thresholds for macro-F1", [how], sources=HSIEH)


def _consecutive(labels: np.ndarray, folds: int) -> np.ndarray:
    """Each document's fold. Neighbouring reviews stay together, being often of one product."""
    fold_of = np.empty(len(labels), int)
    for label, count in enumerate(np.bincount(labels)):
        fold_of[labels == label] = np.arange(count) * folds // count
    return fold_of


def best_shift(decisions: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """What to add to each column of decisions, for the highest macro-F1 of soft counts."""
    truth = np.eye(classes := labels.max() + 1)[labels]
    softness = _SOFTNESS * (decisions.std() or 1)
    scores = decisions @ to_each_class(classes) / softness

    def loss(shifts: np.ndarray) -> tuple[float, np.ndarray]:
        said = scipy.special.softmax(scores + shifts, axis=1)
        sizes = (said + truth).sum(axis=0)
        halves = (said * truth).sum(axis=0) / sizes  # Of each class's F1.
        slopes = said * (truth - halves) / sizes
        return -halves.sum(), (said * slopes.sum(axis=1, keepdims=True) - slopes).sum(axis=0)

    best = scipy.optimize.minimize(loss, np.zeros(classes), jac=True, method="L-BFGS-B").x
    return softness * best @ from_each_class(classes)
