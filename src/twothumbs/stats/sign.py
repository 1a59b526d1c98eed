"""The sign test, with ties shared between the systems."""

import math
from dataclasses import dataclass

from numpy.typing import ArrayLike

from twothumbs.stats.binomial import fair_coin_p
from twothumbs.stats.paired import count_signs


@dataclass(frozen=True)
class SignTest:
    """The items on which `a` wins, loses and ties, and the two-sided p-value."""

    plus: int
    minus: int
    null: int
    p_value: float


def sign_test(a: ArrayLike, b: ArrayLike) -> SignTest:
    """Test whether two systems differ, from their scores on the same items.

    Scores may be right/wrong or real. Each side is given half the ties, rounded up, which makes
    the test very cautious when most items tie.

    >>> sign_test([1, 1, 1, 1, 1, 1, 1, 1], [0, 0, 0, 0, 0, 0, 1, 1])
    SignTest(plus=6, minus=0, null=2, p_value=0.0703125)
    """
    signs = count_signs(a, b)
    return SignTest(*signs, p_value=sign_p(*signs))


def sign_p(plus: int, minus: int, null: int) -> float:
    """Return the sign test's p-value for these counts."""
    shared = math.ceil(null / 2)
    return fair_coin_p(plus + shared, minus + shared)
