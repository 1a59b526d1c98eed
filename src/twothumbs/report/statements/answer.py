"""The verdict in plain words, which open every page, for a reader who knows no statistics."""

from collections.abc import Iterator
from dataclasses import replace

from twothumbs.core.wording import command_line, counted, joined, percent, quoted
from twothumbs.judging.aspects import AspectScores
from twothumbs.judging.comparison import AcrossCorpora
from twothumbs.judging.cost import Cost
from twothumbs.judging.scores import Scores
from twothumbs.judging.verdict import Standing, Verdict
from twothumbs.report.formats import byte_size, duration, rate
from twothumbs.report.ranking import MOST_NAMED, Order, Ranking
from twothumbs.report.statements.gate import margin_in_words
from twothumbs.report.statements.parts import PlainAnswer, Point
from twothumbs.report.statements.verdict import describe_power, describe_unanswered
from twothumbs.study.results.results import Results
from twothumbs.systems.llm.usage import amount

_HEADLINES = {
    Standing.NO_BETTER_THAN_GUESSING: "Use none yet. No system clearly beats one fixed answer.",
    Standing.ALONE: "Only {top} was tested.",
    Standing.CLEAR: "Use {top}. It is the clear winner.",
    Standing.TOO_LITTLE_DATA: "Too few {units} to choose. It is a tie, and {top} {led}.",
    Standing.TIE: "It is a tie between {tied}. Use {top}, which {led}.",
    Standing.DISPUTED: "There is no clear winner. {top} {led}.",
}
_SURENESS = {1_000: "very sure", 100: "sure", 20: "fairly sure", 1: "not very sure"}
_RARE = 3
"""A class is rare if the commonest is this many times its size."""
_RUN = "twothumbs run "


def answer_comparison(ranking: Ranking, noun: str = "item", has_label: bool = True) -> PlainAnswer:
    """For any systems that were scored on one test set."""
    metric = ranking.metric
    led = "scored highest" if metric.higher_is_better else f"had the lowest {metric.name}"
    sure = _how_sure(ranking, led) + list(_by_how_much(ranking, noun))
    points = [*_how_good(ranking, noun, has_label), Point("How sure", " ".join(sure), sure[0])]
    if unanswered := list(describe_unanswered(ranking)):
        points.append(Point("No class named", " ".join(unanswered), " ".join(unanswered)))
    headline = _headline(ranking, led, f"{noun}s")
    return PlainAnswer(headline, points, ranking.verdict.other_caveats)


def answer_corpora(found: AcrossCorpora) -> PlainAnswer:
    """For systems that were compared across several corpora."""
    order, led = Order.across(found), "ranked highest"
    own, pick = found.scores[order.top], max if order.metric.higher_is_better else min
    firsts = sum(own[at] == pick(each[at] for each in found.scores.values()) for at in own)
    good = (
        f"{order.quoted(order.top)} came first on {firsts} of {len(own)} sets of reviews. Its "
        f"average place was {found.mean_ranks[order.top]:.2f} of {len(order.names)}."
    )
    sure = _how_sure(order, led)
    points = [Point("How good", good, good), Point("How sure", " ".join(sure), sure[0])]
    headline = _headline(order, led, "sets of reviews")
    return PlainAnswer(headline, points, found.verdict.other_caveats)


def answer_study(results: Results, ranking: Ranking) -> PlainAnswer:
    """A study also knows what its systems cost, and how to train one."""
    answer, verdict = (
        answer_comparison(ranking, "review", bool(results.corpus.labels)),
        results.verdict,
    )
    caveats = [*answer.caveats, *results.disclosures, *describe_failures(results)]
    if verdict.standing is Standing.NO_BETTER_THAN_GUESSING:
        return replace(answer, caveats=caveats)
    headline, offered = answer.headline, [ranking.top]
    if cheaper := _good_enough(verdict):
        offered.append(cheaper)
        if verdict.standing is Standing.TIE:
            headline = f"{headline[:-1]}, or {ranking.quoted(cheaper)}, which costs less."
    points = [*answer.points, _cost(results, ranking)]
    points += [_training(results, ranking, name) for name in offered]
    aside = " ".join(filter(None, (_identity(results, ranking, name) for name in offered)))
    return PlainAnswer(headline, points, caveats, aside)


def describe_failures(results: Results) -> list[str]:
    return [f"“{part}” failed, and is left out: {why}" for part, why in results.failures.items()]


def standing_word(ranking: Ranking, name: str) -> str:
    """Where the verdict puts one system."""
    verdict = ranking.verdict
    if len(ranking.names) == 1:
        return ""
    if name == ranking.top:
        return ranking.extreme if verdict.tied or verdict.lost_to else "best"
    if name in verdict.tied:
        return "tied"
    return "worse" if name in verdict.beaten else "wins more often"


def _headline(order: Order, led: str, units: str) -> str:
    tied = order.named([order.top, *order.verdict.tied], most=2)
    template = _HEADLINES[order.verdict.standing]
    return template.format(top=order.quoted(order.top), tied=tied, led=led, units=units)


def _how_good(ranking: Ranking, noun: str, has_label: bool) -> Iterator[Point]:
    """How often the winner is right, and its score on the metric if that says something else."""
    name, metric = ranking.quoted(ranking.top), ranking.metric
    score, ends = ranking.score(ranking.top), ranking.interval(ranking.top)
    if aspects := ranking.aspects.get(ranking.top):
        yield from _on_aspects(name, aspects)
    if top := has_label and ranking.classifiers.get(ranking.top):
        tested = counted(top.total, f"test {noun}")
        subject = "Its overall label" if aspects else name
        brief = f"{subject} was right on {percent(top.accuracy)} of {tested}."
        low, high = percent(top.interval.low), percent(top.interval.high)
        yield Point(
            "How often right", f"{brief} On similar {noun}s, expect {low} to {high}.", brief
        )
    if not top or (score, ends) != (top.accuracy, top.interval):
        unit = "" if metric.is_share else f" {metric.unit}".rstrip()
        way = "" if metric.higher_is_better else " (lower is better)"
        brief = (
            f"The ranking is by {metric.name}{way}, and {name} scored {metric.show(score)}{unit}."
        )
        expected = (
            f"On similar {noun}s, expect {metric.show(ends.low)} to {metric.show(ends.high)}."
        )
        yield Point("What decides", f"{brief} {expected}", brief)
    if top:
        yield from _rare_labels(name, top, noun)


def _on_aspects(name: str, scores: AspectScores) -> Iterator[Point]:
    brief = (
        f"On {counted(scores.reviews, 'test review')}, {name} scored "
        f"{percent(scores.detection_f1 or 0)} for finding which aspects come up."
    )
    if scores.polarity_accuracy is not None:
        brief += f" It got the polarity of {percent(scores.polarity_accuracy)} of them right."
    measured = {n: each.pair_f1 or 0 for n, each in scores.each.items() if not each.too_few}
    text = brief
    if len(measured) > 1:
        best, worst = (pick(measured, key=measured.__getitem__) for pick in (max, min))
        text += (
            f" Its pair-F1 was highest for {quoted(best)} ({percent(measured[best])}), and lowest "
            f"for {quoted(worst)} ({percent(measured[worst])})."
        )
    yield Point("The aspects", text, brief)


def _rare_labels(name: str, top: Scores, noun: str) -> Iterator[Point]:
    present = [each for each in top.per_class if each.support]
    common, rare = (pick(present, key=lambda each: each.support) for pick in (max, min))
    if common.support >= _RARE * rare.support:
        always = (
            f"Always answering {quoted(common.label)} would be right "
            f"{percent(common.support / top.total)} of the time."
        )
        found = (
            f"Of the rare {quoted(rare.label)} {noun}s, {name} finds {rare.recall:.0%} and misses "
            f"{1 - round(rare.recall, 2):.0%}."
        )
        yield Point("Rarer labels", f"{always} {found}", found)


def _how_sure(order: Order, led: str) -> list[str]:
    verdict, top = order.verdict, order.quoted(order.top)
    if verdict.standing is Standing.NO_BETTER_THAN_GUESSING:
        return [f"{_fixed_answer(order)}, and this test does not show that {top} does better."]
    if verdict.standing is Standing.ALONE:
        return ["No other system was tested, so another may be better."]
    if verdict.standing is Standing.CLEAR:
        return _clear_lead(order)
    if verdict.standing is Standing.DISPUTED:
        ahead = order.named(verdict.lost_to)
        return [
            f"We are not sure: {top} {led}, but loses to {ahead} more often than luck explains."
        ]
    tied = order.named(verdict.tied, "or")
    sentences = [f"We are not sure that {top} is best: this test cannot tell it from {tied}."]
    if verdict.beaten:
        sentences.append(f"It did beat {order.named(verdict.beaten)} by more than luck explains.")
    return sentences


def _fixed_answer(order: Order) -> str:
    if not (guess := order.verdict.guess):
        assert order.verdict.unbeaten_reference
        return f"{order.quoted(order.verdict.unbeaten_reference)} always gives the commonest label"
    share, score = percent(guess.accuracy), order.metric.show(guess.score)
    scored = "" if score == share else f" ({order.metric.name} {score})"
    return f"Always answering {quoted(guess.label)} is right {share} of the time{scored}"


def _clear_lead(order: Order) -> list[str]:
    verdict, rivals = order.verdict, order.verdict.beaten
    whom = order.named(rivals) if len(rivals) <= MOST_NAMED else f"all {len(rivals)} others"
    odds = verdict.sureness
    assert odds and verdict.luck is not None
    luck = (
        f"at most 1 time in {odds:,}" if odds > 1 else f"up to {percent(verdict.luck)} of the time"
    )
    sentences = [
        f"We are {_SURENESS[odds]} that it is best: it beat {whom}.",
        f"A lead that big comes by luck {luck}.",
    ]
    return [*sentences, "But read the caveats."] if verdict.caveats else sentences


def _by_how_much(ranking: Ranking, noun: str) -> Iterator[str]:
    """The lead is what this test measured. Only an interval can put a bound on the true one."""
    verdict, scale = ranking.verdict, ranking.scale
    tie = verdict.standing in (Standing.TIE, Standing.TOO_LITTLE_DATA)
    if verdict.standing is Standing.CLEAR and (margin := verdict.margin):
        over = f" over {ranking.quoted(margin.rival)}, the nearest," * (len(verdict.beaten) > 1)
        yield f"In this test, its lead{over} was {scale.amount(margin.lead)}."
        if verdict.least_lead and not scale.is_zero(verdict.least_lead):
            yield f"The true lead is probably at least {scale.amount(verdict.least_lead)}."
    elif tie:
        rival = verdict.tied[0]
        if gap := abs(ranking.between(ranking.top, rival).lead):
            yield f"The gap to {ranking.quoted(rival)}, {scale.amount(gap)}, could be luck."
        else:
            yield f"{ranking.quoted(rival)} has the same score."
        if ranking.settings.too_few_resamples:
            yield f"{describe_power(ranking)} Use more resamples.".strip()
    if verdict.rough:
        yield f"So few test {noun}s give only a rough score: label more, and test again."


def _good_enough(verdict: Verdict) -> str | None:
    """Results with no margin offered any tied system, which proves nothing."""
    return verdict.cheapest if verdict.saves_time and verdict.within is not None else None


def _cost(results: Results, ranking: Ranking) -> Point:
    def speed(name: str, cost: Cost) -> str:
        rated = f"labels about {rate(cost.documents_a_second)} reviews a second"
        if not (usage := cost.usage):
            return f"trains in {duration(cost.fit_seconds)} and {rated}"
        thousands = results.systems[name].reviews / 1000
        money = "" if usage.money is None else f" at a cost of {amount(usage.money / thousands)}"
        return f"{rated}, and uses {rate(usage.tokens / thousands)} tokens{money} for each 1,000"

    verdict, top = results.verdict, ranking.quoted(ranking.top)
    if not (cost := results.systems[ranking.top].cost):
        return Point("What it costs", f"The cost of {top} was not measured.")
    size = f", from a model of {byte_size(cost.bytes)}" if cost.bytes else ""
    where = "With its server" if cost.usage else "On one processor core"
    text, brief = f"{where}, {top} {speed(ranking.top, cost)}{size}.", ""
    near = f"shown to be within {margin_in_words(ranking.metric, verdict.within or 0)} of {top}"
    if (cheaper := _good_enough(verdict)) and (its := results.systems[cheaper].cost):
        brief = f"The cheapest system that is {near} is {ranking.quoted(cheaper)}."
        text += f" {brief[:-1]}, which {speed(cheaper, its)}."
    elif verdict.tied and verdict.within is not None:
        brief = f"No system that saves much time or money is {near}."
        text += f" {brief}"
    return Point("What it costs", text, brief)


def _identity(results: Results, ranking: Ranking, name: str) -> str:
    """What a system is, but for what its name says already."""
    system, title = results.systems[name], ranking.titles[name]
    if system.members:
        members = [quoted(ranking.titles.get(each, each)) for each in system.members]
        return f"{quoted(title)} is a blend of {joined(members)}."
    parts = [system.parts[role].name for role in ("classifier", "features") if role in system.parts]
    if system.builds_on and system.definition:
        return f"{quoted(title)} uses {system.definition.classifier}."
    unsaid = [part for part in parts if _letters(part) not in _letters(title)]
    return f"{quoted(title)} uses {' on '.join(unsaid)}." if unsaid else ""


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.casefold()))


def _training(results: Results, ranking: Ranking, name: str) -> Point:
    heading = f"Train {ranking.quoted(name)}"
    members = [results.systems.get(each) for each in results.systems[name].members or [name]]
    for member in members:
        if member and (reason := member.why_not_saved):
            subject = "it" if len(members) == 1 else "one of its members"
            return Point(heading, f"twothumbs cannot save this system, since {subject} {reason}.")
    if not results.command.startswith(_RUN):
        return Point(heading, "", command=f"twothumbs.train_model(..., {name!r})")
    ending = command_line(["--system", name, "--out", "model.tt"])
    return Point(heading, "", command=f"twothumbs train {results.command[len(_RUN) :]} {ending}")
