"""What statements are made of: sentences that compete for room, and the plain answer."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum


class Need(IntEnum):
    """The order in which sentences get room."""

    ESSENTIAL = 0
    HIGH = 1
    MEDIUM = 2
    LOW = 3


@dataclass(frozen=True, eq=False)
class Sentence:
    text: str
    need: Need
    see: str = ""
    """The name of the table or figure that bears it out."""
    follows: bool = False
    """Whether it makes sense only after the sentence before it."""
    opens: bool = False
    """Whether it begins a paragraph."""


def count_words(text: str) -> int:
    return len(text.split())


def fit(
    sentences: Sequence[Sentence], room: int, length: Callable[[Sentence], int]
) -> set[Sentence]:
    """Keep the most needed sentences that fit in `room` words.

    Nothing is kept past an essential sentence that does not fit, since the rest rely on it.
    """
    before = dict(zip(sentences[1:], sentences, strict=False))
    kept: set[Sentence] = set()
    for sentence in sorted(sentences, key=lambda each: each.need):
        words = length(sentence)
        if words <= room and (not sentence.follows or before[sentence] in kept):
            kept.add(sentence)
            room -= words
        elif sentence.need is Need.ESSENTIAL:
            break
    return kept


@dataclass(frozen=True)
class Point:
    heading: str
    """Two or three words, such as "How sure"."""
    text: str
    brief: str = ""
    """The one sentence that a terminal has room for."""
    command: str = ""
    """Something to type, which follows the text."""

    @property
    def line(self) -> str:
        return f"{self.heading}{'' if self.heading.endswith('?') else ':'} {self.text}"


@dataclass(frozen=True)
class PlainAnswer:
    headline: str
    points: list[Point]
    caveats: list[str] = field(default_factory=list)
    aside: str = ""
    """What the names in the headline stand for."""
