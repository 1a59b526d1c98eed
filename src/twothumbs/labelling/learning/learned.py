"""What the answers so far have taught: guesses, the reviews to pick next, and a model to keep."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from twothumbs.corpus.questions import Questions
from twothumbs.corpus.tokens.words import Convention
from twothumbs.labelling.learning.start import converted
from twothumbs.labelling.learning.taught import FOLDS, Prior, Taught
from twothumbs.labelling.learning.views import View
from twothumbs.labelling.shares.checked import Answered
from twothumbs.project.sample import RandomSample
from twothumbs.project.standing import POLARITIES, Standing
from twothumbs.stats.shares import UNCHECKED, Sample
from twothumbs.systems.classifiers.decisions import from_each_class, scores
from twothumbs.systems.classifiers.linear import LinearClassifier
from twothumbs.systems.model.blend import Blend
from twothumbs.systems.model.model import FittedSystem, Model
from twothumbs.tables.aspects import NOT_MENTIONED
from twothumbs.tables.labels import NO_CLASS_FITS

FIRST_PICKED_TURN = 0.5
"""Picks leave the earlier turns alone, so that the random sample has no picked review in it."""
_LEAST_SURE = 3
"""Picks are drawn from this many times as many, since the very least sure are often alike."""
_NONE = len(POLARITIES)


@dataclass(frozen=True, eq=False)
class Priors:
    label: Prior
    mentions: tuple[Prior, ...]
    """One for each aspect."""
    polarity: Prior | None


@dataclass(frozen=True, eq=False)
class TaughtAspect:
    said: np.ndarray
    mention: Taught
    polarity: Taught

    @cached_property
    def chances(self) -> np.ndarray:
        """A column for each polarity, and then one for no mention."""
        absent, mentioned = np.split(self.mention.chances, 2, axis=1)
        return np.hstack([mentioned * self.polarity.chances, absent])

    @cached_property
    def predicted(self) -> np.ndarray:
        answered = self.said != UNCHECKED
        return np.where(self.mention.predicted(answered), self.polarity.predicted(answered), _NONE)


@dataclass(frozen=True, eq=False)
class Learned:
    standing: Standing
    priors: Priors
    known: np.ndarray
    """Which reviews it has read. Chance alone decides which are read first."""
    digests: np.ndarray
    """Of each review's text. Copies have the same."""
    seen_by_start: np.ndarray
    """Which reviews a saved model was trained on."""

    @cached_property
    def label(self) -> Taught:
        standing = self.standing
        return self._taught(self.priors.label, np.where(standing.in_a_class, standing.labels, -1))

    @cached_property
    def aspects(self) -> dict[str, TaughtAspect]:
        found = {}
        for aspect, prior in zip(self.standing.aspects, self.priors.mentions, strict=True):
            assert self.priors.polarity
            said = self.standing.said_of(aspect)
            mention = self._taught(prior, np.where(said == UNCHECKED, -1, said != _NONE))
            polarity = self._taught(self.priors.polarity, np.where(said == _NONE, -1, said))
            found[aspect.name] = TaughtAspect(said, mention, polarity)
        return found

    @cached_property
    def predicted(self) -> np.ndarray:
        return self.label.predicted(self.standing.answered)

    @cached_property
    def overall(self) -> Answered:
        """Like `of_aspects`, it is of the reviews that have a text."""
        standing, sample = self.standing, self.standing.sample
        none_fits = (sample.drawn & standing.answered & ~standing.in_a_class).any()
        classes = [*standing.names, NO_CLASS_FITS] if none_fits else standing.names
        guesses = np.pad(self.label.chances, [(0, 0), (0, int(none_fits))])
        guesses[self.seen_by_start] = np.nan
        truth = np.where(standing.labels < len(classes), standing.labels, UNCHECKED)
        return self._answered(classes, self.predicted, guesses, truth, sample)

    @cached_property
    def of_aspects(self) -> dict[str, Answered]:
        standing, classes = self.standing, [*self.standing.polarities, NOT_MENTIONED]
        return {
            name: self._answered(
                classes, its.predicted, its.chances, its.said, standing.sample_of(aspect)
            )
            for aspect, (name, its) in zip(standing.aspects, self.aspects.items(), strict=True)
        }

    def picks(self, count: int, but: list[int]) -> list[int]:
        """Reviews that the model is unsure of. None is a copy of another, or of a settled one."""
        standing, taken = self.standing, [*self.standing.answers, *but]
        free = self.known & (standing.turns > FIRST_PICKED_TURN)
        rows = np.flatnonzero(free & ~np.isin(self.digests, self.digests[taken]))
        rows = rows[np.unique(self.digests[rows], return_index=True)[1]]
        questions = [self.label, *(each.mention for each in self.aspects.values())]
        leads = np.min([scores(each.log_odds[rows]) for each in questions], axis=0)
        unsure = rows[np.argsort(leads)[: _LEAST_SURE * max(count, 10)]]
        return unsure[np.argsort(standing.turns[unsure])][:count].tolist()

    def model(self, convention: Convention) -> Model:
        """It has a linear member for each view, and then those of any saved start."""
        standing = self.standing
        questions = Questions(standing.names, dict.fromkeys(self.aspects, standing.polarities))
        taught = [self.label, *(t for a in self.aspects.values() for t in (a.mention, a.polarity))]
        weights: dict[View, np.ndarray] = defaultdict(lambda: np.zeros(()))
        bias, favour, others = np.zeros(questions.width), np.zeros(questions.width), []
        for query, each in zip(questions.each, taught, strict=True):
            into = from_each_class(len(query.classes)) @ np.eye(questions.width)[query.columns]
            own, own_bias = each.linear(each.fit)
            for view, part in zip(each.prior.views.each, each.prior.views.split(own), strict=True):
                weights[view] = weights[view] + part @ into
            bias, favour = bias + own_bias @ into, favour + each.favour @ into
            others += [converted(s, each.fit.trust * into) for s in each.prior.start.systems]
        members = [
            FittedSystem(
                view.vectorizer,
                LinearClassifier(own, (bias + favour) / len(weights), view.normalize),
            )
            for view, own in weights.items()
        ] + others
        by_column = [questions.width] if questions.aspects else []
        blend = Blend(np.ones([len(members), *by_column]), 0 * bias) if members[1:] else None
        calibration = Blend(np.ones([1, *by_column]), -favour)
        return Model(
            standing.names, convention, members, blend, calibration, aspects=questions.aspects
        )

    def _taught(self, prior: Prior, labels: np.ndarray) -> Taught:
        return Taught(prior, labels, self.known, self.digests % FOLDS)

    def _answered(
        self,
        classes: list[str],
        predicted: np.ndarray,
        guesses: np.ndarray,
        truth: np.ndarray,
        sample: RandomSample,
    ) -> Answered:
        rows, guesses = self.standing.has_text, np.where(self.known[:, None], guesses, np.nan)
        strata = np.unique(sample.draws[rows], return_inverse=True)[1]
        own = Sample(guesses[rows], truth[rows], sample.drawn[rows], strata, np.ones(len(strata)))
        return Answered(classes, predicted[rows], own)
