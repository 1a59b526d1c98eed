"""Macro-F1: the mean of the classes' F1, which counts a rare class as much as a common one."""

import math

import numpy as np
import scipy
from numpy.typing import NDArray

from twothumbs.judging.metrics.summed import SummedMetric
from twothumbs.stats.groups import Groups, inflation, jackknife_variance
from twothumbs.stats.intervals import Interval, wilson_interval
from twothumbs.stats.swaps import CodedAnswers


class MacroF1(SummedMetric):
    key = "macro-f1"
    name = "macro-F1"
    plain = "Balanced score (macro-F1), not how often each is right"
    definition = (
        "Macro-F1, the mean of the classes’ F1 scores, rewards finding each class without false "
        "alarms. A rare class counts as much as a common one."
    )
    interval_method = "Wilson’s method for each class, combined by the jackknife"
    unit = "points"
    rough_width = 0.15

    def sums(self, rows: CodedAnswers) -> NDArray[np.intp]:
        return np.concatenate(_hits_and_mentions(rows))

    def from_sums(self, sums: NDArray) -> NDArray[np.float64]:
        """Average over the classes that occur or are predicted."""
        hits, mentions = np.split(sums, 2)
        return _f1(hits, mentions).sum(axis=0) / (mentions > 0).sum(axis=0)

    def step(self, rows: CodedAnswers) -> float:
        """It is on the rarest class, whose F1 loses about half of what its recall does."""
        sizes = np.unique(rows.labels, return_counts=True)[1]
        return max(1, float(sizes.mean() / sizes.min() / 2))

    def interval(self, rows: CodedAnswers, level: float) -> Interval:
        """An interval that holds even where a class has few items or no hits.

        A class's F1 is 2J / (1 + J), where J is the share of hits among the items that have the
        class or are given it. J gets Wilson's interval, and the classes' reaches add as squares.
        The jackknife supplies the inflation, since a mistake harms two classes at once.
        """
        hits, mentions = _hits_and_mentions(rows)
        hits, mentions = hits[mentions > 0], mentions[mentions > 0]
        involved, scores = mentions - hits, _f1(hits, mentions)
        shares = hits / involved
        variances = 4 * shares * (1 - shares) / (involved * (1 + shares) ** 4)
        independent = variances.sum() / len(hits) ** 2
        groups = np.arange(len(rows.labels)) if rows.groups is None else rows.groups
        variance = jackknife_variance(_shifts(rows, groups))
        inflated = inflation(variance, independent, np.bincount(groups), level)
        if not independent:
            inflated *= 2  # The most that the two classes of a mistake could add.
        intervals = [
            wilson_interval(*each, level, inflated) for each in zip(hits, involved, strict=True)
        ]
        ends = np.array([[each.low, each.high] for each in intervals])
        below, above = np.linalg.norm(2 * ends / (1 + ends) - scores[:, None], axis=0) / len(hits)
        score = float(scores.mean())
        return Interval(max(0.0, score - float(below)), min(1.0, score + float(above)))

    def difference_interval(self, a: CodedAnswers, b: CodedAnswers, level: float) -> Interval:
        """The jackknife's interval.

        As in Bonett and Price's, the variance is that after one more win for each system, here on
        the rarest class.
        """

        def variance(units: Groups) -> float:
            return jackknife_variance(_shifts(a, units) - _shifts(b, units))

        support = np.unique(a.labels, return_counts=True)[1]
        independent = variance(np.arange(len(a.labels)))
        padded = independent + 2 / (support.min() * len(support)) ** 2
        if a.groups is not None:
            padded *= inflation(variance(a.groups), independent, np.bincount(a.groups), level)
        difference = self.score(a) - self.score(b)
        reach = -float(scipy.special.ndtri(level / 2)) * math.sqrt(padded)
        return Interval(max(-1.0, difference - reach), min(1.0, difference + reach))


def _f1(hits: NDArray, mentions: NDArray) -> NDArray[np.float64]:
    return 2 * hits / np.maximum(mentions, 1)


def _hits_and_mentions(rows: CodedAnswers) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each class, its right answers, and how often it is among the labels and the answers."""

    def tally(codes: NDArray) -> NDArray[np.intp]:
        return np.bincount(codes, minlength=rows.classes + 1)[: rows.classes]

    hits = tally(rows.labels[rows.labels == rows.predicted])
    return hits, tally(rows.labels) + tally(rows.predicted)


def _shifts(rows: CodedAnswers, groups: Groups) -> NDArray[np.float64]:
    """How far macro-F1 moves when each group is left out."""
    answered, width = rows.predicted < rows.classes, rows.classes
    mentioned = np.concatenate(
        [groups * width + rows.labels, (groups * width + rows.predicted)[answered]]
    )
    cells, places, mentions = np.unique(mentioned, return_inverse=True, return_counts=True)
    hits = np.bincount(places[: len(groups)], rows.labels == rows.predicted, len(cells))
    group, label = np.divmod(cells, width)
    all_hits, all_mentions = _hits_and_mentions(rows)
    before = all_hits[label], all_mentions[label]
    moved = _f1(before[0] - hits, before[1] - mentions) - _f1(*before)
    return np.bincount(group, moved) / np.count_nonzero(all_mentions)
