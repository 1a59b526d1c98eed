"""A system's predictions, from any source, and the CSV file that holds them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from twothumbs.core.errors import InputError
from twothumbs.judging.metrics.mean import RealScores
from twothumbs.stats.groups import number_groups
from twothumbs.stats.swaps import CodedAnswers
from twothumbs.systems.classifiers.decisions import NO_ANSWER
from twothumbs.tables.answers.reading import GROUP_COLUMN
from twothumbs.tables.aspects import NOT_MENTIONED
from twothumbs.tables.formats.separated import own_rows, write_csv
from twothumbs.tables.labels import class_values

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["id", "fold", "label", "predicted", "score"]
"""`GROUP_COLUMN` follows them, where there are groups."""


@dataclass(frozen=True)
class Predictions:
    """One row for each document. Other programs may give no folds or no scores.

    An empty prediction stands for an answer that was missing or named no class. It is wrong.
    """

    ids: list[str]
    folds: list[int] | None
    labels: list[str]
    predicted: list[str]
    scores: list[float] | None
    groups: list[str] | None = None
    """What tests and intervals resample whole, where documents are not independent."""

    def __post_init__(self) -> None:
        for name in ("folds", "labels", "predicted", "scores", "groups"):
            column = getattr(self, name)
            if column is not None and len(column) != len(self.ids):
                raise InputError(
                    f"There are {len(self.ids):,} ids but {len(column):,} {name}. "
                    "Give one of each for every document."
                )

    def __len__(self) -> int:
        return len(self.ids)

    @property
    def correct(self) -> NDArray[np.bool_]:
        """Whether each prediction is right."""
        return np.array(self.labels, dtype=object) == np.array(self.predicted, dtype=object)

    def select(self, rows: Sequence[int]) -> Self:
        """The rows at these positions, in this order."""
        columns = {name: column for name, column in vars(self).items() if column is not None}
        return replace(self, **{name: [each[i] for i in rows] for name, each in columns.items()})

    def to_frame(self) -> "pd.DataFrame":
        """Return the columns of a predictions file, less any that is absent."""
        import pandas as pd

        columns = (self.ids, self.folds, self.labels, self.predicted, self.scores, self.groups)
        named = zip([*COLUMNS, GROUP_COLUMN], columns, strict=True)
        return pd.DataFrame({name: column for name, column in named if column is not None})


@dataclass(frozen=True)
class Measurements:
    """A system's real-valued score on each item, such as the average precision of each query."""

    ids: list[str]
    values: list[float]
    groups: list[str] | None = None

    @property
    def real_scores(self) -> RealScores:
        return RealScores(np.array(self.values, dtype=float), number_groups(self.groups))


def coded(*systems: Predictions) -> list[CodedAnswers]:
    """Number the classes and groups of systems whose rows are paired, as the metrics need them."""
    columns = [systems[0].labels, *(rows.predicted for rows in systems)]
    classes = sorted(set().union(*columns) - {NO_ANSWER})
    number = {name: place for place, name in enumerate([*classes, NO_ANSWER])}
    labels, *answers = (np.fromiter(map(number.__getitem__, each), np.intp) for each in columns)
    shared = CodedAnswers(labels, labels, len(classes), number_groups(systems[0].groups))
    shared = replace(shared, absent=number.get(NOT_MENTIONED, -1))
    if (values := class_values(classes)) is not None:
        # The true classes set the range, so that a score does not depend on the system's rivals.
        true = np.unique(labels).tolist()
        in_order = sorted(true if len(true) > 1 else range(len(classes)), key=values.__getitem__)
        shared = replace(shared, values=np.array(values), extremes=(in_order[0], in_order[-1]))
    return [replace(shared, predicted=each) for each in answers]


def write_predictions(predictions: Predictions, path: Path) -> None:
    """Write a CSV file from which `read_predictions` recovers every value exactly."""
    blank, groups = [""] * len(predictions), predictions.groups
    rows = zip(
        predictions.ids,
        blank if predictions.folds is None else predictions.folds,
        predictions.labels,
        predictions.predicted,
        blank if predictions.scores is None else map(float, predictions.scores),
        *([groups] if groups else []),
        strict=True,
    )
    write_csv(path, [*COLUMNS, GROUP_COLUMN] if groups else COLUMNS, rows, for_spreadsheet=False)


def read_predictions(path: Path) -> Predictions:
    """Read a file that `write_predictions` wrote."""
    with own_rows(path, "predictions", [COLUMNS, [*COLUMNS, GROUP_COLUMN]]) as (header, rows):
        ids, folds, labels, predicted, scores, *groups = (
            [row[i] for row in rows] for i in range(len(header))
        )
        return Predictions(
            ids=ids,
            folds=list(map(int, folds)) if any(folds) else None,
            labels=labels,
            predicted=predicted,
            scores=list(map(float, scores)) if any(scores) else None,
            groups=groups[0] if groups else None,
        )
