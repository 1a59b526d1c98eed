"""The mean of a real-valued score for each item, such as the average precision of each query."""

import statistics
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twothumbs.judging.metrics.accuracy import compare_outcomes
from twothumbs.judging.metrics.contract import Gap, Metric, PairedTest, TestSettings
from twothumbs.stats.groups import Groups, grouped_permutation_p, mean_inflation, too_few_differ
from twothumbs.stats.intervals import Interval, mean_interval
from twothumbs.stats.paired import is_right_or_wrong
from twothumbs.stats.power import detectable_mean_difference


@dataclass(frozen=True, eq=False)
class RealScores:
    item_scores: NDArray[np.float64]
    groups: Groups | None


class Mean(Metric[RealScores]):
    key = "mean"
    name = "mean score"
    plain = "Mean score"
    definition = "The mean score is the average of a system’s scores on the items."
    interval_method = "Student’s method"
    tests = ("permutation", "sign", "mcnemar")
    prefix = ""

    def show(self, score: float) -> str:
        return f"{score:#.4g}".replace("-", "−")

    def step(self, rows: RealScores) -> float:
        return float(np.ptp(rows.item_scores))

    def score(self, rows: RealScores) -> float:
        return statistics.fmean(rows.item_scores)

    def interval(self, rows: RealScores, level: float) -> Interval:
        inflation = mean_inflation(rows.item_scores, rows.groups, level)
        return mean_interval(rows.item_scores, level, inflation)

    def compare(
        self, a: RealScores, b: RealScores, settings: TestSettings, seed: int
    ) -> PairedTest:
        first, second, groups, level = a.item_scores, b.item_scores, a.groups, settings.level
        if is_right_or_wrong(first) and is_right_or_wrong(second):
            return compare_outcomes(first, second, groups, settings, seed)
        differences = first - second
        inflation = mean_inflation(differences, groups, level)
        p = grouped_permutation_p(first, second, groups, settings.resamples, seed)
        difference = float(differences[first != second].sum()) / len(first)
        gap = Gap(difference, mean_interval(differences, level, inflation), p)
        if settings.test == "sign" or too_few_differ(first, second, groups, level):
            return PairedTest(gap, p, None)
        return PairedTest(gap, p, detectable_mean_difference(differences, level, inflation))
