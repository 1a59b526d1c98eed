"""Marks, numbers and labels, as spreadsheet programs save them and as people type them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from difflib import get_close_matches
from typing import TypeVar

from twothumbs.core.errors import InputError
from twothumbs.core.settings import suggestion
from twothumbs.core.wording import listed
from twothumbs.tables.labels import IN_FULL, MISSING, canonical_label, class_values, in_any_spelling
from twothumbs.tables.table import Table

T = TypeVar("T")

# A spreadsheet program saves TRUE and FALSE in its own language.
_TRUE = "true 1 yes y x wahr vrai verdadero verdadeiro vero waar sant sand tosi prawda истина"
_FALSE = "false 0 no n falsch faux falso onwaar falskt falsk usann epätosi fałsz ложь"
_TRUTHS = dict.fromkeys(_TRUE.split(), True) | dict.fromkeys([*_FALSE.split(), ""], False)
# What people type to judge the guess, or for a polarity that needs a map. Neither is a new class.
_REMARKS = {"ok", "right", "wrong", "correct", "incorrect", "agree", "same", "good", "bad"}
_SIGNS = {"+": "pos", "-": "neg"}


class CellError(ValueError):
    """Says what a cell is not, and what to do. The place is added by `read_column`."""


def read_column(table: Table, index: int, read: Callable[[str], T], place: str) -> list[T]:
    """Each distinct cell is read once."""
    cells, values = table.column(index), {}
    for cell in dict.fromkeys(cells):
        try:
            values[cell] = read(cell.strip())
        except CellError as error:
            where = f"row {table.number(cells.index(cell))}, column {listed([table.names[index]])}"
            raise InputError(f"{place}, {where}: {listed([cell])} {error}") from None
    return [values[cell] for cell in cells]


def is_truth(cell: str) -> bool:
    return canonical_label(cell) in _TRUTHS


def truth(cell: str) -> bool:
    """
    >>> truth("TRUE"), truth("Falsch"), truth("1.0"), truth("")
    (True, False, True, False)
    """
    if (meant := _TRUTHS.get(canonical_label(cell))) is None:
        raise CellError("is neither true nor false. Write TRUE or FALSE.")
    return meant


def probability(cell: str) -> float:
    """NaN for an empty cell.

    >>> probability("0,25"), probability("93 %"), probability("1E-06")
    (0.25, 0.93, 1e-06)
    """
    with suppress(ValueError):
        number = float(cell.replace(",", ".").rstrip("%") or "nan") / (100 if "%" in cell else 1)
        if not cell or 0 <= number <= 1:
            return number
    raise CellError(
        "is not a probability. A spreadsheet program may have misread its decimal point. "
        "Have `predict` write a workbook, or delete the columns of probabilities."
    )


class LabelReader:
    """Reads what a person typed as classes. A label that the model lacks becomes a new class.

    >>> read = LabelReader(["negative", "positive"], {"bad": "neg"}, typed=[])
    >>> read("Pos."), read("N"), read("BAD"), read("neu"), read("Spam"), read("?")
    ('positive', 'negative', 'negative', 'neutral', 'Spam', None)
    """

    def __init__(self, classes: Sequence[str], mapping: Mapping[str, str], typed: Iterable[str]):
        self._classes = {canonical_label(label): label for label in classes}
        self._mapping = in_any_spelling(mapping)
        self._added: dict[str, str] = {}
        # Alone, a dash is more likely to mean "no answer".
        self._signed = "+" in map(str.strip, typed)

    def __call__(self, typed: str) -> str | None:
        """As `in_full`, but a new class must be neither a slip nor another name for an old one."""
        label, classes = self.in_full(typed), list(self._classes.values())
        if label is None or label in classes or canonical_label(typed) in self._mapping:
            return label
        meant = canonical_label(label)
        misspelt = get_close_matches(meant, [name.casefold() for name in classes], cutoff=0.8)
        if class_values(classes):
            plausible = class_values([label]) is not None
        elif meant in IN_FULL:
            plausible = bool(self._classes.keys() & IN_FULL.keys())
        else:
            is_name = meant[:2].isalpha() and len(meant.split()) <= 2
            plausible = is_name and not misspelt and meant not in _TRUTHS.keys() | _REMARKS
        if plausible:
            return label
        advice = suggestion(label, classes)
        raise CellError(f"is not a class. {advice} Mend the cell, or give --map FROM=TO.")

    def in_full(self, typed: str) -> str | None:
        """The class that a cell spells or begins, or else a new one. None for no answer."""
        cell = self._mapping.get(canonical_label(typed), typed)
        meant = canonical_label(cell)
        if meant not in self._classes and self._signed:
            meant = _SIGNS.get(meant, meant)
        if meant in self._classes:
            return self._classes[meant]
        if meant in MISSING:
            return None
        begun = [
            label
            for key, label in self._classes.items()
            if meant.isalpha() and IN_FULL.get(key, key).startswith(meant)
        ]
        if len(begun) > 1:
            raise CellError(f"could be any of {listed(begun)}. Write it in full.")
        return begun[0] if begun else self._added.setdefault(meant, IN_FULL.get(meant, cell))
