import numpy as np
import pytest
from ppi_py import ppi_mean_ci, ppi_mean_pointestimate
from scipy.stats import binomtest
from statsmodels.stats.proportion import test_proportions_2indep as two_proportions

from twothumbs.stats.shares import difference_p, estimate_shares


def population(random, size, shares, accuracy):
    """True classes, and a model's guesses, whose mistakes all go to the last class."""
    truth = random.choice(len(shares), size, p=shares)
    said = np.where(random.random(size) < accuracy, truth, len(shares) - 1)
    return truth, np.eye(len(shares))[said] * 0.9 + 0.1 / len(shares)


@pytest.mark.parametrize("shares", [(0.3, 0.7), (0.6, 0.25, 0.15)])
def test_it_agrees_with_ppi_py(shares):
    truth, guesses = population(np.random.default_rng(0), 20_000, shares, 0.7)
    found = estimate_shares(truth[:2000], guesses[:2000], guesses[2000:])
    given = np.eye(len(shares))[truth[:2000]], guesses[:2000], guesses[2000:]
    np.testing.assert_allclose([s.estimate for s in found], ppi_mean_pointestimate(*given), 1e-9)
    ends = [[s.interval.low for s in found], [s.interval.high for s in found]]
    np.testing.assert_allclose(ends, ppi_mean_ci(*given, alpha=0.05), atol=0.001)
    assert sum(share.estimate for share in found) == pytest.approx(1)


@pytest.mark.parametrize(("hits", "checked"), [(0, 1), (3, 3), (0, 20), (7, 20)])
@pytest.mark.parametrize("others", [0, 500])
def test_with_guesses_that_say_nothing_it_is_the_exact_binomial_interval(hits, checked, others):
    truth, guesses = (np.arange(checked) >= hits).astype(int), np.full((checked + others, 2), 0.5)
    found = estimate_shares(truth, guesses[:checked], guesses[checked:])[0].interval
    assert (found.low, found.high) == pytest.approx(binomtest(hits, checked).proportion_ci())


@pytest.mark.parametrize("checked", [3, 25, 200])
@pytest.mark.parametrize(("share", "accuracy"), [(0.5, 0), (0.5, 0.7), (0.5, 0.9), (0.06, 0.5)])
def test_intervals_hold_however_poor_the_model_and_few_the_checks(checked, share, accuracy):
    random = np.random.default_rng(checked)
    truth, guesses = population(random, 1500, (share, 1 - share), accuracy)
    covered = 0
    for _ in range(400):
        drawn = random.permutation(1500) < checked
        found = estimate_shares(truth[drawn], guesses[drawn], guesses[~drawn])[0].interval
        assert found.high - found.low > 0.02
        covered += found.low <= np.mean(truth == 0) <= found.high
    assert covered >= 0.93 * 400


def test_a_difference_is_agresti_and_caffos():
    def unaided(hits, checked):
        truth = (np.arange(checked) >= hits).astype(int)
        return estimate_shares(truth, np.full((checked, 2), 0.5), np.empty((0, 2)))[0]

    theirs = two_proportions(30, 50, 30, 90, method="agresti-caffo").pvalue
    assert difference_p(unaided(30, 50), unaided(30, 90)) == pytest.approx(theirs)
    assert difference_p(unaided(0, 1), unaided(0, 900)) == 1
