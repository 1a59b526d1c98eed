"""Predictions or scores from any program, as a table in a file or a DataFrame."""

import math
import re
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from twothumbs.corpus.formats.detection import read_table, table_in_memory
from twothumbs.errors import InputError, TwoThumbsWarning
from twothumbs.evaluation.comparison.measurements import Measurements
from twothumbs.evaluation.predictions import Predictions
from twothumbs.spreadsheet import original_text
from twothumbs.stats.paired import LARGEST_SCORE
from twothumbs.wording import listed

if TYPE_CHECKING:
    import pandas as pd

_OTHER_NAMES = {
    "label": ("gold", "true", "y_true"),
    "predicted": ("prediction", "pred", "y_pred"),
}
_NEEDED = "Name the columns id, label and predicted, or id and score for a score on each item."
_FOLD = re.compile(r"([0-9]{1,9})(?:\.0*)?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2},[0-9]{3}")


def read_file(path: Path, encoding: str | None = None) -> Predictions | Measurements:
    """Read a table of predictions, or of scores."""
    table = read_table(path, encoding, wanted=("id", "label", "predicted", "score"))
    for note in table.notes:
        warnings.warn(f"{path}: {note}", TwoThumbsWarning, stacklevel=2)
    if table.header is None:
        raise InputError(f"{path}: has no header row. {_NEEDED}")
    return _interpret(_Columns(str(path), table.header, table.rows))


def read_frame(name: str, frame: "pd.DataFrame") -> Predictions | Measurements:
    """Read a DataFrame of predictions, or of scores. A named index counts as a column."""
    if any(level is not None and level not in frame.columns for level in frame.index.names):
        frame = frame.reset_index(allow_duplicates=True)
    table = table_in_memory(frame, labels=None)
    return _interpret(_Columns(name, table.header or [], table.rows))


class _Columns:
    """A table's columns, found by name in any letter case."""

    def __init__(self, place: str, header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
        self.place, self.rows = place, rows
        self.names = [name.strip().casefold() for name in header]

    def find(self, role: str) -> str | None:
        """Return the name under which the table holds `role`, if it does."""
        if role in self.names:
            return role
        found = [name for name in _OTHER_NAMES.get(role, ()) if name in self.names]
        if len(found) > 1:
            raise InputError(f"{self.place}: {listed(found)} could each be {role}. {_NEEDED}")
        return found[0] if found else None

    def cells(self, name: str) -> list[str]:
        """Return a column's cells."""
        if self.names.count(name) > 1:
            raise InputError(f'{self.place}: several columns are named "{name}". Keep one.')
        position = self.names.index(name)
        return [original_text(row[position]).strip() for row in self.rows]

    def filled(self, name: str, ids: list[str]) -> list[str]:
        """Return a column in which no cell may be empty."""
        cells = self.cells(name)
        if empty := [id_ for id_, cell in zip(ids, cells, strict=True) if not cell]:
            raise InputError(
                f'{self.place}: the column "{name}" is empty for {listed(empty)}. '
                "Fill it in, or leave those items out of every system."
            )
        return cells

    def lacks(self, role: str, remedy: str = _NEEDED) -> InputError:
        """Make the error for a column that is not there."""
        return InputError(
            f'{self.place}: has no "{role}" column, only {listed(self.names)}. {remedy}'
        )


def _interpret(columns: _Columns) -> Predictions | Measurements:
    if not columns.find("id"):
        raise columns.lacks("id")
    ids = columns.cells("id")
    if not ids:
        raise InputError(f"{columns.place}: has no rows. Give one row for each item.")
    if not all(ids):
        raise InputError(
            f"{columns.place}: row {ids.index('') + 1} under the header has no id. "
            "Rows are paired by id, so give each one its own."
        )
    label, predicted = columns.find("label"), columns.find("predicted")
    if label and predicted:
        labels, guesses = columns.filled(label, ids), columns.cells(predicted)
        return Predictions(ids, _folds(columns), labels, guesses, scores=None)
    # Beside a class, a score is a confidence, whose mean says nothing of which system is better.
    if label:
        raise columns.lacks("predicted", "Add one with the class that the system gave each item.")
    if predicted:
        raise columns.lacks("label", "Add one with each item's true class.")
    return Measurements(ids, _numbers(columns.place, ids, columns.filled(_score(columns), ids)))


def _folds(columns: _Columns) -> list[int] | None:
    cells = columns.cells("fold") if columns.find("fold") else []
    numbers = [int(match[1]) for match in map(_FOLD.fullmatch, cells) if match]
    if any(cells) and len(numbers) < len(cells):
        message = f"{columns.place}: not every fold is a whole number, so folds are not scored."
        warnings.warn(message, TwoThumbsWarning, stacklevel=2)
        return None
    return numbers or None


def _score(columns: _Columns) -> str:
    if columns.find("score"):
        return "score"
    others = [name for name in columns.names if name not in ("id", "fold", "")]
    if len(others) != 1:
        raise columns.lacks("predicted")
    message = f'{columns.place}: "{others[0]}" is read as each item\'s score; higher is better.'
    warnings.warn(message, TwoThumbsWarning, stacklevel=2)
    return others[0]


def _numbers(place: str, ids: list[str], cells: list[str]) -> list[float]:
    with_commas = [cell for cell in cells if "," in cell]
    if with_commas and all(map(_THOUSANDS.fullmatch, with_commas)):
        raise InputError(
            f'{place}: the comma in "{with_commas[0]}" could mark decimals or thousands. '
            "Write scores with a decimal point and no separators."
        )
    numbers = []
    for id_, cell in zip(ids, cells, strict=True):
        try:
            numbers.append(float(cell.replace(",", ".")))
        except ValueError:
            numbers.append(math.nan)
        if not abs(numbers[-1]) <= LARGEST_SCORE:
            raise InputError(
                f'{place}: the score of "{id_}" is "{cell}", which is not a usable number. '
                f"{_NEEDED}"
            )
    return numbers
