"""Maximum entropy, which is logistic regression with a Gaussian prior."""

import numpy as np
from sklearn.linear_model import LogisticRegression

from twothumbs.classifiers.rules import LinearRule
from twothumbs.classifiers.settings import MaxEnt
from twothumbs.classifiers.solving import solve
from twothumbs.vectors import Matrix, unit_length


def fit_maxent(settings: MaxEnt, vectors: Matrix, labels: np.ndarray) -> LinearRule:
    solver = LogisticRegression(class_weight=settings.class_weight, max_iter=1_000)
    scaled = unit_length(vectors) if settings.normalize else vectors
    # Weighting every document by C is the same as setting C, a name that scikit-learn is retiring.
    converged = solve(solver, scaled, labels, np.full(len(labels), settings.c))
    weights = np.ascontiguousarray(solver.coef_.T)
    return LinearRule(weights, solver.intercept_, settings.normalize, converged)
