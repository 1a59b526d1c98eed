"""The verdict. Every decision about who is better is made here, and reports only word it."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any

import numpy as np

from twothumbs.core.wording import quoted
from twothumbs.judging.cost import Cost
from twothumbs.judging.margin import gate
from twothumbs.judging.metrics import Metric, metric_named
from twothumbs.judging.pairs import Pair, Pairs
from twothumbs.judging.predictions import Predictions, coded
from twothumbs.judging.scores import MeanScore, Scores, ranked_by
from twothumbs.judging.significance import SignificanceSettings
from twothumbs.stats.intervals import Interval

_ODDS = (1_000, 100, 20, 1)
_TIMES_CHEAPER, _SECONDS_CHEAPER = 2, 10
"""Timings are rough, so a smaller saving is no reason to pass over the best score."""


class Standing(StrEnum):
    """Which of the few possible answers the tests support."""

    NO_BETTER_THAN_GUESSING = "no-better-than-guessing"
    ALONE = "alone"
    CLEAR = "clear"
    TOO_LITTLE_DATA = "too-little-data"
    TIE = "tie"
    DISPUTED = "disputed"
    """The best score is one system's, but the test favours another."""


@dataclass(frozen=True)
class Guess:
    """The best that one fixed answer can do."""

    label: str
    accuracy: float
    score: float


@dataclass(frozen=True)
class Margin:
    """By how much the winner is better than a rival. It is positive in either direction."""

    rival: str
    lead: float
    interval: Interval | None


@dataclass(frozen=True, kw_only=True)
class Verdict:
    """`tied`, `beaten` and `lost_to` share out the winner's rivals, after Holm's adjustment."""

    metric: str
    winner: str
    """The system that leads on the metric. A reference wins only if there is no other system."""
    tied: list[str]
    caveats: list[str]
    """What must be said wherever the verdict is."""
    unbeaten_reference: str | None = None
    """The majority baseline, if no system is significantly better than it."""
    standing: Standing
    ranked: list[str]
    """The winner, and then the others from the best down."""
    beaten: list[str]
    lost_to: list[str]
    margin: Margin | None = None
    """Over the runner-up."""
    least_lead: float | None = None
    """Of a clear winner: the lead over every rival that the intervals support, if there is one."""
    luck: float | None = None
    """Of a clear winner: the largest p against any rival, before or after Holm's adjustment."""
    rough: bool = False
    """Whether so little was tested that the winner's score is barely known."""
    guess: Guess | None = None
    cheapest: str | None = field(default=None, compare=False)
    """Of the winner and those shown to be `within` a margin of it, where costs were measured."""
    within: float | None = None
    """That margin, on the metric's own scale."""
    saves_time: bool = False
    """Whether `cheapest` saves enough to be offered in the winner's place."""
    left_out: dict[str, list[str]] = field(default_factory=dict)
    """Across studies: the systems of each that could not be compared."""

    @property
    def decided_by(self) -> Metric[Any]:
        return metric_named(self.metric)

    @property
    def sureness(self) -> int | None:
        """A lead like a clear winner's comes by luck at most once in this many times."""
        return None if self.luck is None else next(n for n in _ODDS if n * self.luck <= 1)

    @property
    def other_caveats(self) -> list[str]:
        """All but that nothing beats the baseline, for outputs whose prose says so."""
        return self.caveats[bool(self.unbeaten_reference) :]


def decide(
    metric: Metric[Any],
    systems: Mapping[str, Scores | MeanScore],
    pairs: Sequence[Pair],
    references: Collection[str] = (),
    caveats: Sequence[str] = (),
) -> Verdict:
    """Give the verdict on systems that were scored on one test set.

    `references` read no text, as the majority baseline does.
    """
    ranked = ranked_by(metric, systems)
    top = systems[leader(ranked, references)]
    interval = top.interval_of(metric)
    rough = interval.high - interval.low > metric.rough_width
    verdict = decide_on_ranks(metric, ranked, pairs, references, caveats, rough)
    if isinstance(top, Scores):
        guess = _best_guess(metric, top)
        verdict = replace(verdict, guess=guess)
        rivals = [systems[name] for name in verdict.ranked[1:]]
        # With no baseline to test against, the winner must still do better than one would.
        at_worst = interval.times(metric.direction).low
        may_guess = guess.accuracy < 1 and at_worst <= metric.direction * guess.score
        if may_guess and not any(_always_answers(guess.label, each) for each in rivals):
            standing = Standing.NO_BETTER_THAN_GUESSING
            verdict = replace(verdict, standing=standing, least_lead=None, luck=None)
    return verdict


def decide_on_ranks(
    metric: Metric[Any],
    ranked: Sequence[str],
    pairs: Sequence[Pair],
    references: Collection[str] = (),
    caveats: Sequence[str] = (),
    rough: bool = False,
) -> Verdict:
    """Give all of the verdict that follows from the tests, for systems `ranked` from the best."""
    tests, winner = Pairs(pairs), leader(ranked, references)
    rivals = [name for name in ranked if name != winner]
    beaten = [name for name in rivals if tests.beats(winner, name, after_holm=True)]
    lost_to = [name for name in rivals if tests.beats(name, winner, after_holm=True)]
    reference = _unbeaten_reference(ranked, references, tests)
    if reference:
        standing = Standing.NO_BETTER_THAN_GUESSING
    elif beaten == rivals:
        standing = Standing.CLEAR if rivals else Standing.ALONE
    elif lost_to:
        standing = Standing.DISPUTED
    else:
        standing = Standing.TOO_LITTLE_DATA if rough else Standing.TIE
    against = [tests.between(winner, name) for name in rivals]
    margins = [_margin(metric, pair) for pair in against]
    verdict = Verdict(
        metric=metric.key,
        winner=winner,
        tied=[name for name in rivals if name not in (*beaten, *lost_to)],
        caveats=[nothing_beats(reference, metric), *caveats] if reference else list(caveats),
        unbeaten_reference=reference,
        standing=standing,
        ranked=[winner, *rivals],
        beaten=beaten,
        lost_to=lost_to,
        margin=margins[0] if margins else None,
        rough=rough,
    )
    if standing is not Standing.CLEAR:
        return verdict
    least = min(each.interval.low if each.interval else 0 for each in margins)
    luck = max(p for pair in against for p in (pair.p, pair.holm_p))
    return replace(verdict, least_lead=least if least > 0 else None, luck=luck)


def leader(ranked: Sequence[str], references: Collection[str]) -> str:
    return next((name for name in ranked if name not in references), ranked[0])


def nothing_beats(reference: str, metric: Metric[Any]) -> str:
    return (
        "No system beats the majority baseline: none has a significantly "
        f"{'higher' if metric.higher_is_better else 'lower'} {metric.name} than "
        f"{quoted(reference)}, which always gives the commonest label."
    )


def _unbeaten_reference(
    ranked: Sequence[str], references: Collection[str], tests: Pairs
) -> str | None:
    contenders = [name for name in ranked if name not in references]
    best = next((name for name in ranked if name in references), None)
    if not (best and contenders):
        return None
    return None if any(tests.beats(name, best, after_holm=True) for name in contenders) else best


def _margin(metric: Metric[Any], pair: Pair) -> Margin:
    interval = pair.lead_interval and pair.lead_interval.times(metric.direction)
    return Margin(pair.b, metric.direction * pair.lead, interval)


def _best_guess(metric: Metric[Any], scores: Scores) -> Guess:
    """The commonest class, unless the classes are numbers and another is nearer to the rest."""
    sizes = {each.label: each.support for each in scores.per_class if each.support}
    labels = np.repeat(np.array(list(sizes), dtype=object), list(sizes.values())).tolist()
    commonest_first = sorted(sizes, key=lambda label: -sizes[label])
    guesses = []
    for label in commonest_first if metric.needs_numbers else commonest_first[:1]:
        (answers,) = coded(Predictions(labels, None, labels, [label] * len(labels), None))
        guesses.append(Guess(label, sizes[label] / len(labels), metric.score(answers)))
    return max(guesses, key=lambda each: round(metric.direction * each.score, 9))


def _always_answers(label: str, system: Scores | MeanScore) -> bool:
    if not isinstance(system, Scores):
        return False
    own = system.per_class[system.classes.index(label)]
    return own.recall == 1 and system.correct == own.support


def with_costs(
    verdict: Verdict,
    pairs: Sequence[Pair],
    costs: Mapping[str, Cost],
    settings: SignificanceSettings,
) -> Verdict:
    """Name the cheapest system that is shown to be good enough. A tie shows no such thing.

    `costs` are those of the systems that read the text.
    """
    margin, top = verdict.decided_by.margin(settings.margin), costs.get(verdict.winner)
    if margin is None or not top:
        return verdict

    def is_shown(name: str) -> bool:
        pair = Pairs(pairs).between(name, verdict.winner)
        return gate(pair, margin, settings.level, among=len(cheaper)).passed

    # Money counts before time.
    cheaper = sorted(
        (name for name, cost in costs.items() if _saves(cost, top)),
        key=lambda name: (costs[name].money, costs[name].job_seconds),
    )
    cheapest = next(filter(is_shown, cheaper), verdict.winner)
    return replace(verdict, cheapest=cheapest, within=margin, saves_time=cheapest in cheaper)


def _saves(cost: Cost, top: Cost) -> bool:
    if cost.money != top.money:
        return cost.money < top.money
    return top.job_seconds >= max(
        _TIMES_CHEAPER * cost.job_seconds, cost.job_seconds + _SECONDS_CHEAPER
    )
