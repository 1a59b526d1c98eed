"""How much wider an interval must be because its items come in groups.

The jackknife leaves out one whole group at a time, which gives a figure's variance however the
errors are shared inside groups. Its ratio to the variance of independent items is the design
effect. Few groups measure that ratio badly, so it is raised by the square of Student's quantile
over the normal one. The result is the *inflation*: n items count as n / inflation independent ones.
"""

from collections.abc import Sequence

import numpy as np
import scipy
from numpy.typing import ArrayLike, NDArray

Groups = NDArray[np.intp]
"""Each item's group, numbered from 0 with no gaps."""
Names = Sequence[str] | NDArray | None
"""Each item's group, by any name or number, or None if there are no groups."""


def number_groups(names: Names) -> Groups | None:
    """Number the groups, or return None if every item is alone.

    >>> number_groups(["b", "a", "b"]).tolist(), number_groups(["b", "a"])
    ([1, 0, 1], None)
    """
    if names is None:
        return None
    listed = names.tolist() if isinstance(names, np.ndarray) else names
    number = {name: place for place, name in enumerate(sorted(set(listed)))}
    return (
        np.fromiter(map(number.__getitem__, listed), np.intp) if len(number) < len(listed) else None
    )


def effective_groups(sizes: NDArray) -> float:
    """Return how many equal groups would be as informative as these (Kish's formula).

    >>> effective_groups(np.array([5, 5, 5])), round(effective_groups(np.array([98, 1, 1])), 2)
    (3.0, 1.04)
    """
    return float(sizes.sum() ** 2 / np.square(sizes, dtype=float).sum())


def jackknife_variance(shifts: NDArray) -> float:
    """Return a figure's variance, from how far it moves when each group is left out.

    The usual factor (G - 1) / G is omitted, since groups of unequal size need the margin.
    """
    return float(np.square(shifts).sum())


def mean_shifts(values: NDArray, groups: Groups) -> NDArray[np.float64]:
    """Return how far the mean moves when each group is left out."""
    rest = len(values) - np.bincount(groups)
    return -np.bincount(groups, values - values.mean()) / np.maximum(rest, 1)


def inflation(variance: float, independent: float, sizes: NDArray, level: float) -> float:
    """Return the inflation, 1 or more, from the jackknife's variance and the groups' sizes."""
    groups = effective_groups(sizes)
    # Where nothing varies there is nothing to measure, so each group counts as one item.
    measurable = independent > 0 and len(sizes) > 1
    effect = max(1.0, variance / independent) if measurable else sizes.sum() / groups
    return float(
        effect
        * (scipy.special.stdtrit(max(groups - 1, 1), level / 2) / scipy.special.ndtri(level / 2))
        ** 2
    )


def mean_inflation(values: ArrayLike, names: Names, level: float) -> float:
    """Return the inflation of a mean, such as an accuracy. `names` gives each item's group.

    >>> right = np.repeat([1, 0, 1, 1] * 50, 5)
    >>> round(mean_inflation(right, np.repeat(range(200), 5), 0.05), 1)
    5.1
    """
    if (groups := number_groups(names)) is None:
        return 1.0
    values = np.asarray(values, dtype=np.float64)
    variance = jackknife_variance(mean_shifts(values, groups))
    return inflation(variance, values.var(ddof=1) / len(values), np.bincount(groups), level)
