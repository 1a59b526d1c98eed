"""A corpus's labels and groups, as numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from twothumbs.core.errors import UnsuitableError
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.questions import Questions
from twothumbs.systems.model.blend import Blend, fit_blend, fit_blends

INNER_FOLDS = 4


@dataclass(frozen=True, eq=False)
class Targets:
    classes: list[str]
    labels: np.ndarray
    groups: np.ndarray | None = None
    copies: np.ndarray | None = None
    """A number that copies of a text share, if no row may train for its own copy."""
    questions: Questions | None = None
    """If there are aspects. `labels` then has a column for each question."""

    @classmethod
    def of(cls, corpus: Corpus, copies: np.ndarray | None = None) -> Self:
        groups = _numbered(corpus.groups, sorted(set(corpus.groups))) if corpus.groups else None
        if not corpus.aspects:
            return cls(corpus.classes, corpus.question.numbers, groups, copies)
        questions = corpus.questions
        numbers = questions.numbers(corpus.labels, corpus.aspects)
        return cls(questions.classes, numbers, groups, copies, questions)

    def fit_blend(
        self, decisions: Sequence[np.ndarray], rows: np.ndarray, with_bias: bool
    ) -> Blend:
        """`decisions` are each system's, on these rows."""
        if self.questions:
            return fit_blends(self.questions, decisions, self.labels[rows], with_bias)
        return fit_blend(decisions, self.labels[rows], with_bias)

    @property
    def asked(self) -> Questions:
        """With no aspects too."""
        return self.questions or Questions(self.classes, {})

    def inner_folds(self, rows: np.ndarray, whose: str) -> list[tuple[np.ndarray, np.ndarray]]:
        """The training and the held rows of each fold inside these rows."""
        from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

        labels = np.zeros(len(rows), int) if self.questions else self.for_training(rows)
        groups = None if self.groups is None else self.groups[rows]
        most = np.bincount(labels).min() if groups is None else len(np.unique(groups))
        if most < 2:
            raise UnsuitableError(f"{whose} needs two training documents and groups of each class.")
        # Consecutive folds, since neighbouring reviews are often of one film.
        splitter = StratifiedKFold if groups is None else StratifiedGroupKFold
        splits = splitter(min(INNER_FOLDS, most)).split(rows, labels, groups)
        return [(self.apart_from(rows[a], rows[b]), rows[b]) for a, b in splits]

    def apart_from(self, rows: np.ndarray, held: np.ndarray) -> np.ndarray:
        """Those of `rows` that are no copy of a `held` row."""
        return rows if self.copies is None else rows[~np.isin(self.copies[rows], self.copies[held])]

    def for_training(self, rows: np.ndarray) -> np.ndarray:
        """The labels of these rows, which must hold every class unless there are aspects."""
        if self.questions:
            return self.labels[rows]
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
