from dataclasses import astuple

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from statsmodels.stats.proportion import proportion_confint

from twothumbs.stats.intervals import difference_interval, mean_interval, wilson_interval


@given(st.integers(0, 2000), st.integers(0, 2000), st.sampled_from([0.01, 0.05, 0.2]))
def test_wilson_agrees_with_statsmodels(correct, wrong, level):
    total = max(correct + wrong, 1)
    interval = wilson_interval(correct, total, level)
    assert astuple(interval) == pytest.approx(proportion_confint(correct, total, level, "wilson"))
    assert 0 <= interval.low <= correct / total <= interval.high <= 1


def test_mean_interval_agrees_with_scipy():
    a, b = np.random.default_rng(0).random((2, 12))
    expected = stats.ttest_rel(a, b).confidence_interval(0.9)
    assert astuple(mean_interval(a - b, 0.1)) == pytest.approx(tuple(expected))


@pytest.mark.parametrize(
    ("total", "win", "loss"),
    [(30, 0.2, 0.1), (200, 0.02, 0.01), (200, 0.1, 0.1), (2000, 0.09, 0.06)],
)
def test_difference_interval_covers_the_truth_as_often_as_it_claims(total, win, loss):
    samples = np.random.default_rng(0).multinomial(total, [win, loss, 1 - win - loss], 10_000)
    intervals = [difference_interval(*counts) for counts in samples.tolist()]
    assert 0.94 < np.mean([i.low <= win - loss <= i.high for i in intervals]) < 0.98


def test_difference_interval_has_width_when_the_systems_never_disagree():
    interval = difference_interval(0, 0, 200)
    assert interval.low == -interval.high < 0
