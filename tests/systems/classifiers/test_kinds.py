import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.preprocessing import normalize
from sklearn.svm import SVC, LinearSVC

from twothumbs.systems.classifiers.decisions import winners
from twothumbs.systems.classifiers.majority import Majority
from twothumbs.systems.classifiers.maxent import MaxEnt
from twothumbs.systems.classifiers.naive_bayes import NaiveBayes
from twothumbs.systems.classifiers.nbsvm import Nbsvm
from twothumbs.systems.classifiers.svm import decomposition
from twothumbs.systems.classifiers.svm import kind as svm
from twothumbs.systems.classifiers.svm.kind import Svm


@pytest.fixture(params=[2, 3], ids=["two classes", "three classes"])
def data(request):
    """Counts whose rates differ by class, with the first class the commonest."""
    rng = np.random.default_rng(0)
    labels = np.maximum(rng.integers(-1, request.param, 300), 0)
    rates = rng.gamma(0.5, 0.3, 200) * rng.gamma(5, 0.2, (request.param, 200))
    counts = rng.poisson(rates[labels]).astype(float)
    return counts[:200], labels[:200], counts[200:]


def decide(settings, data):
    train, labels, test = data
    return settings.fit(csr_array(train), labels, 0).decide(csr_array(test))


@pytest.mark.parametrize(
    ("settings", "peer"),
    [
        (NaiveBayes(), MultinomialNB()),
        (
            NaiveBayes(smoothing=0.1, class_weight="balanced"),
            MultinomialNB(alpha=0.1, fit_prior=False),
        ),
        (MaxEnt(c=0.5), LogisticRegression(C=0.5)),
    ],
)
def test_predictions_are_scikit_learn_s(data, settings, peer):
    train, labels, test = data
    assert (
        winners(decide(settings, data)).tolist() == peer.fit(train, labels).predict(test).tolist()
    )


@pytest.mark.parametrize(
    ("settings", "peer"),
    [
        (Svm(), SVC(kernel="linear")),
        (Svm(c=5, class_weight="balanced"), SVC(kernel="linear", C=5, class_weight="balanced")),
        (Svm(kernel="rbf", gamma=0.5), SVC(gamma=0.5, C=1 / (2 - 2 * np.exp(-0.5)))),
        (
            Svm(kernel="polynomial", degree=2),
            SVC(kernel="poly", degree=2, gamma=1, coef0=1, C=1 / 3),
        ),
    ],
)
def test_svm_decisions_are_libsvm_s_on_unit_vectors(data, settings, peer):
    train, labels, test = data
    fitted = OneVsRestClassifier(peer).fit(normalize(train), labels)
    expected = fitted.decision_function(normalize(test))
    np.testing.assert_allclose(decide(settings, data).squeeze(), expected, atol=0.01)


def test_default_c_is_one_over_the_squared_mean_length(data):
    c = 1 / np.linalg.norm(data[0], axis=1).mean() ** 2
    given = decide(Svm(normalize=False, c=c), data)
    np.testing.assert_allclose(decide(Svm(normalize=False), data), given, atol=1e-3)


@pytest.mark.parametrize("settings", [Svm(), Svm(c=0.1, class_weight="balanced")])
def test_a_middling_linear_svm_builds_no_kernel_and_is_libsvm_s(data, monkeypatch, settings):
    exact = decide(settings, data)
    monkeypatch.setattr(svm, "MOST_FOR_ALL_DOTS", 10)
    monkeypatch.delattr(svm, "dot_products")
    np.testing.assert_allclose(decide(settings, data), exact, atol=0.005)


def test_a_large_linear_svm_builds_no_kernel_and_agrees(data, monkeypatch):
    exact = winners(decide(Svm(), data))
    monkeypatch.setattr(svm, "MOST_FOR_ALL_DOTS", 10)
    monkeypatch.setattr(svm, "EXACT_UP_TO", 10)
    monkeypatch.delattr(svm, "dot_products")
    assert (winners(decide(Svm(), data)) == exact).mean() >= 0.95


@pytest.mark.parametrize("class_weight", [None, "balanced"])
def test_a_large_kernel_svm_needs_part_of_its_matrix_and_is_libsvm_s(class_weight, monkeypatch):
    rng = np.random.default_rng(0)
    labels = np.maximum(rng.integers(-1, 3, 600), 0)
    vectors = rng.normal(size=(600, 3)) + 3 * np.eye(3)[labels]
    peer = OneVsRestClassifier(SVC(gamma=0.2, class_weight=class_weight)).fit(vectors, labels)
    monkeypatch.setattr(svm, "MOST_FOR_ALL_DOTS", 10)
    monkeypatch.setattr(decomposition, "WORKING_SET", 64)
    monkeypatch.delattr(svm, "dot_products")
    settings = Svm(kernel="rbf", gamma=0.2, c=1, normalize=False, class_weight=class_weight)
    found = settings.fit(vectors, labels, 0).decide(vectors)
    np.testing.assert_allclose(found, peer.decision_function(vectors), atol=0.01)


def test_non_convergence_is_recorded(data, monkeypatch):
    train, labels, _ = data
    monkeypatch.setattr(svm, "MOST_FOR_ALL_DOTS", 10)
    monkeypatch.setattr(svm, "EXACT_UP_TO", 10)
    assert Svm().fit(train, labels, 0).converged
    assert not Svm(c=1e6).fit(train[:, :5], labels, 0).converged


@pytest.mark.parametrize("unit", [False, True])
def test_nbsvm_is_wang_and_manning_s_formula(data, unit):
    train, labels, test = data
    side = labels == labels.max()
    p, q = 1 + train[side].sum(axis=0), 1 + train[~side].sum(axis=0)
    ratios = np.log((p / p.sum()) / (q / q.sum()))
    train, test = (normalize(each) if unit else each for each in (train, test))
    solver = LinearSVC(tol=1e-6, max_iter=100_000).fit(train * ratios, side)
    weights = 0.75 * np.abs(solver.coef_).mean() + 0.25 * solver.coef_[0]
    expected = (test * ratios) @ weights + 0.25 * solver.intercept_
    np.testing.assert_allclose(decide(Nbsvm(normalize=unit), data)[:, -1], expected, atol=0.05)


def test_majority(data):
    assert set(winners(decide(Majority(), data))) == {0}
