"""A support vector machine that behaves as SVMlight does (Joachims 1999)."""

import numpy as np
from sklearn.svm import SVC, LinearSVC

from twothumbs.classifiers.rules import KernelRule, LinearRule, Rule, one_against_rest
from twothumbs.classifiers.settings import Svm
from twothumbs.classifiers.solving import solve
from twothumbs.errors import InputError
from twothumbs.limits import MAX_KERNEL_DOCUMENTS
from twothumbs.vectors import Kernel, Matrix, dot_products, unit_length

EXACT_UP_TO = 4_000
"""With more documents a linear SVM builds no n² matrix, at the price of a regularised bias."""


def fit_svm(
    settings: Svm, vectors: Matrix, labels: np.ndarray, dots: np.ndarray | None = None
) -> Rule:
    """Fit the SVM. `dots` are the vectors' dot products if those are known, and get overwritten."""
    kernel = Kernel(settings.kernel, settings.gamma, settings.degree)
    scaled = unit_length(vectors) if settings.normalize else vectors
    c = settings.c or default_c(kernel, scaled)
    if settings.kernel == "linear" and len(labels) > EXACT_UP_TO:
        return _fit_with_liblinear(settings, c, scaled, labels)
    if len(labels) > MAX_KERNEL_DOCUMENTS:
        raise InputError(
            f"the {settings.kernel} kernel takes at most {MAX_KERNEL_DOCUMENTS:,} training "
            f'documents, and there are {len(labels):,}. Use kernel = "linear".'
        )
    if dots is None:
        dots = dot_products(vectors, vectors)
    rule = _fit_with_libsvm(settings, c, kernel, dots, scaled, labels)
    if settings.kernel != "linear":
        return rule
    weights = np.ascontiguousarray(rule.support_vectors.T @ rule.coefficients)
    return LinearRule(weights, rule.bias, rule.normalize, rule.converged)


def default_c(kernel: Kernel, vectors: Matrix) -> float:
    """One over the square of the mean length, as in SVMlight's source (its help text differs)."""
    mean_length = float(kernel.distance_from_origin(vectors).mean())
    return 1 / mean_length**2 if mean_length else 1.0


def _fit_with_libsvm(
    settings: Svm, c: float, kernel: Kernel, dots: np.ndarray, scaled: Matrix, labels: np.ndarray
) -> KernelRule:
    if settings.normalize:
        lengths = np.sqrt(np.where(dots.diagonal() > 0, dots.diagonal(), 1))
        dots /= lengths
        dots /= lengths[:, None]
    squares = dots.diagonal().copy()
    gram = kernel.of(dots, squares[:, None], squares)
    sides = one_against_rest(labels)
    coefficients, bias = np.zeros((len(labels), len(sides))), np.zeros(len(sides))
    converged = True
    for column, side in enumerate(sides):
        solver = SVC(
            kernel="precomputed", C=c, class_weight=settings.class_weight, max_iter=5_000_000
        )
        converged &= solve(solver, gram, side)
        coefficients[solver.support_, column] = solver.dual_coef_[0]
        bias[column] = solver.intercept_[0]
    support = np.flatnonzero(coefficients.any(axis=1))
    return KernelRule(
        kernel, scaled[support], coefficients[support], bias, settings.normalize, converged
    )


def _fit_with_liblinear(settings: Svm, c: float, scaled: Matrix, labels: np.ndarray) -> LinearRule:
    weights, bias, converged = [], [], True
    for side in one_against_rest(labels):
        solver = LinearSVC(
            C=c, loss="hinge", class_weight=settings.class_weight, tol=0.05, random_state=0
        )
        converged &= solve(solver, scaled, side)
        weights.append(solver.coef_[0])
        bias.append(solver.intercept_[0])
    return LinearRule(np.column_stack(weights), np.array(bias), settings.normalize, converged)
