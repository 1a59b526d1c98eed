"""A weight for each feature: what most kinds learn, and what can be explained exactly."""

import threading
import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from twothumbs.core.vectors import Matrix, SparseRows, unit_length
from twothumbs.systems.classifiers.contract import FittedClassifier
from twothumbs.systems.kinds.contract import same_shape


@dataclass(frozen=True, eq=False)
class LinearClassifier(FittedClassifier):
    saved_as = "linear"

    weights: np.ndarray
    """A row for each feature, and a column for each decision."""
    bias: np.ndarray
    normalize: bool = False
    converged: bool = True

    def check_sizes(self, width: int | None, decisions: int) -> None:
        same_shape("weights", self.weights.shape, width, decisions)
        same_shape("bias", self.bias.shape, decisions)

    def scale(self, vectors: Matrix) -> Matrix:
        return unit_length(vectors) if self.normalize else vectors

    def decide(self, inputs: Matrix) -> np.ndarray:
        if isinstance(inputs, np.ndarray) or not self.normalize:
            return np.asarray(self.scale(inputs) @ self.weights + self.bias)
        return SparseRows.of(inputs).times(self.weights, normalize=True) + self.bias


def from_log_probabilities(likelihoods: np.ndarray, prior: np.ndarray) -> LinearClassifier:
    """`likelihoods` has a row for each feature, and a column for each class."""
    if len(prior) == 2:
        return LinearClassifier(np.diff(likelihoods), np.diff(prior))
    # Centred, so that a weight says how much more likely its feature is in one class than in most.
    centred = likelihoods - likelihoods.mean(axis=1, keepdims=True)
    return LinearClassifier(np.ascontiguousarray(centred), prior - prior.mean())


ONE_AT_A_TIME = threading.RLock()
"""All threads share each solver's one random generator, and the one list of warning filters."""


def solve(
    solver: Any, vectors: Matrix, labels: np.ndarray, weights: np.ndarray | None = None
) -> bool:
    """Fit the solver, and say whether it converged."""
    from sklearn.exceptions import ConvergenceWarning

    with ONE_AT_A_TIME, warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        solver.fit(vectors, labels, sample_weight=weights)
    return bool(np.max(solver.n_iter_) < solver.max_iter)
