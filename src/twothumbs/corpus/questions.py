"""All that is asked of each document: its label, and for each aspect, whether and how it comes up.

Each question has columns of its own in one matrix of decisions, so that whatever fits, blends,
caches or saves decisions does so for all the questions at once.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal, Self

import numpy as np

from twothumbs.tables.aspects import NOT_MENTIONED, TAGGED, UNANSWERED
from twothumbs.tables.labels import canonical_label, in_class_order

UNKNOWN = -1
"""The number of an answer that nobody has given, or of the polarity of what is not mentioned."""


@dataclass(frozen=True)
class Query:
    """One question, and its place among the columns of decisions."""

    about: Literal["label", "mention", "polarity"]
    aspect: str
    classes: list[str]
    start: int

    @property
    def width(self) -> int:
        return 1 if len(self.classes) == 2 else len(self.classes)

    @property
    def columns(self) -> slice:
        return slice(self.start, self.start + self.width)


@dataclass(frozen=True)
class Questions:
    """
    >>> questions = Questions([], {"food": ["neg", "neu", "pos"], "wifi": ["yes"]})
    >>> [(each.aspect, each.about, each.width) for each in questions.each]
    [('food', 'mention', 1), ('food', 'polarity', 3), ('wifi', 'mention', 1)]
    """

    classes: list[str]
    """The label's. There are none if there is no label."""
    aspects: dict[str, list[str]]
    """Each one's polarities."""

    @classmethod
    def of(cls, labels: Sequence[str], aspects: Mapping[str, Sequence[str]]) -> Self:
        """A label that is always the same asks nothing."""
        classes = in_class_order(set(labels) - {UNANSWERED})
        polarities = {
            name: in_class_order(set(said) - {UNANSWERED, NOT_MENTIONED}) or [TAGGED]
            for name, said in aspects.items()
        }
        return cls(classes if classes[1:] else [], polarities)

    @cached_property
    def each(self) -> list[Query]:
        queries: list[Query] = []

        def add(about: Literal["label", "mention", "polarity"], name: str, of: list[str]) -> None:
            if of[1:]:
                queries.append(Query(about, name, of, queries[-1].columns.stop if queries else 0))

        add("label", "", self.classes)
        for aspect, polarities in self.aspects.items():
            add("mention", aspect, [NOT_MENTIONED, TAGGED])
            add("polarity", aspect, polarities)
        return queries

    @property
    def width(self) -> int:
        return self.each[-1].columns.stop

    @property
    def every_class(self) -> list[str]:
        """The label's, and then any other polarities."""
        polarities = [name for each in self.aspects.values() for name in each if name != TAGGED]
        spellings: dict[str, str] = {}
        for name in [*self.classes, *in_class_order(polarities)]:
            spellings.setdefault(canonical_label(name), name)
        return list(spellings.values())

    def find(self, about: str, aspect: str = "") -> Query | None:
        return next((q for q in self.each if (q.about, q.aspect) == (about, aspect)), None)

    def numbers(self, labels: Sequence[str], aspects: Mapping[str, Sequence[str]]) -> np.ndarray:
        """A column for each question, with each answer's position among its classes."""

        def column(query: Query) -> list[int]:
            number = {name: at for at, name in enumerate(query.classes)}
            if query.about == "mention":
                number |= dict.fromkeys(self.aspects[query.aspect], 1)
            answers = labels if query.about == "label" else aspects[query.aspect]
            return [number.get(each, UNKNOWN) for each in answers]

        return np.array(list(map(column, self.each))).T
