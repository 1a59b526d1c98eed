"""What an answer is made of. A page and a terminal set the same words."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class Point:
    heading: str
    """Two or three words, such as "How sure"."""
    text: str
    brief: str = ""
    """The one sentence that a terminal has room for."""
    command: str = ""
    """Something to type, which follows the text."""


@dataclass(frozen=True)
class PlainAnswer:
    headline: str
    points: list[Point]
    caveats: list[str] = field(default_factory=list)
    aside: str = ""
    """What the names in the headline stand for."""
