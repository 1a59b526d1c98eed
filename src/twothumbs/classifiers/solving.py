"""Run scikit-learn's iterative solvers reproducibly, and learn whether they converged."""

import threading
import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC, LinearSVC

from twothumbs.vectors import Matrix

# All threads share liblinear's one random generator, and the one list of warning filters.
_ONE_AT_A_TIME = threading.Lock()


def solve(
    solver: SVC | LinearSVC | LogisticRegression,
    vectors: Matrix,
    labels: np.ndarray,
    weights: np.ndarray | None = None,
) -> bool:
    """Fit the solver, and say whether it converged."""
    with _ONE_AT_A_TIME, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        solver.fit(vectors, labels, sample_weight=weights)
    return bool(np.max(solver.n_iter_) < solver.max_iter)
