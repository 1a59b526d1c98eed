"""The metrics, a file each. Outside this folder, no code asks which one it has."""

from collections import Counter
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import AfterValidator

from twothumbs.core.settings import suggestion
from twothumbs.judging.metrics import accuracy, kappa, macro_f1, mae, mean, pair_f1
from twothumbs.judging.metrics.contract import Metric as Metric

ACCURACY = accuracy.Accuracy()
MEAN = mean.Mean()
"""For real-valued scores, which no other metric can judge."""

PAIR_F1 = pair_f1.PairF1()
"""What "auto" means where there are aspects."""

_BALANCED = macro_f1.MacroF1()
_UNBALANCED_RATIO = 1.5

METRICS: dict[str, Metric[Any]] = {
    each.key: each
    for each in [
        ACCURACY,
        _BALANCED,
        mae.MeanAbsoluteError(),
        kappa.QuadraticKappa(),
        PAIR_F1,
    ]
}
"""Those that judge classifiers."""


def metric_named(key: str) -> Metric[Any]:
    return MEAN if key == MEAN.key else METRICS[key]


def fitting_metric(labels: Iterable[str]) -> Metric[Any]:
    """What "auto" means: a metric that weighs the classes equally, if they are unbalanced.

    >>> fitting_metric("aabb").name, fitting_metric("aab").name
    ('accuracy', 'macro-F1')
    """
    sizes = Counter(labels).values()
    return _BALANCED if max(sizes) > _UNBALANCED_RATIO * min(sizes) else ACCURACY


def reported_with(deciding: Metric[Any]) -> list[Metric[Any]]:
    """The metrics that are tested and shown where this one decides, itself among them."""
    if deciding is MEAN:
        return [MEAN]
    if deciding.needs_aspects:
        return [ACCURACY, deciding]
    usual = (each for each in METRICS.values() if not each.needs_aspects)
    return [each for each in usual if deciding.needs_numbers or not each.needs_numbers]


def _known(key: str) -> str:
    if key not in (choices := [*METRICS, "auto"]):
        raise ValueError(f'unknown metric "{key}". {suggestion(key, choices)}')
    return key


MetricChoice = Annotated[str, AfterValidator(_known)]
"""A setting: a metric's key, or "auto"."""
