"""Where a project's model starts: from example texts for the classes, or from a saved model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import scipy

from twothumbs.core.vectors import Matrix
from twothumbs.labelling.learning.seeds import Seeds, polarities_of
from twothumbs.labelling.learning.views import View, Views
from twothumbs.project.store import Class
from twothumbs.systems.classifiers.decisions import NO_CLASS, class_numbers, to_each_class
from twothumbs.systems.model.model import FittedSystem, Model

_LEAST_SPREAD = 0.1
"""Guesses that hardly differ know nothing, and are not stretched until they seem to."""
_SHARPNESS, _SELF_PENALTY = 1.3, 0.01
_FEWEST_TO_SELF_TRAIN = 100
_KEYWORD_TRUST = 3.0
"""The log-odds of a mention in a text with a keyword, and against one in a text with none."""
_UNKNOWN_CLASS = -2.0
"""The log-odds of a class that a saved model lacks."""


@dataclass(frozen=True, eq=False)
class Start:
    """Log-odds with a column for each class: linear in a view, plus those of other systems."""

    weights: np.ndarray
    bias: np.ndarray
    systems: list[FittedSystem] = field(default_factory=list)
    """Each has a `conversion` to those columns."""
    of_systems: Callable[[Any], np.ndarray | float] = lambda rows: 0.0
    """The sum of theirs, for some reviews."""

    def of(self, vectors: Matrix, rows: np.ndarray) -> np.ndarray:
        return vectors @ self.weights.astype(vectors.dtype) + self.bias + self.of_systems(rows)


def from_seeds(view: View, seeds: Sequence[Seeds], typical: np.ndarray) -> Start:
    """A ridge regression on the seeds. `typical` are some of the reviews.

    Where the view generalises, a second regression imitates the first on those reviews. That moves
    the weights towards the directions in which real reviews differ.
    """
    labels = np.concatenate([[each.label] * len(each.texts) for each in seeds])
    weights = np.concatenate([[each.weight / len(each.texts)] * len(each.texts) for each in seeds])
    examples = view.of_texts([text for each in seeds for text in each.texts])
    start = _ridge(examples, np.eye(labels.max() + 1)[labels], weights, view.seed_penalty)
    reviews = view.of_rows(typical)
    if view.generalises and len(typical) >= _FEWEST_TO_SELF_TRAIN:
        guesses = _spread(start, reviews, _SHARPNESS).of(reviews, typical)
        start = _ridge(reviews, scipy.special.softmax(guesses, 1), np.ones(len(typical)))
    return _spread(start, reviews, view.trust)


def from_keywords(
    views: Views, hits: np.ndarray, examples: Sequence[str], typical: np.ndarray
) -> Start:
    """For whether an aspect is mentioned: imitate its keywords' `hits` on the typical reviews.

    Its `examples` count too, so that an encoder finds it even where no review has a keyword.
    """
    targets, each = np.eye(2)[[*hits.astype(int), *[1] * len(examples)]], []
    for view in views.each:
        both = view.of_rows(typical), view.of_texts(examples)
        vectors = np.vstack(both) if view.generalises else scipy.sparse.vstack(both, "csr")
        each.append(_ridge(vectors, targets, np.ones(len(targets)), view.keyword_penalty))
    factor = _KEYWORD_TRUST / len(each)
    return Start(
        factor * np.vstack([s.weights for s in each]),
        factor * np.sum([s.bias for s in each], axis=0),
    )


def _ridge(
    vectors: Matrix, targets: np.ndarray, weights: np.ndarray, penalty: float = _SELF_PENALTY
) -> Start:
    from sklearn.linear_model import Ridge

    centred = targets - targets.mean(axis=1, keepdims=True)
    fitted = Ridge(penalty).fit(vectors.astype(float), centred, weights / weights.sum())
    return Start(fitted.coef_.T, fitted.intercept_)


def _spread(start: Start, reviews: Matrix, wanted: float) -> Start:
    factor = wanted / max((reviews @ start.weights + start.bias).std(), _LEAST_SPREAD)
    return Start(factor * start.weights, factor * start.bias)


def from_model(model: Model, decisions: np.ndarray, classes: Sequence[Class], width: int) -> Start:
    """`decisions` are the model's, and may yet be filled in. It may have other classes."""
    positions = classes_of(model, classes)
    known = positions != NO_CLASS
    to_classes = np.eye(len(classes))[positions] * known[:, None]
    conversion = to_each_class(len(positions)) @ to_classes
    conversion *= model.calibration.weights[0] if model.calibration else 1
    bias = np.where(to_classes.any(axis=0), 0, _UNKNOWN_CLASS)
    if model.blend:
        bias += model.blend.bias @ conversion
    weights = model.blend.weights if model.blend else [1.0]
    systems = [
        converted(member, weight * conversion)
        for member, weight in zip(model.members, weights, strict=True)
    ]

    def of_systems(rows: Any) -> np.ndarray:
        return (decisions[rows] - (model.blend.bias if model.blend else 0)) @ conversion

    return Start(np.zeros((width, len(classes))), bias, systems, of_systems)


def classes_of(model: Model, classes: Sequence[Class]) -> np.ndarray:
    """The position of each of a model's classes among a project's, or `NO_CLASS`."""
    names = [each.name for each in classes]
    by_name = class_numbers(model.classes, names, {c.first_name: c.name for c in classes})
    if (by_name != NO_CLASS).any():
        return by_name
    theirs, ours = polarities_of(model.classes), polarities_of([c.first_name for c in classes])
    single = [each for each in theirs if each and theirs.count(each) == ours.count(each) == 1]
    return np.array([ours.index(each) if each in single else NO_CLASS for each in theirs])


def converted(system: FittedSystem, conversion: np.ndarray) -> FittedSystem:
    earlier = system.conversion
    return replace(system, conversion=conversion if earlier is None else earlier @ conversion)
