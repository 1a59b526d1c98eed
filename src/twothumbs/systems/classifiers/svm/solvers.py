"""The ways to solve an SVM: from its whole kernel matrix, from parts of it, or with none."""

from functools import partial

import numpy as np

from twothumbs.core.vectors import Matrix, lengths_to_divide_by, squared_lengths
from twothumbs.systems.classifiers.contract import ClassWeight
from twothumbs.systems.classifiers.decisions import one_against_rest
from twothumbs.systems.classifiers.dual_descent import costs_of, separate
from twothumbs.systems.classifiers.linear import LinearClassifier, solve
from twothumbs.systems.classifiers.svm.decomposition import decompose
from twothumbs.systems.classifiers.svm.kernels import Kernel, KernelClassifier

MOST_ITERATIONS = 5_000_000
_TOLERANCE = 1e-3
"""LIBSVM's own."""


def default_c(kernel: Kernel, vectors: Matrix, normalize: bool) -> float:
    """One over the square of the mean length, as in SVMlight's source (its help text differs)."""
    squares = squared_lengths(vectors)
    mean_length = float(
        kernel.distance_from_origin(np.sign(squares) if normalize else squares).mean()
    )
    return 1 / mean_length**2 if mean_length else 1.0


def fit_with_libsvm(
    kernel: Kernel,
    dots: np.ndarray,
    scaled: Matrix,
    labels: np.ndarray,
    *,
    c: float,
    class_weight: ClassWeight,
    normalize: bool,
) -> KernelClassifier:
    """`dots` are those of the vectors before scaling, and get overwritten."""
    from sklearn.svm import SVC

    if normalize:
        lengths = np.sqrt(np.where(dots.diagonal() > 0, dots.diagonal(), 1))
        dots /= lengths
        dots /= lengths[:, None]
    squares = dots.diagonal().copy()
    gram = kernel.of(dots, squares[:, None], squares)
    sides = one_against_rest(labels)
    coefficients, bias = np.zeros((len(labels), len(sides))), np.zeros(len(sides))
    converged = True
    for column, side in enumerate(sides):
        solver = SVC(kernel="precomputed", C=c, class_weight=class_weight, max_iter=MOST_ITERATIONS)
        converged &= solve(solver, gram, side)
        coefficients[solver.support_, column] = solver.dual_coef_[0]
        bias[column] = solver.intercept_[0]
    kept = np.flatnonzero(coefficients.any(axis=1))
    return KernelClassifier(kernel, scaled[kept], coefficients[kept], bias, normalize, converged)


def fit_by_descent(
    vectors: Matrix,
    labels: np.ndarray,
    *,
    c: float,
    class_weight: ClassWeight,
    normalize: bool,
    exact: bool,
) -> LinearClassifier:
    """An `exact` solution is LIBSVM's, and the other LIBLINEAR's, which takes fewer passes."""
    solve_side = partial(
        separate,
        c=c,
        class_weight=class_weight,
        tolerance=_TOLERANCE if exact else 0.05,
        scales=1 / lengths_to_divide_by(vectors) if normalize else None,
        free_bias=exact,
    )
    planes = [solve_side(vectors, side) for side in one_against_rest(labels)]
    weights, bias, converged = zip(*planes, strict=True)
    return LinearClassifier(np.column_stack(weights), np.array(bias), normalize, all(converged))


def fit_by_decomposition(
    kernel: Kernel,
    scaled: Matrix,
    labels: np.ndarray,
    *,
    c: float,
    class_weight: ClassWeight,
    normalize: bool,
) -> KernelClassifier:
    # Rounding vectors of length 1 moves no decision by as much as the tolerance.
    vectors = scaled.astype(np.float32) if normalize and isinstance(scaled, np.ndarray) else scaled
    sides = [
        decompose(kernel, vectors, side, costs_of(side, c, class_weight), _TOLERANCE)
        for side in one_against_rest(labels)
    ]
    columns, biases, converged = zip(*sides, strict=True)
    coefficients = np.column_stack(columns)
    kept = np.flatnonzero(coefficients.any(axis=1))
    return KernelClassifier(
        kernel, scaled[kept], coefficients[kept], np.array(biases), normalize, all(converged)
    )
