"""Lengths and dot products, for dense and sparse rows alike.

Importing `scipy.sparse` takes longer than labelling a review does. So whatever a saved model needs
imports only `scipy`, which loads each of its parts on first use.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self, TypeAlias

import numpy as np
import scipy

from twothumbs.core.machine_code import Float64s, Int32s, Int64s, kernel

SparseMatrix: TypeAlias = "scipy.sparse.csr_array"
Matrix: TypeAlias = "np.ndarray | scipy.sparse.csr_array"

MOST_FOR_ALL_DOTS = 2_000
"""With more rows, an SVM is solved sooner without the dot product of every pair."""
_DENSE_SHARE = 0.04
_ROWS_AT_ONCE = 4_000
_ROWS_TO_SQUARE = 256
_PLAINLY_UP_TO = 1 << 15
"""NumPy multiplies so few values before a kernel would have loaded."""


@dataclass(frozen=True, eq=False)
class SparseRows:
    """Some rows of a sparse matrix, without SciPy. Row `r` lies at `offsets[r]:offsets[r + 1]`."""

    values: np.ndarray
    columns: np.ndarray
    offsets: np.ndarray

    @classmethod
    def of(cls, vectors: Matrix) -> Self:
        """Any matrix, in the types that kernels take."""
        if isinstance(vectors, np.ndarray):
            count, width = vectors.shape
            columns = np.tile(np.arange(width, dtype=np.int32), count)
            parts = vectors.ravel(), columns, width * np.arange(count + 1)
        else:
            parts = vectors.data, vectors.indices, vectors.indptr
        return cls(*map(np.ascontiguousarray, parts, (np.float64, np.int32, np.int64)))

    def times(self, weights: np.ndarray, normalize: bool) -> np.ndarray:
        """Their product with a matrix, summed in the order of `unit_length` and SciPy."""
        sizes = np.diff(self.offsets)
        squares = _sum_squares(self.values, self.offsets) if normalize else np.ones(len(sizes))
        lengths = _lengths(squares)
        if len(self.values) > _PLAINLY_UP_TO:
            return self._times_in_kernel(lengths, np.ascontiguousarray(weights, np.float64))
        values = self.values / np.repeat(lengths, sizes)
        rows, chosen = np.repeat(np.arange(len(sizes)), sizes), weights.take(self.columns, axis=0)
        return np.column_stack([np.bincount(rows, values * each, len(sizes)) for each in chosen.T])

    def _times_in_kernel(self, lengths: Float64s, weights: Float64s) -> Float64s:
        if self.columns.max() >= len(weights):  # The kernel checks no index.
            raise ValueError(f"{len(weights)} weights are too few for these columns")
        product = np.empty((len(lengths), weights.shape[1]))
        rows = self.values, self.columns, self.offsets, lengths
        _scaled_product(*rows, weights, *product.shape, product)
        return product


def stacked(blocks: Iterable[SparseRows], width: int, most: int) -> SparseMatrix:
    """One matrix of some blocks of 32-bit counts, which have at `most` so many values in all."""
    # Room that is never written takes no memory. Each block is let go once it is copied.
    values, columns, offsets = np.empty(most, np.int32), np.empty(most, np.int32), [0]
    for block in blocks:
        start = offsets[-1]
        offsets += (start + block.offsets[1:]).tolist()
        values[start : offsets[-1]], columns[start : offsets[-1]] = block.values, block.columns
    values.resize(offsets[-1], refcheck=False)
    columns.resize(offsets[-1], refcheck=False)
    # scikit-learn's solvers take 32-bit indices only.
    narrowest = np.int32 if offsets[-1] < 2**31 else np.int64
    parts = values, columns, np.array(offsets, narrowest)
    return scipy.sparse.csr_array(parts, shape=(len(offsets) - 1, width))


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
    return _sum_squares(vectors.data, vectors.indptr)


def _sum_squares(values: np.ndarray, offsets: np.ndarray) -> np.ndarray:
    """Some rows at a time, since all the squares would take as much memory as the matrix."""
    cuts = (
        offsets[at : at + _ROWS_TO_SQUARE + 1] for at in range(0, len(offsets), _ROWS_TO_SQUARE)
    )
    return np.concatenate([sum_pieces(values[c[0] : c[-1]] ** 2, c - c[0]) for c in cuts])


def lengths_to_divide_by(vectors: Matrix) -> np.ndarray:
    """1 stands for 0."""
    return _lengths(squared_lengths(vectors))


def unit_length(vectors: Matrix) -> Matrix:
    """Scale each row to length 1. A zero row stays zero."""
    lengths = lengths_to_divide_by(vectors)
    if isinstance(vectors, np.ndarray):
        return vectors / lengths[:, None]
    scaled = np.repeat(lengths, np.diff(vectors.indptr))
    return with_values(vectors, np.divide(vectors.data, scaled, out=scaled))


def dot_products(a: Matrix, b: Matrix) -> np.ndarray:
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return a @ b.T
    if a.shape[1] != b.shape[1]:  # The kernel checks no index.
        raise ValueError(f"vectors of {a.shape[1]} and {b.shape[1]} columns have no dot product")
    # A sparse product spends nearly all its time on the few common words, where BLAS is faster.
    common = np.bincount(b.indices, minlength=b.shape[1]) > _DENSE_SHARE * b.shape[0]
    precision = np.float32 if _exact_in_float32(a) and _exact_in_float32(b) else np.float64
    dense_b = b[:, common].astype(precision).toarray()
    dense_a = dense_b if a is b else a[:, common].astype(precision).toarray()
    dots = np.empty((a.shape[0], b.shape[0]))
    for start in range(0, len(dots), _ROWS_AT_ONCE):
        dots[start : start + _ROWS_AT_ONCE] = dense_a[start : start + _ROWS_AT_ONCE] @ dense_b.T
    rare = with_values(b, np.where(common[b.indices], 0, b.data)).T.tocsr()
    rare.eliminate_zeros()
    _add_product(*_flat(a), *_flat(rare), len(dots), dots.shape[1], dots)
    return dots


def _exact_in_float32(vectors: SparseMatrix) -> bool:
    """Whether they hold whole numbers, so small that float32 rounds no sum of their products."""
    whole = np.array_equal(vectors.data, np.rint(vectors.data))
    return whole and squared_lengths(vectors).max(initial=0) < 2**24


def _flat(matrix: SparseMatrix) -> tuple[Float64s, Int64s, Int64s]:
    values = np.ascontiguousarray(matrix.data, np.float64)
    return values, matrix.indices.astype(np.int64), matrix.indptr.astype(np.int64)


@kernel
def _add_product(
    a_values: Float64s,
    a_columns: Int64s,
    a_offsets: Int64s,
    b_values: Float64s,
    b_columns: Int64s,
    b_offsets: Int64s,
    rows: int,
    width: int,
    product: Float64s,
) -> int:
    """Add the product of two sparse matrices to a dense one. SciPy would make it sparse first."""
    for row in range(rows):
        for at in range(a_offsets[row], a_offsets[row + 1]):
            inner, value = a_columns[at], a_values[at]
            for other in range(b_offsets[inner], b_offsets[inner + 1]):
                product[row * width + b_columns[other]] += value * b_values[other]
    return rows


@kernel
def _scaled_product(
    values: Float64s,
    columns: Int32s,
    offsets: Int64s,
    lengths: Float64s,
    weights: Float64s,
    rows: int,
    width: int,
    product: Float64s,
) -> int:
    """Fill in the product of sparse rows, each over its length, and a dense matrix."""
    for row in range(rows):
        for each in range(width):
            total = 0.0
            for at in range(offsets[row], offsets[row + 1]):
                total += values[at] / lengths[row] * weights[columns[at] * width + each]
            product[row * width + each] = total
    return rows


def with_values(pattern: SparseMatrix, values: np.ndarray) -> SparseMatrix:
    return scipy.sparse.csr_array((values, pattern.indices, pattern.indptr), shape=pattern.shape)


def _lengths(squares: np.ndarray) -> np.ndarray:
    lengths = np.sqrt(squares)
    lengths[lengths == 0] = 1
    return lengths
