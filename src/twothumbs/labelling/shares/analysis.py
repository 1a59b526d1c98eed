"""From checked sheets to their shares, and the part of the level that each kind of test gets."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import scipy

from twothumbs.core.wording import counted
from twothumbs.labelling.shares.checked import CheckedReviews, chosen_class
from twothumbs.labelling.shares.findings import MOST_COMPARED, Breakdown, Contrast, Shares, Timeline
from twothumbs.labelling.shares.grouping import Grouping, Groups
from twothumbs.labelling.shares.over_time import find_changes
from twothumbs.labelling.shares.quotes import find_quotes
from twothumbs.labelling.shares.tallies import accuracy_of, sums_of, tallies_of
from twothumbs.stats.holm import holm
from twothumbs.stats.shares import UNCHECKED, estimate_shares

# All the tests share the level, so that their false claims together stay within it.
_PART_FOR_PAIRS = 0.2
_PART_FOR_ASPECTS = 0.4


def analyse_shares(
    reviews: CheckedReviews, grouping: Grouping, label: str | None = None, with_quotes: bool = True
) -> Shares:
    sample, notes = reviews.sample, [*reviews.notes, *grouping.notes]
    chosen = chosen_class(reviews.classes, label)
    if outside := int(((sample.truth != UNCHECKED) & ~sample.drawn).sum()):
        notes.append(
            f"The shares do not use the labels of {counted(outside, 'checked row')} outside the "
            "random sample, which could bias them."
        )
    judged = sample.checked & ~np.isnan(sample.guesses[:, 0])
    if seen := int((sample.checked & ~judged).sum()):
        notes.append(
            f"The model trained on {seen:,} of the checked rows. Their checks are used, and its "
            "answers for them are not."
        )
    groups, aspects = grouping.by_column, reviews.aspects
    own = 1 - _PART_FOR_ASPECTS if aspects and grouping.calendar else 1
    for_pairs = own * (_PART_FOR_PAIRS if grouping.calendar else 1) if groups else 0
    quoted = [group for each in groups.values() for group in _largest_groups(each)]
    quotes, read = (
        find_quotes(reviews, chosen, grouping, quoted, notes) if with_quotes else ([], None)
    )
    found = _shares(reviews, grouping, chosen, for_pairs, own - for_pairs)
    of_aspects = [
        replace(
            _shares(
                reviews.asked(each),
                grouping,
                chosen_class(each.classes),
                0,
                (1 - own) / len(aspects),
            ),
            reviews=read,
            aspect=name,
        )
        for name, each in aspects.items()
    ]
    ranked = sorted(of_aspects, key=lambda each: -each.whole.share(each.chosen))
    return replace(
        found,
        quotes=quotes,
        reviews=read,
        notes=list(dict.fromkeys(notes)),
        aspects={each.aspect or "": each for each in ranked},
    )


def _shares(
    reviews: CheckedReviews, grouping: Grouping, chosen: int, for_pairs: float, for_changes: float
) -> Shares:
    """The pairs of groups, and the changes over time, are tested at these parts of the level."""
    sample, groups, timeline, crossed = reviews.sample, grouping.by_column, None, None
    judged = sample.checked & ~np.isnan(sample.guesses[:, 0])
    if calendar := grouping.calendar:
        inside = [group for each in groups.values() for group in each]
        changes = find_changes(reviews, chosen, calendar, inside, for_changes)
        tallies = tallies_of(reviews, calendar.groups)
        timeline = Timeline(calendar.period, calendar.starts, tallies, changes)
    if grouping.crossed:
        crossed = Breakdown(list(grouping.crossed[0][0]), tallies_of(reviews, grouping.crossed))
    return Shares(
        places=reviews.places,
        classes=reviews.classes,
        chosen=chosen,
        whole=tallies_of(reviews, [({}, np.arange(len(judged)))])[0],
        drawn=int(sample.drawn.sum()),
        judged=int(judged.sum()),
        right=int((sample.truth == reviews.predicted)[judged].sum()),
        accuracy=accuracy_of(sample, reviews.predicted),
        by_column=[
            _breakdown(reviews, chosen, name, each, for_pairs / len(groups))
            for name, each in groups.items()
        ],
        timeline=timeline,
        crossed=crossed,
        quotes=[],
        reviews=None,
        notes=[],
        of_project=reviews.of_project,
    )


def _largest_groups(groups: Groups) -> Groups:
    return sorted(groups, key=lambda group: -len(group[1]))[:MOST_COMPARED]


def _breakdown(
    reviews: CheckedReviews, chosen: int, name: str, groups: Groups, part: float
) -> Breakdown:
    """Every pair of the largest groups is tested, at this part of the level."""
    tested = [each for each in _largest_groups(groups) if reviews.sample.checked[each[1]].any()]
    contrasts = []
    if part and (pairs := list(combinations(range(len(tested)), 2))):
        z = estimate_shares(sums_of(reviews, tested)).difference_z(*np.transpose(pairs))[:, chosen]
        p_values, tallies = (2 * scipy.special.ndtr(-abs(z))).tolist(), tallies_of(reviews, tested)
        contrasts = [
            Contrast(tallies[a], tallies[b], chosen, p, min(adjusted / part, 1))
            for (a, b), p, adjusted in zip(pairs, p_values, holm(p_values), strict=True)
        ]
    return Breakdown([name], tallies_of(reviews, groups), contrasts)
