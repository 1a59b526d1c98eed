"""A study's answer, which also knows what the systems cost and how to train one."""

from twothumbs.evaluation.cost import Cost
from twothumbs.model.system import System
from twothumbs.report.answer.comparison import answer_comparison
from twothumbs.report.answer.parts import PlainAnswer, Point
from twothumbs.report.answer.standing import Standing, standing_of
from twothumbs.report.formats import byte_size, duration, rate
from twothumbs.report.ranking import Ranking
from twothumbs.study.results.results import Results
from twothumbs.wording import command_line

_JOB = 100_000
"""Systems are priced by the time to train once and then label this many reviews."""
_TIMES_CHEAPER, _SECONDS_CHEAPER = 2, 10
"""Timings are rough, so a smaller saving is no reason to pass over the top score."""
_RUN = "twothumbs run "


def answer_study(results: Results, ranking: Ranking) -> PlainAnswer:
    answer, standing = answer_comparison(ranking, "review"), standing_of(ranking)
    caveats = [*answer.caveats, *results.disclosures, *describe_failures(results)]
    if standing is Standing.NO_BETTER_THAN_GUESSING:
        return PlainAnswer(answer.headline, answer.points, caveats)
    headline, top = answer.headline, ranking.top
    costs = {
        name: cost
        for name in [top, *ranking.verdict.tied]
        if (cost := results.systems[name].cost) and not results.systems[name].is_baseline
    }
    cheapest = min(costs, key=lambda name: _seconds(costs[name]), default=top)
    points = [*answer.points, _cost(ranking, costs, cheapest)]
    if standing is Standing.TIE and top in costs and _saves_time(costs[cheapest], costs[top]):
        headline = f"{headline[:-1]}, or {ranking.quoted(cheapest)} to save time."
    for name in dict.fromkeys([top, cheapest]):
        points.append(_training(results, ranking, name))
    return PlainAnswer(headline, points, caveats)


def describe_failures(results: Results) -> list[str]:
    return [f"“{part}” failed, and is left out: {why}" for part, why in results.failures.items()]


def _seconds(cost: Cost) -> float:
    return cost.fit_seconds + _JOB / cost.documents_a_second


def _saves_time(cheap: Cost, dear: Cost) -> bool:
    short, long = _seconds(cheap), _seconds(dear)
    return long >= max(_TIMES_CHEAPER * short, short + _SECONDS_CHEAPER)


def _cost(ranking: Ranking, costs: dict[str, Cost], cheapest: str) -> Point:
    """`costs` are those of the winner and the systems tied with it, where they were measured."""
    top, sentences, brief = costs.get(ranking.top), [], ""
    if top:
        size = f", from a model of {byte_size(top.bytes)}" if top.bytes else ""
        sentences.append(
            f"On one processor core, {ranking.quoted(ranking.top)} trains in "
            f"{duration(top.fit_seconds)} and labels about {rate(top.documents_a_second)} reviews "
            f"a second{size}."
        )
    else:
        sentences.append(f"The cost of {ranking.quoted(ranking.top)} was not measured.")
    if cheapest != ranking.top:
        against = f", against {duration(_seconds(top))}" if top else ""
        brief = f"The cheapest tied system is {ranking.quoted(cheapest)}."
        sentences.append(
            f"{brief[:-1]}: {duration(_seconds(costs[cheapest]))} to train it and label "
            f"{_JOB:,} reviews{against}."
        )
        if top and not _saves_time(costs[cheapest], top):
            sentences.append("The saving is small.")
    elif len(costs) > 1:
        sentences.append(brief := "It is also the cheapest of the tied systems.")
    return Point("What it costs", " ".join(sentences), brief)


def _training(results: Results, ranking: Ranking, name: str) -> Point:
    heading = f"Train {ranking.quoted(name)}"
    members = [results.systems.get(each) for each in results.systems[name].members or [name]]
    for member in members:
        system = member and member.settings
        if isinstance(system, System) and (reason := system.why_not_saved):
            subject = "it" if len(members) == 1 else "one of its members"
            return Point(heading, f"twothumbs cannot save this system, since {subject} {reason}.")
    if not results.command.startswith(_RUN):
        return Point(heading, "", command=f"twothumbs.train_model(..., {name!r})")
    ending = command_line(["--system", name, "--out", "model.tt"])
    return Point(heading, "", command=f"twothumbs train {results.command[len(_RUN) :]} {ending}")
