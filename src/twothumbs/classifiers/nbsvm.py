"""An SVM over features scaled by Naive Bayes's log-count ratios (Wang and Manning 2012)."""

import numpy as np
from scipy.sparse import csr_array
from sklearn.svm import LinearSVC

from twothumbs.classifiers.rules import LinearRule, one_against_rest
from twothumbs.classifiers.settings import Nbsvm
from twothumbs.classifiers.solving import solve


def fit_nbsvm(settings: Nbsvm, vectors: csr_array, labels: np.ndarray) -> LinearRule:
    weights, bias, converged = [], [], True
    for side in one_against_rest(labels):
        ratios = log_count_ratios(vectors, side, settings.smoothing)
        values = vectors.data * ratios[vectors.indices]
        scaled = csr_array((values, vectors.indices, vectors.indptr), shape=vectors.shape)
        solver = LinearSVC(
            C=settings.c, class_weight=settings.class_weight, dual=True, tol=0.01, random_state=0
        )
        converged &= solve(solver, scaled, side)
        # The SVM is trusted in the share beta, its bias too; Naive Bayes has the rest.
        own, beta = solver.coef_[0], settings.beta
        weights.append(ratios * (beta * own + (1 - beta) * np.abs(own).mean()))
        bias.append(beta * solver.intercept_[0])
    return LinearRule(np.column_stack(weights), np.array(bias), converged=converged)


def log_count_ratios(vectors: csr_array, side: np.ndarray, smoothing: float) -> np.ndarray:
    inside = smoothing + vectors.T @ side.astype(float)
    outside = smoothing + vectors.T @ (~side).astype(float)
    return np.log(inside / inside.sum()) - np.log(outside / outside.sum())
