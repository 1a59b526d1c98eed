"""A study's table of systems, for a paper, a notebook or more work."""

from dataclasses import asdict, fields
from typing import TYPE_CHECKING

from twothumbs.evaluation.cost import Cost
from twothumbs.report.ranking import Ranking
from twothumbs.report.tables.layout import Table, as_latex, as_markdown
from twothumbs.report.tables.scores import systems_table
from twothumbs.study.results.results import Results

if TYPE_CHECKING:
    from pandas import DataFrame

_COSTS = [each.name for each in fields(Cost)]


def to_latex(results: Results) -> str:
    """Set the systems as a booktabs table, with significance marks."""
    return as_latex(_disclosing(results))


def to_markdown(results: Results) -> str:
    """Set the systems as a Markdown table, with significance marks."""
    return as_markdown(_disclosing(results))


def to_html(results: Results) -> str:
    """Set the systems as an HTML table, which takes its style from the page around it."""
    from twothumbs.report.templating import fill

    return fill("notebook.html", title=results.title, table=_disclosing(results))


def to_frame(results: Results) -> "DataFrame":
    """Give each system a row of unrounded numbers, in the study's order.

    `p_against_top` and `worse_than_top` compare it with the most accurate system.
    `attrs["disclosures"]` holds what a reader must be told beside these figures.
    """
    from pandas import DataFrame

    ranking = Ranking(results)
    frame = DataFrame(
        {
            "system": name,
            "title": ranking.titles[name],
            "correct": system.correct,
            "total": system.total,
            "accuracy": system.accuracy,
            "low": system.interval.low,
            "high": system.interval.high,
            "macro_f1": system.macro_f1,
            "fold_variance": system.fold_variance,
            "features": system.features,
            "expected": system.expected,
            "p_against_top": None if name == ranking.top else ranking.pair(ranking.top, name).p,
            "worse_than_top": ranking.beats(ranking.top, name),
            "unanswered": system.unanswered,
            **(asdict(system.cost) if system.cost else dict.fromkeys(_COSTS)),
        }
        for name, system in results.systems.items()
    ).astype(dict.fromkeys(["fold_variance", "expected", "p_against_top", *_COSTS], float))
    frame.attrs["disclosures"] = list(results.disclosures)
    return frame.set_index("system")


def _disclosing(results: Results) -> Table:
    return systems_table(results, Ranking(results)).noting(results.disclosures)
