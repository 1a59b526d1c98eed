"""Fisher's exact test of whether a share differs between some items and the rest."""

import numpy as np
import scipy
from numpy.typing import NDArray

from twothumbs.stats.groups.inflation import (
    Groups,
    Names,
    effective_groups,
    inflation,
    jackknife_variance,
    number_groups,
)


def fisher_p(
    outcomes: NDArray[np.bool_],
    members: NDArray[np.bool_],
    groups: Names = None,
    level: float = 0.05,
) -> float:
    """Return the two-sided p-value. With groups, the counts are first divided by their inflation.

    >>> outcomes = np.array([True] * 5 + [False] * 5)
    >>> round(fisher_p(outcomes, outcomes), 4), fisher_p(outcomes, outcomes, groups=outcomes)
    (0.0079, 1.0)
    """
    table = np.array([np.bincount(outcomes[side], minlength=2) for side in (members, ~members)])
    if (numbers := number_groups(groups)) is not None:
        table = np.rint(table / _inflation(outcomes, members, numbers, level)).astype(int)
    return float(scipy.stats.fisher_exact(table).pvalue)


def _inflation(outcomes: NDArray, members: NDArray, groups: Groups, level: float) -> float:
    count = groups.max() + 1
    shifts, independent, sides = np.zeros(count), 0.0, []
    for sign, side in ((1, members), (-1, ~members)):
        values, sizes = outcomes[side].astype(float), np.bincount(groups[side], minlength=count)
        if sizes.max() == len(values):
            return np.inf  # One group cannot show how much groups differ.
        residuals = np.bincount(groups[side], values - values.mean(), count)
        shifts += sign * residuals / (len(values) - sizes)
        independent += values.var(ddof=1) / len(values)
        sides.append(sizes)
    return inflation(
        jackknife_variance(shifts), independent, min(sides, key=effective_groups), level
    )
