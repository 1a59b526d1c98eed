"""Whether the leading system is worth what it costs."""

from collections.abc import Iterator

from twothumbs.report.formats import duration, points, rate
from twothumbs.report.prose.sentence import Need, Sentence
from twothumbs.report.ranking import Ranking
from twothumbs.study.results.results import Results

_MUCH_FASTER = 5
"""Timings are rough, so a smaller ratio is not worth a reader's while."""


def state_cost(results: Results, ranking: Ranking) -> Iterator[Sentence]:
    """Set it against the best of the systems that label much faster."""
    costs = {
        name: system.cost
        for name in ranking.names
        if (system := results.systems[name]).cost and not system.is_baseline
    }
    if not (top := costs.get(ranking.top)) or len(costs) < 2:
        return
    text = (
        f"On one core, {ranking.quoted(ranking.top)} took {duration(top.fit_seconds)} to fit, and "
        f"labels about {rate(top.documents_a_second)} documents a second."
    )
    ratios = {name: c.documents_a_second / top.documents_a_second for name, c in costs.items() if c}
    rival = next((name for name, ratio in ratios.items() if ratio >= _MUCH_FASTER), None)
    if rival is None:
        yield Sentence(f"{text} No rival was much faster.", Need.LOW, "costs", opens=True)
        return
    yield Sentence(text, Need.MEDIUM, "costs", opens=True)
    faster = f"{ranking.quoted(rival)}, which labels about {rate(ratios[rival])} times as fast"
    if ranking.is_below_top(rival):
        gap = points(ranking.lead(ranking.top, rival)[0])
        text = f"That cost buys a significant {gap} points of {ranking.metric_name} over {faster}."
    else:
        text = f"That cost buys no significant gain over {faster}."
    yield Sentence(text, Need.MEDIUM, follows=True)
