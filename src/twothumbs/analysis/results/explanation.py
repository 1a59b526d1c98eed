"""Why a model gave one text its score."""

from dataclasses import dataclass
from typing import Literal

Method = Literal["exact", "leave-one-out"]


@dataclass(frozen=True)
class Contribution:
    feature: str
    value: float


@dataclass(frozen=True)
class Span:
    """A piece of the text, with the white space that follows it."""

    text: str
    value: float


@dataclass(frozen=True)
class Explanation:
    """A value above 0 speaks for `positive_class`, and one below for `negative_class`.

    With more than two classes these are the winner and the runner-up.
    """

    predicted: str
    score: float
    positive_class: str
    negative_class: str
    bias: float
    """The score of a text with no known feature."""
    method: Method
    """Exact contributions and the bias sum to the score. Otherwise a contribution is how far the
    score falls when that piece of the text is left out."""
    contributions: list[Contribution]
    """Largest magnitude first."""
    spans: list[Span]
    """The heat map. Joined, the spans give back the text."""
    notes: list[str]
