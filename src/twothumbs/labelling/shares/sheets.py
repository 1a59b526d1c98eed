"""A labelled sheet: the rows under one header, and the draws that they took part in."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeVar

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.wording import counted, percent
from twothumbs.labelling.shares.draws import drawn_with, pasted_parts, strata_of
from twothumbs.tables import added_columns as marks
from twothumbs.tables import names
from twothumbs.tables.cells import probability, read_column, truth
from twothumbs.tables.columns import Columns
from twothumbs.tables.options import CorpusSettings
from twothumbs.tables.table import Column, Table

T = TypeVar("T")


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
        drawn, draws = np.array(self.read(marks.IN_SAMPLE, truth)), draws_of(self, 0, notes)
        counts = reviews_in_each_row(draws, drawn, self.place, [])
        return drawn, strata_of(draws, np.arange(len(drawn)), drawn, counts)


def sheets_in(table: Table, settings: CorpusSettings, notes: list[str]) -> list[LabelledSheet]:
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


def gather_rows(
    sheets: list[LabelledSheet], read: Callable[[LabelledSheet], Sequence[T]]
) -> list[T]:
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


def draws_of(sheet: LabelledSheet, number: int, notes: list[str]) -> list[Draw]:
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


def reviews_in_each_row(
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
