"""The aspects on checked sheets: the model's answers and chances, and the person's answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.wording import listed
from twothumbs.stats.shares import UNCHECKED
from twothumbs.systems.classifiers.decisions import class_numbers
from twothumbs.tables import added_columns as marks
from twothumbs.tables.aspects import NOT_MENTIONED, TAGGED, checked_aspects
from twothumbs.tables.cells import CellError, LabelReader, probability, read_column
from twothumbs.tables.labels import IN_FULL, canonical_label, in_class_order
from twothumbs.tables.table import Table


@dataclass(frozen=True, eq=False)
class AspectRows:
    """One aspect, in every row of some sheets. Its last class is that of no mention."""

    classes: list[str]
    predicted: np.ndarray
    guesses: np.ndarray
    checks: np.ndarray
    asked: np.ndarray
    """False in a sheet that lacks the aspect, as one from before it was added does."""


def read_aspects(
    sheets: Sequence[tuple[Table, str]], mapping: Mapping[str, str]
) -> dict[str, AspectRows]:
    """Each sheet comes with its name."""
    columns = [marks.our_aspects(table.names) for table, _ in sheets]
    checks = [
        _checks(table, own, place) for (table, place), own in zip(sheets, columns, strict=True)
    ]
    found = {}
    for name in dict.fromkeys(name for own in columns for name in own):
        said, typed, asked = list[str](), list[str](), list[bool]()
        for (table, _), own, its in zip(sheets, columns, checks, strict=True):
            at, blank = own[name].predicted if name in own else None, [""] * len(table.rows)
            said += blank if at is None else table.column(at)
            typed += its.get(name, blank)
            asked += [name in own] * len(blank)
        named = [polarity for own in columns if name in own for polarity in own[name].chances]
        classes, given = _classes([*named, *said], typed, mapping, f"{sheets[0][1]}, {name}")
        predicted = class_numbers(said, classes) % len(classes)  # No answer counts as no mention.
        guesses, start = np.eye(len(classes))[predicted], 0
        for (table, place), own in zip(sheets, columns, strict=True):
            rows = slice(start, start := start + len(table.rows))
            if name in own and own[name].chances:
                guesses[rows] = _chances(table, own[name].chances, classes, place)
        found[name] = AspectRows(classes, predicted, guesses, given, np.array(asked))
    return found


def _checks(
    table: Table, columns: Mapping[str, marks.AspectColumns], place: str
) -> dict[str, list[str]]:
    return checked_aspects({n: table.column(each.checked) for n, each in columns.items()}, place)


def _classes(
    known: list[str], typed: list[str], mapping: Mapping[str, str], place: str
) -> tuple[list[str], np.ndarray]:
    """An aspect's classes, and the number of each that was `typed`."""
    spellings = {
        canonical_label(each): each.strip() for each in dict.fromkeys(known) if each.strip()
    }
    polarities = [name for key, name in spellings.items() if key != NOT_MENTIONED]
    reader, meant = LabelReader(polarities, mapping, set(typed)), {NOT_MENTIONED: NOT_MENTIONED}
    for cell in set(typed) - {"", NOT_MENTIONED}:
        try:
            meant[cell] = (reader(cell) if polarities else cell) or ""
        except CellError as error:
            raise InputError(f"{place}: {listed([cell])} {error}") from None
    polarities = list({*polarities, *meant.values()} - {"", NOT_MENTIONED}) or [TAGGED]
    if (
        meanings := set(map(canonical_label, polarities))
    ) <= IN_FULL.keys() and "neg" not in meanings:
        polarities.append("neg")  # Its share of complaints is wanted even where none was seen.
    classes = [*in_class_order(polarities), NOT_MENTIONED]
    numbers = {cell: classes.index(label) for cell, label in meant.items() if label}
    return classes, np.array([numbers.get(cell, UNCHECKED) for cell in typed])


def _chances(
    table: Table, columns: Mapping[str, int], classes: list[str], place: str
) -> np.ndarray:
    chances = np.zeros((len(table.rows), len(classes)))
    for number, at in zip(class_numbers(list(columns), classes), columns.values(), strict=True):
        chances[:, number] = np.nan_to_num(read_column(table, at, probability, place))
    chances[:, -1] = (1 - chances[:, :-1].sum(axis=1)).clip(min=0)
    return chances


def with_an_overall_label(table: Table, place: str) -> Table:
    """A sheet that has only aspects gets one: whether a review complains of any, or has any tag."""
    ours, columns = marks.our_columns(table.names), marks.our_aspects(table.names)
    if marks.PREDICTED in ours or not columns:
        return table
    said = [table.column(each.predicted or 0) for each in columns.values()]
    checks = list(_checks(table, columns, place).values())
    polar = "neg" in {canonical_label(cell) for cells in [*said, *checks] for cell in set(cells)}
    names = ("complaining", "other") if polar else ("tagged", "untagged")

    def overall(cells: tuple[str, ...]) -> str:
        meant = [canonical_label(cell) for cell in cells]
        hit = "neg" in meant if polar else bool(set(meant) - {"", NOT_MENTIONED})
        return names[not hit] if hit or all(meant) else ""

    added = zip(
        map(overall, zip(*said, strict=True)), map(overall, zip(*checks, strict=True)), strict=True
    )
    rows = [[*row, *more] for row, more in zip(table.rows, added, strict=True)]
    prefix = table.names[ours[marks.IN_SAMPLE]][: -len(marks.IN_SAMPLE)]
    header = [*table.names, prefix + marks.PREDICTED, prefix + marks.CHECKED]
    return Table.of(header, rows, table.notes, table.numbers)
