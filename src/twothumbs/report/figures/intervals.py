"""Values with their intervals, on one axis. A page sets this itself, so that it fits any width."""

import math
import textwrap
from dataclasses import dataclass, field, replace
from functools import cached_property

from rich.cells import cell_len

from twothumbs.report.escaping import one_line
from twothumbs.report.figures import figure
from twothumbs.report.formats import PERCENTAGES, Scale
from twothumbs.stats.intervals import Interval

_MOST_STEPS = 5


@dataclass(frozen=True)
class Row:
    label: str
    value: float
    interval: Interval | None
    filled: bool = True
    remark: str = ""
    """A word or two that say what a filled or an open dot means."""
    group: str = ""
    """A rule parts neighbouring rows whose groups differ."""
    others: list[float] = field(default_factory=list)
    """Lesser values, which are drawn as ticks."""


@dataclass(frozen=True)
class IntervalPlot:
    caption: str
    measure: str
    rows: list[Row]
    scale: Scale = PERCENTAGES
    far_below: int = 0
    """How many of the last rows a page leaves off the axis, which they would crowd."""

    @cached_property
    def ticks(self) -> list[float]:
        """Round values that span all that is drawn.

        >>> IntervalPlot("", "", [Row("svm", 0.88, Interval(0.825, 0.931))]).ticks
        [0.8, 0.85, 0.9, 0.95]
        """
        rows = self.rows[: len(self.rows) - self.far_below]
        ends = [end for r in rows if r.interval for end in (r.interval.low, r.interval.high)]
        values = ends + [value for row in rows for value in (row.value, *row.others)]
        low, high = min(values), max(values)
        least = (high - low or 0.05) / _MOST_STEPS
        power = 10 ** math.floor(math.log10(least))
        step = next(each * power for each in (1, 2, 5, 10) if each * power >= least)
        last = math.ceil(round(high / step, 9))
        first = min(math.floor(round(low / step, 9)), last - 1)
        return [float(f"{at * step:.12g}") for at in range(first, last + 1)]

    def place(self, value: float) -> float:
        """How far along the axis a value lies, in per cent."""
        return round(100 * (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]), 2)

    def drawn(self, name: str, stamp: str = "") -> figure.Figure:
        """As a file of its own, for a paper."""
        from twothumbs.report.templating import fill

        labels = [wrapped(row.label, 40).split("\n") for row in self.rows]
        longest = max(cell_len(line) for lines in labels for line in lines)
        svg = fill(
            "intervals.svg",
            plot=replace(self, far_below=0),
            labels=labels,
            longest=longest,
            stamp=stamp,
            palette=figure,
        )
        return figure.Figure(name, self.caption, svg)


def wrapped(label: str, width: int) -> str:
    return textwrap.fill(one_line(label), width, max_lines=3, placeholder="…")
