"""A linear SVM with a squared loss, which can fit a teacher's decisions as well as labels."""

import numpy as np
import scipy

from twothumbs.core.vectors import Matrix
from twothumbs.systems.classifiers.contract import ClassWeight
from twothumbs.systems.classifiers.decisions import from_each_class, scores, to_each_class
from twothumbs.systems.classifiers.linear import LinearClassifier

_SHARPNESS = 2
"""The log-odds of the teacher's mean lead. It was chosen on tweets that are never tested."""


def fit_by_least_squares(
    vectors: Matrix,
    labels: np.ndarray,
    decisions: np.ndarray,
    c: float,
    class_weight: ClassWeight,
    normalize: bool,
) -> LinearClassifier:
    """The first vectors have `labels`, and the rest have `decisions`."""
    from sklearn.linear_model import Ridge

    classes, lead = labels.max() + 1, abs(scores(decisions)).sum() / max(len(decisions), 1) or 1
    taught = scipy.special.softmax(_SHARPNESS / lead * decisions @ to_each_class(classes), axis=1)
    chances = np.vstack([np.eye(classes)[labels], taught])
    chosen = chances.argmax(axis=1)
    weights = len(chosen) / (classes * np.bincount(chosen)[chosen]) if class_weight else None
    fitted = Ridge(1 / c, tol=1e-3).fit(vectors, chances @ from_each_class(classes), weights)
    coefficients = np.ascontiguousarray(np.atleast_2d(fitted.coef_).T, float)
    return LinearClassifier(coefficients, np.atleast_1d(fitted.intercept_).astype(float), normalize)
