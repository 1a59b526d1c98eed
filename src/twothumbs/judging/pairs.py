"""Test every pair of systems. Where the items come in groups, whole groups are resampled."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Any, Self

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.judging.metrics import MEAN, Metric, metric_named, reported_with
from twothumbs.judging.metrics.contract import Gap
from twothumbs.judging.metrics.mean import RealScores
from twothumbs.judging.predictions import Measurements, Predictions, coded
from twothumbs.judging.scores import FlatByMetric
from twothumbs.judging.significance import SignificanceSettings
from twothumbs.stats.groups import effective_groups, grouped_sign_p
from twothumbs.stats.holm import holm
from twothumbs.stats.intervals import Interval
from twothumbs.stats.paired import count_signs, is_right_or_wrong
from twothumbs.stats.swaps import CodedAnswers


@dataclass(frozen=True, kw_only=True)
class Pair(FlatByMetric):
    """Two systems, compared on the same items. Across corpora, an item is a corpus.

    `plus` counts the items that `a` wins, `minus` those that `b` wins, and `null` the ties. The
    sign test and McNemar's rest on those counts, whatever the metric.
    """

    a: str
    b: str
    plus: int
    minus: int
    null: int
    by_metric: dict[str, Gap]
    """`a` less `b`."""
    sign_p: float | None = None
    mcnemar_p: float | None = None
    metric: str
    test: str
    """The test that decides, on `metric`. All that follows comes from it."""
    p: float
    finest_p: float
    """What Holm's adjustment starts from. Over many pairs, no sampled p could survive it."""
    holm_p: float
    a_leads: bool
    """Whether `a` is the better, as the test sees it."""
    significant: bool
    significant_after_holm: bool
    tests_disagree: bool = False
    detectable: float | None = None
    """The smallest true difference that the test would find with 80% power, if it can find any."""
    step: float | None = None
    """About how far the score falls if one more item, or group, is answered badly."""

    @classmethod
    def flat_names(cls, metric: Metric[Any]) -> dict[str, str]:
        prefix = metric.prefix
        p = f"{prefix}p" if prefix else "permutation_p"
        return {"difference": f"{prefix}difference", "interval": f"{prefix}interval", "p": p}

    @property
    def gaps(self) -> dict[str, Gap]:
        return self.by_metric

    @property
    def lead(self) -> float:
        """`a` less `b`, by the metric that decides."""
        return self.by_metric[self.metric].difference

    @property
    def lead_interval(self) -> Interval | None:
        return self.by_metric[self.metric].interval

    @property
    def better(self) -> str:
        return self.a if self.a_leads else self.b

    @property
    def worse(self) -> str:
        return self.b if self.a_leads else self.a

    @property
    def p_values(self) -> dict[str, float]:
        """Each test that was made of the metric that decides, by its name."""
        found = {
            "Sign": self.sign_p,
            "Permutation": self.by_metric[self.metric].p,
            "McNemar": self.mcnemar_p,
        }
        tests = metric_named(self.metric).tests
        made = {name: p for name, p in found.items() if p is not None and name.lower() in tests}
        return made or {self.test.capitalize(): self.p}

    def seen_from(self, name: str) -> Self:
        """The same pair, with this system as `a`."""
        if name == self.a:
            return self
        gaps = {
            key: Gap(-gap.difference, gap.interval and gap.interval.times(-1), gap.p)
            for key, gap in self.by_metric.items()
        }
        turned: dict[str, Any] = {"a": self.b, "b": self.a, "plus": self.minus, "minus": self.plus}
        return replace(self, **turned, by_metric=gaps, a_leads=not self.a_leads)


class Pairs:
    """Finds the pair of any two systems."""

    def __init__(self, pairs: Iterable[Pair]) -> None:
        self._pairs = {frozenset((pair.a, pair.b)): pair for pair in pairs}

    def between(self, a: str, b: str) -> Pair:
        return self._pairs[frozenset((a, b))].seen_from(a)

    def beats(self, a: str, b: str, after_holm: bool = False) -> bool:
        """Whether the test finds `a` significantly better."""
        pair = self._pairs.get(frozenset((a, b)))
        if pair is None or pair.better != a:
            return False
        return pair.significant_after_holm if after_holm else pair.significant


def compare_pairs(
    systems: Mapping[str, Predictions], settings: SignificanceSettings, seed: int
) -> list[Pair]:
    """Compare each system with each later one. Their rows must be paired already."""
    settings = settings.settled_for(next(iter(systems.values())).labels)
    answers = dict(zip(systems, coded(*systems.values()), strict=True))
    return _every_pair(answers, settings.decided_by, settings, seed, right_or_wrong=True)


def compare_measurements(
    systems: Mapping[str, Measurements], settings: SignificanceSettings, seed: int
) -> list[Pair]:
    """Compare each system's real-valued scores with each later one's, which are paired already."""
    scores = {name: rows.real_scores for name, rows in systems.items()}
    right_or_wrong = all(is_right_or_wrong(each.item_scores) for each in scores.values())
    if settings.test == "mcnemar" and not right_or_wrong:
        raise InputError(
            "McNemar's test needs right/wrong outcomes, but these are real-valued scores. "
            "Choose the permutation test or the sign test."
        )
    return _every_pair(scores, MEAN, settings, seed, right_or_wrong)


def adjusted(pairs: list[Pair], level: float) -> list[Pair]:
    """Allow for the number of pairs, by Holm's method."""
    return [
        replace(pair, holm_p=p, significant_after_holm=pair.significant and p <= level)
        for pair, p in zip(pairs, holm([pair.finest_p for pair in pairs]), strict=True)
    ]


def _every_pair(
    systems: Mapping[str, CodedAnswers] | Mapping[str, RealScores],
    metric: Metric[Any],
    settings: SignificanceSettings,
    seed: int,
    right_or_wrong: bool,
) -> list[Pair]:
    level, by_sign = settings.level, settings.test == "sign"

    def pair(a: str, b: str) -> Pair:
        first, second = systems[a], systems[b]
        tests = {m.key: m.compare(first, second, settings, seed) for m in reported_with(metric)}
        deciding, of_item_scores = tests[metric.key], next(iter(tests.values()))
        assert deciding.gap.p is not None
        signs = count_signs(first.item_scores, second.item_scores)
        sign_p = grouped_sign_p(first.item_scores, second.item_scores, first.groups)
        finest_p = sign_p if by_sign else deciding.finest_p
        p = deciding.gap.p if settings.test == "permutation" else finest_p
        ahead = signs.plus - signs.minus if by_sign else metric.direction * deciding.gap.difference
        disagree = (sign_p <= level) != (deciding.gap.p <= level)
        items = len(first.item_scores)
        units = items if first.groups is None else effective_groups(np.bincount(first.groups))
        return Pair(
            a=a,
            b=b,
            **signs._asdict(),
            by_metric={key: test.gap for key, test in tests.items()},
            sign_p=sign_p,
            mcnemar_p=of_item_scores.finest_p if right_or_wrong else None,
            metric=metric.key,
            test=settings.test,
            p=p,
            finest_p=finest_p,
            holm_p=finest_p,
            a_leads=ahead > 0,
            significant=p <= level,
            significant_after_holm=p <= level,
            tests_disagree=disagree and "sign" in metric.tests,
            detectable=None if settings.too_few_resamples else deciding.detectable,
            step=max(metric.step(first), metric.step(second)) / units,
        )

    return adjusted([pair(a, b) for a, b in combinations(systems, 2)], level)
