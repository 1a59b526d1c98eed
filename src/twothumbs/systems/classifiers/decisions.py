"""Decisions: one column for two classes, positive for the second; else a column for each class.

A row of NaN is no answer, which counts as wrong.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.wording import listed
from twothumbs.systems.llm.usage import Usage
from twothumbs.tables.answers.classes import NO_CLASS
from twothumbs.tables.labels import canonical_label, numbers_by_spelling

NO_ANSWER = ""
"""What stands among predicted labels for a missing answer, or one that names no class."""

_SLIGHTLY = 1e-6


@dataclass(frozen=True, eq=False)
class Answers:
    decisions: np.ndarray
    has_scores: bool = True
    """Whether the size of a decision says how sure the classifier is."""
    strays: list[str] = field(default_factory=list)
    """For each row with no answer, in order, what was said in its place."""
    seconds: float | None = None
    """How long the labels alone took, if their scores took more time."""
    usage: Usage | None = None


def winners(decisions: np.ndarray) -> np.ndarray:
    """The class that each row chooses, or `NO_CLASS`. A tie goes to the first."""
    chosen = (decisions[:, 0] > 0).astype(int) if decisions.shape[1] == 1 else decisions.argmax(1)
    return np.where(np.isnan(decisions[:, 0]), NO_CLASS, chosen)


def winning_labels(decisions: np.ndarray, classes: Sequence[str]) -> list[str]:
    names = [*classes, NO_ANSWER]
    return [names[winner] for winner in winners(decisions)]


def scores(decisions: np.ndarray) -> np.ndarray:
    """The decision value, or with more than two classes, the winner's lead over the runner-up."""
    decisions = unanswered_as_zero(decisions)
    if decisions.shape[1] == 1:
        return decisions[:, 0]
    ranked = np.sort(decisions, axis=1)
    return ranked[:, -1] - ranked[:, -2]


def unanswered_as_zero(decisions: np.ndarray) -> np.ndarray:
    """For arithmetic, in which no answer leans neither way."""
    return np.where(np.isnan(decisions), 0.0, decisions)


def to_each_class(classes: int) -> np.ndarray:
    """The matrix that gives decisions a column for each class. One class needs no decision."""
    return np.array([[-0.5, 0.5]]) if classes == 2 else np.eye(classes)[: classes * (classes > 1)]


def from_each_class(classes: int) -> np.ndarray:
    """The matrix that turns a column for each class into decisions."""
    return np.diff(np.eye(2)) if classes == 2 else np.eye(classes)


def one_against_rest(labels: np.ndarray) -> list[np.ndarray]:
    """For each column of decisions, which documents are on its positive side."""
    classes = np.unique(labels)
    return [labels == label for label in (classes[1:] if len(classes) == 2 else classes)]


def class_numbers(
    said: Sequence[str], classes: Sequence[str], mapping: Mapping[str, str] | None = None
) -> np.ndarray:
    """The class that each label is, in any spelling, or `NO_CLASS`.

    >>> class_numbers(["Positive.", "0", "Hard to say"], ["neg", "pos"], {"0": "neg"}).tolist()
    [1, 0, -1]
    """
    number = numbers_by_spelling(classes, mapping or {})
    meant = {answer: number.get(canonical_label(answer), NO_CLASS) for answer in set(said)}
    return np.array([meant[answer] for answer in said], dtype=int)


def check_map_targets(targets: Iterable[str], classes: Sequence[str], key: str = "map") -> None:
    """Refuse a map that leads to anything but a class. `key` is how the user gave it."""
    for target in targets:
        if class_numbers([target], classes)[0] == NO_CLASS:
            raise InputError(f'{key}: "{target}" is no class. Choose from {listed(classes)}.')


def decisions_from(
    chosen: np.ndarray, classes: int, margins: np.ndarray | None = None
) -> np.ndarray:
    """Decisions whose winners are `chosen`. `margins`, a column a class, say by how much.

    >>> decisions_from(np.array([1, 0, NO_CLASS]), classes=2).ravel().tolist()
    [1.0, -1.0, nan]
    """
    by_class = np.eye(classes)[chosen] if margins is None else np.array(margins, dtype=float)
    overruled = np.flatnonzero(by_class.argmax(axis=1) != chosen)
    top = by_class[overruled].max(axis=1)
    by_class[overruled, chosen[overruled]] = top + _SLIGHTLY * np.maximum(1, np.abs(top))
    by_class[chosen == NO_CLASS] = np.nan
    return np.diff(by_class) if classes == 2 else by_class


def decisions_from_logits(logits: np.ndarray) -> np.ndarray:
    """`logits` has a column for each class."""
    logits = logits.astype(float)
    return np.diff(logits) if logits.shape[1] == 2 else logits - logits.mean(axis=1, keepdims=True)
