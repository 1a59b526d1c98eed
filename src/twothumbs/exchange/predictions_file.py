"""The CSV file that holds a system's predictions."""

import csv
from itertools import chain
from pathlib import Path

from twothumbs.errors import InputError
from twothumbs.evaluation.predictions import COLUMNS, GROUP_COLUMN, Predictions
from twothumbs.files import replacing
from twothumbs.spreadsheet import original_text, spreadsheet_text


def write_predictions(predictions: Predictions, path: Path) -> None:
    """Write a CSV file from which `read_predictions` recovers every value exactly."""
    blank, groups = [""] * len(predictions), predictions.groups or []
    rows = zip(
        map(spreadsheet_text, predictions.ids),
        blank if predictions.folds is None else predictions.folds,
        map(spreadsheet_text, predictions.labels),
        map(spreadsheet_text, predictions.predicted),
        blank if predictions.scores is None else map(float, predictions.scores),
        *([map(spreadsheet_text, groups)] if groups else []),
        strict=True,
    )
    # Left to itself, the writer does not quote a lone carriage return in every Python version.
    texts = chain(predictions.ids, predictions.labels, predictions.predicted, groups)
    quote = any("\r" in text for text in texts)
    with replacing(path) as draft, draft.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(
            file, lineterminator="\n", quoting=csv.QUOTE_ALL if quote else csv.QUOTE_MINIMAL
        )
        writer.writerow([*COLUMNS, GROUP_COLUMN] if groups else COLUMNS)
        writer.writerows(rows)


def read_predictions(path: Path) -> Predictions:
    """Read a file that `write_predictions` wrote."""
    remedy = "Run the study again to write it afresh."
    try:
        with path.open(encoding="utf-8", newline="") as file:
            rows = csv.reader(file, strict=True)
            if (header := next(rows, [])) not in (COLUMNS, [*COLUMNS, GROUP_COLUMN]):
                raise ValueError(f"its first line is not {','.join(COLUMNS)}")
            return _from_rows(list(rows), len(header))
    except OSError as error:
        raise InputError(f"{path}: cannot be read ({error.strerror}). {remedy}") from error
    except (ValueError, csv.Error) as error:
        raise InputError(f"{path}: not a file of predictions ({error}). {remedy}") from error


def _from_rows(rows: list[list[str]], width: int) -> Predictions:
    for number, row in enumerate(rows, start=2):
        if len(row) != width:
            raise ValueError(f"row {number} has {len(row)} cells, not {width}")
    ids, folds, labels, predicted, scores, *groups = (
        [row[i] for row in rows] for i in range(width)
    )
    return Predictions(
        ids=list(map(original_text, ids)),
        folds=list(map(int, folds)) if any(folds) else None,
        labels=list(map(original_text, labels)),
        predicted=list(map(original_text, predicted)),
        scores=list(map(float, scores)) if any(scores) else None,
        groups=list(map(original_text, groups[0])) if groups else None,
    )
