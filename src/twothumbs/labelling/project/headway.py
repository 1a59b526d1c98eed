"""What a project's answers show so far, and about how many more would give the precision wanted."""

from dataclasses import dataclass, replace

import numpy as np

from twothumbs.labelling.learning.learned import Learned
from twothumbs.labelling.shares.checked import Answered
from twothumbs.labelling.shares.findings import Share
from twothumbs.labelling.shares.tallies import accuracy_of, shares_in
from twothumbs.stats.shares import UNCHECKED, Sample, estimate_shares

_FEWEST_TO_JUDGE_BY = 30
_TIMES = np.geomspace(0.1, 1_000, 500)
"""How many times as many answers are tried."""
_FIRST_GUESS = 0.7
"""Answers for a precision of 1, before there is evidence. With no model it is at most 0.96."""


@dataclass(frozen=True)
class Complaints:
    """The share of the reviews that are negative about one aspect."""

    counted: float
    share: Share | None


@dataclass(frozen=True)
class Headway:
    classes: list[str]
    reviews: int
    """Those that have a text."""
    answered: int
    checked: int
    """How many of the answers are in the random sample."""
    skipped: int
    """How many reviews of the random sample have no answer."""
    waiting: int
    """How many others lack an answer."""
    counted: list[float]
    """Each class's share of the model's guesses."""
    shares: list[Share] | None
    accuracy: Share | None
    aspects: dict[str, Complaints]
    precision: float
    """How far either side of each share its interval may reach, for the person to be content."""
    needed: int
    """About how many more random answers that takes, if the skipped ones get answers too."""

    @property
    def reach(self) -> float:
        """Half the width of the widest interval."""
        complaints = ([each.share] if each.share else None for each in self.aspects.values())
        return max(map(_reach, [self.shares, *complaints]))

    @property
    def can_stop(self) -> bool:
        return self.reach <= self.precision or not (self.waiting or self.skipped)


def measure(learned: Learned, precision: float) -> Headway:
    standing, overall = learned.standing, learned.overall
    predicted, sample = overall.predicted, overall.sample
    known, aspects = learned.known[standing.has_text], learned.of_aspects
    samples = [sample, *(each.sample for each in aspects.values())]

    def counted(answered: Answered) -> list[float]:
        counts = np.bincount(answered.predicted[known], minlength=len(answered.classes))
        return (counts / counts.sum()).tolist()

    complaints = {
        name: Complaints(counted(each)[0], next(iter(shares_in(each.sample) or ()), None))
        for name, each in aspects.items()
    }
    return Headway(
        classes=overall.classes,
        reviews=len(predicted),
        answered=int(standing.answered.sum()),
        checked=int(sample.checked.sum()),
        skipped=int(np.any([each.drawn & ~each.checked for each in samples], axis=0).sum()),
        waiting=int(np.any([~each.drawn & (each.truth == UNCHECKED) for each in samples], 0).sum()),
        counted=counted(overall),
        shares=shares_in(sample),
        accuracy=accuracy_of(sample, predicted),
        aspects=complaints,
        precision=precision,
        needed=max(
            [_needed(sample, precision), *(_needed(each, precision, 1) for each in samples[1:])]
        ),
    )


def _reach(shares: list[Share] | None) -> float:
    return max((each.interval.high - each.interval.low for each in shares or ()), default=2) / 2


def _needed(sample: Sample, precision: float, classes: int | None = None) -> int:
    """It supposes that more answers will be like these, and will even out the strata's chances.

    Only so many of the first `classes` matter.
    """
    answered = replace(sample, drawn=sample.checked)
    if _reach((shares_in(answered) or [])[:classes]) <= precision:
        return 0
    size, wanted = sample.checked.sum(), _FIRST_GUESS / precision**2
    if size >= _FEWEST_TO_JUDGE_BY:
        sums = replace(answered, strata=np.zeros_like(sample.strata)).sums()
        low, high = estimate_shares(np.concatenate([sums * each for each in _TIMES])).intervals()
        wanted = size * min(
            _TIMES[(high - low)[:, :classes].max(axis=1) <= 2 * precision], default=np.inf
        )
    sizes, drawn = np.bincount(sample.strata), np.bincount(sample.strata, sample.drawn)
    lacking = (sizes * min(wanted / sizes.sum(), 1) - drawn).clip(min=0).sum()
    return int(min(max(lacking, 1), (~sample.drawn).sum()))
