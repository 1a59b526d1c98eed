"""Every review's answer as it now stands, and which reviews make the random sample.

Each review gets a random turn when it is added, and random reviews are asked in the order of their
turns. So the reviews that have had their turn are a fair sample, whatever was picked in between.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from twothumbs.project.store import Answer, Asked, Class, Store
from twothumbs.stats.shares import UNCHECKED
from twothumbs.tables.labels import NO_CLASS_FITS


@dataclass(frozen=True, eq=False)
class Standing:
    """Each array has an entry for each review."""

    classes: list[Class]
    strata: np.ndarray
    turns: np.ndarray
    """NaN for a review with no text, which is never asked."""
    answers: dict[int, tuple[Asked, Answer]]
    """Of the reviews that are answered or skipped."""
    changes: int = 0
    """The last entry of the history that it has taken in."""

    @classmethod
    def of(cls, store: Store) -> Self:
        return cls([], np.zeros(0, int), np.zeros(0), {}).updated(store)

    def updated(self, store: Store) -> Self:
        """It reads only what is new, and is itself if nothing is."""
        # The history comes first, so that each review and class that it names is found.
        entries = list(store.history(self.changes))
        size, classes, new = store.size(), store.classes(), self
        if size != len(self.turns):
            strata, turns = np.array(list(store.turns(size)), float).T
            new = replace(new, strata=strata.astype(int), turns=turns)
        if entries:
            answers = self.answers | {each.review: (each.asked, each.answer) for each in entries}
            kept = {row: said for row, said in answers.items() if said[1].event != "withdrawn"}
            new = replace(new, answers=kept, changes=entries[-1].number)
        return new if classes == self.classes else replace(new, classes=classes)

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
        for row, (_, answer) in self.answers.items():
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
        asked[list(self.answers)] = [how for how, _ in self.answers.values()]
        return asked

    @cached_property
    def drawn(self) -> np.ndarray:
        """Whether each review has had its turn, be it answered or not."""
        return self.turns < self._next_turns[self.strata]

    @cached_property
    def draws(self) -> np.ndarray:
        """Number the reviews by their chance of being drawn.

        A later export is a stratum of its own until its sample has caught up. Strata whose samples
        could all have stopped at one turn are one draw.
        """
        reached = np.full(len(self._next_turns), -1.0)
        np.maximum.at(reached, self.strata[self.drawn], self.turns[self.drawn])
        draws = np.full(len(reached), -1)
        while (left := draws < 0).any():
            draws[left & (self._next_turns > reached[left].max())] = draws.max() + 1
        return draws[self.strata]

    @property
    def chances(self) -> np.ndarray:
        """Each review's chance of being in the random sample."""
        sizes = np.bincount(self.draws, self.has_text).clip(min=1)
        return (np.bincount(self.draws, self.drawn) / sizes)[self.draws]

    @cached_property
    def _next_turns(self) -> np.ndarray:
        """For each stratum, the first turn that has not come.

        A review whose turn comes when it has an answer already joins the sample with that answer.
        """
        count, at_random = self.strata.max(initial=-1) + 1, self.asked == "random"
        last, following = np.full(count, -1.0), np.full(count, np.inf)
        np.maximum.at(last, self.strata[at_random], self.turns[at_random])
        waiting = (self.turns > last[self.strata]) & ~self.answered
        np.minimum.at(following, self.strata[waiting], self.turns[waiting])
        return following
