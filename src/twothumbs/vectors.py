"""Lengths and dot products, for dense and sparse rows alike."""

from typing import TypeAlias

import numpy as np
from scipy.sparse import csr_array

Matrix: TypeAlias = np.ndarray | csr_array

_DENSE_SHARE = 0.04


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
