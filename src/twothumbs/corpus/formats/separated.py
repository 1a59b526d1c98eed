"""CSV, TSV and their kin, through the standard library's reader."""

import csv
import re
from collections.abc import Collection, Iterator
from itertools import dropwhile, islice
from statistics import mode
from typing import Any

from twothumbs.corpus.formats.decoding import line_end
from twothumbs.corpus.tables.header import filled, find_table, named_header
from twothumbs.corpus.tables.names import TEXT, is_value, plain
from twothumbs.corpus.tables.table import Table
from twothumbs.errors import InputError, warn

_LINE = re.compile(r"[^\r\n]+(?:\r\n?|\n)?|\r\n?|\n")
_UNQUOTED: dict[str, Any] = {"quoting": csv.QUOTE_NONE}
_QUOTINGS: tuple[dict[str, Any], ...] = ({}, {"escapechar": "\\"}, _UNQUOTED)
_QUOTE = 'If a quote is part of a text, write it twice (""), and put quotes around that text.'
_Rows = dict[int, list[str]]  # Each row's cells, by the number of its last line.


def one_character(separator: str) -> str:
    separator = "\t" if separator.casefold() in ("tab", r"\t") else separator
    if len(separator) != 1 or separator in ' "\\\r\n':
        raise InputError(f'--separator must be "tab" or one mark, such as ";", not {separator!r}.')
    return separator


def find_separator(text: str, wanted: Collection[str], *, expected: bool) -> str | None:
    """The separator that gives a header, or else the most rows alike. None means one column.

    Unless a table is `expected`, prose that happens to hold commas is not taken for one.
    """

    def merit(separator: str) -> float:
        parsed, fault = _parse(text, separator, most=200)
        rows = list(filter(filled, parsed.values()))
        at = named_header(rows, wanted)
        rows = rows[at:] if (named := at is not None and len(rows[at]) > 1) else rows
        width = len(rows[0]) if named else mode([len(row) for row in rows if row[1:]] or [0])
        if not (full := [row for row in rows if len(row) == width]):
            return 0
        share, telling = len(full) / len(rows), named or _ends_in_labels(full)
        if expected or separator == "\t":
            one_column = len(rows[0]) == 1 and plain(rows[0][0]) in TEXT and separator != "\t"
            credible = named or (share >= 0.5 and (telling or not one_column))
        else:
            credible = telling and share > 0.8 and len(full) > 1
        return credible * (share + (named and (not at or share >= 0.5)) - bool(fault) / 1000)

    best = max("\t;|,", key=merit)  # Prose is fullest of commas, so they lose a tie.
    return best if merit(best) else None


def parse_separated(text: str, separator: str, place: str, wanted: Collection[str]) -> Table:
    rows, fault = _parse(text, separator)
    spanning = (n for n, row in rows.items() for c in row if "\n" in c and separator in c)
    if fault and separator != "\t" and not _a_row_a_line(text, separator):
        raise InputError(f"{place}, line {fault}: a quoted cell has a misplaced quote. {_QUOTE}")
    if (doubt := next(spanning, 0)) and not fault and _a_row_a_line(text, separator):
        if separator == "\t":  # TSV has no quoting of its own, and stray quotes pair up.
            rows, fault = _parse(text, separator, [_UNQUOTED])[0], doubt
        else:
            warn(f"{place}, line {doubt}: ends a quoted cell whose lines look like rows. {_QUOTE}")
    table = find_table(_rejoined(rows, text), place, wanted)
    table.notes.extend(["Took quotes as part of the text."] * bool(fault))
    return table


def parse_column(text: str, place: str, wanted: Collection[str]) -> Table:
    """A CSV file of one column. An empty row in it is an empty text."""
    rows = _rejoined(_parse(text, "\ud800")[0], text)  # No text holds half a character.
    return find_table(rows, place, wanted, keep_empty=True)


def lines_with_ends(text: str) -> Iterator[str]:
    return (match[0] for match in _LINE.finditer(text))


def _parse(
    text: str, separator: str, quotings: Collection[Any] = _QUOTINGS, most: int | None = None
) -> tuple[_Rows, int]:
    """The rows in the first quoting that they keep to. If in none, also the line at fault."""
    # The module's own limit is 131,072 characters, and it has no setting for a single reader.
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    dialect: dict[str, Any] = {"delimiter": separator, "skipinitialspace": True, "strict": True}
    fault = 0
    for quoting in quotings:
        reader, rows = csv.reader(lines_with_ends(text), **dialect, **quoting), _Rows()
        try:
            rows.update((reader.line_num, row) for row in islice(reader, most))
            break
        except csv.Error:
            fault = fault or max(rows, default=0) + 1
    return rows, fault if quoting is _UNQUOTED else 0


def _rejoined(rows: _Rows, text: str) -> list[list[str]]:
    """Put together the halves of each row that a stray carriage return has cut."""
    if line_end(text) == "\r" or text.count("\r") == text.count("\r\n"):
        return list(rows.values())
    cuts = {number for number, line in enumerate(lines_with_ends(text), 1) if line[-1] == "\r"}
    width = max(len(row) for row in islice(rows.values(), 200))
    whole: list[list[list[str]]] = []  # Rows of cells of pieces.
    for previous, row in zip([0, *rows], rows.values(), strict=False):
        cells = [[cell] for cell in row or [""]]
        if previous in cuts and len(whole[-1]) + len(cells) - 1 <= width:
            whole[-1][-1] += cells.pop(0)
            whole[-1] += cells
        else:
            whole.append(cells)
    return [["\r".join(filter(None, pieces)) for pieces in row] for row in whole]


def _a_row_a_line(text: str, separator: str) -> bool:
    """Whether every line under the titles has as many separators as the others."""
    counts = (line.count(separator) for line in lines_with_ends(text) if line.strip())
    return len(set(dropwhile(lambda count: not count, counts))) == 1


def _ends_in_labels(rows: list[list[str]]) -> bool:
    """Whether the first or last column is labels, perhaps under a name. Prose may end in 8/10."""
    body = rows[1:] if len(rows) > 3 else rows
    return any(all(is_value(row[end]) and "/" not in row[end] for row in body) for end in (0, -1))
