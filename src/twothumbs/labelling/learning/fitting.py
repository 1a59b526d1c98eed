"""Logistic regression that is drawn towards its start, and not towards zero."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy

from twothumbs.core.vectors import Matrix

_START_VARIANCE = 0.25
"""Of the prior on how much the start counts. So answers can overrule a start that is wrong."""
_MOST_STEPS, _MOST_DENSE_CELLS = 200, 20_000_000


@dataclass(frozen=True, eq=False)
class Fit:
    """Its log-odds are `trust` times the start's, plus a linear function of a review's vector."""

    trust: float
    weights: np.ndarray
    bias: np.ndarray


def fit_each(
    vectors: Matrix, start: np.ndarray, labels: np.ndarray, variance: float, used: np.ndarray
) -> Iterator[Fit]:
    """A fit for each row of `used`, which says which of the answers that one learns from.

    `start` has their log-odds before any answer, and `variance` is that of each weight's prior.
    """
    width, classes = vectors.shape[1], start.shape[1]
    # A weight stays at zero unless some answer's vector has that column.
    columns = np.arange(width) if isinstance(vectors, np.ndarray) else np.unique(vectors.indices)
    vectors = vectors if len(columns) == width else vectors[:, columns]
    if not isinstance(vectors, np.ndarray) and len(labels) * len(columns) < _MOST_DENSE_CELLS:
        vectors = vectors.toarray() if vectors.nnz > len(labels) * len(columns) / 10 else vectors
    targets, spread, leeway = np.eye(classes)[labels], np.sqrt(variance), np.sqrt(_START_VARIANCE)

    def parts(point: np.ndarray) -> tuple[float, np.ndarray, np.ndarray]:
        """Each parameter is in units of its prior's spread."""
        weights = spread * point[1 + classes :].reshape(-1, classes)
        return 1 + leeway * point[0], weights, point[1 : 1 + classes]

    def loss(point: np.ndarray, counts: np.ndarray) -> tuple[float, np.ndarray]:
        trust, weights, bias = parts(point)
        log_odds = trust * start + vectors @ weights.astype(vectors.dtype) + bias
        log_chances = scipy.special.log_softmax(log_odds, axis=1)
        errors = (np.exp(log_chances) - targets) * counts
        by_weight = spread * (vectors.T @ errors.astype(vectors.dtype)).ravel()
        gradient = np.concatenate([[leeway * (errors * start).sum()], errors.sum(0), by_weight])
        return point @ point / 2 - (targets * log_chances * counts).sum(), gradient + point

    for counts in used:
        point = np.zeros(1 + classes * (1 + len(columns)))
        if counts.any():
            options = {"maxiter": _MOST_STEPS, "ftol": 1e-6}
            point = scipy.optimize.minimize(
                loss, point, (counts[:, None],), "L-BFGS-B", jac=True, options=options
            ).x
        trust, some, bias = parts(point)
        weights = np.zeros((width, classes))
        weights[columns] = some
        yield Fit(trust, weights, bias)
