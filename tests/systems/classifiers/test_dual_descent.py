import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from twothumbs.systems.classifiers import dual_descent
from twothumbs.systems.classifiers.dual_descent import separate

RANDOM = np.random.default_rng(0)
SIDE = RANDOM.random(400) < 0.3
RATES = RANDOM.gamma(0.5, 0.3, 80) * RANDOM.gamma(5, 0.2, (2, 80))
VECTORS = RANDOM.poisson(RATES[SIDE.astype(int)]) / 4
SETTINGS = {"c": 2.0, "class_weight": None, "tolerance": 0.01}


@pytest.mark.parametrize("form", [np.asarray, csr_array])
@pytest.mark.parametrize("class_weight", [None, "balanced"])
@pytest.mark.parametrize("loss", ["hinge", "squared_hinge"])
def test_the_weights_are_scikit_learn_s(form, class_weight, loss):
    peer = LinearSVC(C=2, loss=loss, dual=True, class_weight=class_weight, tol=0.01, random_state=0)
    peer.fit(form(VECTORS), SIDE)
    settings = SETTINGS | {"class_weight": class_weight, "squared": loss != "hinge"}
    plane = separate(form(VECTORS), SIDE, **settings)
    assert plane.converged
    np.testing.assert_allclose(plane.weights, peer.coef_[0], rtol=0, atol=1e-9)
    assert plane.bias == pytest.approx(peer.intercept_[0], abs=1e-9)


def test_the_shuffle_draws_as_numpy_does_even_where_a_draw_is_passed_over():
    count = 400_000  # So many that some are.
    ours, theirs = np.random.MT19937(1), np.random.Generator(np.random.MT19937(1))
    dual_descent._shuffle(order := np.arange(count), count, ours)
    expected = list(range(count))
    for at, distance in enumerate(theirs.integers(np.arange(count, 0, -1), dtype=np.uint32)):
        expected[at], expected[at + distance] = expected[at + distance], expected[at]
    assert order.tolist() == expected


def test_stopping_early_is_reported(monkeypatch):
    monkeypatch.setattr(dual_descent, "MOST_PASSES", 2)
    assert not separate(VECTORS, SIDE, **SETTINGS).converged


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_a_number_that_is_not_finite_is_refused(bad):
    vectors = VECTORS.copy()
    vectors[5, 5] = bad
    with pytest.raises(ValueError, match="infinite or missing"):
        separate(vectors, SIDE, **SETTINGS)
