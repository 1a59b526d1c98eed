"""Choose among candidate settings by their scores on the validation fold."""

from dataclasses import dataclass, field
from typing import Any

from twothumbs.evaluation.metrics import score_system
from twothumbs.evaluation.predictions import Predictions
from twothumbs.evaluation.protocol.plan import Metric
from twothumbs.stats.intervals import Interval


@dataclass(frozen=True)
class Trial:
    """One candidate's result on the validation fold."""

    changes: dict[str, Any]
    """The tuned keys, such as `classifier.c`, with this candidate's values."""
    correct: int
    total: int
    accuracy: float
    interval: Interval
    macro_f1: float


@dataclass(frozen=True)
class SkippedCandidate:
    """A candidate whose settings cannot work on this data."""

    changes: dict[str, Any]
    cause: str


@dataclass(frozen=True)
class Tuning:
    metric: Metric
    trials: list[Trial]
    chosen: int
    """The place in `trials` of the top score. A tie goes to the first listed."""
    skipped: list[SkippedCandidate] = field(default_factory=list)

    @property
    def indistinguishable(self) -> int:
        """How many other candidates' accuracies lie inside the chosen one's interval."""
        interval = self.trials[self.chosen].interval
        return sum(interval.low <= trial.accuracy <= interval.high for trial in self.trials) - 1


def try_out(changes: dict[str, Any], predictions: Predictions, level: float) -> Trial:
    scores = score_system(predictions, level)
    return Trial(
        changes, scores.correct, scores.total, scores.accuracy, scores.interval, scores.macro_f1
    )


def choose(trials: list[Trial], metric: Metric) -> Tuning:
    scores = [trial.accuracy if metric == "accuracy" else trial.macro_f1 for trial in trials]
    return Tuning(metric, trials, scores.index(max(scores)))
