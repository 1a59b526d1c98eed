"""The paired permutation test on a figure that is no mean over items, such as macro-F1.

The figure must follow from sums over the items, so that a resample need only move those sums.
Groups (or lone items) with the same labels and the same two answers are interchangeable: only how
many of them are swapped matters.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import NDArray

from twothumbs.stats.groups import Groups
from twothumbs.stats.permutation import can_enumerate, check_resampling, resampled_p

_BATCH = 10_000
_ROUNDING = 1e-13

Disputes = tuple[tuple[int, int, int], ...]
"""The label and the two answers of each item, in one group, on which the systems disagree."""


@dataclass(frozen=True, eq=False)
class CodedAnswers:
    """One system's answers. Classes are numbered from 0, and `classes` stands for no answer."""

    labels: NDArray[np.intp]
    predicted: NDArray[np.intp]
    classes: int
    groups: Groups | None = None
    values: NDArray[np.float64] | None = None
    """The number that each class stands for, if they all do."""
    extremes: tuple[int, int] = (0, 0)
    """The lowest class and the highest, if they are numbers."""
    absent: int = -1
    """The class that stands for an aspect that is not mentioned, if there is one."""

    @property
    def item_scores(self) -> NDArray[np.float64]:
        """1 for each right answer, and 0 for each wrong one."""
        return (self.labels == self.predicted).astype(float)

    def as_numbers(self) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The labels and the answers. No answer counts as the class farthest from the label."""
        assert self.values is not None
        truth, (low, high) = self.values[self.labels], self.extremes
        farthest = np.where(truth - self.values[low] >= self.values[high] - truth, low, high)
        answered = self.predicted < self.classes
        return truth, self.values[np.where(answered, self.predicted, farthest)]

    def one_item(self, label: int, predicted: int) -> "CodedAnswers":
        """An item that might have been among these."""
        return replace(self, labels=np.array([label]), predicted=np.array([predicted]), groups=None)


@dataclass(frozen=True)
class SwapTest:
    p_value: float
    finest_p: float
    """`p_value`, or if no resample was as extreme, Hoeffding's bound from their spread."""
    disputed: int
    """How many groups, or lone items, hold a disagreement."""


def swap_test(
    a: CodedAnswers,
    b: CodedAnswers,
    sums: Callable[[CodedAnswers], NDArray],
    from_sums: Callable[[NDArray], NDArray],
    resamples: int = 5000,
    seed: int = 0,
) -> SwapTest:
    """Test whether two systems' figures differ, by swapping their answers a group at a time.

    `from_sums` gets a row for each of the `sums`, and a column for each resample.
    """
    check_resampling(resamples, seed)
    first, second = sums(a)[:, None], sums(b)[:, None]

    @cache
    def changes(label: int, given_up: int, taken: int) -> list[tuple[int, float]]:
        moved = sums(a.one_item(label, taken)) - sums(a.one_item(label, given_up))
        return [(row, moved[row]) for row in np.flatnonzero(moved).tolist()]

    def gaps(swaps: Iterable[tuple[Disputes, NDArray]], size: int) -> NDArray[np.float64]:
        shifts = np.zeros((len(first), size))
        for kind, swapped in swaps:
            for item, count in Counter(kind).items():
                for row, change in changes(*item):
                    shifts[row] += count * change * swapped
        return from_sums(first + shifts) - from_sums(second - shifts)

    disputes, observed = _disputes(a, b), float(gaps([], 1)[0])
    exact = can_enumerate(len(disputes), resamples)
    tried = 2 ** len(disputes) if exact else resamples
    kinds = sorted(Counter(disputes).items())
    random = np.random.default_rng(seed)
    extreme, squares = 0, 0.0
    for start in range(0, tried, _BATCH):
        batch = np.arange(start, min(start + _BATCH, tried))
        if exact:
            swaps = ((kind, batch >> bit & 1) for bit, kind in enumerate(disputes))
        else:
            swaps = ((kind, random.binomial(count, 0.5, len(batch))) for kind, count in kinds)
        found = gaps(swaps, len(batch))
        extreme += int(np.count_nonzero(np.abs(found) >= abs(observed) - _ROUNDING))
        squares += float(found @ found)
    p = finest_p = resampled_p(extreme, tried, exact)
    if not extreme and squares:
        finest_p = min(p, 2 * math.exp(-(observed**2) * tried / (2 * squares)))
    return SwapTest(p, finest_p, len(disputes))


def _disputes(a: CodedAnswers, b: CodedAnswers) -> list[Disputes]:
    rows = np.flatnonzero(a.predicted != b.predicted)
    columns = (each[rows].tolist() for each in (a.labels, a.predicted, b.predicted))
    units = rows if a.groups is None else a.groups[rows]
    by_unit = defaultdict(list)
    for unit, item in zip(units.tolist(), zip(*columns, strict=True), strict=True):
        by_unit[unit].append(item)
    return [tuple(sorted(members)) for members in by_unit.values()]
