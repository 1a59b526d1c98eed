import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.linear_model import LogisticRegression

from twothumbs.labelling.learning.fitting import fit_each

RANDOM = np.random.default_rng(0)
VECTORS = RANDOM.normal(size=(90, 12)) * (RANDOM.random((90, 12)) < 0.5) * (np.arange(12) > 1)
LABELS = (VECTORS[:, 2:5] + RANDOM.normal(size=(90, 3))).argmax(axis=1)
EVERY = np.ones((1, 90), bool)


@pytest.mark.parametrize("form", [np.asarray, csr_array])
def test_with_no_start_it_is_scikit_learns_logistic_regression(form):
    (fit,) = fit_each(form(VECTORS), np.zeros((90, 3)), LABELS, 3, EVERY)
    # The bias has a prior too, whose variance is 1.
    with_bias = np.hstack([VECTORS, np.full((90, 1), 3**-0.5)])
    peer = LogisticRegression(C=3, fit_intercept=False, tol=1e-8).fit(with_bias, LABELS)
    ours = softmax(VECTORS @ fit.weights + fit.bias, axis=1)
    np.testing.assert_allclose(ours, peer.predict_proba(with_bias), atol=0.01)


def test_with_no_answers_it_is_its_start():
    (fit,) = fit_each(VECTORS, np.eye(3)[LABELS], LABELS, 3, ~EVERY)
    assert fit.trust == 1 and not fit.weights.any() and not fit.bias.any()


def test_answers_overrule_a_start_that_is_wrong():
    (fit,) = fit_each(VECTORS, -4 * np.eye(3)[LABELS], LABELS, 3, EVERY)
    assert fit.trust < 0
