"""How well one system did, by every metric that suits its classes."""

import statistics
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, is_dataclass
from functools import cache
from itertools import compress
from typing import TYPE_CHECKING, Any

import numpy as np
from pydantic import (
    BaseModel,
    SerializerFunctionWrapHandler,
    TypeAdapter,
    model_serializer,
    model_validator,
)

from twothumbs.judging.metrics import ACCURACY, MEAN, METRICS, Metric, metric_named
from twothumbs.judging.predictions import Measurements, Predictions, coded
from twothumbs.stats.intervals import Interval
from twothumbs.systems.classifiers.decisions import NO_ANSWER
from twothumbs.tables.labels import in_class_order


class FlatByMetric:
    """A dataclass whose field `by_metric` holds some figures for each metric.

    In JSON, and as attributes, each figure has a name of its own, such as `mae_interval`.
    """

    by_metric: Mapping[str, Any]

    @classmethod
    def flat_names(cls, metric: Metric[Any]) -> dict[str, str]:
        """For each of a metric's figures, its own name. Every metric has the first."""
        raise NotImplementedError

    def figures(self) -> dict[str, Any]:
        return {
            name: getattr(found, figure)
            for key, found in self.by_metric.items()
            for figure, name in self.flat_names(metric_named(key)).items()
        }

    if not TYPE_CHECKING:  # These names are for users. Our own code must not name a metric.

        def __getattr__(self, name):
            if any(name in self.flat_names(each).values() for each in (*METRICS.values(), MEAN)):
                return self.figures().get(name)
            raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    @model_serializer(mode="wrap")
    def _flattened(self, serialise: SerializerFunctionWrapHandler) -> dict[str, Any]:
        flat = {}
        for own, value in serialise(self).items():
            if own != "by_metric":
                flat[own] = value
                continue
            for key, found in value.items():
                flat |= {name: found[at] for at, name in self.flat_names(metric_named(key)).items()}
        return flat

    @model_validator(mode="before")
    @classmethod
    def _gathered(cls, values: Any) -> Any:
        if not isinstance(values, dict):
            return values
        found = {
            key: {figure: values.get(name) for figure, name in cls.flat_names(metric).items()}
            for key, metric in METRICS.items()
        }
        has = {key: each for key, each in found.items() if next(iter(each.values())) is not None}
        return values | {"by_metric": has}


def as_json(value: Any) -> Any:
    """Plain data, under the keys that results.json has. `asdict` would not flatten the metrics."""
    if isinstance(value, Mapping):
        return {key: as_json(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(as_json, value))
    if is_dataclass(value) or isinstance(value, BaseModel):
        return _adapter(type(value)).dump_python(value, mode="json")
    return value


_adapter: Any = cache(TypeAdapter)


@dataclass(frozen=True)
class MetricScore:
    score: float
    interval: Interval | None
    """Results of format 1 have one for accuracy alone."""


class MetricScores(FlatByMetric):
    """A system's score and interval by each metric."""

    by_metric: Mapping[str, MetricScore]

    @classmethod
    def flat_names(cls, metric: Metric[Any]) -> dict[str, str]:
        return {"score": metric.stored_as, "interval": f"{metric.prefix}interval"}

    @property
    def metrics(self) -> list[Metric[Any]]:
        return list(map(metric_named, self.by_metric))

    def score(self, metric: Metric[Any]) -> float:
        return self.by_metric[str(metric)].score

    def has_interval(self, metric: Metric[Any]) -> bool:
        return self.by_metric[str(metric)].interval is not None

    def interval_of(self, metric: Metric[Any]) -> Interval:
        interval = self.by_metric[str(metric)].interval
        assert interval
        return interval

    @property
    def accuracy(self) -> float:
        return self.score(ACCURACY)

    @property
    def interval(self) -> Interval:
        """That of the accuracy, or of the mean."""
        return self.interval_of(self.metrics[0])


@dataclass(frozen=True)
class FoldScore:
    """A system's accuracy on one fold."""

    fold: int
    correct: int
    total: int
    accuracy: float


@dataclass(frozen=True)
class ClassScore:
    """A system's results on one class. A ratio with nothing to divide by is 0."""

    label: str
    precision: float
    recall: float
    f1: float
    support: int


@dataclass(frozen=True, kw_only=True)
class Scores(MetricScores):
    """A classifier's results, pooled over its folds.

    `fold_variance` is the sample variance, and needs two folds. `confusion` has a row for each
    true class and a column for each predicted one, in the order of `classes`. It leaves out the
    `unanswered` documents, for which the system named no class. They count as wrong.
    """

    correct: int
    total: int
    by_metric: dict[str, MetricScore]
    folds: list[FoldScore]
    fold_mean: float | None
    fold_variance: float | None
    classes: list[str]
    per_class: list[ClassScore]
    confusion: list[list[int]]
    unanswered: int = 0
    strays: dict[str, int] = field(default_factory=dict)
    """The commonest of the answers that name no class, where they are known."""


@dataclass(frozen=True)
class MeanScore(MetricScores):
    """The mean of a system's `total` real-valued scores."""

    total: int
    by_metric: dict[str, MetricScore]

    @property
    def mean(self) -> float:
        return self.score(MEAN)


def score_system(predictions: Predictions, level: float = 0.05, of_aspects: bool = False) -> Scores:
    """Score one or more predictions, with intervals of confidence 1 - `level`."""
    (answers,) = coded(predictions)
    classes = in_class_order({*predictions.labels, *predictions.predicted} - {NO_ANSWER})
    outcomes = Counter(zip(predictions.labels, predictions.predicted, strict=True))
    confusion = [[outcomes[label, predicted] for predicted in classes] for label in classes]
    folds = _score_folds(predictions)
    accuracies = [fold.accuracy for fold in folds]
    return Scores(
        correct=int(answers.item_scores.sum()),
        total=len(predictions),
        by_metric={
            key: MetricScore(metric.score(answers), metric.interval(answers, level))
            for key, metric in METRICS.items()
            if answers.values is not None or not metric.needs_numbers
            if of_aspects or not metric.needs_aspects
        },
        folds=folds,
        fold_mean=statistics.fmean(accuracies) if folds else None,
        fold_variance=statistics.variance(accuracies) if len(folds) > 1 else None,
        classes=classes,
        per_class=_score_classes(classes, np.array(confusion), Counter(predictions.labels)),
        confusion=confusion,
        unanswered=predictions.predicted.count(NO_ANSWER),
    )


def score_mean(measurements: Measurements, level: float = 0.05) -> MeanScore:
    """Average two or more scores, with an interval of confidence 1 - `level`."""
    scores = measurements.real_scores
    found = MetricScore(MEAN.score(scores), MEAN.interval(scores, level))
    return MeanScore(len(measurements.values), {MEAN.key: found})


def ranked_by(metric: Metric[Any], systems: Mapping[str, MetricScores]) -> list[str]:
    """The systems' names, the best first. Equal ones keep their order."""
    return sorted(systems, key=lambda name: -metric.direction * systems[name].score(metric))


def _score_classes(
    classes: list[str], confusion: np.ndarray, sizes: Counter[str]
) -> list[ClassScore]:
    supports = [sizes[label] for label in classes]
    counts = np.stack([confusion.diagonal(), confusion.sum(axis=0), supports], axis=1)
    return [
        ClassScore(
            label,
            precision=hits / max(guesses, 1),
            recall=hits / max(support, 1),
            f1=2 * hits / (guesses + support),
            support=support,
        )
        for label, (hits, guesses, support) in zip(classes, counts.tolist(), strict=True)
    ]


def _score_folds(predictions: Predictions) -> list[FoldScore]:
    folds = predictions.folds or []
    correct = Counter(compress(folds, predictions.correct))
    return [
        FoldScore(fold, correct[fold], total, correct[fold] / total)
        for fold, total in sorted(Counter(folds).items())
    ]
