"""One question of a project, and what its answers have taught."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from twothumbs.labelling.learning.fitting import Fit, fit_each
from twothumbs.labelling.learning.start import Start
from twothumbs.labelling.learning.views import Views

FOLDS = 10
_FAVOUR, _RAREST, _ANSWERS_FOR_HALF = 0.5, 0.02, 20


@dataclass(frozen=True, eq=False)
class Prior:
    """What a question's model is before any answer."""

    views: Views
    start: Start
    variance: float


@dataclass(frozen=True, eq=False)
class Taught:
    """Each array has an entry for each review."""

    prior: Prior
    labels: np.ndarray
    """Negative where there is nothing to learn from."""
    known: np.ndarray
    folds: np.ndarray

    @cached_property
    def rows(self) -> np.ndarray:
        """Those that it learned from."""
        return np.flatnonzero((self.labels >= 0) & self.known)

    @cached_property
    def fit(self) -> Fit:
        return self._fits(np.ones((1, len(self.rows)), bool))[0]

    @cached_property
    def log_odds(self) -> np.ndarray:
        return self._of_every_review([self.fit], np.zeros_like(self.folds))

    @cached_property
    def held_out(self) -> np.ndarray:
        """Each review's log-odds, from a model that saw no answer in that review's fold."""
        fits = self._fits(self.folds[self.rows] != np.arange(FOLDS)[:, None])
        return self._of_every_review(fits, self.folds)

    @property
    def chances(self) -> np.ndarray:
        """Each class's probability, by `held_out`."""
        return scipy.special.softmax(self.held_out, axis=1)

    def predicted(self, answered: np.ndarray) -> np.ndarray:
        """The model's class. An `answered` review's own answer has no part in it."""
        return (np.where(answered[:, None], self.held_out, self.log_odds) + self.favour).argmax(1)

    @cached_property
    def favour(self) -> np.ndarray:
        """What is added to a class's log-odds before choosing, so that a rare one is found."""
        shares = scipy.special.softmax(self.log_odds[self.known], axis=1).mean(axis=0)
        answers = len(self.rows)
        return -_FAVOUR * answers / (answers + _ANSWERS_FOR_HALF) * np.log(shares.clip(_RAREST))

    def linear(self, fit: Fit) -> tuple[np.ndarray, np.ndarray]:
        """A fit's weights and bias, with its start's in them."""
        start = self.prior.start
        return fit.weights + fit.trust * start.weights, fit.bias + fit.trust * start.bias

    def _fits(self, used: np.ndarray) -> list[Fit]:
        prior, rows = self.prior, self.rows
        vectors = prior.views.of_rows(rows)
        start = prior.start.of(vectors, rows)
        return list(fit_each(vectors, start, self.labels[rows], prior.variance, used))

    def _of_every_review(self, fits: list[Fit], chosen: np.ndarray) -> np.ndarray:
        """Its log-odds, by the fit that is chosen for it."""
        weights, biases = zip(*map(self.linear, fits), strict=True)
        by_fit = self.prior.views.times(np.hstack(weights)).reshape(len(chosen), len(fits), -1)
        trust = np.array([fit.trust for fit in fits])[chosen, None]
        linear = by_fit[np.arange(len(chosen)), chosen] + np.array(biases)[chosen]
        return linear + trust * self.prior.start.of_systems(slice(None))
