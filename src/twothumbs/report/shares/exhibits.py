"""Shares as tables and pictures."""

from collections.abc import Sequence
from dataclasses import replace

from twothumbs.core.wording import percent, quoted
from twothumbs.labelling.shares.findings import (
    MOST_COMPARED,
    Change,
    Contrast,
    Share,
    Shares,
    Tally,
    Timeline,
    largest,
)
from twothumbs.labelling.shares.grouping import PERIOD
from twothumbs.labelling.shares.quotes import Quotes
from twothumbs.report.figures.figure import Figure, IntervalPlot, PlotRow
from twothumbs.report.formats import capitalised, p_value, signed, span
from twothumbs.report.shares.explored import IN_SAMPLE, link, of_class, span_link
from twothumbs.report.tables.table import ReportColumn, ReportTable, filled
from twothumbs.stats.intervals import Interval
from twothumbs.tables.labels import IN_FULL, NO_CLASS_FITS, canonical_label

_UNCORRECTED = "uncorrected"
_KEY = "A dot is the corrected share, a bar its 95% interval, and a tick the counted share."
_MOST_TICKS = 4


def class_name(shares: Shares, number: int | None = None) -> str:
    """A class as it stands in a sentence. By default it is the chosen one."""
    return in_a_sentence(shares.classes[shares.chosen if number is None else number])


def those_reviews(shares: Shares) -> str:
    """The reviews of the chosen class, to follow "the share of"."""
    if shares.aspect is None:
        return f"{class_name(shares)} reviews"
    return f"reviews that {verb_for(shares)} {quoted(shares.aspect)}"


def verb_for(*aspects: Shares) -> str:
    """A tag has no polarity, and so is no complaint."""
    return "complain of" if any(canonical_label(a.label) == "neg" for a in aspects) else "mention"


def in_a_sentence(label: str) -> str:
    if label == NO_CLASS_FITS:
        return "unanswered"
    word = IN_FULL.get(label.casefold(), label.casefold())
    return word if word in IN_FULL.values() else quoted(label)


def chosen_share(shares: Shares, tally: Tally) -> Share | None:
    return tally.corrected[shares.chosen] if tally.corrected else None


def quoted_group(shares: Shares, quotes: Quotes) -> str:
    if not quotes.group:
        return "All reviews"
    ((column, value),) = quotes.group.items()
    return (f"{column}: " if shares.by_column[1:] else "") + (value or "(empty)")


def word_links(shares: Shares, quotes: Quotes) -> list[str]:
    own = of_class(shares, shares.chosen)
    return [link(shares, quotes.group, **own, word=f"word: {word}") for word, _ in quotes.words]


def classes_table(shares: Shares) -> ReportTable:
    whole = shares.whole
    columns = [
        ReportColumn("Class", class_titles(shares.classes), "words"),
        *figures(shares, [(whole, number) for number in range(len(shares.classes))]),
    ]
    return ReportTable("classes", f"Each class’s share of all {whole.rows:,} reviews", columns)


def groups_table(shares: Shares, tallies: Sequence[Tally], by: str, most: int) -> ReportTable:
    """Of more than `most` groups, it keeps the largest, in their order."""
    kept = set(map(id, largest(tallies, most)))
    shown = [tally for tally in tallies if id(tally) in kept]
    wholes = [link(shares, tally.group) for tally in shown]
    checks = [link(shares, tally.group, **IN_SAMPLE) if tally.checked else "" for tally in shown]
    checks = [] if shares.aspect else checks  # It may be newer than some of the sample.
    columns = [
        ReportColumn(capitalised(by), [tally.name for tally in shown], "words"),
        ReportColumn("Reviews", [f"{tally.rows:,}" for tally in shown], "detail", wholes),
        ReportColumn("Checked", [f"{tally.checked:,}" for tally in shown], "detail", checks),
        *figures(shares, [(tally, shares.chosen) for tally in shown]),
    ]
    cut = f"These are the {most:,} largest of {len(tallies):,}. --json and shares.csv have all."
    caption = f"The share of {those_reviews(shares)}, by {by}"
    return ReportTable("groups", caption, columns, [cut] if len(tallies) > most else [])


def contrasts_table(shares: Shares, contrasts: Sequence[Contrast]) -> ReportTable:
    names = [(each.a.name, each.b.name) for each in contrasts]
    caption = f"Differences in the share of {class_name(shares)} reviews"
    return ReportTable("contrasts", caption, filled(*_tested(shares, contrasts, names)))


def changes_table(shares: Shares, changes: Sequence[Change]) -> ReportTable:
    def subject(change: Change) -> str:
        group = " · ".join(value or "(empty)" for value in change.within.values()) or "All"
        if change.number == shares.chosen:
            return group
        return f"{group}: {class_name(shares, change.number)}"

    names = [(each.a.group[PERIOD], each.b.group[PERIOD]) for each in changes]
    subjects = ReportColumn("Reviews", list(map(subject, changes)), "words")
    caption = "Each real change, or else the move that came nearest to one"
    return ReportTable("changes", caption, filled(subjects, *_tested(shares, changes, names)))


def classes_plot(shares: Shares) -> IntervalPlot:
    rows = [
        plot_row(shares, label, shares.whole, number)
        for number, label in enumerate(class_titles(shares.classes))
    ]
    return IntervalPlot(shares_caption(rows), "Share of the reviews", rows)


def groups_plot(shares: Shares, tallies: Sequence[Tally], most: int) -> IntervalPlot:
    """All the reviews, and then the largest groups, the highest share first."""
    groups = [
        plot_row(shares, each.name, each, shares.chosen, "groups")
        for each in largest(tallies, most)
    ]
    rows = [
        plot_row(shares, "All", shares.whole, shares.chosen),
        *sorted(groups, key=lambda row: -row.value),
    ]
    cut = f" These are the {most} largest of {len(tallies):,} groups." if tallies[most:] else ""
    return IntervalPlot(shares_caption(rows) + cut, f"Share of {those_reviews(shares)}", rows)


def time_chart(shares: Shares, timeline: Timeline) -> Figure | None:
    return _through_time(shares, timeline, timeline.tallies, "All reviews", None)


def group_time_charts(shares: Shares, timeline: Timeline) -> dict[str, Figure]:
    """The largest groups, all on one scale. Groups of several columns are left to their table."""
    if not shares.crossed or shares.by_column[1:]:
        return {}
    (column,), charts = shares.by_column[0].columns, {}
    for group in largest(shares.by_column[0].tallies, MOST_COMPARED):
        own = [each for each in shares.crossed.tallies if each.group[column] == group.group[column]]
        if chart := _through_time(shares, timeline, own, group.name, (-3, 103)):
            charts[group.name] = chart
    return charts


def _through_time(
    shares: Shares,
    timeline: Timeline,
    tallies: Sequence[Tally],
    subject: str,
    limits: tuple[float, float] | None,
) -> Figure | None:
    """None if the reviews are all of one period."""
    from twothumbs.report.figures.charts import Line, line_chart

    if len(tallies) < 2:
        return None
    days = {name: float(start.toordinal()) for name, start in timeline.starts.items()}
    places = [days[tally.group[PERIOD]] for tally in tallies]
    found = zip(places, (chosen_share(shares, tally) for tally in tallies), strict=True)
    known = {place: share for place, share in found if share}
    bands = [Interval(100 * s.interval.low, 100 * s.interval.high) for s in known.values()]
    corrected = Line("Corrected", list(known), [100 * s.estimate for s in known.values()], bands)
    counted = Line("Counted", places, [100 * tally.counted[shares.chosen] for tally in tallies])
    names = list(days)
    ticks = {days[name]: name for name in names[:: -(-len(names) // _MOST_TICKS)]}
    measure = f"{'Reviews' if shares.aspect else capitalised(class_name(shares))} (%)"
    lines = [corrected, counted] if known else [counted]
    svg = line_chart(lines, "", measure, x_ticks=ticks, y_limits=limits)
    band = "The band is the 95% interval." if known else "The counts are uncorrected."
    return Figure("time", f"{subject}, by {timeline.period}. {band}", svg)


def plot_row(shares: Shares, label: str, tally: Tally, number: int, group: str = "") -> PlotRow:
    row = share_row(
        label, tally.counted[number], tally.corrected[number] if tally.corrected else None
    )
    return replace(row, group=group, link=span_link(shares, tally, number))


def share_row(label: str, counted: float, corrected: Share | None) -> PlotRow:
    if not corrected:
        return PlotRow(label, counted, None, False, _UNCORRECTED)
    return PlotRow(label, corrected.estimate, corrected.interval, others=[counted])


def shares_caption(rows: list[PlotRow]) -> str:
    bare = "An open dot is only a count, since none of its reviews was checked."
    keys = {True: _KEY, False: bare}
    return " ".join(text for filled, text in keys.items() if any(r.filled == filled for r in rows))


def _tested(
    shares: Shares, contrasts: Sequence[Contrast], names: Sequence[tuple[str, str]]
) -> list[ReportColumn]:
    def side(heading: str, at: int) -> ReportColumn:
        sides = [((each.a, each.b)[at], each.number) for each in contrasts]
        figures = [percent(tally.share(number)) for tally, number in sides]
        cells = [f"{own[at]} ({figure})" for own, figure in zip(names, figures, strict=True)]
        return ReportColumn(heading, cells, "words", [span_link(shares, *each) for each in sides])

    return [
        side("From", 0),
        side("To", 1),
        ReportColumn("Difference (points)", [signed(each.difference) for each in contrasts]),
        ReportColumn("Real?", ["yes" if c.real else "cannot tell" for c in contrasts], "words"),
        ReportColumn("Adjusted p", [p_value(each.adjusted_p) for each in contrasts], "detail"),
    ]


def class_titles(classes: Sequence[str]) -> list[str]:
    return ["? (no answer)" if label == NO_CLASS_FITS else label for label in classes]


def figures(shares: Shares, cells: Sequence[tuple[Tally, int]]) -> list[ReportColumn]:
    """For each of some groups, the figures of one class."""
    counted = [percent(tally.counted[number]) for tally, number in cells]
    corrected = [tally.corrected[number] if tally.corrected else None for tally, number in cells]
    estimates = [percent(each.estimate) if each else _UNCORRECTED for each in corrected]
    called = [link(shares, tally.group, called=shares.classes[number]) for tally, number in cells]
    called = [] if shares.aspect else called
    return filled(
        ReportColumn("Counted", counted, links=called),
        ReportColumn("Corrected", estimates, links=[span_link(shares, *each) for each in cells]),
        ReportColumn("95% interval", [span(each.interval) if each else "" for each in corrected]),
    )
