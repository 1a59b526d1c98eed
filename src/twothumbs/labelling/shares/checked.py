"""The reviews of some sheets, each of them once, with the answers of a model and of a person."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.wording import listed
from twothumbs.labelling.shares.sheets import LabelledSheet, T, gather_rows
from twothumbs.stats.shares import Sample
from twothumbs.tables.labels import canonical_label


@dataclass(frozen=True, eq=False)
class Answered:
    """One question about some reviews: the model's answers, and a person's for a sample."""

    classes: list[str]
    predicted: np.ndarray
    sample: Sample


@dataclass(frozen=True, eq=False)
class CheckedReviews:
    """The reviews of some sheets, each of them once."""

    sheets: list[LabelledSheet]
    rows: np.ndarray
    """Where each review is among all the sheets' rows."""
    classes: list[str]
    predicted: np.ndarray
    sample: Sample
    notes: list[str]
    of_project: bool = False
    aspects: dict[str, Answered] = field(default_factory=dict)
    """The last class of each is that of no mention."""

    def asked(self, other: Answered) -> "CheckedReviews":
        """The same reviews under another question."""
        return replace(self, **vars(other), notes=[], aspects={})

    @property
    def places(self) -> list[str]:
        return list(dict.fromkeys(sheet.place for sheet in self.sheets))

    def gather(self, read: Callable[[LabelledSheet], Sequence[T]]) -> list[T]:
        """Each review's value, from a function that gives those of a sheet's rows."""
        values = gather_rows(self.sheets, read)
        return [values[row] for row in self.rows.tolist()]


def chosen_class(classes: list[str], label: str | None = None) -> int:
    """By default the negative class, or else the first."""
    meanings = list(map(canonical_label, classes))
    meant = "neg" if label is None else canonical_label(label)
    if meant not in meanings and label is not None:
        raise InputError(f"--label {label}: is no class. Give one of {listed(classes)}.")
    return meanings.index(meant) if meant in meanings else 0
