"""Have any classifier answer several questions about the same documents."""

from dataclasses import dataclass, replace
from typing import Any, Protocol, runtime_checkable

import numpy as np

from twothumbs.core.progress import Progress, silent
from twothumbs.core.vectors import MOST_FOR_ALL_DOTS, dot_products
from twothumbs.corpus.questions import UNKNOWN, Query, Questions
from twothumbs.systems.classifiers.contract import (
    AnyFittedClassifier,
    FittedClassifier,
    Learner,
    LearnsFromDotProducts,
)
from twothumbs.systems.classifiers.decisions import Answers, from_each_class, to_each_class
from twothumbs.systems.classifiers.linear import LinearClassifier
from twothumbs.systems.kinds.contract import same_shape, size_of

_NEVER_SEEN = -5.0
"""The decision for a class that no training document has."""


@runtime_checkable
class KnowsItsClasses(Protocol):
    """A learner that works with the classes' names, and so must be told each question."""

    def for_query(self, query: Query) -> Learner | None:
        """None if it cannot answer that one."""


@runtime_checkable
class LearnsTogether(Protocol):
    """A learner in which the questions help each other."""

    def fit_together(
        self, inputs: Any, questions: Questions, labels: np.ndarray, seed: int, progress: Progress
    ) -> FittedClassifier:
        """`labels` has a column for each question, and may hold `UNKNOWN`."""


@dataclass(frozen=True, eq=False)
class OneAnswer:
    """One question's decisions: its classifier's times `conversion`, plus `bias`."""

    classifier: AnyFittedClassifier | None
    conversion: np.ndarray
    bias: np.ndarray


@dataclass(frozen=True, eq=False)
class ByQuestion(FittedClassifier):
    saved_as = "by-question"

    parts: list[OneAnswer]

    @property
    def classifiers(self) -> list[FittedClassifier]:
        return [each.classifier for each in self.parts if each.classifier]

    @property
    def converged(self) -> bool:  # type: ignore[override]
        return all(each.converged for each in self.classifiers)

    @property
    def reads_slowly(self) -> bool:  # type: ignore[override]
        return any(each.reads_slowly for each in self.classifiers)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for each in self.classifiers for note in each.notes))

    def size(self) -> int | None:
        return size_of(self.classifiers)

    def decide(self, inputs: Any) -> np.ndarray:
        return self._joined(inputs, [each.decide(inputs) for each in self.classifiers])

    def answer(self, inputs: Any) -> Answers:
        each = [classifier.answer(inputs) for classifier in self.classifiers]
        decisions = self._joined(inputs, [answers.decisions for answers in each])
        seconds = sum(answers.seconds or 0 for answers in each)
        return Answers(decisions, all(answers.has_scores for answers in each), [], seconds or None)

    def check_sizes(self, width: int | None, decisions: int) -> None:
        same_shape("questions", (sum(each.bias.size for each in self.parts),), decisions)
        for each in self.parts:
            same_shape("conversion", each.conversion.shape, None, *each.bias.shape)
            if each.classifier:
                each.classifier.check_sizes(width, len(each.conversion))

    def _joined(self, inputs: Any, decisions: list[np.ndarray]) -> np.ndarray:
        count, own = len(inputs) if isinstance(inputs, list) else inputs.shape[0], iter(decisions)
        return np.hstack(
            [
                (next(own) if each.classifier else np.zeros((count, 0))) @ each.conversion
                + each.bias
                for each in self.parts
            ]
        )


@dataclass(frozen=True, eq=False)
class EachQuestion:
    """A learner whose labels have a column for each question."""

    learner: Learner
    questions: Questions

    def fit(
        self, inputs: Any, labels: np.ndarray, seed: int, progress: Progress = silent
    ) -> FittedClassifier:
        if isinstance(self.learner, LearnsTogether):
            return self.learner.fit_together(inputs, self.questions, labels, seed, progress)
        shares_dots = isinstance(self.learner, LearnsFromDotProducts)
        shares_dots &= len(labels) <= MOST_FOR_ALL_DOTS
        dots, parts = dot_products(inputs, inputs) if shares_dots else None, []
        for query, own in zip(self.questions.each, labels.T, strict=True):
            parts.append(self._fit_one(query, inputs, own, seed, dots))
            progress("Fitting each question", len(parts) / labels.shape[1])
        return _as_linear(parts) or ByQuestion(parts)

    def _fit_one(
        self, query: Query, inputs: Any, labels: np.ndarray, seed: int, dots: np.ndarray | None
    ) -> OneAnswer:
        """On the documents that answer it, and so on the classes that those have."""
        rows, learner = np.flatnonzero(labels != UNKNOWN), self.learner
        present, numbers = np.unique(labels[rows], return_inverse=True)
        commonest = present[[np.bincount(numbers).argmax()]] if len(rows) else np.zeros(1, int)
        if isinstance(learner, FittedClassifier):  # It has nothing to learn, so it lacks no class.
            present = np.arange(len(query.classes))
        if len(present) > 1 and isinstance(learner, KnowsItsClasses):
            if not (
                told := learner.for_query(replace(query, classes=_some(query.classes, present)))
            ):
                return _in_columns(None, commonest, query)
            learner = told
        if len(present) < 2:
            return _in_columns(None, commonest, query)
        some = _some(inputs, rows) if isinstance(inputs, list) else inputs[rows]
        if dots is not None and isinstance(learner, LearnsFromDotProducts):
            fitted = learner.fit_on_dots(some, numbers, dots[np.ix_(rows, rows)])
        else:
            fitted = learner.fit(some, numbers, seed)
        return _in_columns(fitted, present, query)


def _some(items: list[Any], places: np.ndarray) -> list[Any]:
    return [items[at] for at in places]


def _in_columns(fitted: FittedClassifier | None, present: np.ndarray, query: Query) -> OneAnswer:
    """Give a classifier of some of a question's classes that question's columns."""
    by_class = np.eye(len(query.classes))[present]
    bias = np.where(by_class.any(axis=0), 0, _NEVER_SEEN)
    own = to_each_class(len(present)) @ by_class
    back = from_each_class(len(query.classes))
    return OneAnswer(fitted, own @ back, bias @ back)


def _as_linear(parts: list[OneAnswer]) -> LinearClassifier | None:
    """One matrix for all the questions, which is quicker and can be explained exactly."""
    fitted = [each.classifier for each in parts if each.classifier]
    linear = [each for each in fitted if isinstance(each, LinearClassifier)]
    if not linear or len(linear) < len(fitted):
        return None
    nothing, own = LinearClassifier(linear[0].weights[:, :0], np.zeros(0)), iter(linear)
    pairs = [(next(own) if each.classifier else nothing, each) for each in parts]
    return LinearClassifier(
        np.hstack([its.weights @ each.conversion for its, each in pairs]),
        np.concatenate([its.bias @ each.conversion + each.bias for its, each in pairs]),
        linear[0].normalize,
        all(each.converged for each in linear),
    )
