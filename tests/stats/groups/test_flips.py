from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from twothumbs.stats.groups.flips import flip_p


@given(st.lists(st.integers(-9, 9), max_size=9))
def test_agrees_with_trying_every_sign(totals):
    sums = [abs(np.dot(signs, totals)) for signs in product([1, -1], repeat=len(totals))]
    assert flip_p(totals) == pytest.approx(np.mean(np.array(sums) >= abs(sum(totals))))


@pytest.mark.parametrize(("plus", "minus"), [(25, 10), (50_000, 48_000), (7, 7)])
def test_equal_groups_give_the_binomial_test(plus, minus):
    assert flip_p([3] * plus + [-3] * minus) == pytest.approx(binomtest(plus, plus + minus).pvalue)
