"""Tables that only a study has: what its systems are, their tuning, their seeds and their costs."""

from collections.abc import Sequence

from twothumbs.core.wording import assignments, counted, joined
from twothumbs.judging.metrics import ACCURACY
from twothumbs.judging.tuning import Tuning
from twothumbs.report.formats import Scale, byte_size, duration, points, rate, signed, span
from twothumbs.report.ranking import Ranking
from twothumbs.report.tables import analysis, pairs
from twothumbs.report.tables.aspects import aspects_table, each_aspect_table
from twothumbs.report.tables.scores import (
    ScoreColumns,
    system_names,
    systems_table,
    unanswered_table,
)
from twothumbs.report.tables.table import Bars, Link, ReportColumn, ReportTable, filled
from twothumbs.study.results.results import Results, SystemResult
from twothumbs.systems.llm.usage import amount
from twothumbs.systems.model.system import Definition


def study_tables(results: Results, ranking: Ranking) -> dict[str, ReportTable]:
    """Those that have something to show, by name. The analysis's are for its top system."""
    tables = [
        definitions_table(results, ranking),
        scores_table(results, ranking),
        aspects_table(ranking),
        unanswered_table(ranking),
        costs_table(results, ranking),
        tuning_table(results, ranking),
        seeds_table(results, ranking),
        deployment_table(results, ranking),
        pairs.matrix_table(ranking),
        pairs.pairs_table(ranking),
        pairs.trends_table(results, ranking),
    ]
    if own := ranking.aspects.get(ranking.top):
        tables.append(each_aspect_table(ranking.titles[ranking.top], own))
    if found := results.analysis:
        slices = found.errors.slices if found.errors else {}
        if name := ranking.first_of(slices):
            tables.append(analysis.slices_table(ranking.titles[name], slices[name]))
        if name := ranking.first_of(found.systems):
            changes = found.systems[name].manipulations
            tables.append(analysis.manipulations_table(ranking.titles[name], changes))
        if name := ranking.first_of(found.spaces):
            tables.append(analysis.vectors_table(ranking.titles[name], found.spaces[name]))
    return {table.name: table for table in tables if table.columns}


def scores_table(results: Results, ranking: Ranking, link: Link | None = None) -> ReportTable:
    """The table of systems, with their sizes and any published figures."""
    systems = [results.systems[name] for name in ranking.names]
    gaps = [signed(s.accuracy - s.expected) if s.expected else "" for s in systems]
    features = [
        f"{s.features:,}" if s.features and not (s.members or s.is_baseline) else ""
        for s in systems
    ]
    more = [
        ReportColumn("Features", features, "detail"),
        ReportColumn("Published", [points(s.expected) for s in systems], "detail"),
        ReportColumn("Gap", gaps, "detail"),
    ]
    only_aspects = results.corpus.aspects and not results.corpus.labels
    noun = "held-out aspect answer" if only_aspects else "held-out document"
    table = systems_table(ranking, noun, more, link)
    if (gap := results.mean_gap) is None:
        return table
    return table.noting([f"The mean gap to a published accuracy is {points(gap)} points."])


def definitions_table(results: Results, ranking: Ranking) -> ReportTable:
    rows = [_define(results.systems[name], ranking) for name in ranking.names]
    columns = [
        system_names(ranking, ranking.names),
        ReportColumn("Features", [row.features for row in rows], "words"),
        ReportColumn("Classifier", [row.classifier for row in rows], "words"),
    ]
    caption = "The systems, after any tuning. Settings that are not shown have their defaults."
    return ReportTable("definitions", caption, columns)


def costs_table(results: Results, ranking: Ranking) -> ReportTable:
    """It has no columns if no cost was measured."""
    systems = [results.systems[name] for name in ranking.names]
    costs, scored = [system.cost for system in systems], ScoreColumns([ranking.metric])
    columns = filled(
        system_names(ranking, ranking.names),
        scored.column(ranking.metric, systems),
        ReportColumn("Time to fit", [duration(c.fit_seconds) if c else "" for c in costs]),
        ReportColumn("Labels a second", [rate(c.documents_a_second) if c else "" for c in costs]),
        ReportColumn("Size", [byte_size(c.bytes) if c and c.bytes else "" for c in costs]),
        *usage_columns(systems),
    )
    notes = [
        "Times are for one core and from raw text, as measured when the work was done, and are "
        "rough. Fitting leaves out tuning."
    ]
    if any(cost and cost.usage for cost in costs):
        notes.append(
            "An LLM’s time and tokens are its server’s, and its cost is at the given price."
        )
    if not all(cost and cost.bytes for cost in costs):
        notes.append("An empty cell could not be measured.")
    caption = f"Each system’s score{scored.in_unit} and its cost."
    return ReportTable("costs", caption, columns if any(costs) else [], scored.notes + notes)


def usage_columns(systems: Sequence[SystemResult]) -> list[ReportColumn]:
    """None unless some system asks an LLM."""
    used = [(s.cost and s.cost.usage, s.reviews) for s in systems]
    tokens = [rate(u.tokens / n) if u and u.tokens else "" for u, n in used]
    money = [amount(1000 * u.money / n) if u and u.money is not None else "" for u, n in used]
    columns = ReportColumn("Tokens a review", tokens), ReportColumn("Cost of 1,000", money)
    return [each for each in columns if any(each.cells)]


def tuning_table(results: Results, ranking: Ranking) -> ReportTable:
    tuned = {name: t for name in ranking.names if (t := results.systems[name].tuning)}
    if not tuned:
        return ReportTable("tuning", "", [])
    tunings, first = tuned.values(), next(iter(tuned.values()))
    metric, chosen = first.shown_metric, [tuning.trials[tuning.chosen] for tuning in tunings]
    scored, scale = ScoreColumns([metric]), Scale.of(metric)
    columns = [
        system_names(ranking, tuned),
        ReportColumn("Chosen", [assignments(trial.changes) for trial in chosen], "words"),
        scored.column(metric, chosen),
        ReportColumn(
            ranking.interval_heading, [scale.span(t.intervals[t.chosen]) for t in tunings]
        ),
        ReportColumn("Tried", [str(len(tuning.trials)) for tuning in tunings], "detail"),
        ReportColumn("Close", [str(tuning.indistinguishable) for tuning in tunings], "detail"),
    ]
    caption = (
        f"Settings chosen by {first.decided_by.name} on "
        f"{counted(results.validation_documents, 'validation document')}, with their "
        f"scores{scored.in_unit}."
    )
    note = "Close counts the other candidates whose score lies inside the chosen one’s interval."
    skipped = [
        f"For {ranking.quoted(name)}, {counted(len(tuning.skipped), 'candidate')} did not suit the "
        "data, and had no score."
        for name, tuning in tuned.items()
        if tuning.skipped
    ]
    return ReportTable("tuning", caption, columns, [*scored.notes, note, *skipped])


def trials_table(
    ranking: Ranking, name: str, tuning: Tuning, most: int | None = None
) -> ReportTable:
    """Of more than `most` candidates, it keeps the best, in their order."""
    metric = tuning.shown_metric
    merits = [-metric.direction * trial.score(metric) for trial in tuning.trials]
    shown = sorted(sorted(range(len(merits)), key=merits.__getitem__)[:most])
    trials, intervals = [tuning.trials[at] for at in shown], [tuning.intervals[at] for at in shown]
    worth_showing = [ranking.metric, *ranking.other_metrics]
    others = [each for each in trials[0].metrics if each != metric and each in worth_showing]
    scored, scale = ScoreColumns([metric, *others]), Scale.of(metric)
    columns = [
        ReportColumn("Candidate", [assignments(trial.changes) for trial in trials], "words"),
        scored.column(metric, trials),
        ReportColumn("", ["chosen" * (at == tuning.chosen) for at in shown], "mark"),
        ReportColumn(ranking.interval_heading, list(map(scale.span, intervals))),
        *(scored.column(other, trials, "detail") for other in others),
    ]
    skipped = [f"Skipped {assignments(each.changes)}: {each.cause}" for each in tuning.skipped]
    scores = [trial.score(metric) for trial in trials]
    bars = Bars(list(zip(scores, intervals, strict=True)), scale)
    which = f"the leading {len(shown)} of " if len(shown) < len(merits) else "the "
    caption = (
        f"Validation scores{scored.in_unit} of {which}{counted(len(merits), 'candidate')} for "
        f"{ranking.quoted(name)}."
    )
    return ReportTable(f"trials {name}", caption, columns, scored.notes + skipped, bars)


def seeds_table(results: Results, ranking: Ranking) -> ReportTable:
    seeded = {name: s for name in ranking.names if (s := results.systems[name].seeds)}
    spreads = seeded.values()
    columns = filled(
        system_names(ranking, seeded),
        ReportColumn("Seeds", [", ".join(map(str, s.seeds)) for s in spreads], "words"),
        ReportColumn("Each", [", ".join(map(points, s.accuracies)) for s in spreads], "words"),
        ReportColumn("Mean", [points(s.mean) for s in spreads]),
        ReportColumn("SD", [points(s.standard_deviation) for s in spreads]),
    )
    caption = "Accuracy (%) under each seed. Other tables show the first."
    return ReportTable("seeds", caption, columns)


def deployment_table(results: Results, ranking: Ranking) -> ReportTable:
    tested = {
        (test_set, name): scores
        for test_set in results.test_sets
        for name in ranking.names
        if (scores := results.systems[name].test_sets.get(test_set))
    }
    rows = list(tested.values())
    wanted = dict.fromkeys([ACCURACY, ranking.metric])
    scored = ScoreColumns([each for each in wanted if all(each in s.metrics for s in rows)])
    first, *others = (scored.column(metric, rows) for metric in scored.metrics)
    columns = filled(
        ReportColumn("Test set", [test_set for test_set, _ in tested], "words"),
        system_names(ranking, [name for _, name in tested]),
        first,
        ReportColumn(ranking.interval_heading, [span(s.interval) for s in rows]),
        *others,
        ReportColumn("Documents", [f"{s.total:,}" for s in rows], "detail"),
        ReportColumn("Majority", [points(s.majority) for s in rows], "detail"),
        ReportColumn("Unknown", [points(s.unknown_word_rate) for s in rows], "detail"),
    )
    note = (
        "Majority is the accuracy of always giving the commonest label, and Unknown the share of "
        "words that the system has not seen. Differences here were not tested."
    )
    caption = f"Scores{scored.in_unit} on reviews from elsewhere."
    bars = Bars([(s.accuracy, s.interval) for s in rows])
    return ReportTable("deployment", caption, columns, [*scored.notes, note], bars)


def _define(system: SystemResult, ranking: Ranking) -> Definition:
    if system.definition:
        return system.definition
    members = joined(ranking.titles.get(name, name) for name in system.members)
    return Definition(f"scores of {members}", "ensemble")
