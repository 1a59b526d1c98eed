"""Lengths, dot products and SVMlight's kernels, for dense and sparse rows alike."""

from dataclasses import dataclass
from typing import Literal, TypeAlias

import numpy as np
from scipy.sparse import csr_array

Matrix: TypeAlias = np.ndarray | csr_array

_DENSE_SHARE = 0.04


@dataclass(frozen=True)
class Kernel:
    """a·b, exp(-gamma ‖a - b‖²) or (gamma a·b + 1)^degree."""

    name: Literal["linear", "rbf", "polynomial"]
    gamma: float
    degree: int

    def between(self, a: Matrix, b: Matrix) -> np.ndarray:
        """The kernel of every row of `a` with every row of `b`."""
        return self.of(dot_products(a, b), squared_lengths(a)[:, None], squared_lengths(b))

    def distance_from_origin(self, vectors: Matrix) -> np.ndarray:
        """Each row's length, in the kernel's own space."""
        squares = squared_lengths(vectors)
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


def squared_lengths(vectors: Matrix) -> np.ndarray:
    if isinstance(vectors, np.ndarray):
        return np.einsum("ij,ij->i", vectors, vectors)
    return _with_values(vectors, vectors.data**2).sum(axis=1)


def unit_length(vectors: Matrix) -> Matrix:
    """Scale each row to length 1. A zero row stays zero."""
    lengths = np.sqrt(squared_lengths(vectors))
    lengths[lengths == 0] = 1
    if isinstance(vectors, np.ndarray):
        return vectors / lengths[:, None]
    return _with_values(vectors, vectors.data / np.repeat(lengths, np.diff(vectors.indptr)))


def dot_products(a: Matrix, b: Matrix) -> np.ndarray:
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return a @ b.T
    # A sparse product spends nearly all its time on the few common words, where BLAS is faster.
    holding = np.bincount(b.indices, minlength=b.shape[1])
    common = holding > _DENSE_SHARE * b.shape[0]
    dense_b, rare_b = b[:, common].toarray(), b[:, ~common]
    dense_a, rare_a = (dense_b, rare_b) if a is b else (a[:, common].toarray(), a[:, ~common])
    dots, transposed = dense_a @ dense_b.T, rare_b.T.tocsr()
    for start in range(0, len(dots), 1_000):
        dots[start : start + 1_000] += (rare_a[start : start + 1_000] @ transposed).toarray()
    return dots


def _with_values(pattern: csr_array, values: np.ndarray) -> csr_array:
    return csr_array((values, pattern.indices, pattern.indptr), shape=pattern.shape)
