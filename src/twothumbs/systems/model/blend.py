"""Weigh decisions into log-odds. With one system this is calibration; with several, an ensemble."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import scipy

from twothumbs.corpus.questions import UNKNOWN, Questions
from twothumbs.systems.classifiers.decisions import NO_CLASS, unanswered_as_zero, winners


@dataclass(frozen=True, eq=False)
class Blend:
    weights: np.ndarray
    """One for each system, which both scales its decisions and says how far it is trusted.

    With several questions, each system has a row of them, with one for each column."""
    bias: np.ndarray

    def of_columns(self, columns: slice) -> "Blend":
        """One question's."""
        return (
            self
            if self.weights.ndim == 1
            else Blend(self.weights[:, columns.start], self.bias[columns])
        )

    def combine(self, decisions: Sequence[np.ndarray]) -> np.ndarray:
        weighted = (
            weight * unanswered_as_zero(each)
            for weight, each in zip(self.weights, decisions, strict=True)
        )
        return sum(weighted, start=self.bias)

    def probabilities(self, decisions: Sequence[np.ndarray]) -> np.ndarray:
        """A column for each class."""
        return np.exp(_log_probabilities(self.combine(decisions)))

    def chances(self, decisions: np.ndarray) -> np.ndarray:
        """That each of one system's answers is right. It need not name the likeliest class."""
        chosen, by_class = winners(decisions), self.probabilities([decisions])
        return np.where(chosen == NO_CLASS, 0, by_class[np.arange(len(chosen)), chosen])


def fit_blend(decisions: Sequence[np.ndarray], labels: np.ndarray, with_bias: bool) -> Blend:
    """Find the positive weights under which held-out `decisions` make `labels` most likely."""
    decisions = list(map(unanswered_as_zero, decisions))
    spreads = np.array([each.std() or 1.0 for each in decisions])
    standard = np.stack(decisions) / spreads[:, None, None]
    systems, documents, columns = standard.shape
    classes = max(columns, 2)
    # As in Platt (1999), targets stop short of 0 and 1, so a perfect system gets a finite weight.
    targets = (documents * np.eye(classes)[labels] + 1) / (documents + classes)

    def loss(parameters: np.ndarray) -> tuple[float, np.ndarray]:
        blend = Blend(parameters[:systems], parameters[systems:])
        log_probabilities = _log_probabilities(blend.combine(list(standard)))
        errors = (np.exp(log_probabilities) - targets)[:, -columns:] / documents
        gradient = np.concatenate([(standard * errors).sum(axis=(1, 2)), errors.sum(axis=0)])
        return -float((targets * log_probabilities).sum()) / documents, gradient

    start = np.concatenate([np.ones(systems), np.zeros(columns)])
    bounds = [(1e-6, None)] * systems + [(None, None) if with_bias else (0, 0)] * columns
    best = scipy.optimize.minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds).x
    return Blend(best[:systems] / spreads, best[systems:])


def fit_blends(
    questions: Questions, decisions: Sequence[np.ndarray], labels: np.ndarray, with_bias: bool
) -> Blend:
    """As `fit_blend`, for each question on the documents that answer it."""
    weights, bias = np.ones((len(decisions), questions.width)), np.zeros(questions.width)
    for query, own in zip(questions.each, labels.T, strict=True):
        if (rows := own != UNKNOWN).any():
            blend = fit_blend(
                [each[rows, query.columns] for each in decisions], own[rows], with_bias
            )
            weights[:, query.columns], bias[query.columns] = blend.weights[:, None], blend.bias
    return Blend(weights, bias)


def _log_probabilities(log_odds: np.ndarray) -> np.ndarray:
    if log_odds.shape[1] == 1:
        log_odds = np.hstack([np.zeros_like(log_odds), log_odds])
    # As SciPy's log_softmax, which takes longer to import than a review takes to label.
    shifted = log_odds - log_odds.max(axis=1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=1, keepdims=True))
