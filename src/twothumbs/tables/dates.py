"""Dates in ordinary spellings, and the day, week, month or year that each row is in.

The order of day and month is never guessed, and no result depends on the machine's time zone.
"""

import re
import unicodedata
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from functools import cache, partial
from typing import Literal

from twothumbs.core.errors import InputError
from twothumbs.core.wording import listed
from twothumbs.tables.cells import CellError, read_column
from twothumbs.tables.labels import MISSING
from twothumbs.tables.names import position_of
from twothumbs.tables.table import Table

PeriodName = Literal["day", "week", "month", "year"]
DateOrder = Literal["day-first", "month-first", "year-first"]

_YEAR_FIRST = re.compile(r"(\d{4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?:[^\W\d]+\.?,? )?(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)(?![\d:])")
_YEAR_AND_MONTH = re.compile(r"(\d{4})[-/](\d\d?)|(\d\d?)[-/.](\d{4})")
_DAY, _YEAR = r"(?<![\d:])(?P<day>\d\d?)(?:st|nd|rd|th|er|o)?", r"(?P<year>\d{4})(?!\d)"
_MONTH, _GAP = r"\b(?P<month>[^\W\d]{3,})", r"[-/., ]+(?:(?:de|del|of) )?"
_IN_WORDS = [
    re.compile(pattern)
    for pattern in (
        rf"{_DAY}{_GAP}{_MONTH}{_GAP}(?P<year>\d{{4}}|\d\d)(?![\d:])",  # 4. Januar 2025
        rf"{_MONTH}{_GAP}{_DAY}{_GAP}(?:\d\d?:\d\d.* )?{_YEAR}",  # Jan 4 14:05:09 +0000 2025
        rf"{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}(?![\d:])",  # 2025. január 4.
        rf"{_MONTH}{_GAP}{_YEAR}",
    )
]
# Croatian is left out, since it gives Polish and Czech names to other months.
_LANGUAGES = "en de fr es pt it nl sv da nb fi pl cs sk sl hu ro bg ru uk el tr id"
_NUMBER = re.compile(r"\d+([.,]\d+)?")
_CLOCK = re.compile(r"\d:\d\d")
_NO_TIME = re.compile(r"-\d+([.,]\d+)?|0[-0/.: ]*")
"""What a program writes for a time that it does not know."""
_FORMS = {"day-first": "%d %m %y", "month-first": "%m %d %y", "year-first": "%y %m %d"}
_SPREADSHEET_EPOCH = date(1899, 12, 30)
_DATE_NAME = re.compile(r"date|datum|fecha|time|day|created|posted|published", re.IGNORECASE)
_CELLS_TO_TRY = 50


def order_of(cells: Sequence[str], place: str, needs_month: bool = True) -> DateOrder:
    """The order that the dates show, by one such as 24/02/2015.

    >>> order_of(["01/02/2015", "24/02/2015"], ""), order_of(["2/24/15 9:30"], "")
    ('day-first', 'month-first')
    """
    distinct = list(map(_tidy, dict.fromkeys(cells)))
    matches = list(filter(None, map(_YEAR_LAST.match, distinct)))
    if _could_begin_with_years(matches):
        raise InputError(
            f"{place}: in dates such as {listed([matches[0][0]])}, the year could be first or "
            "last. Give --date-order year-first, day-first or month-first."
        )
    pairs = {match[0]: (int(match[1]), int(match[2])) for match in matches}
    day_first = [spelt for spelt, (first, _) in pairs.items() if first > 12]
    month_first = [spelt for spelt, (_, second) in pairs.items() if second > 12]
    if day_first and month_first:
        raise InputError(
            f"{place}: has the day first in {listed(day_first[:1])}, and the month first in "
            f"{listed(month_first[:1])}. Write all its dates one way, such as 2015-02-24."
        )
    unclear = [spelt for spelt, (first, second) in pairs.items() if first != second]
    if needs_month and unclear and not (day_first or month_first):
        raise InputError(
            f"{place}: in dates such as {listed(unclear[:1])}, the order of day and month is "
            "ambiguous. Give --date-order day-first or --date-order month-first."
        )
    if needs_month and pairs and len(day_first + month_first) == len(pairs):
        _refuse_swaps(distinct, place)
    return "month-first" if month_first else "day-first"


def _could_begin_with_years(matches: list[re.Match[str]]) -> bool:
    """As in 26-01-05 and 26-03-21, which read the other way would lie sixteen years apart."""
    if not matches or any(len(m[1] + m[3]) != 4 or int(m[2]) > 12 for m in matches):
        return False
    first, last = ([int(match[part]) for match in matches] for part in (1, 3))
    return min(last) >= 1 and max(last) <= 31 and max(first) - min(first) < max(last) - min(last)


def _refuse_swaps(cells: list[str], place: str) -> None:
    """A spreadsheet that expects the other order converts the dates that it can, wrongly."""
    converted = {match.groups() for match in map(_YEAR_FIRST.match, cells) if match}
    if len(converted) > 2 and all(int(day) <= 12 for _, _, day in converted):
        raise InputError(
            f"{place}: only the dates with a day up to 12 are stored as dates, so a spreadsheet "
            "program has probably swapped their day and month. Import that column again, as "
            "text. If they are right, give --date-order."
        )


def read_date(cell: str, order: DateOrder, needs_day: bool = True) -> date | None:
    """The day as it is written, whatever its time zone. None for a cell with no date.

    >>> spellings = ["2015-02-24T23:00-08:00", "24-Feb-15", "24. Februar 2015", "42059"]
    >>> {str(read_date(each, "day-first")) for each in spellings}
    {'2015-02-24'}
    """
    if (cell := _tidy(cell)).casefold() in MISSING or _NO_TIME.fullmatch(cell):
        return None
    with suppress(ValueError, OverflowError):
        if match := _YEAR_FIRST.match(cell):
            return date(*map(int, match.groups()))
        if match := _YEAR_LAST.match(cell):
            return _from_parts(match.groups(), order)
        if not needs_day and (match := _YEAR_AND_MONTH.fullmatch(cell)):
            month, year = sorted(map(int, filter(None, match.groups())))
            return date(year, month, 1)
        return _from_words(cell, needs_day) or _from_number(cell)
    raise CellError("is not a whole date. Write it as 2015-02-24, or leave it empty.")


def is_timestamp(cell: str) -> bool:
    """Whether a cell is a date, with or without a time, and not a text that mentions one.

    >>> is_timestamp("2025/01/04 2:05:09 PM GMT+1"), is_timestamp("Came on 4 May 2025, broken")
    (True, False)
    """
    date_part, *clock = _CLOCK.split(cell[:100], maxsplit=1)
    words = [len(re.findall(r"[^\W\d]{2,}", part)) for part in (date_part, *clock)]
    short = len(cell) < 100 and max(words) <= (4 if clock else 1)
    return short and not _NUMBER.fullmatch(cell) and _is_date(cell)


def _is_date(cell: str) -> bool:
    for order in "day-first", "month-first":
        with suppress(CellError):
            return bool(read_date(cell, order, needs_day=False))
    return False


def _from_parts(parts: Sequence[str], order: DateOrder) -> date:
    form = _FORMS[order].replace("%y", "%Y" if len(parts[2]) == 4 else "%y")
    return datetime.strptime(" ".join(parts), form).date()


def _from_words(cell: str, needs_day: bool) -> date | None:
    """A date with a month's name, wherever it stands, as in "Reviewed on July 31, 2018"."""
    for pattern in _IN_WORDS[:-1] if needs_day else _IN_WORDS:
        for match in pattern.finditer(cell.lower()):
            for language in _LANGUAGES.split():
                if month := _months(language).get(match["month"]):
                    day = match.groupdict().get("day", "1")
                    return _from_parts([day, str(month), match["year"]], "day-first")
    return None


@cache
def _months(language: str) -> dict[str, int]:
    from babel.dates import get_month_names

    return {
        name.lower().rstrip("."): number
        for width in ("wide", "abbreviated")
        for context in ("format", "stand-alone")
        for number, name in get_month_names(width, context, language).items()
    }


def _from_number(cell: str) -> date:
    """20150224; a spreadsheet's count of days; or Unix time, in seconds or finer units."""
    number = float(cell.replace(",", "."))
    if re.fullmatch(r"\d{8}", cell):
        return date.fromisoformat(cell)
    if 20_000 < number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(days=int(number))
    for seconds in number, number / 1e3, number / 1e6, number / 1e9:
        if 3e8 < seconds < 5e9:
            return datetime.fromtimestamp(seconds, UTC).date()
    raise ValueError("no date")


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell[:200]).split())


@dataclass(frozen=True)
class Period:
    start: Callable[[date], date]
    name: Callable[[date], str]
    """Names sort in the order of time."""
    needs_day: bool = False
    needs_month: bool = True


PERIODS = {
    "day": Period(lambda day: day, date.isoformat, needs_day=True),
    "week": Period(
        lambda day: day - timedelta(days=day.weekday()),
        lambda day: "{}-W{:02}".format(*day.isocalendar()),
        needs_day=True,
    ),
    "month": Period(lambda day: day.replace(day=1), lambda day: day.isoformat()[:7]),
    "year": Period(lambda day: date(day.year, 1, 1), lambda day: str(day.year), needs_month=False),
}


def date_columns(table: Table) -> list[int]:
    """Those that hold dates."""
    named = _named_as_dates(table)
    return [index for index in range(len(table.names)) if _holds_dates(table, index, named)]


def _named_as_dates(table: Table) -> list[int]:
    return [index for index, each in enumerate(table.names) if _DATE_NAME.search(each)]


def date_column(table: Table, name: str | None, place: str) -> int:
    """The one that is named, or else the only one that holds dates."""
    if name is not None:
        return position_of(name, table.names, "date-column", place)
    named, dated = _named_as_dates(table), date_columns(table)
    found = [index for index in dated if index in named] or dated or named
    if len(found) != 1:
        choices = listed([table.names[index] for index in found] or table.names, most=20)
        cause = f"{len(found)} columns could hold" if found else "no column seems to hold"
        raise InputError(f"{place}: {cause} the dates. Give --date-column one of {choices}.")
    return found[0]


def period_starts(
    table: Table, index: int, period: Period, order: DateOrder | None, place: str
) -> list[date | None]:
    """The first day of each row's period."""

    def start(cell: str, order: DateOrder) -> date | None:
        if not period.needs_month and re.fullmatch(r"(19|20)\d\d", cell):
            return date(int(cell), 1, 1)
        day = read_date(cell, order, period.needs_day)
        return day and period.start(day)

    order = order or order_of(table.column(index), place, period.needs_month)
    return read_column(table, index, partial(start, order=order), place)


def _holds_dates(table: Table, index: int, named: list[int]) -> bool:
    """A bare number, such as an id, is a date only under a date's name."""
    cells = [cell.strip() for cell in table.column(index) if cell.strip()][:_CELLS_TO_TRY]
    dates = [cell for cell in cells if index in named or not _NUMBER.fullmatch(cell)]
    return 2 * sum(map(_is_date, dates)) > len(cells)
