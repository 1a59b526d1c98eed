"""Each class's share of some reviews, corrected by a person's checks."""

from dataclasses import replace

import numpy as np

from twothumbs.labelling.shares.checked import CheckedReviews
from twothumbs.labelling.shares.findings import LEVEL, Share, Tally
from twothumbs.labelling.shares.grouping import Groups
from twothumbs.stats.intervals import Interval
from twothumbs.stats.shares import UNCHECKED, Sample, estimate_shares

_MOST_CELLS_AT_ONCE = 50_000


def shares_in(sample: Sample) -> list[Share] | None:
    """Each class's share of all the items, if any is checked."""
    if not sample.checked.any():
        return None
    found = estimate_shares(sample.sums())
    figures = np.stack([found.share, *found.intervals(LEVEL)], axis=-1)[0].tolist()
    return [Share(share, Interval(*ends)) for share, *ends in figures]


def accuracy_of(sample: Sample, predicted: np.ndarray) -> Share | None:
    """The share that a model gets right, from the checked items that it did not train on."""
    is_right = np.where(sample.truth == UNCHECKED, UNCHECKED, sample.truth == predicted)
    drawn, no_guesses = (
        sample.drawn & ~np.isnan(sample.guesses[:, 0]),
        np.zeros((len(predicted), 2)),
    )
    found = shares_in(replace(sample, guesses=no_guesses, truth=is_right, drawn=drawn))
    return found[1] if found else None


def sums_of(reviews: CheckedReviews, groups: Groups) -> np.ndarray:
    sets = np.repeat(np.arange(len(groups)), [len(rows) for _, rows in groups])
    return reviews.sample.sums(sets, np.concatenate([rows for _, rows in groups]))


def tallies_of(reviews: CheckedReviews, groups: Groups) -> list[Tally]:
    sample, tallies = reviews.sample, []
    step = _MOST_CELLS_AT_ONCE // sample.stratum_count + 1
    for some in (groups[start : start + step] for start in range(0, len(groups), step)):
        found = estimate_shares(sums_of(reviews, some))
        figures = np.stack([found.share, *found.intervals(LEVEL)], axis=-1).tolist()
        unknown = (found.most.share - found.least.share).max(axis=1).tolist()
        for (group, rows), own, part in zip(some, figures, unknown, strict=True):
            counts = np.bincount(reviews.predicted[rows], sample.counts[rows], len(own))
            checked, size = int(sample.checked[rows].sum()), counts.sum()
            shares = [Share(share, Interval(*ends)) for share, *ends in own] if checked else None
            tallies.append(
                Tally(group, round(size), checked, (counts / size).tolist(), shares, part)
            )
    return tallies
