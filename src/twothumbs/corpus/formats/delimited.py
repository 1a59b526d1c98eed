"""Rows of cells from lines with a separator: CSV, TSV and their kin."""

import csv
import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import islice, product
from typing import Any

from twothumbs.corpus.formats.header import Table, filled, find_table, named_header
from twothumbs.corpus.labels import POLARITIES
from twothumbs.corpus.names import TEXT, is_value, plain
from twothumbs.errors import InputError

# Prose is fullest of commas, so they lose a tie.
_SEPARATORS = "\t;|,"


def find_separator(lines: list[str], wanted: Collection[str], *, expected: bool) -> str | None:
    """The separator of a file that starts so, or None if it is a single column.

    Unless a table is `expected`, prose that happens to hold commas is not taken for one.
    """
    best, most = None, (False, 0.0)
    for separator, quoting in product(_SEPARATORS, (csv.QUOTE_MINIMAL, csv.QUOTE_NONE)):
        rows = list(islice(filter(filled, _reader(lines, separator, quoting=quoting)), 200))
        at = named_header(rows, wanted)
        named = at is not None and len(rows[at]) > 1
        rows = rows[at if named else 0 :]
        widths = Counter(len(row) for row in rows[: 1 if named else None] if len(row) > 1)
        if not widths:
            continue
        [(width, _)] = widths.most_common(1)
        full = [row for row in rows if len(row) == width]
        share = len(full) / len(rows)
        if separator == "\t":
            credible = named or share >= 0.5
        elif expected:
            one_column = len(rows[0]) == 1 and plain(rows[0][0]) in TEXT
            sound = quoting == csv.QUOTE_MINIMAL and not one_column
            credible = named or (share >= 0.5 and (sound or _ends_in_labels(full)))
        else:
            credible = share > 0.8 and len(full) > 1 and (named or _ends_in_labels(full))
        if credible and (named, share) > most:
            best, most = separator, (named, share)
    return best


def parse_delimited(lines: list[str], separator: str, place: str, wanted: Collection[str]) -> Table:
    """Parse with quotes as CSV has them or, if the file does not keep to that, as plain text."""
    rows, fault = _parse(lines, separator)
    if fault and any('\\"' in line for line in lines):
        escaped, escaped_fault = _parse(lines, separator, escapechar="\\")
        if not escaped_fault:
            return find_table(escaped, place, wanted)
    if fault or _swallows_rows(rows, separator):
        literal, _ = _parse(lines, separator, quoting=csv.QUOTE_NONE)
        widths = [len(row) for row in literal if filled(row)]
        while widths and widths[0] == 1:
            del widths[0]
        if len(set(widths)) == 1 or (fault and separator == "\t"):
            table = find_table(literal, place, wanted)
            return replace(table, notes=[*table.notes, "Took quotes as part of the text."])
    if fault:
        raise InputError(
            f"{place}, line {fault}: a quoted cell does not end where it should. "
            'Close its quote, and write each quote inside it twice ("").'
        )
    return find_table(rows, place, wanted)


def parse_column(lines: list[str], place: str, wanted: Collection[str]) -> Table:
    """A CSV file of one column. An empty row in it is an empty text."""
    rows, fault = _parse(lines, "\x1f")  # No separator, but a cell may still be quoted.
    if fault or any(len(row) > 1 for row in rows):
        rows = [[line.rstrip("\r\n")] for line in lines]
    table = find_table(rows, place, wanted)
    if not table.rows:
        return table
    numbers = range(table.numbers[0], table.numbers[-1] + 1)
    notes = [note for note in table.notes if "above the header" in note]
    return Table(table.header, [rows[number - 1] or [""] for number in numbers], notes, numbers)


def _ends_in_labels(rows: list[list[str]]) -> bool:
    """Whether the first or last column is labels, perhaps under a name. Prose may end in 8/10."""
    body = rows[1:] if len(rows) > 3 else rows
    return any(all(is_value(row[end]) and "/" not in row[end] for row in body) for end in (0, -1))


def _swallows_rows(rows: list[list[str]], separator: str) -> bool:
    """Whether two stray quotes seem to have paired up around the end of a row."""
    cells = (cell for row in rows for cell in row if "\n" in cell or "\r" in cell)
    if separator == "\t":
        return any("\t" in cell for cell in cells)
    mark, label = re.escape(separator), "|".join([*POLARITIES, "0", "1"])
    row_end = re.compile(rf"{mark}({label})[\r\n]|[\r\n]({label}){mark}", re.IGNORECASE)
    return any(map(row_end.search, cells))


def _parse(lines: list[str], separator: str, **dialect: Any) -> tuple[list[list[str]], int | None]:
    """The rows, and the line where the first that is badly quoted begins."""
    reader = _reader(lines, separator, strict=True, **dialect)
    rows, line = [], 0
    try:
        for row in reader:
            rows.append(row)
            line = reader.line_num
    except csv.Error:
        return rows, line + 1
    return rows, None


def _reader(lines: list[str], separator: str, **dialect: Any) -> Any:
    # The module's own limit is 131,072 characters, and it has no setting for a single reader.
    csv.field_size_limit(max(csv.field_size_limit(), 2**31 - 1))
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, **dialect)
