"""A linear SVM by dual coordinate descent with shrinking (Hsieh et al. 2008, algorithm 3).

This is LIBLINEAR's method, and it visits the documents in the order of scikit-learn's `LinearSVC`,
so the two give the same weights. It is here because importing scikit-learn takes longer than
fitting 25,000 reviews does. The bias is the weight of a feature that is always 1.
"""

from typing import NamedTuple

import numpy as np

from twothumbs.core.machine_code import Float64s, Int32s, Int64s, UInt32s, kernel
from twothumbs.core.vectors import Matrix, SparseRows
from twothumbs.systems.classifiers.contract import ClassWeight

HSIEH = {
    "Dual coordinate descent": "Hsieh, Chang, Lin, Keerthi and Sundararajan (2008). A dual "
    "coordinate descent method for large-scale linear SVM. ICML."
}
MOST_PASSES = 1_000
_NEGLIGIBLE = 1e-12


class Hyperplane(NamedTuple):
    weights: np.ndarray
    bias: float
    converged: bool


def separate(
    vectors: Matrix,
    side: np.ndarray,
    *,
    c: float,
    class_weight: ClassWeight,
    tolerance: float,
    squared: bool = False,
    scales: np.ndarray | None = None,
    free_bias: bool = False,
) -> Hyperplane:
    """Fit the rows at which `side` is true against the others, by the hinge loss or its square.

    Each row counts as multiplied by its scale, which spares a copy of them all. A `free_bias` is
    not regularised: by the method of multipliers, each pass pulls it only towards its last value.
    """
    count, width = vectors.shape
    costs = costs_of(side, c, class_weight)
    ridges = 0.5 / costs if squared else np.zeros(count)
    ceilings = np.full(count, np.inf) if squared else costs
    rows, curvatures = SparseRows.of(vectors), ridges.copy()
    scales, signs = np.ones(count) if scales is None else scales, 2.0 * side - 1
    _add_squares(rows.values, rows.offsets, scales, count, curvatures)
    if not np.isfinite(curvatures).all():
        raise ValueError("a vector holds a number that is infinite or missing")
    problem = rows.values, rows.columns, rows.offsets, scales, width, signs, ridges, ceilings
    multipliers, weights = np.zeros(count), np.zeros(width + 1)
    order, random = np.argsort(side, kind="stable"), _generator()
    active, slopes = count, np.array([-np.inf, np.inf])
    for _ in range(MOST_PASSES):
        _shuffle(order, active, random)
        active = _descend(*problem, curvatures, order, active, slopes, multipliers, weights)
        imbalance = multipliers @ signs if free_bias else 0
        weights[-1] += imbalance
        if slopes[1] - slopes[0] > tolerance:
            slopes = np.where(slopes * [-1, 1] > 0, slopes, [-np.inf, np.inf])
        elif active < count or abs(imbalance) > tolerance:  # Those set aside must pass too.
            active, slopes = count, np.array([-np.inf, np.inf])
        else:
            return Hyperplane(weights[:-1], weights[-1], converged=True)
    return Hyperplane(weights[:-1], weights[-1], converged=False)


def costs_of(side: np.ndarray, c: float, class_weight: ClassWeight) -> np.ndarray:
    """Each row's C."""
    shares = len(side) / (2 * np.bincount(side)) if class_weight else np.ones(2)
    return c * shares[side.astype(int)]


def _generator() -> "np.random.Generator":  # In quotes, since labelling need not import it.
    """The one that `LinearSVC` gives its solver under `random_state=0`."""
    bits = np.random.MT19937()
    np.random.RandomState(bits).seed(np.random.RandomState(0).randint(2**31 - 1))
    return np.random.Generator(bits)


def _shuffle(order: Int64s, active: int, random: "np.random.Generator") -> None:
    if active:
        _swap_ahead(order, active, random.integers(np.arange(active, 0, -1), dtype=np.uint32))
        random.bit_generator.random_raw()  # NumPy draws nothing for the last, which has no choice.


@kernel
def _swap_ahead(order: Int64s, count: int, distances: UInt32s) -> int:
    for at in range(count):
        other = at + distances[at]
        order[at], order[other] = order[other], order[at]
    return count


@kernel
def _add_squares(
    values: Float64s, offsets: Int64s, scales: Float64s, count: int, sums: Float64s
) -> int:
    for row in range(count):
        total = 0.0
        for at in range(offsets[row], offsets[row + 1]):
            total += values[at] * values[at]
        sums[row] += total * scales[row] * scales[row] + 1
    return count


@kernel
def _descend(
    values: Float64s,
    columns: Int32s,
    offsets: Int64s,
    scales: Float64s,
    width: int,
    signs: Float64s,
    ridges: Float64s,
    ceilings: Float64s,
    curvatures: Float64s,
    order: Int64s,
    active: int,
    slopes: Float64s,
    multipliers: Float64s,
    weights: Float64s,
) -> int:
    """Give each of the first `active` rows its best multiplier, and say how many stay active.

    `slopes` holds the least and greatest slope of the pass before, and then of this one. A row that
    presses on its bound more steeply than those is set aside, behind the active ones.
    """
    least, greatest, place = np.inf, -np.inf, 0
    while place < active:
        row = order[place]
        entries, old, decision = range(offsets[row], offsets[row + 1]), multipliers[row], 0.0
        for at in entries:
            decision += weights[columns[at]] * values[at]
        slope = (decision * scales[row] + weights[width]) * signs[row] - 1 + old * ridges[row]
        lowest, highest = old == 0, old == ceilings[row]
        if (lowest and slope > slopes[1]) or (highest and slope < slopes[0]):
            active -= 1
            order[place], order[active] = order[active], row
            continue
        free = min(slope, 0.0) if lowest else max(slope, 0.0) if highest else slope
        least, greatest, place = min(least, free), max(greatest, free), place + 1
        if abs(free) > _NEGLIGIBLE:
            multipliers[row] = min(max(old - slope / curvatures[row], 0.0), ceilings[row])
            change = (multipliers[row] - old) * signs[row]
            weights[width] += change
            change *= scales[row]
            for at in entries:
                weights[columns[at]] += change * values[at]
    slopes[0], slopes[1] = least, greatest
    return active
