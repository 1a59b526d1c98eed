import numpy as np
import pytest
from scipy import stats

from twothumbs.stats.ranks import friedman_p, mean_ranks, wilcoxon_p


@pytest.mark.parametrize("corpora", [2, 6, 11, 40])
def test_wilcoxon_agrees_with_scipy(corpora):
    a, b = np.random.default_rng(corpora).random((2, corpora))
    assert wilcoxon_p(a + 0.1, b) == pytest.approx(
        stats.wilcoxon(a + 0.1, b, method="exact").pvalue
    )


def test_ties_on_paper_tie():
    a, b = np.array([[81, 83, 80, 79, 90, 70, 64], [80, 82, 80, 80, 85, 65, 61]])
    expected = stats.wilcoxon(a, b, method=stats.PermutationMethod()).pvalue
    assert wilcoxon_p(a / 100, b / 100) == pytest.approx(expected)


def test_friedman_agrees_with_scipy():
    scores = np.random.default_rng(0).random((8, 4)).round(1)
    assert friedman_p(scores) == pytest.approx(stats.friedmanchisquare(*scores.T).pvalue)


def test_identical_systems_have_p_of_one():
    scores = np.tile([[0.5], [0.7]], 3)
    assert friedman_p(scores) == wilcoxon_p(*scores.T[:2]) == 1
    assert mean_ranks(scores) == [2, 2, 2]
