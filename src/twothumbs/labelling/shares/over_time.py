"""Changes in a share over time, and the aspects that lie behind them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import scipy

from twothumbs.labelling.shares.checked import CheckedReviews, chosen_class
from twothumbs.labelling.shares.findings import LEVEL, Change, Contrast
from twothumbs.labelling.shares.grouping import PERIOD, Calendar, Groups, span_name
from twothumbs.labelling.shares.tallies import sums_of, tallies_of
from twothumbs.stats.changes import Scan
from twothumbs.stats.holm import holm
from twothumbs.stats.shares import estimate_shares
from twothumbs.tables.aspects import NOT_MENTIONED
from twothumbs.tables.labels import NO_CLASS_FITS

FEWEST_FOR_A_CHANGE = 10
"""A group with fewer checks is not searched for a change, which would only weaken the others."""
_PART_FOR_OTHER_CLASSES = 0.15


def find_changes(
    reviews: CheckedReviews, chosen: int, calendar: Calendar, groups: Groups, part: float
) -> list[Change]:
    """Half of this part of the level goes to all the reviews, and the groups share the other."""
    times, checked = calendar.times, reviews.sample.checked

    def searched(some: Groups, fewest: int) -> Groups:
        dated = [(group, rows[times[rows] >= 0]) for group, rows in some]
        return [
            (group, rows)
            for group, rows in dated
            if len(when := times[rows[checked[rows]]]) >= fewest and np.ptp(when)
        ]

    whole = searched([({}, np.arange(len(times)))], 1)
    groups = searched(groups, FEWEST_FOR_A_CHANGE)
    return [
        change
        for series, own in ((whole, part / 2 if groups else part), (groups, part / 2))
        for group, rows in series
        for change in _changes_in(reviews, chosen, calendar, group, rows, own / len(series))
    ]


def _changes_in(
    reviews: CheckedReviews,
    chosen: int,
    calendar: Calendar,
    group: dict[str, str],
    rows: np.ndarray,
    part: float,
) -> Iterator[Change]:
    """The chosen class's changes. Only where it has none are those of other classes news."""
    sample, names, times = reviews.sample, list(calendar.starts), calendar.times[rows]
    scan = Scan(sample.sums(times, rows), np.bincount(times, sample.checked[rows]))
    others = [
        n for n, label in enumerate(reviews.classes) if n != chosen and label != NO_CLASS_FITS
    ]
    parts = {chosen: part}
    if len(reviews.classes) > 2 and others and reviews.classes[-1] != NOT_MENTIONED:
        parts[chosen] *= 1 - _PART_FOR_OTHER_CLASSES
        parts |= dict.fromkeys(others, part * _PART_FOR_OTHER_CLASSES / len(others))

    def during(span: range) -> tuple[dict[str, str], np.ndarray]:
        inside = (span.start <= times) & (times < span.stop)
        named = span_name(names[times[inside].min() : times[inside].max() + 1])
        return {**group, PERIOD: named}, rows[inside]

    for number, own in parts.items():
        tests = scan.changes(number, LEVEL * own)
        real = tests[0].adjusted_p <= LEVEL * own
        for test in tests if real or number == chosen else ():
            a, b = tallies_of(reviews, spans := [during(test.earlier), during(test.later)])
            adjusted = min(test.adjusted_p / own, 1)
            behind = _parts(reviews, spans, test.z) if real and number == chosen else {}
            yield Change(a, b, number, test.p, adjusted, (test.earlier, test.later), behind)
        if real and number == chosen:
            return


def _parts(reviews: CheckedReviews, spans: Groups, direction: float) -> dict[str, Contrast]:
    """Each aspect's complaints in two spans, where both have checks of it."""
    found = {}
    for name, each in reviews.aspects.items():
        own, chosen = reviews.asked(each), chosen_class(each.classes)
        a, b = tallies_of(own, spans)
        if a.corrected and b.corrected:
            z = estimate_shares(sums_of(own, spans)).difference_z(np.array([0]), np.array([1]))
            found[name] = Contrast(
                a, b, chosen, 2 * float(scipy.special.ndtr(-abs(z[0, chosen]))), 1
            )
    adjusted = zip(found.items(), holm([each.p for each in found.values()]), strict=True)
    parts = [(name, replace(each, adjusted_p=p)) for (name, each), p in adjusted]
    return dict(sorted(parts, key=lambda part: -direction * part[1].difference))
