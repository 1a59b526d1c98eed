"""A system or ensemble that is ready to be fitted on any rows of its corpus."""

from dataclasses import dataclass, replace
from inspect import signature
from typing import Any

import numpy as np

from twothumbs.core.errors import UnsuitableError
from twothumbs.core.progress import Progress, portion, silent
from twothumbs.core.timing import Stopwatch
from twothumbs.corpus.tokens.words import Convention
from twothumbs.systems.classifiers.contract import FittedClassifier, Learner, LearnsFromDotProducts
from twothumbs.systems.classifiers.decisions import Answers
from twothumbs.systems.features.contract import Representation
from twothumbs.systems.llm.usage import total
from twothumbs.systems.model.blend import Blend
from twothumbs.systems.model.model import FittedSystem, Model
from twothumbs.systems.model.targets import INNER_FOLDS, Targets


@dataclass(frozen=True, eq=False)
class FoldFit:
    """All that one member takes from its training rows."""

    learned: Any
    """By its representation."""
    classifier: FittedClassifier
    features: int
    """How many columns its vectors have, or 0 if it has none."""


@dataclass(frozen=True, eq=False)
class MemberOnCorpus:
    representation: Representation[Any]
    learner: Learner

    def fit(
        self, rows: np.ndarray, labels: np.ndarray, seed: int, progress: Progress = silent
    ) -> FoldFit:
        learned, learner = self.representation.learn(rows), self.learner
        inputs = self.representation.inputs(learned, rows)
        columns = inputs.shape[1] if getattr(inputs, "ndim", 1) == 2 else 0
        if isinstance(learner, LearnsFromDotProducts):
            dots = self.representation.dot_products(rows)
            if dots is not None:
                return FoldFit(learned, learner.fit_on_dots(inputs, labels, dots), columns)
        told = (
            {"progress": progress} if "progress" in signature(self.learner.fit).parameters else {}
        )
        return FoldFit(learned, self.learner.fit(inputs, labels, seed, **told), columns)

    def inputs(self, fit: FoldFit, rows: np.ndarray) -> Any:
        return self.representation.inputs(fit.learned, rows)

    def decide(self, fit: FoldFit, rows: np.ndarray) -> np.ndarray:
        return fit.classifier.decide(self.inputs(fit, rows))

    def answer(self, fit: FoldFit, rows: np.ndarray) -> Answers:
        """With the time that the classifier took. The vectorizer's time is measured on raw text."""
        inputs, watch = self.inputs(fit, rows), Stopwatch()
        answers = fit.classifier.answer(inputs)
        return replace(answers, seconds=answers.seconds or watch.seconds)

    def for_new_text(self, fit: FoldFit) -> FittedSystem:
        return FittedSystem(self.representation.vectorizer(fit.learned), fit.classifier)


@dataclass(frozen=True, eq=False)
class SystemFit:
    members: list[FoldFit]
    blend: Blend | None

    @property
    def converged(self) -> bool:
        return all(member.classifier.converged for member in self.members)


@dataclass(frozen=True, eq=False)
class SystemOnCorpus:
    """One member is a plain system; several are an ensemble."""

    members: list[MemberOnCorpus]
    targets: Targets
    seed: int = 0

    def fit(self, rows: np.ndarray, progress: Progress = silent) -> SystemFit:
        """Learn from these rows and no others."""
        if len(self.members) == 1:
            return SystemFit(self._fit_each(rows, progress), None)
        first, *inner = (portion(progress, n, 1 + INNER_FOLDS) for n in range(1 + INNER_FOLDS))
        return SystemFit(self._fit_each(rows, first), self._blend(rows, inner))

    def answer(self, fit: SystemFit, rows: np.ndarray) -> Answers:
        each = [
            member.answer(its, rows) for member, its in zip(self.members, fit.members, strict=True)
        ]
        if not fit.blend:
            return each[0]
        seconds = sum(answers.seconds or 0 for answers in each)
        decisions = fit.blend.combine([answers.decisions for answers in each])
        return Answers(decisions, seconds=seconds, usage=total(answers.usage for answers in each))

    def decide(self, fit: SystemFit, rows: np.ndarray) -> np.ndarray:
        return self.answer(fit, rows).decisions

    def model(self, fit: SystemFit, convention: Convention) -> Model:
        """The fitted system in the form that reads new text."""
        pairs = zip(self.members, fit.members, strict=True)
        members = [member.for_new_text(its) for member, its in pairs]
        aspects = self.targets.questions.aspects if self.targets.questions else {}
        return Model(self.targets.classes, convention, members, fit.blend, aspects=aspects)

    def _fit_each(self, rows: np.ndarray, progress: Progress) -> list[FoldFit]:
        labels = self.targets.for_training(rows)
        return [
            member.fit(rows, labels, self.seed, portion(progress, number, len(self.members)))
            for number, member in enumerate(self.members)
        ]

    def _decide_each(self, fits: list[FoldFit], rows: np.ndarray) -> list[np.ndarray]:
        return [member.decide(its, rows) for member, its in zip(self.members, fits, strict=True)]

    def _blend(self, rows: np.ndarray, progresses: list[Progress]) -> Blend:
        """Weigh the members by cross-validation inside the training rows."""
        inner = self.targets.inner_folds(rows, "an ensemble")
        by_fold = [
            self._decide_each(self._fit_each(fit, progress), held)
            for (fit, held), progress in zip(inner, progresses, strict=False)
        ]
        decisions = [np.concatenate(member) for member in zip(*by_fold, strict=True)]
        if any(np.isnan(each).all() for each in decisions):
            raise UnsuitableError(
                "a member has no answer for any training document, so the ensemble cannot weigh "
                "it. Give its answers for those documents too."
            )
        held_rows = np.concatenate([held for _, held in inner])
        # No bias: it would undo the members' class weights.
        return self.targets.fit_blend(decisions, held_rows, with_bias=False)
