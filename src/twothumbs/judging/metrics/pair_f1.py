"""Pair-F1: micro-F1 over pairs of an aspect and its polarity. An item is one aspect of a review."""

import math

import numpy as np
import scipy
from numpy.typing import NDArray

from twothumbs.judging.metrics.summed import SummedMetric
from twothumbs.stats.groups import inflation, jackknife_variance
from twothumbs.stats.intervals import Interval, wilson_interval
from twothumbs.stats.swaps import CodedAnswers


class PairF1(SummedMetric):
    key = "pair-f1"
    name = "pair-F1"
    plain = "How well each finds the aspects and their polarity (pair-F1)"
    definition = (
        "Pair-F1 rewards finding each aspect that a review mentions, with the right polarity, and "
        "without false alarms. An aspect that is rightly left out earns nothing."
    )
    interval_method = "Wilson’s method, widened for the aspects of one review"
    unit = "points"
    rough_width = 0.15
    needs_aspects = True

    def sums(self, rows: CodedAnswers) -> NDArray[np.intp]:
        return _hits_and_mentions(rows).sum(axis=1)

    def from_sums(self, sums: NDArray) -> NDArray[np.float64]:
        return 2 * sums[0] / np.maximum(sums[1], 1)

    def interval(self, rows: CodedAnswers, level: float) -> Interval:
        """F1 is 2J / (1 + J), where J is the share of hits among the true or said pairs."""
        hits, mentions = _hits_and_mentions(rows)
        if not mentions.any():
            return Interval(0, 1)
        involved, total = mentions - hits, int((mentions - hits).sum())
        share, units = hits.sum() / total, _units(rows)
        sizes = np.bincount(units, involved)
        shifts = np.bincount(units, hits - share * involved) / np.maximum(total - sizes, 1)
        independent = share * (1 - share) / total
        inflated = inflation(jackknife_variance(shifts), independent, sizes[sizes > 0], level)
        ends = wilson_interval(int(hits.sum()), total, level, inflated)
        return Interval(*(2 * end / (1 + end) for end in (ends.low, ends.high)))

    def difference_interval(self, a: CodedAnswers, b: CodedAnswers, level: float) -> Interval:
        """The jackknife's, with the variance that one more win for each system would add."""
        units = _units(a)

        def shifts(rows: CodedAnswers) -> NDArray[np.float64]:
            table = np.array([np.bincount(units, each) for each in _hits_and_mentions(rows)])
            return self.from_sums(table.sum(axis=1, keepdims=True) - table) - self.score(rows)

        pairs = max(int((a.labels != a.absent).sum()), 1)
        variance = jackknife_variance(shifts(a) - shifts(b)) + 2 / pairs**2
        quantile = scipy.special.stdtrit(max(units.max(), 1), 1 - level / 2)
        difference, reach = self.score(a) - self.score(b), float(quantile) * math.sqrt(variance)
        return Interval(max(-1.0, difference - reach), min(1.0, difference + reach))


def _units(rows: CodedAnswers) -> NDArray[np.intp]:
    return np.arange(len(rows.labels)) if rows.groups is None else rows.groups


def _hits_and_mentions(rows: CodedAnswers) -> NDArray[np.intp]:
    """For each item: whether its pair was found, and how often one is in its label and answer."""
    true, said = rows.labels != rows.absent, rows.predicted != rows.absent
    return np.array([true & (rows.labels == rows.predicted), true.astype(int) + said])
