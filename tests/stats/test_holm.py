import numpy as np
import pytest
from statsmodels.stats.multitest import multipletests

from twothumbs.stats.holm import holm


@pytest.mark.parametrize("count", [1, 3, 20, 276])
def test_agrees_with_statsmodels(count):
    p_values = (np.random.default_rng(count).random(count) ** 6).round(4).tolist()
    assert holm(p_values) == pytest.approx(multipletests(p_values, method="holm")[1])


def test_one_system_leaves_nothing_to_adjust():
    assert holm([]) == []
