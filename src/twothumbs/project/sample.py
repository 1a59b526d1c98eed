"""Which reviews make a project's random sample.

Each review gets a random turn when it is added, and random reviews are asked in the order of their
turns. So the reviews that have had their turn are a fair sample, whatever was picked in between.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np


@dataclass(frozen=True, eq=False)
class RandomSample:
    """Each array has an entry for each review."""

    drawn: np.ndarray
    """Whether it has had its turn, be it answered or not."""
    draws: np.ndarray
    """The reviews of one draw all had the same chance."""

    @classmethod
    def of(
        cls, turns: np.ndarray, strata: np.ndarray, at_random: np.ndarray, answered: np.ndarray
    ) -> Self:
        """A review whose turn comes when it has an answer already joins the sample with that.

        A later export is a stratum of its own until its sample has caught up. Strata whose samples
        could all have stopped at one turn are one draw.
        """
        count = strata.max(initial=-1) + 1

        def latest(among: np.ndarray) -> np.ndarray:
            found = np.full(count, -1.0)
            np.maximum.at(found, strata[among], turns[among])
            return found

        waiting, following = (turns > latest(at_random)[strata]) & ~answered, np.full(count, np.inf)
        np.minimum.at(following, strata[waiting], turns[waiting])
        drawn = turns < following[strata]
        reached, draws = latest(drawn), np.full(count, -1)
        while (left := draws < 0).any():
            draws[left & (following > reached[left].max())] = draws.max() + 1
        return cls(drawn, draws[strata])

    def without(self, rows: np.ndarray, strata: np.ndarray) -> Self:
        """As if some of the first turns had never come. Their strata then have a lower chance."""
        lessened = np.isin(strata, strata[rows & self.drawn])
        return type(self)(self.drawn & ~rows, 2 * self.draws + lessened)

    def chances(self, has_text: np.ndarray) -> np.ndarray:
        sizes = np.bincount(self.draws, has_text).clip(min=1)
        return (np.bincount(self.draws, self.drawn) / sizes)[self.draws]
