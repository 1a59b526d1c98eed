"""The panel beside the review on the labelling page: what the answers show, and when to stop."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from twothumbs.core.wording import counted
from twothumbs.labelling.project.asking import PICKED_PART
from twothumbs.labelling.project.headway import Headway
from twothumbs.labelling.project.wishes import Goal
from twothumbs.labelling.shares.checked import chosen_class
from twothumbs.report.figures.figure import IntervalPlot
from twothumbs.report.shares.exhibits import class_titles, in_a_sentence, share_row, shares_caption
from twothumbs.report.statements.parts import PlainAnswer, Point

_WIDEST_TO_NAME = 0.5
"""A share whose interval is wider gets no headline."""


def headway_panel(headway: Headway, goal: Goal, notes: Sequence[str]) -> str:
    from twothumbs.report.templating import fill

    plots = [_plot(headway), _aspects_plot(headway)] if headway.aspects else [_plot(headway)]
    plots[:-1] = [replace(each, caption="") for each in plots[:-1]]
    answer = headway_answer(headway, goal, notes)
    return fill("headway.html", answer=answer, plots=plots, headway=headway)


def headway_answer(headway: Headway, goal: Goal, notes: Sequence[str] = ()) -> PlainAnswer:
    chosen = chosen_class(headway.classes)
    name, headline = in_a_sentence(headway.classes[chosen]), "The shares are not yet known."
    share = headway.shares[chosen] if headway.shares else None
    if share and share.interval.high - share.interval.low <= _WIDEST_TO_NAME:
        between = f"{share.interval.low:.0%} and {share.interval.high:.0%}"
        headline = f"About {share.estimate:.0%} are {name}, very likely between {between}."
    points = [
        Point(
            "You can stop" if headway.can_stop else "Still to do", " ".join(_to_do(headway, goal))
        ),
        Point("The model", _about_the_model(headway)),
    ]
    return PlainAnswer(headline, points, list(notes))


def _to_do(headway: Headway, goal: Goal) -> Iterator[str]:
    precision = f"±{100 * headway.precision:g} points"
    waiting = headway.waiting
    if not (waiting or headway.skipped):
        yield "Every review is answered."
    elif headway.can_stop:
        yield f"Each overall share is known to {precision}. A group’s share takes more answers."
    elif headway.needed and goal == "model":
        yield "Picked reviews only teach the model. For the shares, answer random ones too."
    elif headway.needed:
        more = headway.needed / (1 - PICKED_PART[goal])
        rounded = 10 * math.ceil(more / 10) if more > 10 else math.ceil(more)
        if rounded < waiting:
            yield f"About {counted(rounded, 'more answer')} would give each share to {precision}."
        else:
            yield f"The reviews are too few for {precision}. Answer all {waiting:,} that are left."
    if headway.skipped and not headway.can_stop:
        yield (
            f"The intervals allow for any answer to {counted(headway.skipped, 'skipped review')}. "
            "Answer those too, with “?” where no class fits."
        )


def _about_the_model(headway: Headway) -> str:
    given = f"It learns from your {counted(headway.answered, 'answer')}."
    if not (accuracy := headway.accuracy):
        given = given if headway.answered else "It has made its first guesses."
        return f"{given} Random answers will show how good it is."
    between = f"{accuracy.interval.low:.0%} and {accuracy.interval.high:.0%}"
    return f"{given} It is right for about {accuracy.estimate:.0%}, very likely between {between}."


def _plot(headway: Headway) -> IntervalPlot:
    shares = headway.shares or [None] * len(headway.classes)  # type: ignore[list-item]
    rows = list(map(share_row, class_titles(headway.classes), headway.counted, shares))
    rows = [replace(row, remark="") for row in rows]
    measure = f"Share of {counted(headway.reviews, 'review')}"
    return IntervalPlot(shares_caption(rows), measure, rows, covers=(0, 1))


def _aspects_plot(headway: Headway) -> IntervalPlot:
    rows = [share_row(name, each.counted, each.share) for name, each in headway.aspects.items()]
    rows = [replace(row, remark="") for row in sorted(rows, key=lambda row: -row.value)]
    return IntervalPlot(shares_caption(rows), "Share that complain of each", rows, covers=(0,))
