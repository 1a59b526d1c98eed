"""Tables of how systems did on the aspects."""

from collections.abc import Sequence

from twothumbs.core.wording import counted, quoted
from twothumbs.judging.aspects import FEWEST_MENTIONS, AspectFigures, AspectScores
from twothumbs.report.formats import points, span
from twothumbs.report.ranking import Ranking
from twothumbs.report.tables.scores import system_names
from twothumbs.report.tables.table import ReportColumn, ReportTable, filled

_KEY = (
    "Detection is F1 for whether an aspect is mentioned. Polarity is the accuracy where it truly "
    "is. Pairs is F1 with both right."
)


def aspects_table(ranking: Ranking) -> ReportTable:
    """Each system on all the aspects together. It has no columns if there are none."""
    if not (scores := list(ranking.aspects.values())):
        return ReportTable("aspects", "", [])
    caption = f"Scores (%) on all the aspects of {counted(scores[0].reviews, 'review')}."
    columns = filled(system_names(ranking, ranking.names), *figure_columns(scores))
    return ReportTable("aspects", caption, columns, [_KEY])


def each_aspect_table(title: str, scores: AspectScores) -> ReportTable:
    rows: list[AspectFigures] = [*scores.each.values(), scores]
    rare = ["too few" if each.too_few else "" for each in scores.each.values()]
    columns = filled(
        ReportColumn("Aspect", [*scores.each, "(all)"], "words"),
        ReportColumn("Mentions", [f"{each.mentions:,}" for each in rows], "detail"),
        *figure_columns(rows),
        ReportColumn("Examples", [*rare, ""], "words"),
    )
    notes = [_KEY, *[f"“Too few” is under {FEWEST_MENTIONS} in the corpus."] * any(rare)]
    caption = f"The scores (%) of {quoted(title)} on each aspect."
    return ReportTable("each-aspect", caption, columns, notes)


def figure_columns(rows: Sequence[AspectFigures]) -> list[ReportColumn]:
    intervals = [each.intervals.get("pair_f1") for each in rows]
    return [
        ReportColumn("Detection", [points(each.detection_f1) for each in rows]),
        ReportColumn("Polarity", [points(each.polarity_accuracy) for each in rows]),
        ReportColumn("Pairs", [points(each.pair_f1) for each in rows]),
        ReportColumn(
            "Their interval", [span(each) if each else "" for each in intervals], "detail"
        ),
    ]
