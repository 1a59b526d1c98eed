"""Fitted classifiers. They need NumPy and SciPy alone, so a saved model starts quickly.

Each gives decisions: one column for two classes, positive for the second; else a column a class.
"""

from dataclasses import dataclass

import numpy as np

from twothumbs.vectors import Kernel, Matrix, unit_length

_BLOCK = 2_000


@dataclass(frozen=True, eq=False)
class LinearRule:
    weights: np.ndarray
    """A row for each feature, and a column for each decision."""
    bias: np.ndarray
    normalize: bool = False
    converged: bool = True

    def scale(self, vectors: Matrix) -> Matrix:
        """The vectors as the weights meet them."""
        return unit_length(vectors) if self.normalize else vectors

    def decide(self, vectors: Matrix) -> np.ndarray:
        return np.asarray(self.scale(vectors) @ self.weights + self.bias)


@dataclass(frozen=True, eq=False)
class KernelRule:
    kernel: Kernel
    support_vectors: Matrix
    coefficients: np.ndarray
    bias: np.ndarray
    normalize: bool
    converged: bool

    def scale(self, vectors: Matrix) -> Matrix:
        return unit_length(vectors) if self.normalize else vectors

    def decide(self, vectors: Matrix) -> np.ndarray:
        vectors = self.scale(vectors)
        blocks = [
            self.kernel.between(vectors[start : start + _BLOCK], self.support_vectors)
            @ self.coefficients
            for start in range(0, vectors.shape[0], _BLOCK)
        ]
        return np.concatenate([self.coefficients[:0], *blocks]) + self.bias


Rule = LinearRule | KernelRule


def winners(decisions: np.ndarray) -> np.ndarray:
    """The class that each row of decisions chooses. A tie goes to the first."""
    return (decisions[:, 0] > 0).astype(int) if decisions.shape[1] == 1 else decisions.argmax(1)


def scores(decisions: np.ndarray) -> np.ndarray:
    """The decision value, or with more than two classes, the winner's lead over the runner-up."""
    if decisions.shape[1] == 1:
        return decisions[:, 0]
    ranked = np.sort(decisions, axis=1)
    return ranked[:, -1] - ranked[:, -2]


def one_against_rest(labels: np.ndarray) -> list[np.ndarray]:
    """For each column of decisions, which documents are on its positive side."""
    classes = np.unique(labels)
    return [labels == label for label in (classes[1:] if len(classes) == 2 else classes)]
