"""A corpus's labels and groups, as numbers."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from twothumbs.corpus.corpus import Corpus
from twothumbs.errors import UnsuitableError


@dataclass(frozen=True, eq=False)
class Targets:
    classes: list[str]
    labels: np.ndarray
    groups: np.ndarray | None = None

    @classmethod
    def of(cls, corpus: Corpus) -> Self:
        groups = _numbered(corpus.groups, sorted(set(corpus.groups))) if corpus.groups else None
        return cls(corpus.classes, _numbered(corpus.labels, corpus.classes), groups)

    def for_training(self, rows: np.ndarray) -> np.ndarray:
        """The labels of these rows, which must hold every class."""
        counts = np.bincount(self.labels[rows], minlength=len(self.classes))
        if not counts.all():
            raise UnsuitableError(
                f'the class "{self.classes[counts.argmin()]}" has too few documents or groups: '
                "one fold leaves none to train on. Add some, or merge it with another class."
            )
        return self.labels[rows]


def _numbered(values: list[str], order: list[str]) -> np.ndarray:
    number = {value: index for index, value in enumerate(order)}
    return np.array([number[value] for value in values])
