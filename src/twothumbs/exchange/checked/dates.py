"""Dates in ordinary spellings. The order of day and month is never guessed."""

import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta
from typing import Literal

from dateutil import parser

from twothumbs.corpus.labels import MISSING
from twothumbs.errors import InputError
from twothumbs.exchange.checked.cells import CellError
from twothumbs.wording import listed

DateOrder = Literal["day-first", "month-first"]

_YEAR_FIRST = re.compile(r"(\d{4})[-/.年년] ?(\d\d?)[-/.月월] ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?:[^\W\d]+\.?,? )?(\d\d?)[-/. ] ?(\d\d?)[-/. ] ?(\d{4}|\d\d)(?![\d:])")
_MONTH_NAME = re.compile(r"jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", re.IGNORECASE)
_YEAR_AND_MONTH = re.compile(r"\d{4}[-/]\d\d?|\d\d?[-/.]\d{4}")
_SPREADSHEET_EPOCH = date(1899, 12, 30)


def order_of(cells: Sequence[str], place: str) -> DateOrder:
    """The order that the dates show, by one such as 24/02/2015.

    >>> order_of(["01/02/2015", "24/02/2015"], ""), order_of(["2/24/15 9:30"], "")
    ('day-first', 'month-first')
    """
    found = (_YEAR_LAST.match(_tidy(cell)) for cell in dict.fromkeys(cells))
    pairs = {match[0]: (int(match[1]), int(match[2])) for match in found if match}
    day_first = [spelt for spelt, (first, _) in pairs.items() if first > 12]
    month_first = [spelt for spelt, (_, second) in pairs.items() if second > 12]
    if day_first and month_first:
        raise InputError(
            f"{place}: has the day first in {listed(day_first[:1])}, and the month first in "
            f"{listed(month_first[:1])}. Write all its dates one way, such as 2015-02-24."
        )
    unclear = [spelt for spelt, (first, second) in pairs.items() if first != second]
    if unclear and not (day_first or month_first):
        raise InputError(
            f"{place}: in dates such as {listed(unclear[:1])}, the order of day and month is "
            "ambiguous. Give --date-order day-first or --date-order month-first."
        )
    return "month-first" if month_first else "day-first"


def read_date(cell: str, order: DateOrder, needs_day: bool = True) -> date | None:
    """The day as it is written, whatever its time zone. None for an empty cell.

    >>> spellings = ["2015-02-24T23:00-08:00", "24-Feb-15", "February 24th, 2015", "42059"]
    >>> {str(read_date(each, "day-first")) for each in spellings}
    {'2015-02-24'}
    """
    if (cell := _tidy(cell)).casefold() in MISSING:
        return None
    with suppress(ValueError, OverflowError):
        if match := _YEAR_FIRST.match(cell):
            return date(*map(int, match.groups()))
        if match := _YEAR_LAST.match(cell):
            day, month = (match[1], match[2]) if order == "day-first" else (match[2], match[1])
            year = "%Y" if len(match[3]) == 4 else "%y"
            return datetime.strptime(f"{match[3]} {month} {day}", f"{year} %m %d").date()
        if _YEAR_AND_MONTH.fullmatch(cell) or _MONTH_NAME.search(cell):
            return _in_words(cell, needs_day)
        return _from_number(cell)
    raise CellError("is not a whole date. Write it as 2015-02-24, or leave it empty.")


def _in_words(cell: str, needs_day: bool) -> date:
    """The parser fills in what is missing, which shows when it is given two defaults."""
    # As in "Reviewed in the United States on July 31, 2018".
    cell = re.sub(r"^\D* on ", "", cell)
    one, other = (
        parser.parse(cell, default=default, ignoretz=True).date()
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 2))
    )
    if (one.year, one.month) != (other.year, other.month) or (needs_day and one != other):
        raise ValueError("incomplete")
    return one


def _from_number(cell: str) -> date:
    """20150224; a spreadsheet's count of days; or Unix time, in seconds or milliseconds."""
    number = float(cell.replace(",", "."))
    if re.fullmatch(r"\d{8}", cell):
        return date.fromisoformat(cell)
    if 20_000 < number < 80_000:
        return _SPREADSHEET_EPOCH + timedelta(days=int(number))
    seconds = number / 1000 if number > 1e11 else number
    if not 3e8 < seconds < 5e9:
        raise ValueError("no date")
    return datetime.fromtimestamp(seconds, UTC).date()


def _tidy(cell: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", cell[:200]).split())
