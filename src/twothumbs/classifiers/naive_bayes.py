"""Multinomial Naive Bayes, and the majority baseline that is its prior alone."""

import numpy as np
from sklearn.naive_bayes import MultinomialNB

from twothumbs.classifiers.rules import LinearRule
from twothumbs.classifiers.settings import NaiveBayes
from twothumbs.vectors import Matrix


def fit_naive_bayes(settings: NaiveBayes, vectors: Matrix, labels: np.ndarray) -> LinearRule:
    solver = MultinomialNB(alpha=settings.smoothing, fit_prior=settings.class_weight is None)
    solver.fit(vectors, labels)
    return _log_odds(solver.feature_log_prob_.T, solver.class_log_prior_)


def fit_majority(vectors: Matrix, labels: np.ndarray) -> LinearRule:
    shares = np.bincount(labels) / len(labels)
    return _log_odds(np.zeros((vectors.shape[1], len(shares))), np.log(shares))


def _log_odds(likelihoods: np.ndarray, prior: np.ndarray) -> LinearRule:
    if len(prior) == 2:
        return LinearRule(np.diff(likelihoods), np.diff(prior))
    # Centred, so that a weight says how much more likely its feature is in one class than in most.
    centred = likelihoods - likelihoods.mean(axis=1, keepdims=True)
    return LinearRule(np.ascontiguousarray(centred), prior - prior.mean())
