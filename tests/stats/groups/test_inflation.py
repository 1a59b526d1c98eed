import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import norm, t

from twothumbs.stats.groups.inflation import mean_inflation


def test_with_equal_groups_it_is_the_cluster_robust_variance_ratio():
    random, groups = np.random.default_rng(0), np.repeat(range(30), 8)
    values = random.normal(size=30)[groups] + random.normal(size=240)
    model = sm.OLS(values, np.ones(240))
    robust = model.fit(cov_type="cluster", cov_kwds={"groups": groups})
    effect = (robust.bse[0] / model.fit().bse[0]) ** 2 * 30 / 29
    expected = effect * (t.ppf(0.975, 29) / norm.ppf(0.975)) ** 2
    assert mean_inflation(values, groups, 0.05) == pytest.approx(expected)


def test_lone_items_have_none():
    assert (
        mean_inflation([1, 0, 1], None, 0.05) == mean_inflation([1, 0, 1], list("abc"), 0.05) == 1
    )


def test_where_nothing_varies_a_group_counts_as_one_item():
    assert mean_inflation(np.ones(5000), np.arange(5000) // 5, 0.05) == pytest.approx(5, abs=0.02)
