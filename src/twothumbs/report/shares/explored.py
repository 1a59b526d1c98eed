"""The reviews that the page of shares gives to the explorer, and the links to them."""

import numpy as np

from twothumbs.core.wording import counted
from twothumbs.labelling.shares.findings import Shares, Tally
from twothumbs.labelling.shares.grouping import PERIOD
from twothumbs.labelling.shares.quotes import SheetReviews
from twothumbs.report.formats import capitalised
from twothumbs.report.pages.explorer import (
    REVIEWS,
    Choice,
    Entry,
    Explorer,
    Said,
    Topic,
    as_they_are,
    view,
)
from twothumbs.stats.shares import UNCHECKED
from twothumbs.study.analysis.excerpts import with_room

_MOST_TYPICAL = 30
"""So many of each aspect's are sure of their room on the page."""
IN_SAMPLE = {"sample": "sample: checked"}


def link(shares: Shares, group: dict[str, str], **filters: str) -> str:
    """To a group's reviews. There is none if the page holds no reviews."""
    if not shares.reviews:
        return ""
    fields = _fields(shares.reviews)
    return view(REVIEWS, **{fields[c]: f"{c}: {value}" for c, value in group.items()} | filters)


def of_class(shares: Shares, number: int) -> dict[str, str]:
    """The filter for the class that a person gave, or else the model."""
    if shares.aspect is not None:
        return {"aspect": f"aspect: {shares.aspect}"}
    return {"class": f"class: {shares.classes[number]}"}


def span_link(shares: Shares, tally: Tally, number: int) -> str:
    """To a class's reviews in a group, whose period may be a span of several."""
    if not (shares.timeline and PERIOD in tally.group):
        return link(shares, tally.group, **of_class(shares, number))
    first, _, last = tally.group[PERIOD].partition(" to ")
    until = {"until": f"{PERIOD}: {last}"} if last else {}
    return link(shares, tally.group | {PERIOD: first}, **of_class(shares, number), **until)


def explore_shares(shares: Shares) -> Explorer | None:
    if not (reviews := shares.reviews):
        return None
    total, fields = len(reviews.texts), _fields(reviews)
    shuffled = np.random.default_rng(0).permutation(total)
    first = reviews.truth != UNCHECKED
    for each in reviews.complaints.values():
        first[each.rows[:_MOST_TYPICAL]] = True
    order = shuffled[np.argsort(~first[shuffled], kind="stable")]
    held = np.sort(order[with_room(reviews.texts[row] for row in order)])
    classes = np.where(reviews.truth == UNCHECKED, reviews.predicted, reviews.truth)
    members = {
        "class": {name: np.flatnonzero(classes == n) for n, name in enumerate(shares.classes)},
        "sample": {"checked": np.flatnonzero(reviews.in_sample)},
        "word": reviews.words,
        "aspect": {name: reviews.complaints[name].rows for name in shares.aspects},
    }
    divisions = [*members.items(), *reviews.groups.items()]
    patterns, slices = list[str](), {row: list[int]() for row in held.tolist()}
    for name, groups in divisions:
        for value, rows in groups.items():
            for row in filter(slices.__contains__, rows.tolist()):
                slices[row].append(len(patterns))
            patterns.append(f"{name}: {value}")

    def options(at: int) -> dict[str, str]:
        name, groups = divisions[at]
        return {f"{name}: {value}": value or "(empty)" for value in groups}

    choices = [
        Choice("aspect", "Aspect", "Any", options(3), True),
        Choice("class", "Class", "Any class", options(0), True),
    ]
    for at, column in enumerate(reviews.groups, len(members)):
        choices.append(Choice(fields[column], capitalised(column), "Any", options(at), True))
        if fields[column] == PERIOD:
            choices.append(Choice("until", "Until", "Just that period", options(at)))
    choices += [
        Choice("word", "Word", "Any", options(2), True),
        Choice("called", "The model said", "Any class", as_they_are(shares.classes)),
        Choice("label", "Checked as", "Any, or unchecked", as_they_are(shares.classes)),
        Choice("sample", "Random sample", "In it or not", options(1), True),
    ]
    holds = f"All {counted(total, 'review')} are here."
    if len(held) < total:
        holds = (
            f"The page has room for {len(held):,} of the {total:,} reviews: the checked ones, and "
            "then a random choice."
        )
    holds += (
        " A review’s class here is the person’s, or else the model’s. So counts of a class are not "
        "the corrected shares."
    )
    entries = [_entry(shares, reviews, row, own) for row, own in slices.items()]
    offered, whole = [each for each in choices if each.options], len(held) == total
    titles = {"model": "The model"}
    places = {row: at for at, row in enumerate(slices)}
    topics = {
        f"aspect: {name}": Topic(
            [places[r] for r in each.rows.tolist() if r in places], [w for w, _ in each.words]
        )
        for name, each in reviews.complaints.items()
    }
    return Explorer(
        REVIEWS, entries, titles, offered, holds, patterns, whole, truth="checked as", topics=topics
    )


def _fields(reviews: SheetReviews) -> dict[str, str]:
    """The explorer's field for each column of groups."""
    return {c: PERIOD if c == PERIOD else f"by{n}" for n, c in enumerate(reviews.groups, 1)}


def _entry(shares: Shares, reviews: SheetReviews, row: int, slices: list[int]) -> Entry:
    truth, chance = reviews.truth[row], reviews.chances[row]
    said = Said(shares.classes[reviews.predicted[row]], chance=None if np.isnan(chance) else chance)
    label = None if truth == UNCHECKED else shares.classes[truth]
    return Entry(reviews.ids[row], reviews.texts[row], label, [said], slices)
