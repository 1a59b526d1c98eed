"""Means over links between items, such as whether a review and its neighbour share a label.

Two links that touch the same item, or the same group, are not independent: neighbours are often
each other's, and one review can be the neighbour of hundreds. The variance here is the
dyadic-robust one, which counts every such pair of links.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtr, stdtrit

from twothumbs.stats.groups.inflation import effective_groups
from twothumbs.stats.intervals import Interval


@dataclass(frozen=True, eq=False)
class Links:
    """Each link has a value, and the numbers of the two groups (or items) that it joins."""

    sources: NDArray[np.intp]
    targets: NDArray[np.intp]
    values: NDArray[np.float64]

    @property
    def residuals(self) -> NDArray[np.float64]:
        """What each link adds to the error of the mean."""
        return (self.values - self.values.mean()) / len(self.values)


def link_interval(links: Links, level: float = 0.05) -> Interval:
    """Return an interval for the mean of values that lie from 0 to 1."""
    error, freedom = _error(links.sources, links.targets, links.residuals)
    mean, reach = float(links.values.mean()), -float(stdtrit(freedom, level / 2)) * error
    return Interval(max(0.0, mean - reach), min(1.0, mean + reach))


def link_test(a: Links, b: Links) -> float:
    """Return the two-sided p-value of the difference in mean between two sets of links."""
    error, freedom = _error(
        np.concatenate([a.sources, b.sources]),
        np.concatenate([a.targets, b.targets]),
        np.concatenate([a.residuals, -b.residuals]),
    )
    difference = abs(a.values.mean() - b.values.mean())
    if not difference:
        return 1.0
    # However steady the difference, each group could have leant the other way.
    least = 2.0 ** (1 - len(np.unique(a.sources)))
    return max(least, 2 * float(stdtr(freedom, -difference / error)) if error else 0.0)


def _error(sources: NDArray, targets: NDArray, residuals: NDArray) -> tuple[float, float]:
    """The standard error of the residuals' sum, and its degrees of freedom."""
    count = max(sources.max(), targets.max()) + 1
    leaving = np.bincount(sources, residuals, count)
    arriving = np.bincount(targets, residuals * (sources != targets), count)
    ends = np.minimum(sources, targets) * count + np.maximum(sources, targets)
    between = np.bincount(np.unique(ends, return_inverse=True)[1], residuals * (sources != targets))
    # The links between two groups were counted at both ends, so one count comes off.
    variance = np.square(leaving + arriving).sum() - np.square(between).sum()
    groups = max(effective_groups(np.bincount(sources)), 2.0)
    variance = max(variance, np.square(leaving).sum()) * groups / (groups - 1)
    return math.sqrt(variance), groups - 1
