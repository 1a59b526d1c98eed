"""From checked sheets to their shares: overall, by group and over time, and what really differs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from itertools import combinations
from pathlib import Path

import numpy as np
import scipy

from twothumbs.core.wording import counted, joined
from twothumbs.labelling.shares.grouping import PERIOD, Calendar, Grouping, Groups, span_name
from twothumbs.labelling.shares.quotes import Quotes, SheetReviews, find_quotes
from twothumbs.labelling.shares.sheets import CheckedReviews, chosen_class
from twothumbs.stats.changes import Scan
from twothumbs.stats.holm import holm
from twothumbs.stats.intervals import Interval
from twothumbs.stats.shares import UNCHECKED, Sample, estimate_shares
from twothumbs.tables.aspects import NOT_MENTIONED
from twothumbs.tables.labels import NO_CLASS_FITS

LEVEL = 0.05
MOST_COMPARED = 12
"""How many of a column's groups are compared and quoted: those with the most rows."""
FEWEST_FOR_A_CHANGE = 10
"""A group with fewer checks is not searched for a change, which would only weaken the others."""
# All the tests share the level, so that their false claims together stay within it.
_PART_FOR_PAIRS = 0.2
_PART_FOR_OTHER_CLASSES = 0.15
_PART_FOR_ASPECTS = 0.4
_MOST_CELLS_AT_ONCE = 50_000


@dataclass(frozen=True)
class Share:
    estimate: float
    interval: Interval


@dataclass(frozen=True)
class Tally:
    """The shares in some reviews."""

    group: dict[str, str]
    """For each column, the value that the reviews have in it."""
    rows: int
    checked: int
    """How many of them are in the random sample, and have a person's answer."""
    counted: list[float]
    """The share of each class among the predictions."""
    corrected: list[Share] | None
    unknown: float
    """The part of the reviews that the checks say nothing about."""

    @property
    def name(self) -> str:
        return " · ".join(value or "(empty)" for value in self.group.values()) or "All"

    def share(self, number: int) -> float:
        """The best figure that there is for a class."""
        return self.corrected[number].estimate if self.corrected else self.counted[number]


@dataclass(frozen=True)
class Contrast:
    """A test of whether a class has the same share in `a` and in `b`."""

    a: Tally
    b: Tally
    number: int
    """The class."""
    p: float
    adjusted_p: float
    """For all the tests that were made, of groups, periods and classes."""

    @property
    def difference(self) -> float:
        return self.b.share(self.number) - self.a.share(self.number)

    @property
    def real(self) -> bool:
        return self.adjusted_p <= LEVEL


@dataclass(frozen=True)
class Change(Contrast):
    """`a` is an earlier span of periods, and `b` a later one."""

    periods: tuple[range, range]
    parts: dict[str, Contrast] = field(default_factory=dict)
    """If it is real, how each aspect's complaints moved between the same spans, the largest move in
    its direction first. They are tested only because it is real, and so at the full level."""

    @property
    def within(self) -> dict[str, str]:
        """The group whose share changed. It is empty for all the reviews."""
        return {name: value for name, value in self.a.group.items() if name != PERIOD}

    def is_reversed_by(self, later: "Change") -> bool:
        """Whether the two make a peak, or a dip."""
        reached, left = self.periods[1], later.periods[0]
        same = (self.within, self.number) == (later.within, later.number)
        meet = max(reached.start, left.start) < min(reached.stop, left.stop)
        return same and meet and self.real and self.difference * later.difference < 0


@dataclass(frozen=True)
class Breakdown:
    """The reviews, divided by one column or several."""

    columns: list[str]
    tallies: list[Tally]
    contrasts: list[Contrast] = field(default_factory=list)


@dataclass(frozen=True)
class Timeline:
    period: str
    """Such as "month"."""
    starts: dict[str, date]
    """Each period's first day, by its name."""
    tallies: list[Tally]
    changes: list[Change]
    """For all the reviews and then each group: its real changes, or else its nearest to one."""


@dataclass(frozen=True)
class Shares:
    places: list[str]
    """The files that were read."""
    classes: list[str]
    chosen: int
    """The class that the tests and the page dwell on."""
    whole: Tally
    drawn: int
    """How many reviews are in the random sample, checked or not."""
    judged: int
    """How many checked reviews can judge the model, which did not train on them."""
    right: int
    """On how many of those it agreed with the person."""
    accuracy: Share | None
    """The model's, on all the reviews."""
    by_column: list[Breakdown]
    timeline: Timeline | None
    crossed: Breakdown | None
    """By all the columns and the period together, if there are several."""
    quotes: list[Quotes]
    reviews: SheetReviews | None = field(compare=False)
    notes: list[str]
    of_project: bool
    aspects: dict[str, "Shares"] = field(default_factory=dict)
    """The most complained of comes first. The chosen class of each is that of a complaint."""
    aspect: str | None = None
    """The one that these are the shares of."""

    @property
    def source(self) -> str:
        return joined(Path(place).name for place in self.places)

    @property
    def label(self) -> str:
        return self.classes[self.chosen]

    @property
    def tallies(self) -> list[Tally]:
        parts = [*self.by_column, self.timeline, self.crossed]
        return [self.whole, *(tally for part in parts if part for tally in part.tallies)]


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
        changes = _changes(reviews, chosen, calendar, inside, for_changes)
        tallies = _tallies(reviews, calendar.groups)
        timeline = Timeline(calendar.period, calendar.starts, tallies, changes)
    if grouping.crossed:
        crossed = Breakdown(list(grouping.crossed[0][0]), _tallies(reviews, grouping.crossed))
    return Shares(
        places=reviews.places,
        classes=reviews.classes,
        chosen=chosen,
        whole=_tallies(reviews, [({}, np.arange(len(judged)))])[0],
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


def largest(tallies: Sequence[Tally], count: int) -> list[Tally]:
    return sorted(tallies, key=lambda tally: -tally.rows)[:count]


def _largest_groups(groups: Groups) -> Groups:
    return sorted(groups, key=lambda group: -len(group[1]))[:MOST_COMPARED]


def _sums(reviews: CheckedReviews, groups: Groups) -> np.ndarray:
    sets = np.repeat(np.arange(len(groups)), [len(rows) for _, rows in groups])
    return reviews.sample.sums(sets, np.concatenate([rows for _, rows in groups]))


def _tallies(reviews: CheckedReviews, groups: Groups) -> list[Tally]:
    sample, tallies = reviews.sample, []
    step = _MOST_CELLS_AT_ONCE // sample.stratum_count + 1
    for some in (groups[start : start + step] for start in range(0, len(groups), step)):
        found = estimate_shares(_sums(reviews, some))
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


def _breakdown(
    reviews: CheckedReviews, chosen: int, name: str, groups: Groups, part: float
) -> Breakdown:
    """Every pair of the largest groups is tested, at this part of the level."""
    tested = [each for each in _largest_groups(groups) if reviews.sample.checked[each[1]].any()]
    contrasts = []
    if part and (pairs := list(combinations(range(len(tested)), 2))):
        z = estimate_shares(_sums(reviews, tested)).difference_z(*np.transpose(pairs))[:, chosen]
        p_values, tallies = (2 * scipy.special.ndtr(-abs(z))).tolist(), _tallies(reviews, tested)
        contrasts = [
            Contrast(tallies[a], tallies[b], chosen, p, min(adjusted / part, 1))
            for (a, b), p, adjusted in zip(pairs, p_values, holm(p_values), strict=True)
        ]
    return Breakdown([name], _tallies(reviews, groups), contrasts)


def _changes(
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
            a, b = _tallies(reviews, spans := [during(test.earlier), during(test.later)])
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
        a, b = _tallies(own, spans)
        if a.corrected and b.corrected:
            z = estimate_shares(_sums(own, spans)).difference_z(np.array([0]), np.array([1]))
            found[name] = Contrast(
                a, b, chosen, 2 * float(scipy.special.ndtr(-abs(z[0, chosen]))), 1
            )
    adjusted = zip(found.items(), holm([each.p for each in found.values()]), strict=True)
    parts = [(name, replace(each, adjusted_p=p)) for (name, each), p in adjusted]
    return dict(sorted(parts, key=lambda part: -direction * part[1].difference))
