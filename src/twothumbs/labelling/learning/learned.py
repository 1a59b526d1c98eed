"""What the answers so far have taught: guesses, the reviews to pick next, and a model to keep."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import scipy

from twothumbs.corpus.tokens.words import Convention
from twothumbs.labelling.learning.fitting import Fit, fit_each
from twothumbs.labelling.learning.start import Start, converted
from twothumbs.labelling.learning.views import View
from twothumbs.project.standing import Standing
from twothumbs.stats.shares import Sample
from twothumbs.systems.classifiers.decisions import scores
from twothumbs.systems.classifiers.linear import LinearClassifier
from twothumbs.systems.model.blend import Blend
from twothumbs.systems.model.model import FittedSystem, Model
from twothumbs.tables.labels import NO_CLASS_FITS

FOLDS = 10
FIRST_PICKED_TURN = 0.5
"""Picks leave the earlier turns alone, so that the random sample has no picked review in it."""
_LEAST_SURE = 3
"""Picks are drawn from this many times as many, since the very least sure are often alike."""
_FAVOUR, _RAREST, _ANSWERS_FOR_HALF = 0.5, 0.02, 20


@dataclass(frozen=True, eq=False)
class Learned:
    standing: Standing
    view: View
    start: Start
    known: np.ndarray
    """Which reviews it has read. Chance alone decides which are read first."""
    digests: np.ndarray
    """Of each review's text. Copies have the same."""
    seen_by_start: np.ndarray
    """Which reviews a saved model was trained on."""

    @cached_property
    def taught_by(self) -> np.ndarray:
        return np.flatnonzero(self.standing.in_a_class & self.known)

    @cached_property
    def held_out(self) -> np.ndarray:
        """Each review's log-odds, from a model that saw no answer in that review's fold."""
        folds = self.digests % FOLDS
        fits = self._fits(folds[self.taught_by] != np.arange(FOLDS)[:, None])
        return self._of_every_review(fits, folds)

    @property
    def chances(self) -> np.ndarray:
        """Each class's probability, by `held_out`."""
        return scipy.special.softmax(self.held_out, axis=1)

    @cached_property
    def predicted(self) -> np.ndarray:
        """The model's class. A review's own answer has no part in it."""
        log_odds = np.where(self.standing.answered[:, None], self.held_out, self._log_odds)
        return (log_odds + self._favour).argmax(axis=1)

    @cached_property
    def classes(self) -> list[str]:
        """Those that have a share."""
        standing = self.standing
        none_fits = (standing.drawn & standing.answered & ~standing.in_a_class).any()
        return [*standing.names, NO_CLASS_FITS] if none_fits else standing.names

    @cached_property
    def sample(self) -> Sample:
        """Of the reviews that have a text."""
        standing, rows = self.standing, self.standing.has_text
        guesses = np.zeros((len(rows), len(self.classes)))
        guesses[:, : len(standing.classes)] = self.chances
        guesses[~self.known | self.seen_by_start] = np.nan
        truth = np.where(standing.labels < len(self.classes), standing.labels, -1)
        strata = np.unique(standing.draws[rows], return_inverse=True)[1]
        return Sample(
            guesses[rows], truth[rows], standing.drawn[rows], strata, np.ones(len(strata))
        )

    def picks(self, count: int, but: list[int]) -> list[int]:
        """Reviews that the model is unsure of. None is a copy of another, or of a settled one."""
        standing, taken = self.standing, [*self.standing.answers, *but]
        free = self.known & (standing.turns > FIRST_PICKED_TURN)
        rows = np.flatnonzero(free & ~np.isin(self.digests, self.digests[taken]))
        rows = rows[np.unique(self.digests[rows], return_index=True)[1]]
        unsure = rows[np.argsort(scores(self._log_odds[rows]))[: _LEAST_SURE * max(count, 10)]]
        return unsure[np.argsort(standing.turns[unsure])][:count].tolist()

    def model(self, convention: Convention) -> Model:
        fit, classes = self._fit, self.standing.names
        to_decisions = np.diff(np.eye(2)) if len(classes) == 2 else np.eye(len(classes))
        weights, bias = self._linear(fit)
        linear = LinearClassifier(
            weights @ to_decisions, (bias + self._favour) @ to_decisions, self.view.normalize
        )
        others = [converted(each, fit.trust * to_decisions) for each in self.start.systems]
        members = [FittedSystem(self.view.vectorizer, linear), *others]
        blend = Blend(np.ones(len(members)), np.zeros_like(linear.bias)) if others else None
        calibration = Blend(np.ones(1), -self._favour @ to_decisions)
        return Model(classes, convention, members, blend, calibration)

    @cached_property
    def _fit(self) -> Fit:
        return self._fits(np.ones((1, len(self.taught_by)), bool))[0]

    @cached_property
    def _log_odds(self) -> np.ndarray:
        return self._of_every_review([self._fit], np.zeros(len(self.known), int))

    @cached_property
    def _favour(self) -> np.ndarray:
        """What is added to a class's log-odds before choosing, so that a rare one is found."""
        shares = scipy.special.softmax(self._log_odds[self.known], axis=1).mean(axis=0)
        answers = len(self.taught_by)
        return -_FAVOUR * answers / (answers + _ANSWERS_FOR_HALF) * np.log(shares.clip(_RAREST))

    def _fits(self, used: np.ndarray) -> list[Fit]:
        rows = self.taught_by
        vectors, labels = self.view.of_rows(rows), self.standing.labels[rows]
        start = self.start.of(vectors, rows)
        return list(fit_each(vectors, start, labels, self.view.variance, used))

    def _linear(self, fit: Fit) -> tuple[np.ndarray, np.ndarray]:
        start = self.start
        return fit.weights + fit.trust * start.weights, fit.bias + fit.trust * start.bias

    def _of_every_review(self, fits: list[Fit], chosen: np.ndarray) -> np.ndarray:
        """Its log-odds, by the fit that is chosen for it."""
        weights, biases = zip(*map(self._linear, fits), strict=True)
        by_fit = self.view.times(np.hstack(weights)).reshape(len(chosen), len(fits), -1)
        trust = np.array([fit.trust for fit in fits])[chosen, None]
        linear = by_fit[np.arange(len(chosen)), chosen] + np.array(biases)[chosen]
        return linear + trust * self.start.of_systems(slice(None))
