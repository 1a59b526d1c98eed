"""A kernel SVM with no n² matrix: solve for some documents at a time (Joachims 1999).

Within a working set, pairs are chosen as in LIBSVM (Fan, Chen and Lin 2005), and the stopping rule
is LIBSVM's too. A document's `coefficient` is its multiplier with the sign of its class, and its
`residual` is that sign less its decision without the bias.
"""

from typing import NamedTuple

import numpy as np

from twothumbs.core.machine_code import Float64s, kernel
from twothumbs.core.vectors import Matrix
from twothumbs.systems.classifiers.svm.kernels import Kernel

WORKING_SET = 2048
MOST_ROUNDS = 5_000
_STEPS_A_DOCUMENT = 100
_FLAT = 1e-12


class Solution(NamedTuple):
    coefficients: np.ndarray
    bias: float
    converged: bool


def decompose(
    measure: Kernel, vectors: Matrix, side: np.ndarray, costs: np.ndarray, tolerance: float
) -> Solution:
    """Fit the rows at which `side` is true against the others. `costs` has each one's C."""
    floors, ceilings = np.where(side, 0, -costs), np.where(side, costs, 0)
    coefficients, residuals = np.zeros(len(side)), np.where(side, 1.0, -1.0)
    # Ties are broken at random, since a corpus is often sorted by its subject.
    order, rows = np.random.default_rng(0).permutation(len(side)), np.empty(0, int)
    for _ in range(MOST_ROUNDS):
        can_rise, can_fall = coefficients < ceilings, coefficients > floors
        highest, lowest = residuals[can_rise].max(), residuals[can_fall].min()
        if converged := highest - lowest < tolerance:
            break
        ranked = order[np.argsort(residuals[order], kind="stable")]
        rows = _working_set(ranked[can_rise[ranked]][::-1], ranked[can_fall[ranked]], rows)
        chosen, moved = vectors[rows], coefficients[rows]
        gram = np.ascontiguousarray(measure.between(chosen, chosen), np.float64)
        enough = np.array([max(tolerance, (highest - lowest) / 10)])
        limits = floors[rows], ceilings[rows], enough, _STEPS_A_DOCUMENT * len(rows)
        _solve(gram, gram.diagonal().copy(), len(rows), moved, residuals[rows], *limits)
        changed = np.flatnonzero(moves := moved - coefficients[rows])
        residuals -= measure.weighted_sums(vectors, chosen[changed], moves[changed])
        coefficients[rows] = moved
    free = can_rise & can_fall
    bias = residuals[free].mean() if free.any() else (highest + lowest) / 2
    return Solution(coefficients, float(bias), bool(converged))


def _working_set(rising: np.ndarray, falling: np.ndarray, before: np.ndarray) -> np.ndarray:
    """Those that most need to move, and the newer half of the last set, which stops zigzags."""
    quarter = WORKING_SET // 4
    listed = np.concatenate([rising[:quarter], falling[:quarter], before])
    return listed[np.sort(np.unique(listed, return_index=True)[1])][:WORKING_SET]


@kernel
def _solve(
    gram: Float64s,
    diagonal: Float64s,
    size: int,
    coefficients: Float64s,
    residuals: Float64s,
    floors: Float64s,
    ceilings: Float64s,
    tolerance: Float64s,
    most_steps: int,
) -> int:
    """Raise one coefficient and lower another by as much, until no pair gains."""
    for step in range(most_steps):
        up, highest = 0, -np.inf
        for row in range(size):
            if coefficients[row] < ceilings[row] and residuals[row] > highest:
                up, highest = row, residuals[row]
        down, widest, best, move = 0, 0.0, 0.0, 0.0
        for row in range(size):
            gap = highest - residuals[row]
            if coefficients[row] > floors[row] and gap > 0:
                curvature = max(diagonal[up] + diagonal[row] - 2 * gram[up * size + row], _FLAT)
                widest = max(widest, gap)
                if gap * gap > best * curvature:
                    down, best, move = row, gap * gap / curvature, gap / curvature
        if widest < tolerance[0]:
            return step
        headroom, legroom = ceilings[up] - coefficients[up], coefficients[down] - floors[down]
        move = min(move, headroom, legroom)
        # A bound is met exactly, so that rounding leaves no document just off it.
        coefficients[up] = ceilings[up] if move == headroom else coefficients[up] + move
        coefficients[down] = floors[down] if move == legroom else coefficients[down] - move
        for row in range(size):
            residuals[row] -= move * (gram[up * size + row] - gram[down * size + row])
    return most_steps
