"""A drawn chart, and the plot of intervals that a page sets itself, so that it fits any width."""

import math
import re
import textwrap
from dataclasses import dataclass, field, replace
from functools import cached_property

from rich.cells import cell_len

from twothumbs.report.escaping import one_line
from twothumbs.report.formats import PERCENTAGES, Scale
from twothumbs.stats.intervals import Interval

INK, SOFT, GREY, GRID, PAPER = "#1f2933", "#59636e", "#8a939c", "#e6e9ec", "#ffffff"
# Okabe and Ito's palette, for the colour-blind.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK]

_IN_THE_DARK = {
    INK: "#e6eaef",
    SOFT: "#a3aeba",
    GRID: "#2c343e",
    PAPER: "#12161b",
    "#0072b2": "#6cb8ee",
    "#d55e00": "#f5924a",
    "#009e73": "#3cc79f",
    "#56b4e9": "#f0e442",
}
_TAG, _COLOUR = re.compile("<[^>]*>"), re.compile("|".join(_IN_THE_DARK))


@dataclass(frozen=True)
class Figure:
    name: str
    caption: str
    svg: str

    @property
    def dark_svg(self) -> str:
        """The same chart for a dark page. A label that spells a colour stays as it is.

        >>> Figure("", "", '<text fill="#ffffff">#ffffff</text>').dark_svg
        '<text fill="#12161b">#ffffff</text>'
        """
        return _TAG.sub(lambda tag: _COLOUR.sub(lambda c: _IN_THE_DARK[c[0]], tag[0]), self.svg)


_PALETTE = {"INK": INK, "SOFT": SOFT, "GREY": GREY, "GRID": GRID, "PAPER": PAPER, "DOT": COLOURS[0]}
_MOST_STEPS = 5


@dataclass(frozen=True)
class PlotRow:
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
    link: str = ""
    """Where the row leads on a page."""


@dataclass(frozen=True)
class IntervalPlot:
    caption: str
    measure: str
    rows: list[PlotRow]
    scale: Scale = PERCENTAGES
    far_off: int = 0
    """How many of the last rows a page leaves off the axis, which they would crowd."""
    covers: tuple[float, ...] = ()
    """Values that the axis has whatever is drawn, so that it stays still as the rows change."""

    @cached_property
    def ticks(self) -> list[float]:
        """Round values that span all that is drawn.

        >>> IntervalPlot("", "", [PlotRow("svm", 0.88, Interval(0.825, 0.931))]).ticks
        [0.8, 0.85, 0.9, 0.95]
        """
        rows = self.rows[: len(self.rows) - self.far_off]
        ends = [end for r in rows if r.interval for end in (r.interval.low, r.interval.high)]
        values = [*ends, *self.covers] + [
            value for row in rows for value in (row.value, *row.others)
        ]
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

    def drawn(self, name: str, stamp: str = "") -> Figure:
        """As a file of its own, for a paper."""
        from twothumbs.report.templating import fill

        labels = [wrapped(row.label, 40).split("\n") for row in self.rows]
        longest = max(cell_len(line) for lines in labels for line in lines)
        svg = fill(
            "intervals.svg",
            plot=replace(self, far_off=0),
            labels=labels,
            longest=longest,
            stamp=stamp,
            palette=_PALETTE,
        )
        return Figure(name, self.caption, svg)


def wrapped(label: str, width: int) -> str:
    return textwrap.fill(one_line(label), width, max_lines=3, placeholder="…")
