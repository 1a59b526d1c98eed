"""Each class's share of many items, from a model's guesses and true labels for a random few.

The estimate is that of prediction-powered inference, with its weight on the guesses tuned
(Angelopoulos, Duchi and Zrnic, 2023). Its usual interval collapses where few items were checked.
So its variance is turned into an effective number of checked items, which get Clopper and
Pearson's interval, as in surveys (Korn and Graubard, 1998).
"""

import math
from dataclasses import dataclass

import numpy as np
import scipy

from twothumbs.stats.intervals import Interval

_UNSEEN_ERRORS = 3
"""A sample with no error still allows a rate of three in its size, so it is charged that many."""


@dataclass(frozen=True)
class Share:
    estimate: float
    interval: Interval
    effective_size: float
    """How many checked items would give this interval with no model."""


def estimate_shares(
    truth: np.ndarray, guesses: np.ndarray, other_guesses: np.ndarray, level: float = 0.05
) -> list[Share]:
    """`truth` numbers the checked items' classes. Guesses have a column for each class.

    >>> guesses = np.eye(2)[[0, 1] * 500]
    >>> share = estimate_shares(np.array([0, 1] * 20), guesses[:40], guesses[40:])[0]
    >>> round(share.estimate, 2), round(share.effective_size)
    (0.5, 153)
    """
    checked, others = len(guesses), len(other_guesses)
    outcomes = np.eye(guesses.shape[1])[truth]
    weight = _weight(outcomes, guesses, other_guesses)
    errors = outcomes - weight * guesses
    estimates, variances = errors.mean(axis=0), errors.var(axis=0) / checked
    if weight:
        estimates += weight * other_guesses.mean(axis=0)
        variances += weight**2 * other_guesses.var(axis=0) / others
    estimates = estimates.clip(min=0) / estimates.clip(min=0).sum()
    alone = checked * outcomes.var(axis=0)
    sizes = checked * (alone + _UNSEEN_ERRORS) / (checked**2 * variances + _UNSEEN_ERRORS)
    return [
        Share(estimate, _exact_interval(estimate, size, level), size)
        for estimate, size in zip(estimates.tolist(), sizes.tolist(), strict=True)
    ]


def difference_p(a: Share, b: Share) -> float:
    """Return the two-sided p-value for two separate sets of items, by Agresti and Caffo's rule."""
    centres = [
        (each.estimate * each.effective_size + 1) / (each.effective_size + 2) for each in (a, b)
    ]
    variance = sum(
        p * (1 - p) / (each.effective_size + 2) for p, each in zip(centres, (a, b), strict=True)
    )
    # Pulling both towards a half must not open a gap that the estimates lack.
    gap = min(abs(centres[0] - centres[1]), abs(a.estimate - b.estimate))
    return 2 * float(scipy.special.ndtr(-gap / math.sqrt(variance)))


def _weight(outcomes: np.ndarray, guesses: np.ndarray, other_guesses: np.ndarray) -> float:
    """How far to trust the guesses, from 0 to 1. All classes share it, so the shares sum to 1."""
    if not len(other_guesses):
        return 0.0
    spread = np.vstack([guesses, other_guesses]).var(axis=0, ddof=1).sum()
    if spread < 1e-12:
        return 0.0
    covariance = ((outcomes - outcomes.mean(axis=0)) * guesses).mean(axis=0).sum()
    return float(np.clip(covariance / ((1 + len(guesses) / len(other_guesses)) * spread), 0, 1))


def _exact_interval(share: float, size: float, level: float) -> Interval:
    hits, misses = share * size, (1 - share) * size
    return Interval(
        low=float(scipy.special.betaincinv(hits, misses + 1, level / 2)) if hits else 0.0,
        high=float(scipy.special.betaincinv(hits + 1, misses, 1 - level / 2)) if misses else 1.0,
    )
