"""An SVM whose thresholds suit macro-F1."""

import numpy as np
import pytest
from scipy.optimize import brute
from scipy.sparse import csr_array
from sklearn.metrics import f1_score

from twothumbs.systems.classifiers.decisions import winners
from twothumbs.systems.classifiers.f1_svm import F1Svm, best_shift
from twothumbs.systems.classifiers.svm.kind import Svm


def macro_f1(labels, decisions):
    return f1_score(labels, winners(decisions), average="macro")


def counts(shares, documents):
    """Sparse, with far more words than documents, as reviews are."""
    rng = np.random.default_rng(0)
    labels = rng.choice(len(shares), documents, p=shares)
    rates = 0.01 * rng.gamma(3, 1 / 3, (len(shares), 4_000))
    return csr_array(rng.poisson(rates[labels]).astype(float)), labels


@pytest.mark.parametrize("shares", [[0.9, 0.1], [0.1, 0.9], [0.8, 0.1, 0.1]])
def test_it_finds_the_rare_classes_that_a_balanced_svm_misses(shares):
    inputs, labels = counts(shares, 2_000)
    moved, balanced = (
        macro_f1(labels[800:], each.fit(inputs[:800], labels[:800], 0).decide(inputs[800:]))
        for each in (F1Svm(), Svm(class_weight="balanced"))
    )
    assert moved > balanced + 0.1


@pytest.mark.parametrize("columns", [1, 3])
def test_the_shift_is_nearly_the_best_that_a_search_finds(columns):
    rng = np.random.default_rng(0)
    labels = rng.choice(3, 3_000, p=[0.8, 0.15, 0.05]).clip(max=max(1, columns - 1))
    decisions = (2 * np.eye(3)[labels] + rng.normal(size=(3_000, 3)) + [0, 0.5, 1])[:, 1:]
    decisions = decisions[:, :1] if columns == 1 else np.column_stack([labels == 0, decisions])

    def miss(shift):
        return -macro_f1(labels, decisions + np.append(shift, [0] * (columns > 1)))

    best = -brute(miss, [(-3, 3)] * max(1, columns - 1), Ns=15, finish=None, full_output=True)[1]
    assert macro_f1(labels, decisions) < best - 0.05
    assert macro_f1(labels, decisions + best_shift(decisions, labels)) > best - 0.01


def test_a_class_of_one_document_keeps_its_threshold():
    inputs, labels = csr_array(np.eye(5)), np.array([0, 0, 0, 0, 1])
    assert winners(F1Svm().fit(inputs, labels, 0).decide(inputs)).tolist() == labels.tolist()
