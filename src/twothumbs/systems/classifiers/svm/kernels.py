"""SVMlight's kernels, and a fitted machine that keeps its support vectors."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import scipy  # noqa: F401 (reading a saved model resolves `Matrix` here)

from twothumbs.core.vectors import Matrix, dot_products, squared_lengths, unit_length
from twothumbs.systems.classifiers.contract import FittedClassifier
from twothumbs.systems.kinds.contract import same_shape

_VALUES_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class Kernel:
    """a·b, exp(-gamma ‖a - b‖²) or (gamma a·b + 1)^degree."""

    name: Literal["linear", "rbf", "polynomial"]
    gamma: float
    degree: int

    def between(self, a: Matrix, b: Matrix) -> np.ndarray:
        """The kernel of every row of `a` with every row of `b`."""
        return self.of(dot_products(a, b), squared_lengths(a)[:, None], squared_lengths(b))

    def weighted_sums(self, a: Matrix, b: Matrix, weights: np.ndarray) -> np.ndarray:
        """`between(a, b) @ weights`, a few rows at a time."""
        size = 1 + _VALUES_AT_ONCE // max(len(weights), 1)
        blocks = (self.between(a[at : at + size], b) for at in range(0, a.shape[0], size))
        return np.concatenate([weights[:0], *(block @ weights for block in blocks)])

    def distance_from_origin(self, squares: np.ndarray) -> np.ndarray:
        """The lengths in the kernel's own space, of vectors with these squared lengths."""
        zeros = np.zeros_like(squares)
        with_itself = self.of(squares.copy(), squares, squares)
        with_origin = self.of(zeros.copy(), squares, zeros)
        origin = self.of(zeros.copy(), zeros, zeros)
        return np.sqrt(np.maximum(with_itself - 2 * with_origin + origin, 0))

    def of(self, dots: np.ndarray, a_squared: np.ndarray, b_squared: np.ndarray) -> np.ndarray:
        """The kernel from dot products and squared lengths. In place, as `dots` may be huge."""
        if self.name == "rbf":
            dots *= 2 * self.gamma
            dots -= self.gamma * a_squared
            dots -= self.gamma * b_squared
            np.exp(dots, out=dots)
        elif self.name == "polynomial":
            dots *= self.gamma
            dots += 1
            dots **= self.degree
        return dots


@dataclass(frozen=True, eq=False)
class KernelClassifier(FittedClassifier):
    saved_as = "kernel"

    kernel: Kernel
    support_vectors: Matrix
    coefficients: np.ndarray
    bias: np.ndarray
    normalize: bool
    converged: bool

    def check_sizes(self, width: int | None, decisions: int) -> None:
        same_shape("support vectors", self.support_vectors.shape, None, width)
        same_shape("weights", self.coefficients.shape, self.support_vectors.shape[0], decisions)
        same_shape("bias", self.bias.shape, decisions)

    def scale(self, vectors: Matrix) -> Matrix:
        return unit_length(vectors) if self.normalize else vectors

    def decide(self, inputs: Matrix) -> np.ndarray:
        support = self.support_vectors, self.coefficients
        return self.kernel.weighted_sums(self.scale(inputs), *support) + self.bias
