"""Join labelled and checked sheets into one sample of reviews."""

import os
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.limits import MAX_CLASSES
from twothumbs.core.wording import counted
from twothumbs.labelling.shares.aspect_columns import read_aspects, with_an_overall_label
from twothumbs.labelling.shares.checked import Answered, CheckedReviews
from twothumbs.labelling.shares.draws import same_reviews, strata_of
from twothumbs.labelling.shares.sheets import (
    Draw,
    LabelledSheet,
    draws_of,
    gather_rows,
    reviews_in_each_row,
    sheets_in,
)
from twothumbs.stats.shares import UNCHECKED, Sample
from twothumbs.systems.classifiers.decisions import class_numbers
from twothumbs.tables import added_columns as marks
from twothumbs.tables.cells import LabelReader, probability, truth
from twothumbs.tables.files import read_table, table_in_memory
from twothumbs.tables.labels import NO_CLASS_FITS, canonical_label, in_class_order, merge_spellings
from twothumbs.tables.options import TextOptions

_FEWEST_TO_SHOW_A_SYNONYM = 5


def read_reviews(
    sources: Sequence[Any],
    reading: TextOptions,
    mapping: Mapping[str, str],
    wanted: Sequence[str] = (),
) -> CheckedReviews:
    """Read and join sheets, each of which is a path or a frame.

    `mapping` turns a person's labels into classes. `wanted` columns help to find a file's header.
    """
    sheets, notes, wanted = [], [], [*wanted, *marks.WANTED]
    for number, source in enumerate(sources, 1):
        is_path = isinstance(source, str | os.PathLike)
        place = os.fspath(source) if is_path else f"table {number}"
        own = reading.settings(place)
        table = read_table(Path(place), own, wanted) if is_path else table_in_memory(source)
        remarks, table = list(table.notes), with_an_overall_label(table, place)
        sheets += sheets_in(table, own, remarks)
        notes += [f"{place}: {each}" if len(sources) > 1 else each for each in remarks]
    return _joined(sheets, mapping, notes)


def _joined(
    sheets: list[LabelledSheet], mapping: Mapping[str, str], notes: list[str]
) -> CheckedReviews:
    said, _ = merge_spellings(gather_rows(sheets, lambda sheet: sheet.read(marks.PREDICTED, str)))
    chances = [_probabilities(sheet, notes) for sheet in sheets]
    named = [label for each in chances for label in each]
    known = list({canonical_label(label): label for label in [*named, *said]}.values())
    if len(known) > MAX_CLASSES:
        raise InputError(
            f"{sheets[0].place}: has more than {MAX_CLASSES} predicted labels. Label it again."
        )
    checks = _checks(sheets, said, known, mapping, notes)
    drawn = np.array(gather_rows(sheets, lambda sheet: sheet.read(marks.IN_SAMPLE, truth)))
    classes = in_class_order([*known, *{*filter(None, checks)} - {NO_CLASS_FITS}])
    if any(checks[row] == NO_CLASS_FITS for row in np.flatnonzero(drawn)):
        classes.append(NO_CLASS_FITS)
    predicted = class_numbers(said, classes)
    numbers: dict[str | None, int] = {label: number for number, label in enumerate(classes)}
    given = np.array([numbers.get(label, UNCHECKED) for label in checks])
    guesses = _guesses(sheets, chances, predicted, classes)

    draws = [each for number, sheet in enumerate(sheets) for each in draws_of(sheet, number, notes)]
    counts = reviews_in_each_row(draws, drawn, sheets[0].place, notes)
    rows, reviews = np.unique(_first_rows(sheets, draws), return_inverse=True)
    if repeated := len(reviews) - len(rows):
        notes.append(f"Left out {counted(repeated, 'row')} that another sheet has too.")
    drawn = np.bincount(reviews, drawn) > 0
    strata = strata_of(draws, reviews, drawn, counts[rows])
    sample = Sample(guesses[rows], _last_checks(given, reviews, notes), drawn, strata, counts[rows])
    unseen = ~np.isnan(sample.guesses[:, :1])
    aspects = {}
    for name, own in read_aspects([(s.table, s.place) for s in sheets], mapping).items():
        truth_of = _last_checks(own.checks, reviews, notes)
        its = replace(sample, guesses=np.where(unseen, own.guesses[rows], np.nan), truth=truth_of)
        aspects[name] = Answered(
            own.classes, own.predicted[rows], replace(its, drawn=drawn & own.asked[rows])
        )
    return CheckedReviews(sheets, rows, classes, predicted[rows], sample, notes, aspects=aspects)


def _probabilities(sheet: LabelledSheet, notes: list[str]) -> dict[str, np.ndarray]:
    """Each class's column, or none if some class lacks one."""
    labels = [n.removeprefix(marks.OF_CLASS) for n in sheet.ours if n.startswith(marks.OF_CLASS)]
    predicted = set(map(canonical_label, set(sheet.read(marks.PREDICTED, str))))
    if not predicted <= set(map(canonical_label, labels)):
        if labels:
            notes.append("Used no probabilities, since a predicted class has no column.")
        return {}

    def column(label: str) -> np.ndarray:
        return np.nan_to_num(sheet.read(marks.OF_CLASS + label, probability))

    found = {label: column(label) for label in labels if canonical_label(label) in predicted}
    # A class that was never predicted is told from a column of the user's by what is left of 1.
    for label in [label for label in labels if label not in found]:
        with suppress(InputError):
            if np.max(sum(found.values(), more := column(label))) < 1.01:
                found[label] = more
    return found


def _guesses(
    sheets: list[LabelledSheet],
    chances: list[dict[str, np.ndarray]],
    predicted: np.ndarray,
    classes: list[str],
) -> np.ndarray:
    parts = [np.zeros((len(sheet.table.rows), len(classes))) for sheet in sheets]
    for part, columns in zip(parts, chances, strict=True):
        for number, label in zip(class_numbers(list(columns), classes), columns, strict=True):
            part[:, number] = columns[label]
    guesses = np.vstack(parts)
    # Any guesses will do, so long as the check played no part in them.
    incomplete = ~np.isclose(guesses.sum(axis=1), 1, atol=0.1)
    guesses[incomplete] = np.eye(len(classes))[predicted[incomplete]]
    guesses[np.array(gather_rows(sheets, _may_be_trained_on))] = np.nan
    return guesses


def _may_be_trained_on(sheet: LabelledSheet) -> list[bool]:
    """If the sheet does not say, a model that came after the checks may have learned from them."""
    if marks.TRAINED_ON not in sheet.ours and marks.CHECKED in sheet.ours:
        answers, checks = (
            sheet.table.names[sheet.ours[n]] for n in (marks.PREDICTED, marks.CHECKED)
        )
        if marks.free_prefix([answers]) != marks.free_prefix([checks]):
            return sheet.read(marks.CHECKED, bool)
    return sheet.read(marks.TRAINED_ON, truth)


def _checks(
    sheets: list[LabelledSheet],
    said: list[str],
    known: list[str],
    mapping: Mapping[str, str],
    notes: list[str],
) -> list[str | None]:
    """Each row's class, by the person. None is a row that they left empty."""
    reader = LabelReader(
        known, mapping, set(gather_rows(sheets, lambda s: s.read(marks.CHECKED, str)))
    )

    def check(cell: str) -> str | None:
        return (reader(cell) or NO_CLASS_FITS) if cell else None

    checks = gather_rows(sheets, lambda sheet: sheet.read(marks.CHECKED, check))
    used = set(filter(None, checks))
    new = in_class_order(used - {*known, NO_CLASS_FITS})
    notes += [f'The model has no class "{label}".' for label in new]
    unexplained = set(new).difference(map(reader, mapping))
    for unused in set(known) - used:
        theirs = Counter(c for c, guess in zip(checks, said, strict=True) if c and guess == unused)
        for label, count in theirs.most_common(1):
            if label in unexplained and count >= _FEWEST_TO_SHOW_A_SYNONYM:
                raise InputError(
                    f'{sheets[0].place}: no row is checked as "{unused}", and those that the model '
                    f'calls so are mostly "{label}". If they are one class, give --map '
                    f'"{label}={unused}". If they are two, give --map "{label}={label}".'
                )
    return checks


def _first_rows(sheets: list[LabelledSheet], draws: list[Draw]) -> np.ndarray:
    """For each row, the first that is the same review."""
    ids = gather_rows(sheets, lambda sheet: sheet.read(marks.SAMPLE_ID, str))
    cells: Sequence[Hashable] = range(len(draws))
    if len({draw.name for draw in draws}) > 1:
        columns = [sheet.identifying_columns() for sheet in sheets]
        if shared := sorted(set(columns[0]).intersection(*columns)):
            cells = [
                tuple(row[own[name]].strip() for name in shared)
                for sheet, own in zip(sheets, columns, strict=True)
                for row in sheet.table.rows
            ]
    return same_reviews([draw.name for draw in draws], ids, cells)


def _last_checks(given: np.ndarray, reviews: np.ndarray, notes: list[str]) -> np.ndarray:
    """Each review's check, from the last of its rows that has one."""
    rows, checks = np.flatnonzero(given != UNCHECKED), np.full(reviews.max() + 1, UNCHECKED)
    last = dict(zip(reviews[rows].tolist(), given[rows].tolist(), strict=True))
    checks[list(last)] = list(last.values())
    if differing := len(set(reviews[rows[checks[reviews[rows]] != given[rows]]])):
        notes.append(
            f"Two sheets have different checks for {counted(differing, 'review')}. Took the later."
        )
    return checks
