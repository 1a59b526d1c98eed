"""A system or ensemble that is ready to be fitted on any rows of its corpus."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold

from twothumbs.corpus.corpus import Corpus
from twothumbs.errors import InputError
from twothumbs.model.blend import Blend, fit_blend
from twothumbs.model.model import Model
from twothumbs.model.represented import Counted, Learned, Represented
from twothumbs.text.words import Convention

INNER_FOLDS = 4


@dataclass(frozen=True, eq=False)
class Targets:
    """A corpus's labels and groups, as numbers."""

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
            raise InputError(
                f'the class "{self.classes[counts.argmin()]}" has too few documents or groups: '
                "one fold leaves none to train on. Add some, or merge it with another class."
            )
        return self.labels[rows]


@dataclass(frozen=True, eq=False)
class Fitted:
    members: list[Learned]
    blend: Blend | None

    @property
    def converged(self) -> bool:
        return all(member.rule.converged for member in self.members)


@dataclass(frozen=True, eq=False)
class Prepared:
    """One member is a plain system; several are an ensemble."""

    members: list[Represented]
    targets: Targets

    def fit(self, rows: np.ndarray) -> Fitted:
        """Learn from these rows and no others."""
        return Fitted(self._learn(rows), self._blend(rows) if len(self.members) > 1 else None)

    def decide(self, fitted: Fitted, rows: np.ndarray) -> np.ndarray:
        decisions = self._decide_apart(fitted.members, rows)
        return fitted.blend.combine(decisions) if fitted.blend else decisions[0]

    def model(self, fitted: Fitted, convention: Convention) -> Model:
        """The fitted system in the form that reads new text."""
        members = [each.member(its) for each, its in zip(self.members, fitted.members, strict=True)]
        counted = [each for each in self.members if isinstance(each, Counted)]
        if all(each.features.lowercase for each in counted):
            convention = replace(convention, lowercase=True)  # The tokeniser does it faster.
        return Model(self.targets.classes, convention, members, fitted.blend)

    def _learn(self, rows: np.ndarray) -> list[Learned]:
        return [member.learn(rows, self.targets.for_training(rows)) for member in self.members]

    def _decide_apart(self, learned: list[Learned], rows: np.ndarray) -> list[np.ndarray]:
        pairs = zip(self.members, learned, strict=True)
        return [its.rule.decide(member.vectors(its, rows)) for member, its in pairs]

    def _blend(self, rows: np.ndarray) -> Blend:
        """Weigh the members by cross-validation inside the training rows."""
        labels = self.targets.for_training(rows)
        groups = None if self.targets.groups is None else self.targets.groups[rows]
        most = np.bincount(labels).min() if groups is None else len(np.unique(groups))
        if most < 2:
            raise InputError("an ensemble needs two training documents and groups of each class.")
        # Consecutive folds, since neighbouring reviews are often of one film.
        splitter = StratifiedKFold if groups is None else StratifiedGroupKFold
        splits = list(splitter(min(INNER_FOLDS, most)).split(rows, labels, groups))
        by_fold = [self._decide_apart(self._learn(rows[fit]), rows[held]) for fit, held in splits]
        decisions = [np.concatenate(member) for member in zip(*by_fold, strict=True)]
        held_labels = np.concatenate([labels[held] for _, held in splits])
        # No bias: it would undo the members' class weights.
        return fit_blend(decisions, held_labels, with_bias=False)


def _numbered(values: list[str], order: list[str]) -> np.ndarray:
    number = {value: index for index, value in enumerate(order)}
    return np.array([number[value] for value in values])
