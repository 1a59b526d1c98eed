"""The kinds of chart, as SVG. They read in grey as well as in colour."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import cycle, groupby

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, MaxNLocator

from twothumbs.report.escaping import one_line
from twothumbs.stats.intervals import Interval

# Okabe and Ito's palette, for the colour-blind.
_COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"]
_MARKERS = "os^Dv*"
_GREY = "#8a939c"
_STYLE = {
    "font.size": 8.5,
    "text.parse_math": False,
    "text.hinting": "none",
    "svg.fonttype": "none",
    "svg.hashsalt": "twothumbs",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": _GREY,
    "grid.color": "#e6e9ec",
    "lines.linewidth": 1.2,
    "lines.markersize": 4,
    "legend.frameon": False,
}


@dataclass(frozen=True)
class Row:
    label: str
    value: float
    interval: Interval | None
    filled: bool
    group: str = ""
    """Neighbouring rows of one group are joined by a line."""
    others: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Line:
    label: str
    x: list[float]
    y: list[float]
    intervals: list[Interval] = field(default_factory=list)


@dataclass(frozen=True)
class Point:
    number: int
    label: str
    x: float
    value: float
    interval: Interval
    filled: bool


def dot_chart(rows: Sequence[Row], measure: str, stamp: str) -> str:
    """Draw a row for each share, in per cent."""
    labels = [_wrapped(row.label, 40) for row in rows]
    pitch = 0.06 + 0.13 * max(label.count("\n") + 1 for label in labels)
    with _drawing(3.4, pitch * (len(rows) + 0.5)) as axes:
        for group, members in groupby(enumerate(rows), key=lambda member: member[1].group):
            if group:
                places, values = zip(*((at, 100 * row.value) for at, row in members), strict=True)
                axes.plot(values, places, color=_COLOURS[0], linewidth=0.7)
        spans = [(at, row.interval) for at, row in enumerate(rows) if row.interval]
        lows, highs = [100 * i.low for _, i in spans], [100 * i.high for _, i in spans]
        axes.hlines([at for at, _ in spans], lows, highs, color=_GREY, zorder=2)
        others = [(100 * value, at) for at, row in enumerate(rows) for value in row.others]
        axes.plot([x for x, _ in others], [y for _, y in others], "|", color=_GREY, markersize=6)
        faces = [_COLOURS[0] if row.filled else "white" for row in rows]
        dots = [100 * row.value for row in rows]
        axes.scatter(dots, range(len(rows)), 26, faces, edgecolors=_COLOURS[0], zorder=3)
        axes.set_yticks(range(len(rows)), labels)
        axes.set(xlabel=measure, ylim=(len(rows) - 0.3, -0.7))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        return _svg(axes, stamp)


def line_chart(
    lines: Sequence[Line], x_label: str, y_label: str, stamp: str, diagonal: bool = False
) -> str:
    with _drawing(3.6, 2.1) as axes:
        handles = []
        for line, colour, marker in zip(lines, cycle(_COLOURS), cycle(_MARKERS)):
            every = max(1, len(line.x) // 12)
            handles += axes.plot(line.x, line.y, color=colour, marker=marker, markevery=every)
            if line.intervals:
                lows, highs = zip(*((i.low, i.high) for i in line.intervals), strict=True)
                axes.fill_between(line.x, lows, highs, color=colour, alpha=0.1, linewidth=0)
        if diagonal:
            axes.axline((100, 100), slope=1, color=_GREY, linestyle=":")
        axes.set(xlabel=x_label, ylabel=y_label)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
        axes.grid(axis="y")
        labels = [_wrapped(line.label, 52) for line in lines]
        axes.legend(handles, labels, loc="upper left", bbox_to_anchor=(-0.03, -0.2))
        return _svg(axes, stamp)


def scatter_chart(points: Sequence[Point], x_label: str, y_label: str, stamp: str) -> str:
    """Shares, in per cent, on a logarithmic x. Each has a number, which the legend explains."""
    with _drawing(3.6, 2.3) as axes:
        handles = []
        for point in points:
            ends = [100 * point.interval.low, 100 * point.interval.high]
            axes.plot([point.x] * 2, ends, color=_GREY, linewidth=0.8, zorder=2)
            face, ink = (_COLOURS[0], "white") if point.filled else ("white", _COLOURS[0])
            at = point.x, 100 * point.value
            axes.scatter(*at, 110, face, edgecolors=_COLOURS[0], zorder=3)
            axes.text(
                *at, str(point.number), color=ink, size=6.5, ha="center", va="center_baseline"
            )
            handles += axes.plot([], [], " ")
        axes.set(xlabel=x_label, ylabel=y_label, xscale="log")
        left, right = axes.set_xlim(min(p.x for p in points) / 3, max(p.x for p in points) * 3)
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 3) if right < 1000 * left else (1,)))
        axes.xaxis.set_major_formatter(lambda x, _: f"{x:,.12g}")
        axes.xaxis.set_minor_formatter("")
        axes.grid()
        labels = [f"{point.number}  {_wrapped(point.label, 28)}" for point in points]
        axes.legend(handles, labels, loc="upper left", bbox_to_anchor=(1, 1), handlelength=0)
        return _svg(axes, stamp)


def rank_chart(ranks: Mapping[str, float], runs: Sequence[tuple[int, int]]) -> str:
    """Draw mean ranks, the best first. A bar beside them joins the places of each run."""
    labels, values = [_wrapped(name, 40) for name in ranks], list(ranks.values())
    pitch = 0.09 + 0.13 * max(label.count("\n") + 1 for label in labels)
    count, step = len(ranks), 0.035 * len(ranks)
    with _drawing(3.4, pitch * (count + 0.5)) as axes:
        axes.hlines(range(count), 1, values, color=_GREY, linewidth=0.7)
        axes.scatter(values, range(count), 26, _COLOURS[0], zorder=3)
        for at, (first, last) in enumerate(runs, start=1):
            axes.vlines(count + at * step, first - 0.2, last + 0.2, _COLOURS[-1], linewidth=2.5)
        axes.set_yticks(range(count), labels)
        axes.set_xticks(range(1, count + 1, -(-count // 10)))
        right = count + (len(runs) + 1) * step
        axes.set(xlabel="Mean rank", xlim=(1 - step, right), ylim=(count - 0.3, -0.7))
        axes.tick_params(axis="y", length=0)
        axes.grid(axis="x")
        return _svg(axes, "")


@contextmanager
def _drawing(width: float, height: float) -> Iterator[Axes]:
    """Give axes of this size in inches, whatever the user's own style. Labels lie outside them."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        # Text stays text in the SVG, so its reader's fonts supply what these lack.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield Figure(figsize=(width, height)).add_axes((0, 0, 1, 1))


def _svg(axes: Axes, stamp: str) -> str:
    axes.set_title(stamp, loc="right", y=1, fontsize=7, color="#59636e")
    figure, text = axes.get_figure(root=True), io.StringIO()
    assert figure
    unsigned = dict.fromkeys(["Creator", "Date", "Format", "Type"])
    box = figure.get_tightbbox().padded(0.08)
    figure.savefig(text, format="svg", bbox_inches=box, metadata=unsigned)
    return text.getvalue()


def _wrapped(label: str, width: int) -> str:
    return textwrap.fill(one_line(label), width, max_lines=3, placeholder="…")
