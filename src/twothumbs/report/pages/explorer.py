"""The explorer of reviews, which every page shares: what it is given, and links to its views.

What a filter compares is `printable`, as the template makes that filter's options.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode

from twothumbs.report.escaping import printable
from twothumbs.report.review_text import Ranges, as_read
from twothumbs.report.tables.table import NO_CLASS

MISTAKES, REVIEWS = "mistakes", "reviews"
"""The sections that hold it."""


@dataclass(frozen=True)
class Said:
    """One system's answer for a review."""

    predicted: str
    """Empty if it named no class."""
    score: float | None = None
    chance: float | None = None
    stray: str | None = None
    """Its words, if they name no class."""
    misled: Ranges = ()
    estimated: bool = False
    """Whether the misleading words come from an imitation of the system."""


@dataclass(frozen=True)
class Entry:
    id: str
    text: str
    label: str | None
    """The true one, if it is known."""
    answers: Sequence[Said | None]
    slices: Sequence[int] = ()
    """The places in `Explorer.patterns` of those that it is in."""
    suspect: int | None = None
    """Its rank among the suspect labels."""


@dataclass(frozen=True)
class Choice:
    """A field of the form. Its name is its key in an address."""

    name: str
    label: str
    anything: str
    """What it is called when nothing is chosen."""
    options: Mapping[str, str]
    """The words for each value."""
    of_patterns: bool = False
    """Whether its values are among `Explorer.patterns`."""


@dataclass(frozen=True)
class Topic:
    """How to show the reviews of one aspect."""

    order: list[int]
    """The places of its entries, the most typical first."""
    words: list[str]
    """Those to mark."""


@dataclass(frozen=True)
class Explorer:
    section: str
    entries: list[Entry]
    titles: Mapping[str, str]
    """By system, in the order of each entry's answers."""
    choices: list[Choice]
    holds: str
    """A sentence on which reviews the page has."""
    patterns: list[str] = field(default_factory=list)
    whole: bool = True
    """Whether those are all."""
    shows: str = "all"
    """Which it lists until it is told otherwise: "all", "wrong" or "differing"."""
    tokenised: bool = False
    truth: str = "labelled"
    """What a true label is called."""
    topics: Mapping[str, Topic] = field(default_factory=dict)
    """By their patterns."""

    @property
    def answers(self) -> Iterable[Said]:
        return (said for entry in self.entries for said in entry.answers if said)

    @property
    def has_estimates(self) -> bool:
        return any(said.estimated for said in self.answers)

    @property
    def has_long_odds(self) -> bool:
        """Whether some answer is more likely wrong than right."""
        return any(said.chance is not None and said.chance < 0.5 for said in self.answers)

    def for_script(self) -> dict[str, Any]:
        return {
            "section": self.section,
            "systems": list(map(printable, self.titles)),
            "titles": list(self.titles.values()),
            "patterns": list(map(printable, self.patterns)),
            "whole": self.whole,
            "shows": self.shows,
            "truth": self.truth,
            "topics": {printable(name): vars(each) for name, each in self.topics.items()},
            "reviews": [_as_data(entry, self.tokenised) for entry in self.entries],
        }


def view(section: str, **filters: str) -> str:
    """The link to the reviews that pass some filters, named as the explorer's fields are.

    >>> view(MISTAKES, system="svm", pattern="length: 1 to 5")
    '#mistakes?system=svm&pattern=length%3A+1+to+5'
    """
    return f"#{section}?{urlencode({name: printable(each) for name, each in filters.items()})}"


def as_they_are(values: Iterable[str]) -> dict[str, str]:
    return {each: each for each in values}


def _as_data(entry: Entry, tokenised: bool) -> dict[str, Any]:
    marks = [said.misled if said else () for said in entry.answers]
    text, marks = as_read(entry.text, tokenised, marks)
    answers = [
        said
        and _present(
            predicted=printable(said.predicted) or NO_CLASS,
            score=said.score,
            chance=said.chance,
            stray=said.stray,
            misled=[[_in_utf16(text, at) for at in ends] for ends in misled] or None,
            estimated=said.estimated or None,
        )
        for said, misled in zip(entry.answers, marks, strict=True)
    ]
    label = entry.label and printable(entry.label)
    return _present(
        id=entry.id,
        label=label,
        text=text,
        slices=entry.slices,
        suspect=entry.suspect,
        answers=answers,
    )


def _present(**fields: Any) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value is not None}


def _in_utf16(text: str, place: int) -> int:
    """A script counts most emoji as two characters.

    >>> _in_utf16("🎬 fine", 2)
    3
    """
    return place if text.isascii() else len(text[:place].encode("utf-16-le", "surrogatepass")) // 2
