"""What a labelled and checked sheet says of each row."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from twothumbs.classifiers.decisions import NO_CLASS, class_numbers
from twothumbs.corpus.formats.decoding import Decoder
from twothumbs.corpus.formats.detection import TableReader
from twothumbs.corpus.labels import canonical_label, in_class_order, merge_spellings
from twothumbs.corpus.settings import CorpusSettings
from twothumbs.corpus.tables.table import Table
from twothumbs.errors import InputError
from twothumbs.exchange.checked.cells import LabelReader, probability, read_column, truth
from twothumbs.exchange.sheets import marks
from twothumbs.files import reading
from twothumbs.limits import MAX_CLASSES
from twothumbs.spreadsheet import original_text
from twothumbs.wording import counted


@dataclass(frozen=True, eq=False)
class CheckedSheet:
    place: str
    table: Table
    """The rows that have a prediction, with the user's own columns."""
    classes: list[str]
    predicted: np.ndarray
    guesses: np.ndarray
    """Each class's probability, or without those, 1 for the predicted class."""
    checked: np.ndarray
    """A person's label, or `NO_CLASS`."""
    in_sample: np.ndarray
    needs_review: np.ndarray
    notes: list[str]


def read_checked(
    settings: CorpusSettings, mapping: Mapping[str, str], wanted: Sequence[str] = ()
) -> CheckedSheet:
    """`mapping` turns a person's labels into classes. `wanted` columns help to find the header."""
    place, table = settings.path, _read(settings, wanted)
    ours = _our_columns(table, place)
    table = _predicted_rows(table, ours[marks.PREDICTED], place)
    said, _ = merge_spellings(read_column(table, ours[marks.PREDICTED], str, place))
    of_class = {
        name.removeprefix(marks.OF_CLASS): index
        for name, index in ours.items()
        if name.startswith(marks.OF_CLASS)
    }
    known = list({canonical_label(label): label for label in [*of_class, *said]}.values())
    if len(known) > MAX_CLASSES:
        raise InputError(f"{place}: has more than {MAX_CLASSES} predicted labels. Label it again.")
    typed: Sequence[str | None] = [None] * len(said)
    if (index := ours.get(marks.CHECKED)) is not None:
        reader = LabelReader(known, mapping, list(map(original_text, set(table.column(index)))))
        typed = read_column(table, index, reader, place)
    classes = in_class_order([*known, *filter(None, typed)])
    predicted = class_numbers(said, classes)

    def flags(name: str) -> np.ndarray:
        cells = read_column(table, ours[name], truth, place) if name in ours else [0] * len(said)
        return np.array(cells, bool)

    notes = list(table.notes)
    notes += [f'The model has no class "{new}".' for new in classes if new not in known]
    return CheckedSheet(
        place,
        _without(table, set(ours.values())),
        classes,
        predicted,
        _guesses(table, of_class, predicted, classes, place),
        np.array([NO_CLASS if label is None else classes.index(label) for label in typed]),
        flags(marks.IN_SAMPLE),
        flags(marks.NEEDS_REVIEW),
        notes,
    )


def _read(settings: CorpusSettings, wanted: Sequence[str]) -> Table:
    path, decoder = Path(settings.path), Decoder(settings.encoding)
    names = [*wanted, *marks.FIXED, *(marks.PREFIX + name for name in marks.FIXED)]
    reader = TableReader(decoder, names, settings.separator, settings.sheet)
    with reading(path), path.open("rb") as file:
        table = reader.read(file, str(path))
    table.notes[:0] = decoder.notes
    return table


def _our_columns(table: Table, place: str) -> dict[str, int]:
    if (prefix := marks.used_prefix(table.names)) is None:
        raise InputError(
            f'{place}: has no column "{marks.PREDICTED}". Give a file that '
            "`twothumbs predict --sample N` wrote."
        )
    ours: dict[str, int] = {}
    for index, name in enumerate(table.names):
        if marks.is_ours(name, prefix):
            own = name[len(prefix) :]
            key = marks.OF_CLASS + own[len(marks.OF_CLASS) :]
            key = own.casefold() if own.casefold() in marks.FIXED else key
            if ours.setdefault(key, index) != index:
                raise InputError(f'{place}: has two columns "{name}". Rename or delete one.')
    return ours


def _predicted_rows(table: Table, index: int, place: str) -> Table:
    kept = [at for at, row in enumerate(table.rows) if row[index].strip()]
    if not kept:
        raise InputError(f"{place}: no row has a predicted label. Label it with `predict`.")
    if left := len(table.rows) - len(kept):
        table.notes.append(f"Left out {counted(left, 'row')} with no predicted label.")
    return replace(
        table, rows=[table.rows[at] for at in kept], numbers=list(map(table.number, kept))
    )


def _guesses(
    table: Table, columns: Mapping[str, int], predicted: np.ndarray, classes: list[str], place: str
) -> np.ndarray:
    guesses = np.zeros((len(predicted), len(classes)))
    for number, index in zip(class_numbers(list(columns), classes), columns.values(), strict=True):
        guesses[:, number] = read_column(table, index, probability, place)
    # Any guesses will do, so long as the check played no part in them.
    incomplete = ~np.isclose(guesses.sum(axis=1), 1, atol=0.1)
    guesses[incomplete] = np.eye(len(classes))[predicted[incomplete]]
    return guesses


def _without(table: Table, columns: set[int]) -> Table:
    kept = [index for index in range(len(table.names)) if index not in columns]
    rows = [[row[index] for index in kept] for row in table.rows]
    return replace(table, header=[table.names[index] for index in kept], rows=rows)
