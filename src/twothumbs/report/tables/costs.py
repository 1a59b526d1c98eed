"""What each system costs, beside what it scores."""

from twothumbs.report.formats import byte_size, duration, points, rate
from twothumbs.report.ranking import Ranking
from twothumbs.report.tables.layout import Column, Table, filled
from twothumbs.study.results.results import Results


def costs_table(results: Results, ranking: Ranking) -> Table:
    """It has no columns if no cost was measured."""
    systems = [results.systems[name] for name in ranking.names]
    costs = [system.cost for system in systems]
    columns = filled(
        Column("System", [ranking.titles[name] for name in ranking.names], "words"),
        Column("Accuracy", [points(system.accuracy) for system in systems]),
        Column("Macro-F1", [points(system.macro_f1) for system in systems]),
        Column("Time to fit", [duration(c.fit_seconds) if c else "" for c in costs]),
        Column("Labels a second", [rate(c.documents_a_second) if c else "" for c in costs]),
        Column("Size", [byte_size(c.bytes) if c and c.bytes else "" for c in costs]),
    )
    notes = [
        "Times are for one core and from raw text, as measured when the work was done, and are "
        "rough. Fitting leaves out tuning."
    ]
    if not all(cost and cost.bytes for cost in costs):
        notes.append("An empty cell could not be measured.")
    caption = "Each system’s scores (%) and its cost."
    return Table("costs", caption, columns if any(costs) else [], notes)
