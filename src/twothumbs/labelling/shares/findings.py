"""What an analysis of shares finds: overall, by group and over time, and what really differs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from twothumbs.core.wording import joined
from twothumbs.labelling.shares.grouping import PERIOD
from twothumbs.labelling.shares.quotes import Quotes, SheetReviews
from twothumbs.stats.intervals import Interval

LEVEL = 0.05
MOST_COMPARED = 12
"""How many of a column's groups are compared and quoted: those with the most rows."""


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


def largest(tallies: Sequence[Tally], count: int) -> list[Tally]:
    return sorted(tallies, key=lambda tally: -tally.rows)[:count]
