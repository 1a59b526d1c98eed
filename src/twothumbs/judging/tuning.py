"""Choose among candidate settings by their scores on the validation fold."""

from dataclasses import dataclass, field
from typing import Any

from twothumbs.judging.metrics import ACCURACY, METRICS, Metric
from twothumbs.judging.predictions import Predictions
from twothumbs.judging.scores import MetricScore, MetricScores, score_system
from twothumbs.stats.intervals import Interval


@dataclass(frozen=True)
class Trial(MetricScores):
    """One candidate's result on the validation fold."""

    changes: dict[str, Any]
    """The tuned keys, such as `classifier.c`, with this candidate's values."""
    correct: int
    total: int
    by_metric: dict[str, MetricScore]
    unchanged: dict[str, Any] = field(default_factory=dict)
    """Its values for the keys that only other candidates change."""


@dataclass(frozen=True)
class SkippedCandidate:
    """A candidate whose settings cannot work on this data."""

    changes: dict[str, Any]
    cause: str


@dataclass(frozen=True)
class Tuning:
    metric: str
    trials: list[Trial]
    chosen: int
    """The place in `trials` of the best score. A tie goes to the first listed."""
    skipped: list[SkippedCandidate] = field(default_factory=list)

    @property
    def decided_by(self) -> Metric[Any]:
        return METRICS[self.metric]

    @property
    def shown_metric(self) -> Metric[Any]:
        """The one that decided, unless the results are too old to have its intervals."""
        return self.decided_by if self.trials[0].has_interval(self.decided_by) else ACCURACY

    @property
    def intervals(self) -> list[Interval]:
        """Each trial's, in `shown_metric`."""
        return [each.interval_of(self.shown_metric) for each in self.trials]

    @property
    def indistinguishable(self) -> int:
        """How many other candidates' scores lie inside the chosen one's interval."""
        interval, metric = self.intervals[self.chosen], self.shown_metric
        return sum(interval.low <= each.score(metric) <= interval.high for each in self.trials) - 1


def try_out(
    changes: dict[str, Any], predictions: Predictions, level: float, metric: Metric[Any] = ACCURACY
) -> Trial:
    scores = score_system(predictions, level, metric.needs_aspects)
    return Trial(changes, scores.correct, scores.total, scores.by_metric)


def choose(trials: list[Trial], metric: Metric[Any]) -> Tuning:
    merits = [metric.direction * trial.score(metric) for trial in trials]
    return Tuning(metric.key, trials, merits.index(max(merits)))
