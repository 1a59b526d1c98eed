"""Lengths and dot products, for dense and sparse rows alike.

Importing `scipy.sparse` takes longer than labelling a review does. So whatever a saved model needs
imports only `scipy`, which loads each of its parts on first use.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
import scipy

SparseMatrix: TypeAlias = "scipy.sparse.csr_array"
Matrix: TypeAlias = "np.ndarray | scipy.sparse.csr_array"

_DENSE_SHARE = 0.04


@dataclass(frozen=True, eq=False)
class SparseRows:
    """Some rows of a sparse matrix, without SciPy. Row `r` lies at `offsets[r]:offsets[r + 1]`."""

    values: np.ndarray
    columns: np.ndarray
    offsets: np.ndarray

    def times(self, weights: np.ndarray, normalize: bool) -> np.ndarray:
        """Their product with a matrix, to the last bit as `unit_length` and SciPy give it."""
        sizes, values = np.diff(self.offsets), self.values
        if normalize:
            values = values / np.repeat(_lengths(sum_pieces(values**2, self.offsets)), sizes)
        rows, chosen = np.repeat(np.arange(len(sizes)), sizes), weights.take(self.columns, axis=0)
        return np.column_stack([np.bincount(rows, values * each, len(sizes)) for each in chosen.T])


def stacked(blocks: Iterable[SparseRows], width: int) -> SparseMatrix:
    """One matrix of the rows of all the blocks."""
    parts = ((block.values, block.columns, np.diff(block.offsets)) for block in blocks)
    values, columns, sizes = map(np.concatenate, zip(*parts, strict=True))
    # scikit-learn's solvers take 32-bit indices only.
    offsets = np.cumsum(np.append(0, sizes)).astype(np.int32)
    return scipy.sparse.csr_array((values, columns, offsets), shape=(len(sizes), width))


def sum_pieces(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """The sum of the values from each offset to the next. The last is their end.

    >>> sum_pieces(np.array([1, 2, 4]), np.array([0, 2, 2, 3])).tolist()
    [3, 0, 4]
    """
    filled = np.flatnonzero(np.diff(offsets))
    found = np.add.reduceat(values, offsets[filled])
    sums = np.zeros(len(offsets) - 1, found.dtype)
    sums[filled] = found
    return sums


def squared_lengths(vectors: Matrix) -> np.ndarray:
    if isinstance(vectors, np.ndarray):
        return np.einsum("ij,ij->i", vectors, vectors)
    return sum_pieces(vectors.data**2, vectors.indptr)


def unit_length(vectors: Matrix) -> Matrix:
    """Scale each row to length 1. A zero row stays zero."""
    lengths = _lengths(squared_lengths(vectors))
    if isinstance(vectors, np.ndarray):
        return vectors / lengths[:, None]
    scaled = np.repeat(lengths, np.diff(vectors.indptr))
    return with_values(vectors, np.divide(vectors.data, scaled, out=scaled))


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


def with_values(pattern: SparseMatrix, values: np.ndarray) -> SparseMatrix:
    return scipy.sparse.csr_array((values, pattern.indices, pattern.indptr), shape=pattern.shape)


def _lengths(squares: np.ndarray) -> np.ndarray:
    """To divide by, so 1 stands for 0."""
    lengths = np.sqrt(squares)
    lengths[lengths == 0] = 1
    return lengths
