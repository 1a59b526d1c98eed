"""Texts that each have a run of vectors, such as one for every token."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True, eq=False)
class Sequences:
    """Some texts' vectors, as stretches of one matrix. Each text has at least one."""

    values: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: np.ndarray) -> "Sequences":
        return Sequences(self.values, self.starts[rows], self.lengths[rows])

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self.values.shape[1]

    def sample(self, count: int) -> np.ndarray:
        """At most so many of these texts' vectors, evenly spaced."""
        ends = self.lengths.cumsum()
        places = np.unique(np.linspace(0, ends[-1] - 1, count).astype(int))
        return self.values[
            places + (self.starts + self.lengths - ends)[ends.searchsorted(places, "right")]
        ]

    def padded(self) -> tuple[np.ndarray, np.ndarray]:
        """The vectors by text and place, and whether each is real or only fills a short text."""
        places = np.arange(self.lengths.max())
        real = places < self.lengths[:, None]
        return self.values[self.starts[:, None] + places * real], real
