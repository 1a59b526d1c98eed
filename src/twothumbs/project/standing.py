"""Every review's answer as it now stands."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from twothumbs.project.sample import RandomSample
from twothumbs.project.store import Answer, Asked, Aspect, Class, Entry, Store
from twothumbs.stats.shares import UNCHECKED
from twothumbs.tables.aspects import NOT_MENTIONED
from twothumbs.tables.labels import IN_FULL, NO_CLASS_FITS, canonical_label

POLARITIES = ("neg", "neu", "pos")
ASPECT_ANSWERS = (*POLARITIES, NOT_MENTIONED)


class Settled(NamedTuple):
    asked: Asked
    answer: Answer
    first_offered: Collection[int] | None
    """The aspects that there were when it was first asked. None if only a file has answered."""


@dataclass(frozen=True, eq=False)
class Standing:
    """Each array has an entry for each review."""

    classes: list[Class]
    aspects: list[Aspect]
    strata: np.ndarray
    turns: np.ndarray
    """NaN for a review with no text, which is never asked."""
    answers: dict[int, Settled]
    """Of the reviews that are answered or skipped."""
    changes: int = 0
    """The last entry of the history that it has taken in."""

    @classmethod
    def of(cls, store: Store) -> Self:
        return cls([], [], np.zeros(0, int), np.zeros(0), {}).updated(store)

    def updated(self, store: Store) -> Self:
        """It reads only what is new, and is itself if nothing is."""
        # The history comes first, so that each review and class that it names is found.
        entries = list(store.history(self.changes))
        size, named, new = store.size(), (store.classes(), store.aspects()), self
        if size != len(self.turns):
            strata, turns = np.array(list(store.turns(size)), float).T
            new = replace(new, strata=strata.astype(int), turns=turns)
        if entries:
            new = replace(new, answers=_replayed(self.answers, entries), changes=entries[-1].number)
        if named != (self.classes, self.aspects):
            new = replace(new, classes=named[0], aspects=named[1])
        return new

    @property
    def names(self) -> list[str]:
        return [each.name for each in self.classes]

    @cached_property
    def has_text(self) -> np.ndarray:
        return ~np.isnan(self.turns)

    @cached_property
    def labels(self) -> np.ndarray:
        """The position of each answer's class, one past the last if none fits, or `UNCHECKED`."""
        labels = np.full(len(self.turns), UNCHECKED)
        positions = {each.number: at for at, each in enumerate(self.classes)}
        for row, (_, answer, _) in self.answers.items():
            if answer.event == "answered":
                labels[row] = positions.get(answer.class_number or 0, len(positions))
        return labels

    @property
    def answered(self) -> np.ndarray:
        return self.labels != UNCHECKED

    @property
    def in_a_class(self) -> np.ndarray:
        return self.answered & (self.labels < len(self.classes))

    @property
    def checked(self) -> list[str | None]:
        """Each answer in words."""
        names = [*self.names, NO_CLASS_FITS, None]
        return [names[label] for label in self.labels.tolist()]

    @cached_property
    def asked(self) -> np.ndarray:
        """How each review that is answered or skipped came to be asked. Others have None."""
        asked = np.full(len(self.turns), None)
        asked[list(self.answers)] = [each.asked for each in self.answers.values()]
        return asked

    @cached_property
    def sample(self) -> RandomSample:
        return RandomSample.of(self.turns, self.strata, self.asked == "random", self.answered)

    @property
    def polarities(self) -> list[str]:
        """`POLARITIES`, spelt as the classes are."""
        spellings = {canonical_label(name): name for name in self.names}
        in_full = any(name.casefold() in IN_FULL.values() for name in self.names)
        return [spellings.get(each, IN_FULL[each] if in_full else each) for each in POLARITIES]

    def said_of(self, aspect: Aspect) -> np.ndarray:
        """The position of each answer among `ASPECT_ANSWERS`, or `UNCHECKED`."""
        said = np.full(len(self.turns), UNCHECKED)
        for row, each in self.answers.items():
            if answer := each.answer.aspects.get(aspect.number):
                said[row] = ASPECT_ANSWERS.index(answer)
        return said

    def sample_of(self, aspect: Aspect) -> RandomSample:
        """Reviews from before the aspect are left out, unless all of them have since been marked.

        A person may go back only to those that mention it.
        """
        answered, earlier, offered = (
            self.said_of(aspect) != UNCHECKED,
            *np.zeros((2, len(self.turns)), bool),
        )
        for row, each in self.answers.items():
            if each.first_offered is not None:
                (offered if aspect.number in each.first_offered else earlier)[row] = True
        at_random = offered & (self.asked == "random")
        sample = RandomSample.of(self.turns, self.strata, at_random, answered | earlier)
        whole = answered[earlier & sample.drawn].all()
        return sample if whole else sample.without(earlier, self.strata)


def _replayed(answers: dict[int, Settled], entries: list[Entry]) -> dict[int, Settled]:
    answers = dict(answers)
    for entry in entries:
        earlier = answers.pop(entry.review, None)
        offered = earlier.first_offered if earlier else None
        from_a_sample = entry.answer.aspects and entry.asked != "imported"
        if offered is None and (from_a_sample or not entry.from_file):
            offered = entry.answer.aspects.keys()
        if entry.answer.event != "withdrawn":
            answers[entry.review] = Settled(entry.asked, entry.answer, offered)
    return answers
