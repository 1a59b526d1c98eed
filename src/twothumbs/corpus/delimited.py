"""Rows of cells from lines with a separator: CSV, TSV and their kin."""

import csv
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from itertools import islice
from typing import Any

from twothumbs import limits
from twothumbs.corpus.grid import Table, filled, find_table, named_header
from twothumbs.corpus.names import TEXT, is_value, plain
from twothumbs.errors import InputError

# Prose is fullest of commas, so they lose a tie.
_SEPARATORS = "\t;|,"


def find_separator(lines: list[str], wanted: Collection[str], *, expected: bool) -> str | None:
    """The separator of a file that starts so, or None if it is a single column.

    Unless a table is `expected`, prose that happens to hold commas is not taken for one.
    """
    _allow_long_cells()
    best, most = None, (False, 0.0)
    for separator in _SEPARATORS:
        for quoting in csv.QUOTE_MINIMAL, csv.QUOTE_NONE:
            reader = csv.reader(lines, delimiter=separator, quoting=quoting, skipinitialspace=True)
            rows = list(islice(filter(filled, reader), 200))
            widths = Counter(len(row) for row in rows if len(row) > 1)
            if not widths:
                continue
            at = named_header(rows, wanted)
            named = at is not None and len(rows[at]) > 1
            width = len(rows[at or 0]) if named else widths.most_common(1)[0][0]
            share = widths[width] / len(rows[at if named else 0 :])
            if named:
                credible = expected or separator == "\t" or share > 0.8
            else:
                full = [row for row in rows if len(row) == width][1:] or rows
                edge = any(all(is_value(row[end]) for row in full) for end in (0, -1))
                lone = len(rows[0]) == 1 and plain(rows[0][0]) in TEXT and not edge
                sound = expected and quoting == csv.QUOTE_MINIMAL and not lone
                credible = share >= 0.5 and (sound or edge or separator == "\t")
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
    # Tab-separated files seldom quote, so two stray quotes may pair up around whole rows.
    swallowed = separator == "\t" and any("\t" in c and "\n" in c for row in rows for c in row)
    if fault or swallowed:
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
    rows, fault = _parse(lines, ",")
    if fault or any(len(row) > 1 for row in rows):
        rows = [[line.rstrip("\r\n")] for line in lines]
    table = find_table(rows, place, wanted)
    if not table.rows:
        return table
    numbers = range(table.numbers[0], table.numbers[-1] + 1)
    notes = [note for note in table.notes if "above the header" in note]
    return Table(table.header, [rows[number - 1] or [""] for number in numbers], notes, numbers)


def _parse(lines: list[str], separator: str, **dialect: Any) -> tuple[list[list[str]], int | None]:
    """The rows, and the line where the first that is badly quoted begins."""
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=True, **dialect)
    rows, line = [], 0
    try:
        for row in reader:
            rows.append(row)
            line = reader.line_num
    except csv.Error:
        return rows, line + 1
    return rows, None


def _allow_long_cells() -> None:
    # The module's own limit is 131,072 characters, and it has no setting for a single reader.
    csv.field_size_limit(max(csv.field_size_limit(), min(limits.MAX_UNPACKED_BYTES, 2**31 - 1)))
