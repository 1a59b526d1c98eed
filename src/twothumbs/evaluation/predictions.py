"""A system's predictions, and the CSV file that holds them."""

import csv
import re
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from twothumbs.errors import InputError
from twothumbs.files import replacing

if TYPE_CHECKING:
    import pandas as pd

COLUMNS = ["id", "fold", "label", "predicted", "score"]

# Apostrophes that a cell already has are looked past, so that adding one can always be undone.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[-+=@])")
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")


@dataclass(frozen=True)
class Predictions:
    """One row for each document. Other programs may give no folds or no scores."""

    ids: list[str]
    folds: list[int] | None
    labels: list[str]
    predicted: list[str]
    scores: list[float] | None

    def __post_init__(self) -> None:
        for name in ("folds", "labels", "predicted", "scores"):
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

    def to_frame(self) -> "pd.DataFrame":
        """Return the columns id, fold, label, predicted and score, less any that is absent."""
        import pandas as pd

        columns = (self.ids, self.folds, self.labels, self.predicted, self.scores)
        named = zip(COLUMNS, columns, strict=True)
        return pd.DataFrame({name: column for name, column in named if column is not None})


def spreadsheet_text(cell: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula.

    >>> spreadsheet_text("=1+1"), spreadsheet_text("-1")
    ("'=1+1", '-1')
    """
    return f"'{cell}" if _is_formula(cell) else cell


def original_text(cell: str) -> str:
    """Undo `spreadsheet_text`."""
    return cell[1:] if cell.startswith("'") and _is_formula(cell[1:]) else cell


def _is_formula(cell: str) -> bool:
    return bool(_FORMULA.match(cell)) and not _NUMBER.fullmatch(cell)


def write_predictions(predictions: Predictions, path: Path) -> None:
    """Write a CSV file from which `read_predictions` recovers every value exactly."""
    blank = [""] * len(predictions)
    rows = zip(
        map(spreadsheet_text, predictions.ids),
        blank if predictions.folds is None else predictions.folds,
        map(spreadsheet_text, predictions.labels),
        map(spreadsheet_text, predictions.predicted),
        blank if predictions.scores is None else map(float, predictions.scores),
        strict=True,
    )
    # Left to itself, the writer does not quote a lone carriage return in every Python version.
    texts = chain(predictions.ids, predictions.labels, predictions.predicted)
    quote = any("\r" in text for text in texts)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(
            file, lineterminator="\n", quoting=csv.QUOTE_ALL if quote else csv.QUOTE_MINIMAL
        )
        writer.writerow(COLUMNS)
        writer.writerows(rows)


def read_predictions(path: Path) -> Predictions:
    """Read a file that `write_predictions` wrote."""
    remedy = "Run the study again to write it afresh."
    try:
        with path.open(encoding="utf-8", newline="") as file:
            rows = csv.reader(file, strict=True)
            if next(rows, None) != COLUMNS:
                raise ValueError(f"its first line is not {','.join(COLUMNS)}")
            return _from_rows(list(rows))
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). {remedy}") from error
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}: not a file of predictions ({error}). {remedy}") from error


def _from_rows(rows: list[list[str]]) -> Predictions:
    for number, row in enumerate(rows, start=2):
        if len(row) != len(COLUMNS):
            raise ValueError(f"row {number} has {len(row)} cells, not {len(COLUMNS)}")
    ids, folds, labels, predicted, scores = ([row[i] for row in rows] for i in range(len(COLUMNS)))
    return Predictions(
        ids=list(map(original_text, ids)),
        folds=list(map(int, folds)) if any(folds) else None,
        labels=list(map(original_text, labels)),
        predicted=list(map(original_text, predicted)),
        scores=list(map(float, scores)) if any(scores) else None,
    )
