"""Fit the user's estimator, and turn what it says into decisions."""

import inspect
import time
import warnings
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np

from twothumbs.classifiers.contract import FittedClassifier
from twothumbs.classifiers.decisions import NO_CLASS, Answers, class_numbers, deciding_for
from twothumbs.classifiers.python.faults import UserCodeError, blaming, place_of
from twothumbs.classifiers.python.origins import Origin
from twothumbs.classifiers.solving import ONE_AT_A_TIME

_SMALLEST_PROBABILITY = 1e-6
_LARGEST_GRADE = 1e12


@dataclass(frozen=True, eq=False)
class FittedEstimator(FittedClassifier):
    estimator: Any
    classes: list[str]
    place: str
    converged: bool

    def decide(self, inputs: Any) -> np.ndarray:
        if not isinstance(inputs, list):
            return self.answer(inputs).decisions
        # The analysis can edit a text down to nothing, which no corpus would ask it to read.
        written = [row for row, text in enumerate(inputs) if text.strip()]
        decisions = deciding_for(np.full(len(inputs), NO_CLASS), len(self.classes))
        decisions[written] = self.answer([inputs[row] for row in written]).decisions
        return decisions

    def answer(self, inputs: Any) -> Answers:
        """`predict` gives the labels. Its scores, if it has any, only say how sure it is."""
        count = len(inputs) if isinstance(inputs, list) else inputs.shape[0]
        if not count:
            return Answers(deciding_for(np.empty(0, int), len(self.classes)))
        with ONE_AT_A_TIME, blaming(self.place, "predict"):
            start = time.perf_counter()
            predicted = np.array(list(self.estimator.predict(inputs)), dtype=object)
            seconds = time.perf_counter() - start
            grades = self._grades(inputs)
        if predicted.shape not in ((count,), (count, 1)):
            raise UserCodeError(
                f"{self.place}: predict should give one label for each of {count:,} documents, "
                f"but gave an array of shape {predicted.shape}."
            )
        if grades is not None and grades.shape != (count, len(self.classes)):
            grades = None
        said = ["" if label is None else str(label) for label in predicted.ravel()]
        chosen = class_numbers(said, self.classes)
        strays = [said[row] for row in np.flatnonzero(chosen == NO_CLASS)]
        decisions = deciding_for(chosen, len(self.classes), grades)
        return Answers(decisions, grades is not None, strays, seconds)

    def size(self) -> int | None:
        """Its length when pickled, which is only measured."""
        import pickle

        import cloudpickle

        try:
            return len(cloudpickle.dumps(self.estimator))
        except (pickle.PicklingError, TypeError):
            return None

    def _grades(self, inputs: Any) -> np.ndarray | None:
        """A column for each of our classes, if its scores can be matched to them."""
        estimator = self.estimator
        if hasattr(estimator, "decision_function"):
            grades = np.asarray(estimator.decision_function(inputs), dtype=float)
        elif hasattr(estimator, "predict_proba"):
            probabilities = np.asarray(estimator.predict_proba(inputs), dtype=float)
            grades = np.log(np.maximum(probabilities, _SMALLEST_PROBABILITY))
            if grades.ndim != 2:
                return None
            grades -= grades.mean(axis=1, keepdims=True)
        else:
            return None
        if grades.ndim == 1:
            grades = np.column_stack([np.zeros_like(grades), grades])
        theirs = list(map(str, getattr(estimator, "classes_", sorted(self.classes))))
        columns = class_numbers(theirs, self.classes)
        if sorted(columns) != list(range(len(self.classes))) or grades.shape[1:] != columns.shape:
            return None
        bounded = np.nan_to_num(grades).clip(-_LARGEST_GRADE, _LARGEST_GRADE)
        return bounded[:, np.argsort(columns)]


@dataclass(frozen=True)
class EstimatorLearner:
    name: str
    origin: Origin
    params: dict[str, Any]
    classes: list[str]

    def cache_identity(self) -> list[object]:
        return [self.origin, repr(self.params), self.classes]  # To an estimator, [1] is not (1,).

    def fit(self, inputs: Any, labels: np.ndarray, seed: int) -> FittedEstimator:
        """It learns from the classes' own names, as it would in the user's own script."""
        from sklearn.exceptions import ConvergenceWarning

        advice = "(With no `features`, it gets raw strings.)" if isinstance(inputs, list) else ""
        with ONE_AT_A_TIME:
            estimator, place = self._new_estimator(seed)
            with warnings.catch_warnings(record=True) as raised, blaming(place, "fit", advice):
                warnings.simplefilter("always", ConvergenceWarning)
                estimator.fit(inputs, np.array(self.classes)[labels])
        others = [each for each in raised if not issubclass(each.category, ConvergenceWarning)]
        for each in others:
            warnings.warn(each.message, stacklevel=1)
        return FittedEstimator(estimator, self.classes, place, len(others) == len(raised))

    def _new_estimator(self, seed: int) -> tuple[Any, str]:
        """An unfitted estimator, and the place to blame for its errors."""
        from sklearn.base import clone

        with blaming(self.name, "its import"):
            maker = self.origin.load()
        place, params = place_of(maker, self.name), deepcopy(self.params)
        with blaming(place, "making the estimator"):
            if inspect.isclass(maker) or not hasattr(maker, "fit"):
                estimator = maker(**params)
            else:
                estimator = clone(maker) if _has_params(maker) else maker  # Cloning unfits it.
                if params:
                    estimator.set_params(**params)
            if _has_params(estimator):
                unseeded = [key for key, value in estimator.get_params().items() if value is None]
                seeds = [key for key in unseeded if key.rpartition("__")[2] == "random_state"]
                estimator.set_params(**dict.fromkeys(seeds, seed))
        if missing := [name for name in ("fit", "predict") if not hasattr(estimator, name)]:
            raise UserCodeError(
                f"{place}: gave a {type(estimator).__name__}, which has no {missing[0]}. "
                "Return an unfitted object with fit and predict."
            )
        return estimator, place


def _has_params(estimator: object) -> bool:
    return hasattr(estimator, "get_params") and hasattr(estimator, "set_params")
