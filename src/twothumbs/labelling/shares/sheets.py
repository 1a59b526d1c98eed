"""Read labelled and checked sheets, and join them into one sample of reviews."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.limits import MAX_CLASSES
from twothumbs.core.wording import counted, listed, percent
from twothumbs.labelling.shares.aspect_columns import read_aspects, with_an_overall_label
from twothumbs.labelling.shares.draws import drawn_with, pasted_parts, same_reviews, strata_of
from twothumbs.stats.shares import UNCHECKED, Sample
from twothumbs.systems.classifiers.decisions import class_numbers
from twothumbs.tables import added_columns as marks
from twothumbs.tables import names
from twothumbs.tables.cells import LabelReader, probability, read_column, truth
from twothumbs.tables.columns import Columns
from twothumbs.tables.files import read_table, table_in_memory
from twothumbs.tables.labels import NO_CLASS_FITS, canonical_label, in_class_order, merge_spellings
from twothumbs.tables.options import CorpusSettings, TextOptions
from twothumbs.tables.table import Column, Table

T = TypeVar("T")

_FEWEST_TO_SHOW_A_SYNONYM = 5


class Draw(NamedTuple):
    """The drawing of a sample that a row took part in."""

    name: str
    chance: float | None


@dataclass(frozen=True, eq=False)
class LabelledSheet:
    """The rows under one header that have a prediction."""

    settings: CorpusSettings
    table: Table

    @property
    def place(self) -> str:
        return self.settings.place

    @cached_property
    def ours(self) -> dict[str, int]:
        return marks.our_columns(self.table.names)

    @cached_property
    def text_columns(self) -> list[int]:
        """With several candidates, such as a title and a body, all are of interest."""
        columns = Columns(self.table, self.settings)
        return columns.chosen.get("text") or columns.could_be_text()

    def read(self, name: str, read: Callable[[str], T]) -> list[T]:
        """One of the columns that `predict` adds. If the sheet lacks it, it is read as empty."""
        if name not in self.ours:
            return [read("")] * len(self.table.rows)
        return read_column(self.table, self.ours[name], read, self.place)

    def identifying_columns(self) -> dict[str, int]:
        """An id and the text, since votes change between exports. With no id, all the columns."""
        columns = Columns(self.table, self.settings)
        own = [*(columns.called(names.ID) or columns.free), *self.text_columns]
        return {names.plain(self.table.names[at]): at for at in own}

    def draw(self, notes: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """Which rows were drawn at random, and the stratum of each."""
        drawn, draws = np.array(self.read(marks.IN_SAMPLE, truth)), _draws(self, 0, notes)
        counts = _reviews_in_each_row(draws, drawn, self.place, [])
        return drawn, strata_of(draws, np.arange(len(drawn)), drawn, counts)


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
        values = _gather(self.sheets, read)
        return [values[row] for row in self.rows.tolist()]


def chosen_class(classes: list[str], label: str | None = None) -> int:
    """By default the negative class, or else the first."""
    meanings = list(map(canonical_label, classes))
    meant = "neg" if label is None else canonical_label(label)
    if meant not in meanings and label is not None:
        raise InputError(f"--label {label}: is no class. Give one of {listed(classes)}.")
    return meanings.index(meant) if meant in meanings else 0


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
        sheets += _sheets_in(table, own, remarks)
        notes += [f"{place}: {each}" if len(sources) > 1 else each for each in remarks]
    return _joined(sheets, mapping, notes)


def _sheets_in(table: Table, settings: CorpusSettings, notes: list[str]) -> list[LabelledSheet]:
    """Each pasted sheet is read under its own header, which may have other columns."""
    if marks.PREDICTED not in marks.our_columns(table.names):
        raise InputError(
            f'{settings.place}: has no column "{marks.PREDICTED}". Give a file that '
            "`twothumbs predict --sample N` wrote."
        )
    sheets, unlabelled = [], 0
    for header, positions in _under_each_header(table):
        at = marks.our_columns(header)[marks.PREDICTED]
        kept = [position for position in positions if table.rows[position][at].strip()]
        unlabelled += len(positions) - len(kept)
        if kept:
            columns = table.columns if header == table.names else list(map(Column, header))
            sheets.append(LabelledSheet(settings, replace(table.select(kept), columns=columns)))
    if not sheets:
        raise InputError(
            f"{settings.place}: no row has a predicted label. Label it with `predict`."
        )
    if unlabelled:
        notes.append(f"Left out {counted(unlabelled, 'row')} with no predicted label.")
    return sheets


def _joined(
    sheets: list[LabelledSheet], mapping: Mapping[str, str], notes: list[str]
) -> CheckedReviews:
    said, _ = merge_spellings(_gather(sheets, lambda sheet: sheet.read(marks.PREDICTED, str)))
    chances = [_probabilities(sheet, notes) for sheet in sheets]
    named = [label for each in chances for label in each]
    known = list({canonical_label(label): label for label in [*named, *said]}.values())
    if len(known) > MAX_CLASSES:
        raise InputError(
            f"{sheets[0].place}: has more than {MAX_CLASSES} predicted labels. Label it again."
        )
    checks = _checks(sheets, said, known, mapping, notes)
    drawn = np.array(_gather(sheets, lambda sheet: sheet.read(marks.IN_SAMPLE, truth)))
    classes = in_class_order([*known, *{*filter(None, checks)} - {NO_CLASS_FITS}])
    if any(checks[row] == NO_CLASS_FITS for row in np.flatnonzero(drawn)):
        classes.append(NO_CLASS_FITS)
    predicted = class_numbers(said, classes)
    numbers: dict[str | None, int] = {label: number for number, label in enumerate(classes)}
    given = np.array([numbers.get(label, UNCHECKED) for label in checks])
    guesses = _guesses(sheets, chances, predicted, classes)

    draws = [each for number, sheet in enumerate(sheets) for each in _draws(sheet, number, notes)]
    counts = _reviews_in_each_row(draws, drawn, sheets[0].place, notes)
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


def _gather(sheets: list[LabelledSheet], read: Callable[[LabelledSheet], Sequence[T]]) -> list[T]:
    return [value for sheet in sheets for value in read(sheet)]


def _under_each_header(table: Table) -> Iterator[tuple[list[str], range]]:
    ours = set(marks.WANTED)
    headers = {-1: table.names} | {
        at: [name.lstrip("\ufeff").strip('"') for name in row]
        for at, row in enumerate(table.rows)
        if len(ours.intersection(row)) > 1 and marks.PREDICTED in marks.our_columns(row)
    }
    for start, stop in pairwise([*headers, len(table.rows)]):
        yield headers[start], range(start + 1, stop)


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
    guesses[np.array(_gather(sheets, _may_be_trained_on))] = np.nan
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
    reader = LabelReader(known, mapping, set(_gather(sheets, lambda s: s.read(marks.CHECKED, str))))

    def check(cell: str) -> str | None:
        return (reader(cell) or NO_CLASS_FITS) if cell else None

    checks = _gather(sheets, lambda sheet: sheet.read(marks.CHECKED, check))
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


def _draws(sheet: LabelledSheet, number: int, notes: list[str]) -> list[Draw]:
    ids, chances = sheet.read(marks.SAMPLE_ID, str), sheet.read(marks.SAMPLE_CHANCE, probability)
    parts = np.zeros(len(ids), int)
    if (unstated := np.isnan(chances)).any():
        drawn = np.array(sheet.read(marks.IN_SAMPLE, truth))
        # Among rows that say whether they were drawn, one that does not was added afterwards.
        if (says := np.array(sheet.read(marks.IN_SAMPLE, bool)))[~drawn].any():
            unstated &= says
        lengths = pasted_parts(drawn[unstated]) if drawn[unstated].any() else [unstated.sum()]
        parts[unstated] = np.repeat(np.arange(1, len(lengths) + 1), lengths)
        if lengths[1:]:
            notes.append(
                f"Took {sheet.place} for {len(lengths)} sheets pasted together, since its sample "
                "is much thicker in one part than in the next."
            )
    return [
        Draw(each.rpartition("-")[0] or f"{number} {part} {chance}", chance if chance > 0 else None)
        for each, part, chance in zip(ids, parts.tolist(), chances, strict=True)
    ]


def _reviews_in_each_row(
    draws: list[Draw], drawn: np.ndarray, place: str, notes: list[str]
) -> np.ndarray:
    """One, unless a sheet was cut down to its sample. Its rows then stand for those that went."""
    rows_of, counts = defaultdict(list), np.ones(len(draws))
    for row, draw in enumerate(draws):
        rows_of[draw].append(row)
    for (_, chance), rows in rows_of.items():
        if chance is None or drawn_with(chance, drawn[rows]):
            continue
        if not drawn[rows].all():
            raise InputError(
                f"{place}: {int(drawn[rows].sum()):,} of {counted(len(rows), 'row')} are in the "
                f"sample, though each had a chance of {percent(chance)}. So rows were removed or "
                f'marked by choice. Give the whole sheet, with "{marks.IN_SAMPLE}" as it was drawn.'
            )
        counts[rows] = 1 / chance
        notes.append(
            f"Only the sample is left of a sheet, so its {counted(len(rows), 'row')} stand for the "
            f"{len(rows) / chance:,.0f} that they were drawn from."
        )
    return counts


def _first_rows(sheets: list[LabelledSheet], draws: list[Draw]) -> np.ndarray:
    """For each row, the first that is the same review."""
    ids = _gather(sheets, lambda sheet: sheet.read(marks.SAMPLE_ID, str))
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
