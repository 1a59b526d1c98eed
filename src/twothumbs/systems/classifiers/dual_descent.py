"""A linear SVM by dual coordinate descent with shrinking (Hsieh et al. 2008, algorithm 3).

This is LIBLINEAR's method, and it visits the documents in the order of scikit-learn's `LinearSVC`,
so the two give the same weights. It is here because importing scikit-learn takes longer than
fitting 25,000 reviews does. The bias is the weight of a feature that is always 1.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from twothumbs.core.machine_code import Float64s, Int32s, Int64s, kernel, step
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


def _generator() -> "np.random.MT19937":  # In quotes, since labelling need not import it.
    """The one that `LinearSVC` gives its solver under `random_state=0`."""
    bits = np.random.MT19937(0)
    bits.state = _first_state()
    return bits


@cache
def _first_state() -> Any:
    seed = np.random.RandomState(0).randint(2**31 - 1)
    return np.random.RandomState(seed).get_state(legacy=False)


def _shuffle(order: Int64s, active: int, random: "np.random.MT19937") -> None:
    done = 0
    while done < active:
        done = _swap_ahead(order, done, active, random.random_raw(active - done).view(np.int64))


@kernel
def _swap_ahead(order: Int64s, at: int, count: int, draws: Int64s) -> int:
    """Use a draw for each place that is left, and say how many are then settled.

    A draw is scaled to its range as Lemire (2019) does, who passes over a few to stay uniform.
    """
    for draw in range(count - at):
        choices = count - at
        scaled = draws[draw] * choices
        rest = scaled & 0xFFFFFFFF
        if rest >= choices or rest >= 2**32 % choices:
            other = at + (scaled >> 32)
            order[at], order[other] = order[other], order[at]
            at += 1
    return at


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


@step
def _dot(values: Float64s, columns: Int32s, at: int, end: int, weights: Float64s) -> float:
    """In four sums, so that each addition need not wait for the one before."""
    a = b = c = d = 0.0
    while at + 3 < end:
        a += weights[columns[at]] * values[at]
        b += weights[columns[at + 1]] * values[at + 1]
        c += weights[columns[at + 2]] * values[at + 2]
        d += weights[columns[at + 3]] * values[at + 3]
        at += 4
    for rest in range(at, end):
        a += weights[columns[rest]] * values[rest]
    return a + b + (c + d)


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
        entries, old = range(offsets[row], offsets[row + 1]), multipliers[row]
        decision = _dot(values, columns, offsets[row], offsets[row + 1], weights)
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
