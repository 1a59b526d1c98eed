"""The paired tests, swapping a whole group at a time. With no groups they are the usual ones."""

import math

import numpy as np
from numpy.typing import NDArray

from twothumbs.stats.groups.flips import flip_p
from twothumbs.stats.groups.inflation import Groups
from twothumbs.stats.mcnemar import mcnemar_test
from twothumbs.stats.permutation import permutation_test
from twothumbs.stats.sign import sign_test


def grouped_permutation_p(
    a: NDArray, b: NDArray, groups: Groups | None, resamples: int = 5000, seed: int = 0
) -> float:
    """Return the permutation test's p-value for the difference of means."""
    if groups is not None:
        a, b = np.bincount(groups, a), np.bincount(groups, b)
    return permutation_test(a, b, resamples, seed).p_value


def grouped_mcnemar_p(a: NDArray, b: NDArray, groups: Groups | None) -> float:
    """Return the exact p-value that the permutation test estimates on right/wrong outcomes.

    >>> round(grouped_mcnemar_p(np.ones(6), np.zeros(6), np.array([0, 0, 0, 1, 1, 2])), 6)
    0.25
    """
    if groups is None:
        return mcnemar_test(a, b).p_value
    return flip_p(np.bincount(groups, a) - np.bincount(groups, b))


def grouped_sign_p(a: NDArray, b: NDArray, groups: Groups | None) -> float:
    """Return the sign test's p-value. The shared ties are still tossed one at a time."""
    test = sign_test(a, b)
    if groups is None:
        return test.p_value
    totals = np.bincount(groups, np.sign(a - b))
    with_ties = np.concatenate([totals, np.tile([1, -1], math.ceil(test.null / 2))])
    # With a few large groups, the ties' noise could lower p, and they are there to raise it.
    return max(flip_p(with_ties), flip_p(totals))
