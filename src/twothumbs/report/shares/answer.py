"""The plain answer about shares. It calls a difference real only where a test supports that."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from twothumbs.core.wording import counted, joined, listed, percent
from twothumbs.labelling.shares.findings import (
    MOST_COMPARED,
    Breakdown,
    Change,
    Share,
    Shares,
    Tally,
    Timeline,
)
from twothumbs.labelling.shares.grouping import PERIOD
from twothumbs.report.formats import capitalised
from twothumbs.report.shares.aspects import behind, named_behind, what_about, what_they_say
from twothumbs.report.shares.exhibits import chosen_share, class_name, those_reviews
from twothumbs.report.statements.parts import PlainAnswer, Point
from twothumbs.tables.labels import NO_CLASS_FITS

MOST_NAMED = 4
"""How many shares that changed the answer has room for."""
_TOO_WIDE = 0.2
_TOO_MUCH_UNKNOWN = 0.05
"""Beyond this, the headline gives the range, since the estimate is only that of the known part."""


@dataclass(frozen=True)
class Remedies:
    """What a person can do about each lack, where their answers are kept."""

    no_sample: str
    unanswered_sample: str
    skipped: str
    unsampled: str


_ON_A_SHEET = Remedies(
    "Draw a sample with predict --sample 300, fill in its column “checked”",
    "Check all {drawn:,} rows where “in_sample” is true",
    "fill them in",
    "Sample them too, with predict --sample N.",
)
_IN_A_PROJECT = Remedies(
    "Answer some random reviews with twothumbs label",
    "Answer the {drawn:,} skipped reviews with twothumbs label",
    "answer the skipped ones",
    "Answer more with twothumbs label, which will ask about those first.",
)


def _remedies(shares: Shares) -> Remedies:
    return _IN_A_PROJECT if shares.of_project else _ON_A_SHEET


def shares_answer(shares: Shares) -> PlainAnswer:
    whole, name = shares.whole, class_name(shares)
    about = [what_about(shares)] if shares.aspects else []
    if not (share := chosen_share(shares, whole)):
        remedies = _remedies(shares)
        remedy = remedies.unanswered_sample if shares.drawn else remedies.no_sample
        remedy = remedy.format(drawn=shares.drawn)
        how = f"A model’s count is often several points out. {remedy}, and run this again."
        count = percent(whole.counted[shares.chosen])
        headline = f"The model calls {count} of the reviews {name}, but that is uncorrected."
        return PlainAnswer(headline, [*about, Point("How sure", how)])
    points = [Point("How sure", _how_sure(shares, share))]
    points += [_by_column(shares, each) for each in shares.by_column]
    over_time = _over_time(shares, shares.timeline) if shares.timeline else None
    if about:
        changed = over_time.text if over_time else "To find out, choose a period, such as a month."
        points = [*about, Point("What changed?", changed), *what_they_say(shares), *points]
    elif over_time:
        points.append(over_time)
    amount = f"About {share.estimate:.0%}"
    if whole.unknown > _TOO_MUCH_UNKNOWN:
        amount = f"Between {share.interval.low:.0%} and {share.interval.high:.0%}"
    headline = f"{amount} of the {whole.rows:,} reviews are {name}."
    return PlainAnswer(headline, points, [*_caveats(shares, share), *_caveats_on_aspects(shares)])


def about_groups(shares: Shares, breakdown: Breakdown) -> list[str]:
    """A sentence for each group that is really above another, the highest first."""

    def ranked(tallies: Sequence[Tally]) -> list[Tally]:
        return sorted(tallies, key=lambda tally: -tally.share(shares.chosen))

    def named(tally: Tally) -> str:
        return f"{tally.name} ({tally.share(shares.chosen):.0%})"

    real = [ranked([each.a, each.b]) for each in breakdown.contrasts if each.real]
    higher = {high.name: high for high, _ in real}
    return [
        f"{named(high)} has a higher share than "
        f"{joined(map(named, ranked([low for above, low in real if above is high])))}."
        for high in ranked(list(higher.values()))
    ]


def about_changes(shares: Shares, changes: Sequence[Change]) -> list[str]:
    """A sentence for each share that really changed, with its moves in the order of time."""
    real = [each for each in changes if each.real]
    series = groupby(real, lambda change: (change.within, change.number))
    return [_course(shares, list(own)) for _, own in series]


def about_all_changes(shares: Shares) -> list[str]:
    """Those of all the reviews come before those of groups, and the label's before an aspect's."""
    if not shares.timeline:
        return []
    told = [
        (name, change.within, change.periods)
        for change in shares.timeline.changes
        for name in named_behind(change)
    ]
    each = [
        (one, [c for c in one.timeline.changes if (one.aspect, c.within, c.periods) not in told])
        for one in [shares, *shares.aspects.values()]
        if one.timeline
    ]
    return [
        sentence
        for in_a_group in (False, True)
        for one, changes in each
        for sentence in about_changes(one, [c for c in changes if bool(c.within) == in_a_group])
    ]


def _how_sure(shares: Shares, share: Share) -> str:
    whole = shares.whole
    text = (
        f"The true share is very likely between {_range(share)}. The model alone counts "
        f"{percent(whole.counted[shares.chosen])}. A person checked "
        f"{counted(whole.checked, 'random review')}, and so corrected that count."
    )
    if shares.judged == whole.checked:
        text += f" They agreed with the model on {shares.right:,}."
    elif shares.judged:
        text += (
            f" They agreed with the model on {shares.right:,} of the {shares.judged:,} that it did "
            "not train on."
        )
    if shares.accuracy:
        text += f" So it is very likely right for between {_range(shares.accuracy)} of them all."
    if whole.corrected and shares.classes[-1] == NO_CLASS_FITS != shares.label:
        text += (
            f" Reviews like those that they answered “?” are a share of their own, between "
            f"{_range(whole.corrected[-1])}."
        )
    return text


def _caveats_on_aspects(shares: Shares) -> list[str]:
    lacking = {n: a.drawn - a.whole.checked for n, a in shares.aspects.items()}
    if not (
        names := [
            name for name, count in lacking.items() if count > shares.drawn - shares.whole.checked
        ]
    ):
        return []
    return [
        f"Some reviews in the random sample have no answer for {listed(names, 3)}. The ranges "
        "allow for any answer in them."
    ]


def _caveats(shares: Shares, share: Share) -> list[str]:
    whole = shares.whole
    if whole.checked < shares.drawn:
        return [
            f"Only {whole.checked:,} of the {shares.drawn:,} rows in the random sample are "
            "checked. The ranges allow for any answer in the others, so "
            f"{_remedies(shares).skipped} to narrow the ranges. Type “?” where no class fits."
        ]
    if whole.unknown:
        return [
            f"No sample was drawn from {percent(whole.unknown)} of the reviews. The ranges allow "
            f"for any answer in them. {_remedies(shares).unsampled}"
        ]
    if share.interval.high - share.interval.low > _TOO_WIDE:
        return ["That range is wide. Checking four times as many rows would about halve it."]
    return []


def _by_column(shares: Shares, breakdown: Breakdown) -> Point:
    heading, real = f"By {breakdown.columns[0]}", about_groups(shares, breakdown)
    among = f" among the {MOST_COMPARED} largest" if breakdown.tallies[MOST_COMPARED:] else ""
    if not breakdown.contrasts:
        return Point(heading, "Fewer than two groups have checked reviews, so none are compared.")
    if not real:
        luck = "could be luck. Checking more reviews might show one that is real."
        return Point(heading, f"Every difference{among} {luck}")
    count, pairs = sum(each.real for each in breakdown.contrasts), len(breakdown.contrasts)
    if count < pairs:
        verb = "is" if count == 1 else "are"
        summary = f"Of the {pairs} differences{among}, {count} {verb} real. The rest could be luck."
    else:
        summary = f"All {pairs} differences{among} are real." if pairs > 1 else "That is real."
    return Point(heading, f"{real[0]} {summary}")


def _over_time(shares: Shares, timeline: Timeline) -> Point:
    if not timeline.changes:
        cause = f"The checked reviews do not span two {timeline.period}s"
        return Point("Over time", f"{cause}, so no change can be tested.")
    sentences, overall = about_all_changes(shares), timeline.changes[0]
    if not sentences:
        where = ", overall or in any group" if timeline.changes[-1].within else ""
        where += ", nor for any aspect" if shares.aspects else ""
        sentences = [f"No rise, fall or peak is shown{where}."]
        if overall.p < 1:
            sentences.append(f"The clearest overall move, {_move(overall)}, could be luck.")
    if more := len(sentences[MOST_NAMED:]):
        sentences[MOST_NAMED:] = [f"The tests show changes in {counted(more, 'more share')}."]
    return Point("Over time", " ".join(sentences))


def _course(shares: Shares, changes: list[Change]) -> str:
    first = changes[0]
    whose = "".join(f"for {value or '(empty)'}, " for value in first.within.values())
    subject = f"{class_name(shares, first.number)} share"
    subject = f"share of {those_reviews(shares)}" if shares.aspect else subject
    text = capitalised(f"{whose}the {subject} really ")
    for before, change in zip([None, *changes], changes, strict=False):
        verb = "rose" if change.difference > 0 else "fell"
        if before is None:
            text += f"{verb} {_move(change)}."
        elif before.is_reversed_by(change):
            turn = "peak" if before.difference > 0 else "dip"
            text += f" That was a {turn}: it then {verb} {_move(change, change.a == before.b)}."
        else:
            text += f" It then {verb} {_move(change, change.a == before.b)}."
        text += behind(change)
    return text


def _move(change: Change, goes_on: bool = False) -> str:
    """If it `goes_on` from the move before, its start has just been named."""
    a, b = (f"{t.share(change.number):.0%} ({t.group[PERIOD]})" for t in (change.a, change.b))
    return f"to {b}" if goes_on else f"from {a} to {b}"


def _range(share: Share) -> str:
    return f"{percent(share.interval.low)} and {percent(share.interval.high)}"
