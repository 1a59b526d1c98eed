"""Maximum entropy, which is logistic regression with a Gaussian prior."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from twothumbs.classifiers.kernels import Matrix, unit_length
from twothumbs.classifiers.rules import LinearRule
from twothumbs.classifiers.settings import MaxEnt
from twothumbs.classifiers.solving import solve


def fit_maxent(settings: MaxEnt, vectors: Matrix, labels: np.ndarray) -> LinearRule:
    solver = LogisticRegression(C=settings.c, class_weight=settings.class_weight, max_iter=1_000)
    converged = solve(solver, unit_length(vectors) if settings.normalize else vectors, labels)
    weights = np.ascontiguousarray(solver.coef_.T)
    return LinearRule(weights, solver.intercept_, settings.normalize, converged)
