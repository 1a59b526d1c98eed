"""Divide the reviews into the groups and periods that were asked for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import Annotated, Self

import numpy as np
from pydantic import model_validator

from twothumbs.core.errors import InputError
from twothumbs.core.limits import MAX_GROUPS
from twothumbs.core.options import Flag
from twothumbs.core.settings import Settings
from twothumbs.core.wording import counted, listed
from twothumbs.labelling.shares.checked import CheckedReviews
from twothumbs.labelling.shares.sheets import LabelledSheet
from twothumbs.tables.cells import read_column
from twothumbs.tables.dates import PERIODS, DateOrder, PeriodName, date_column, period_starts
from twothumbs.tables.labels import merge_spellings
from twothumbs.tables.names import position_of
from twothumbs.tables.options import NameOrNumber, OneOrSeveral, as_list

PERIOD = "period"
"""The name that time has among a group's columns."""

Division = Mapping[str, Sequence[str | None]]
"""Each review's value in some columns. A review with None is in no group."""
Groups = list[tuple[dict[str, str], np.ndarray]]
"""Each group's values, and its reviews."""


class GroupingOptions(Settings):
    by: Annotated[
        OneOrSeveral, Flag("COLUMN", "Give each group's shares. Repeat it for several columns.")
    ] = None
    period: Annotated[PeriodName | None, Flag(None, "Give each period's shares.")] = None
    date_column: Annotated[NameOrNumber | None, Flag("NAME", "The column of dates.")] = None
    date_order: Annotated[DateOrder | None, Flag(None, "How to read 03/04/26.")] = None

    @model_validator(mode="after")
    def _dates_need_a_period(self) -> Self:
        if not self.period and (self.date_column or self.date_order):
            raise ValueError("--date-column and --date-order go with --period. Add --period month")
        return self

    @property
    def columns(self) -> list[str]:
        return as_list(self.by)


@dataclass(frozen=True, eq=False)
class Calendar:
    period: str
    """Such as "month"."""
    starts: dict[str, date]
    """Each period's first day, by its name, in the order of time."""
    groups: Groups
    times: np.ndarray
    """The number of each review's period, or -1."""


@dataclass(frozen=True, eq=False)
class Grouping:
    by_column: dict[str, Groups]
    calendar: Calendar | None
    crossed: Groups
    """By all the columns and the period together, if there are several."""
    notes: list[str]


def group_reviews(reviews: CheckedReviews, options: GroupingOptions) -> Grouping:
    notes, calendar = list[str](), None
    division = _columns(reviews, options, notes)
    by_column = {name: _groups(reviews, {name: values}) for name, values in division.items()}
    if options.period:
        starts, division[PERIOD] = _periods(reviews, options.period, options, notes)
        groups = _groups(reviews, {PERIOD: division[PERIOD]})
        times = np.full(len(reviews.rows), -1)
        for number, (_, rows) in enumerate(groups):
            times[rows] = number
        calendar = Calendar(options.period, starts, groups, times)
    crossed = _groups(reviews, division) if len(division) > 1 else []
    return Grouping(by_column, calendar, crossed, notes)


def _columns(
    reviews: CheckedReviews, options: GroupingOptions, notes: list[str]
) -> dict[str, Sequence[str | None]]:
    def position(sheet: LabelledSheet, asked: str) -> int:
        return position_of(asked, sheet.table.names, "by", sheet.place)

    def values(asked: str) -> list[str]:
        return reviews.gather(lambda s: read_column(s.table, position(s, asked), str, s.place))

    first, columns = reviews.sheets[0], dict[str, Sequence[str | None]]()
    for index, asked in {position(first, asked): asked for asked in options.columns}.items():
        name = first.table.names[index]
        if name in columns or (name == PERIOD and options.period):
            name = f"{name} ({index + 1})"
        columns[name], merged = merge_spellings(values(asked))
        notes += merged[:3]
        if merged[3:]:
            notes.append("Merged other spellings likewise.")
    return columns


def _periods(
    reviews: CheckedReviews, unit: str, options: GroupingOptions, notes: list[str]
) -> tuple[dict[str, date], list[str | None]]:
    """Each period's first day, by its name, and each review's period."""
    period, columns = PERIODS[unit], {}

    def read(sheet: LabelledSheet) -> list[date | None]:
        index = date_column(sheet.table, options.date_column, sheet.place)
        columns[sheet.table.names[index]] = sheet.place
        return period_starts(sheet.table, index, period, options.date_order, sheet.place)

    starts = reviews.gather(read)
    names = {start: period.name(start) for start in sorted(set(filter(None, starts)))}
    if not names:
        name, place = columns.popitem()
        raise InputError(f'{place}: "{name}" has no dates. Give --date-column.')
    notes.append(f"Took the dates from {listed(list(columns))}: {span_name(list(names.values()))}.")
    if undated := starts.count(None):
        notes.append(f"Left {counted(undated, 'row')} with no date out of the periods.")
    periods = [names[start] if start else None for start in starts]
    return {name: start for start, name in names.items()}, periods


def span_name(periods: Sequence[str]) -> str:
    return " to ".join(dict.fromkeys([periods[0], periods[-1]]))


def _groups(reviews: CheckedReviews, division: Division) -> Groups:
    """In the order of their values."""
    rows = defaultdict(list)
    for row, key in enumerate(zip(*division.values(), strict=True)):
        if None not in key:
            rows[key].append(row)
    if len(rows) > MAX_GROUPS:
        raise InputError(
            f"{reviews.places[0]}: {listed(list(division))} would make {len(rows):,} groups, and "
            f"the limit is {MAX_GROUPS:,}. Give --by a column with fewer values, or a longer "
            "--period."
        )
    return [(dict(zip(division, key, strict=True)), np.array(rows[key])) for key in sorted(rows)]
