"""What a study shows beyond its verdict: tuning, costs and robustness."""

from collections.abc import Iterator

from twothumbs.core.wording import assignments, counted, joined, percent, quoted
from twothumbs.report.formats import duration, rate
from twothumbs.report.ranking import MOST_NAMED, Ranking
from twothumbs.report.statements.parts import Need, Sentence
from twothumbs.report.statements.replication import state_replication
from twothumbs.report.statements.trends import state_trends
from twothumbs.report.statements.verdict import state_gaps, state_tests, state_verdict
from twothumbs.study.results.results import Results

_MUCH_FASTER = 5
"""Timings are rough, so a smaller ratio is not worth a reader's while."""


def state_results(results: Results, ranking: Ranking) -> Iterator[Sentence]:
    yield from state_verdict(ranking)
    yield from state_gaps(ranking)
    yield from _aspects(ranking)
    yield from state_replication(results, ranking)
    yield from state_trends(results, ranking)
    yield from state_tests(ranking)
    yield from _robustness(results, ranking)
    yield from state_cost(results, ranking)


def _aspects(ranking: Ranking) -> Iterator[Sentence]:
    if not (scores := ranking.aspects.get(ranking.top)):
        return
    figures = {"detection F1": scores.detection_f1, "polarity accuracy": scores.polarity_accuracy}
    said = [f"a {name} of {percent(value)}" for name, value in figures.items() if value is not None]
    if said:
        text = f"Over all aspects, {ranking.quoted(ranking.top)} had {joined(said)}."
        yield Sentence(text, Need.HIGH, "aspects", opens=True)
        yield Sentence("Each aspect was also scored alone.", Need.HIGH, "each-aspect", follows=True)


def state_tuning(results: Results, ranking: Ranking) -> Iterator[Sentence]:
    """How the settings of the systems that the report dwells on were chosen."""
    for name in featured(results, ranking):
        if not (tuning := results.systems[name].tuning) or len(tuning.trials) < 2:
            continue
        metric, chosen = tuning.shown_metric, tuning.trials[tuning.chosen]
        others = sorted(each.score(metric) for each in tuning.trials if each is not chosen)
        spread = " to ".join(dict.fromkeys(map(metric.show, (others[0], others[-1]))))
        text = (
            f"For {ranking.quoted(name)}, validation chose {assignments(chosen.changes)}, which "
            f"scored {metric.show(chosen.score(metric))}. The other "
            f"{'candidate' if len(others) == 1 else f'{len(others)} candidates'} scored {spread}."
        )
        yield Sentence(text, Need.HIGH, f"trials {name}", opens=True)
        text = "None lay within its interval."
        if close := tuning.indistinguishable:
            text = f"Since {close} lay within its interval, that choice is uncertain."
        yield Sentence(text, Need.MEDIUM, follows=True)


def featured(results: Results, ranking: Ranking) -> list[str]:
    """The winner, and its best rival with another kind of features, or else the runner-up."""
    names = [name for name in ranking.names if not results.systems[name].is_baseline]
    kinds = [results.systems[name].kind for name in names]
    unlike = [name for name, kind in zip(names, kinds, strict=True) if kind != kinds[0]]
    return names[:1] + (unlike or names[1:])[:1]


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
    yield Sentence(text, Need.LOW, "costs", opens=True)
    faster = f"{ranking.quoted(rival)}, which labels about {rate(ratios[rival])} times as fast"
    if rival in ranking.verdict.beaten:
        gap = ranking.scale.amount(abs(ranking.between(ranking.top, rival).lead))
        text = f"That cost buys a significant gain of {gap} in {ranking.metric.name} over {faster}."
    else:
        text = f"That cost buys no significant gain over {faster}."
    yield Sentence(text, Need.LOW, follows=True)


def _robustness(results: Results, ranking: Ranking) -> Iterator[Sentence]:
    """How far the figures depend on the seed and on the source of the reviews."""
    ranked = [(ranking.quoted(name), results.systems[name]) for name in ranking.names]
    for name, spread in [(name, s.seeds) for name, s in ranked if s.seeds][:1]:
        text = (
            f"Over {counted(len(spread.seeds), 'seed')}, the accuracy of {name} ranged from "
            f"{percent(min(spread.accuracies))} to {percent(max(spread.accuracies))}."
        )
        yield Sentence(text, Need.MEDIUM, "seeds")
    for test_set in results.test_sets:
        tested = [(name, s.test_sets[test_set]) for name, s in ranked if test_set in s.test_sets]
        if not tested:
            continue
        scored = joined(f"{name} scored {percent(s.accuracy)}" for name, s in tested[:MOST_NAMED])
        first = tested[0][1]
        text = (
            f"In a deployment test on {quoted(test_set)} ({counted(first.total, 'document')}), "
            f"{scored}. Always giving its commonest label scores {percent(first.majority)}."
        )
        yield Sentence(text, Need.HIGH, "deployment", opens=True)
