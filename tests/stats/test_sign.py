import math
from fractions import Fraction

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from scipy.stats import binomtest

from twothumbs.stats.sign import SignTest, sign_p, sign_test

counts = st.integers(0, 400)


@given(counts, counts, counts)
@example(0, 0, 2000)
@example(180, 120, 1701)
def test_agrees_with_the_formula_in_rational_arithmetic(plus, minus, null):
    n = 2 * math.ceil(null / 2) + plus + minus
    k = math.ceil(null / 2) + min(plus, minus)
    exact = min(1, Fraction(2 * sum(math.comb(n, i) for i in range(k + 1)), 2**n))
    assert sign_p(plus, minus, null) == pytest.approx(float(exact), rel=1e-10, abs=0)


def test_agrees_with_scipy_on_millions_of_items():
    expected = binomtest(2_499_900, 5_000_000).pvalue
    assert sign_p(100_100, 99_900, 4_800_000) == pytest.approx(expected, rel=1e-9)


def test_counts_real_scores():
    assert sign_test([0.3, 0.2, 0.5, 0.9], [0.1, 0.2, 0.6, 0.8]) == SignTest(2, 1, 1, 1.0)


def test_identical_systems_have_p_of_one():
    assert sign_test([1, 0] * 1000, [1, 0] * 1000).p_value == 1
