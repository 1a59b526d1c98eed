"""Fit the user's estimator, turn what it says into decisions, and say where it went wrong."""

import inspect
import re
import traceback
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from twothumbs.core.errors import InputError, UnsuitableError
from twothumbs.core.tasks.task import ThisRunOnly
from twothumbs.core.timing import Stopwatch, working_elsewhere
from twothumbs.corpus.questions import Query
from twothumbs.systems.classifiers.contract import FittedClassifier
from twothumbs.systems.classifiers.decisions import NO_CLASS, Answers, class_numbers, decisions_from
from twothumbs.systems.classifiers.linear import ONE_AT_A_TIME
from twothumbs.systems.classifiers.python.origins import (
    UNPICKLABLE,
    NotFoundError,
    Origin,
    Scope,
    names_sklearn_classifier,
)
from twothumbs.systems.classifiers.python.sources import is_library
from twothumbs.tables.answers.classes import ClassFinder

_LONGEST_CAUSE = 600
_GENERATED = ("<string>", ".pyx", ".pxi")
"""Ends of the file names that dataclasses and compiled libraries give their code."""


class UserCodeError(InputError):
    """The user's estimator failed. It may be a bug, so no candidate is skipped for it."""


@dataclass(frozen=True)
class ErrorLocator:
    place: str
    """What to name if the error passed through no line of the user's."""
    trusted: bool = False
    """Whether it is one of scikit-learn's own, which raise a plain ValueError about data."""

    @contextmanager
    def during(self, step: str, advice: str = "") -> Iterator[None]:
        """Turn what the block raises into a message. `advice` goes with a library's error."""
        try:
            yield
        except NotFoundError as error:
            raise UserCodeError(f"{self.place}: {error}") from error
        except (Exception, SystemExit) as error:
            files = [(f.f_code.co_filename, n) for f, n in traceback.walk_tb(error.__traceback__)]
            if isinstance(error, SyntaxError) and error.filename:
                files.append((error.filename, error.lineno or 1))
            own = [(f, n) for f, n in files if not (is_library(f) or f.endswith(_GENERATED))]
            place = _line(*own[-1]) if own else self.place
            said = str(error.msg if isinstance(error, SyntaxError) else error)
            cause = " ".join([*said[:_LONGEST_CAUSE].split(), *([] if own else advice.split())])
            if self._concerns_the_data(error, raised_by_user=own[-1:] == files[-1:]):
                raise UnsuitableError(f"{place}: {cause}") from error
            raise UserCodeError(f"{place}: {type(error).__name__} {step}: {cause}") from error

    def _concerns_the_data(self, error: BaseException, raised_by_user: bool) -> bool:
        declared = raised_by_user and type(error) is InputError
        by_convention = self.trusted and type(error) is ValueError
        return declared or by_convention or isinstance(error, UnsuitableError)


def place_of(maker: object, name: str) -> str:
    """Where the function or class that made an estimator begins, if it is the user's."""
    method = getattr(maker if inspect.isclass(maker) else type(maker), "fit", None)
    for function in (maker, method):
        if inspect.isfunction(function) and not is_library(function.__code__.co_filename):
            return _line(function.__code__.co_filename, function.__code__.co_firstlineno)
    return name


def _line(file: str, number: int) -> str:
    return f"{Path(file).name}, line {number}"


_SMALLEST_PROBABILITY = 1e-6
_LARGEST_MARGIN = 1e12


@dataclass(frozen=True, eq=False)
class FittedEstimator(FittedClassifier):
    estimator: Any
    classes: list[str]
    scope: Scope
    errors: ErrorLocator
    converged: bool

    def decide(self, inputs: Any) -> np.ndarray:
        if not isinstance(inputs, list):
            return self.answer(inputs).decisions
        # The analysis can edit a text down to nothing, which no corpus would ask it to read.
        written = [row for row, text in enumerate(inputs) if text.strip()]
        decisions = decisions_from(np.full(len(inputs), NO_CLASS), len(self.classes))
        decisions[written] = self.answer([inputs[row] for row in written]).decisions
        return decisions

    def answer(self, inputs: Any) -> Answers:
        """`predict` gives the labels. Its scores, if it has any, only say how sure it is."""
        count = len(inputs) if isinstance(inputs, list) else inputs.shape[0]
        if not count:
            return Answers(decisions_from(np.empty(0, int), len(self.classes)))
        with ONE_AT_A_TIME, self.scope(), self.errors.during("in predict"):
            watch = Stopwatch()
            with working_elsewhere():
                predicted = np.array(list(self.estimator.predict(inputs)), dtype=object)
            seconds = watch.seconds
            margins = self._margins(inputs)
        if predicted.shape not in ((count,), (count, 1)):
            raise UserCodeError(
                f"{self.errors.place}: predict should give one label for each of {count:,} "
                f"documents, but gave an array of shape {predicted.shape}."
            )
        if margins is not None and margins.shape != (count, len(self.classes)):
            margins = None
        said = ["" if label is None else str(label) for label in predicted.ravel()]
        chosen = np.array(ClassFinder(self.classes).each(said))
        strays = [said[row] for row in np.flatnonzero(chosen == NO_CLASS)]
        decisions = decisions_from(chosen, len(self.classes), margins)
        return Answers(decisions, margins is not None, strays, seconds)

    def size(self) -> int | None:
        """Its length when pickled, which is only measured."""
        import cloudpickle

        try:
            return len(cloudpickle.dumps(self.estimator))
        except UNPICKLABLE:
            return None

    def _margins(self, inputs: Any) -> np.ndarray | None:
        """A column for each of our classes, if its scores can be matched to them."""
        estimator = self.estimator
        if hasattr(estimator, "decision_function"):
            margins = np.asarray(estimator.decision_function(inputs), dtype=float)
        elif hasattr(estimator, "predict_proba"):
            probabilities = np.asarray(estimator.predict_proba(inputs), dtype=float)
            margins = np.log(np.maximum(probabilities, _SMALLEST_PROBABILITY))
            if margins.ndim != 2:
                return None
            margins -= margins.mean(axis=1, keepdims=True)
        else:
            return None
        if margins.ndim == 1:
            margins = np.column_stack([np.zeros_like(margins), margins])
        theirs = list(map(str, getattr(estimator, "classes_", sorted(self.classes))))
        columns = class_numbers(theirs, self.classes)
        if sorted(columns) != list(range(len(self.classes))) or margins.shape[1:] != columns.shape:
            return None
        bounded = np.nan_to_num(margins).clip(-_LARGEST_MARGIN, _LARGEST_MARGIN)
        return bounded[:, np.argsort(columns)]


@dataclass(frozen=True)
class EstimatorLearner:
    name: str
    origin: Origin
    params: dict[str, Any]
    classes: list[str]
    may_be_cached: bool

    def cache_identity(self) -> list[object]:
        params = repr(self.params)  # To an estimator, [1] is not (1,).
        return [self.origin, params, self.classes, None if self.may_be_cached else ThisRunOnly()]

    def for_query(self, query: Query) -> "EstimatorLearner":
        return replace(self, classes=query.classes)

    def fit(self, inputs: Any, labels: np.ndarray, seed: int) -> FittedEstimator:
        from sklearn.exceptions import ConvergenceWarning

        scope, targets = self.origin.new_scope(), np.array(list(self._own_labels.values()))[labels]
        with ONE_AT_A_TIME, scope(), working_elsewhere():
            estimator, errors = self._new_estimator(seed)
            with (
                warnings.catch_warnings(record=True) as raised,
                errors.during("in fit", _what_it_got(inputs)),
            ):
                warnings.simplefilter("always", ConvergenceWarning)
                estimator.fit(inputs, targets)
        others = [each for each in raised if not issubclass(each.category, ConvergenceWarning)]
        for each in others:
            warnings.warn(each.message, stacklevel=1)
        return FittedEstimator(estimator, self.classes, scope, errors, len(others) == len(raised))

    @property
    def _own_labels(self) -> dict[str, str | int]:
        """Each class as the user's own script would have it: its name, or its whole number."""
        numbered = all(re.fullmatch(r"0|-?[1-9][0-9]{0,8}", name) for name in self.classes)
        return {name: int(name) if numbered else name for name in self.classes}

    def _new_estimator(self, seed: int) -> tuple[Any, ErrorLocator]:
        from sklearn.base import clone

        with ErrorLocator(self.name).during("on import"):
            maker = self.origin.load()
        errors = ErrorLocator(place_of(maker, self.name), names_sklearn_classifier(self.name))
        params = {key: self._keyed_by_label(value) for key, value in deepcopy(self.params).items()}
        is_estimator = hasattr(maker, "fit") and not inspect.isclass(maker)
        with errors.during("while making the estimator"):
            estimator = maker if is_estimator else maker(**params)
            # A clone is unfitted, and shares no step with the caller's object or another fold.
            if _has_params(estimator) and (is_estimator or self.origin.outlives_folds):
                estimator = clone(estimator)
            if is_estimator and params:
                estimator.set_params(**params)
            if _has_params(estimator):
                unseeded = [key for key, value in estimator.get_params().items() if value is None]
                seeds = [key for key in unseeded if key.rpartition("__")[2] == "random_state"]
                estimator.set_params(**dict.fromkeys(seeds, seed))
        if missing := [name for name in ("fit", "predict") if not hasattr(estimator, name)]:
            raise UserCodeError(
                f"{errors.place}: gave a {type(estimator).__name__}, which has no {missing[0]}. "
                "Return an unfitted object with fit and predict."
            )
        return estimator, errors

    def _keyed_by_label(self, value: object) -> object:
        """TOML's keys are strings, but those of a `class_weight` must be the labels."""
        labels = self._own_labels
        if isinstance(value, dict) and value.keys() <= labels.keys():
            return {labels[key]: each for key, each in value.items()}
        return value


def can_be_reset(estimator: object) -> bool:
    """Whether every fold is sure to start from an unfitted one."""
    return inspect.isclass(estimator) or not hasattr(estimator, "fit") or _has_params(estimator)


def _has_params(estimator: object) -> bool:
    return hasattr(estimator, "get_params") and hasattr(estimator, "set_params")


def _what_it_got(inputs: object) -> str:
    if isinstance(inputs, list):
        return "(With no `features`, it gets raw strings.)"
    return "" if isinstance(inputs, np.ndarray) else "(It gets n-grams as a sparse array.)"
