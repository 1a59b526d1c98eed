"""The shares of aspects: what people are unhappy about, what changed, and what they say."""

from collections.abc import Iterator

from twothumbs.core.wording import excerpt, joined, percent, quoted
from twothumbs.corpus.tokens.words import strip_markup
from twothumbs.labelling.shares.findings import (
    MOST_COMPARED,
    Change,
    Contrast,
    Shares,
    Tally,
    largest,
)
from twothumbs.labelling.shares.grouping import PERIOD
from twothumbs.report.figures.figure import IntervalPlot
from twothumbs.report.formats import capitalised, p_value, signed
from twothumbs.report.shares import exhibits
from twothumbs.report.shares.explored import span_link
from twothumbs.report.statements.parts import Point
from twothumbs.report.tables.table import ReportColumn, ReportTable

_NAMED, _WORDS, _GROUPS_NAMED, _LONGEST_QUOTE = 3, 5, 4, 200
_FEWEST_FOR_A_LEADER = 30


def what_about(shares: Shares) -> Point:
    """The order is that of the estimates. It is not tested, so each comes with its interval."""
    aspects, verb = list(shares.aspects.values()), exhibits.verb_for(*shares.aspects.values())
    heading = "What do people mention?" if verb == "mention" else "What are people unhappy about?"
    first, *others = map(_with_share, aspects[:_NAMED])
    text = f"The most reviews {verb} {first}."
    text += f" Next {'come' if others[1:] else 'comes'} {joined(others)}." if others else ""
    if differing := list(_other_leaders(shares))[:_GROUPS_NAMED]:
        text += f" Another leads for {joined(differing)}, though that is not tested."
    return Point(heading, text)


def what_they_say(shares: Shares) -> Iterator[Point]:
    name, top = next(iter(shares.aspects.items()))
    if shares.reviews and (words := shares.reviews.complaints[name].words[:_WORDS]):
        text = f"Reviews that {exhibits.verb_for(top)} {quoted(name)} say "
        text += f"{joined(quoted(word) for word, _ in words)}."
        typical = "".join(f" A typical one: {quoted(each)}" for each in examples(top, 1))
        yield Point("What do they say?", text + typical)


def examples(aspect: Shares, count: int) -> list[str]:
    if not (aspect.reviews and aspect.aspect):
        return []
    rows = aspect.reviews.complaints[aspect.aspect].rows[: 10 * count].tolist()
    texts = (excerpt(strip_markup(aspect.reviews.texts[row]), _LONGEST_QUOTE) for row in rows)
    return list(dict.fromkeys(texts))[:count]


def named_behind(change: Change) -> dict[str, Contrast]:
    return dict([(name, each) for name, each in _along(change).items() if each.real][:_NAMED])


def _along(change: Change) -> dict[str, Contrast]:
    return {n: each for n, each in change.parts.items() if each.difference * change.difference > 0}


def behind(change: Change) -> str:
    """Which aspects account for a real change, to follow the sentence that names it."""

    def part(name: str, each: Contrast) -> str:
        amount = f"{signed(each.difference, decimals=0)} points"
        share = each.difference / change.difference
        return f"{quoted(name)} ({amount}, {f'{share:.0%}' if share < 1 else 'all'} of it)"

    if named := named_behind(change):
        real = [part(name, each) for name, each in named.items()]
        added = sum(each.difference for each in named.values()) / change.difference
        overlap = " A review can have several." * (len(real) > 1 and added > 1)
        return f" Behind that {'are' if real[1:] else 'is'} {joined(real)}.{overlap}"
    for name, each in _along(change).items():
        return f" The largest part seems to be {part(name, each)}, but that could be luck."
    return " No aspect accounts for that." if change.parts else ""


def aspects_plot(shares: Shares, most: int) -> IntervalPlot:
    rows = [
        exhibits.plot_row(each, name, each.whole, each.chosen)
        for name, each in list(shares.aspects.items())[:most]
    ]
    cut = f" These are the first {most} of {len(shares.aspects)}." * (len(shares.aspects) > most)
    measure = f"Share of reviews that {exhibits.verb_for(*shares.aspects.values())} each"
    return IntervalPlot(exhibits.shares_caption(rows) + cut, measure, rows, covers=(0,))


def aspects_table(shares: Shares) -> ReportTable:
    own = [exhibits.figures(each, [(each.whole, each.chosen)]) for each in shares.aspects.values()]

    def column(heading: str) -> ReportColumn:
        found = [next((c for c in columns if c.heading == heading), None) for columns in own]
        links = [c.links[0] if c and c.links else "" for c in found]
        return ReportColumn(heading, [c.cells[0] if c else "" for c in found], links=links)

    columns = [
        ReportColumn("Aspect", list(shares.aspects), "words"),
        ReportColumn(
            "Checked", [f"{a.whole.checked:,}" for a in shares.aspects.values()], "detail"
        ),
        *map(column, dict.fromkeys(c.heading for columns in own for c in columns)),
    ]
    verb = exhibits.verb_for(*shares.aspects.values())
    return ReportTable("aspects", f"The share of all reviews that {verb} each aspect", columns)


def divided_tables(shares: Shares) -> Iterator[ReportTable]:
    """A row for each aspect, and a column for each of the largest groups, or latest periods."""
    for by in shares.by_column:
        yield _divided_table(shares, by.columns[0], largest(by.tallies, MOST_COMPARED))
    if shares.timeline:
        checked = [each for each in shares.timeline.tallies if each.checked]
        yield _divided_table(shares, shares.timeline.period, checked[-MOST_COMPARED:])


def _divided_table(shares: Shares, by: str, groups: list[Tally]) -> ReportTable:
    columns = []
    for group in groups:
        pairs = _in_each_aspect(shares, group)
        found = [exhibits.chosen_share(*pair) for pair in pairs]
        cells = [
            f"{s.estimate:.0%} ({_whole(s.interval.low)}–{_whole(s.interval.high)})" if s else ""
            for s in found
        ]
        links = [span_link(each, tally, each.chosen) for each, tally in pairs]
        columns.append(ReportColumn(group.name, cells, links=links))
    verb = exhibits.verb_for(*shares.aspects.values())
    caption = f"The share that {verb} each aspect, by {by}, with its 95% interval"
    named = ReportColumn("Aspect", list(shares.aspects), "words")
    return ReportTable("aspects-by-group", caption, [named, *columns])


def parts_table(shares: Shares, change: Change) -> ReportTable:
    parts = change.parts

    def side(heading: str, at: int) -> ReportColumn:
        sides = [(shares.aspects[name], (each.a, each.b)[at]) for name, each in parts.items()]
        cells = [percent(tally.share(own.chosen)) for own, tally in sides]
        return ReportColumn(heading, cells, links=[span_link(o, t, o.chosen) for o, t in sides])

    columns = [
        ReportColumn("Aspect", list(parts), "words"),
        side(change.a.group[PERIOD], 0),
        side(change.b.group[PERIOD], 1),
        ReportColumn("Move (points)", [signed(each.difference) for each in parts.values()]),
        ReportColumn(
            "Part of it", [f"{e.difference / change.difference:z.0%}" for e in parts.values()]
        ),
        ReportColumn(
            "Real?", ["yes" if e.real else "cannot tell" for e in parts.values()], "words"
        ),
        ReportColumn("Adjusted p", [p_value(each.adjusted_p) for each in parts.values()], "detail"),
    ]
    whose = "".join(f" for {value or '(empty)'}" for value in change.within.values())
    move = "rise" if change.difference > 0 else "fall"
    caption = (
        f"Each aspect’s part in the {move} of {abs(change.difference) * 100:.0f} points{whose}"
    )
    note = "A review may have several aspects, or none, so the parts need not add up to 100%."
    return ReportTable("parts", capitalised(caption), columns, [note])


def _with_share(aspect: Shares) -> str:
    name = quoted(aspect.aspect or "")
    if not (share := exhibits.chosen_share(aspect, aspect.whole)):
        return f"{name} ({aspect.whole.counted[aspect.chosen]:.0%}, uncorrected)"
    between = f"{_whole(share.interval.low)} to {_whole(share.interval.high)}"
    return f"{name} ({share.estimate:.0%}, very likely {between})"


def _other_leaders(shares: Shares) -> Iterator[str]:
    """The groups of the first column whose highest estimate is another aspect's."""
    for group in largest(shares.by_column[0].tallies, MOST_COMPARED) if shares.by_column else ():
        pairs = _in_each_aspect(shares, group)
        leader, tally = max(pairs, key=lambda pair: pair[1].share(pair[0].chosen))
        if leader is not pairs[0][0] and tally.checked >= _FEWEST_FOR_A_LEADER:
            yield f"{group.name} ({quoted(leader.aspect or '')})"


def _in_each_aspect(shares: Shares, tally: Tally) -> list[tuple[Shares, Tally]]:
    at = shares.tallies.index(tally)
    return [(each, each.tallies[at]) for each in shares.aspects.values()]


def _whole(share: float) -> str:
    return f"{100 * share:.0f}"
