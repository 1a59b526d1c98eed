"""Tables from Excel's and OpenDocument's workbooks."""

import io
import zipfile
from collections.abc import Collection, Sequence
from typing import Any

from twothumbs.corpus.tables.header import filled, find_table, named_header
from twothumbs.corpus.tables.names import KNOWN, plain, position_of
from twothumbs.corpus.tables.table import Table, cell, stacked
from twothumbs.errors import InputError
from twothumbs.limits import check_unpacked_size
from twothumbs.wording import listed


def parse_workbook(data: bytes, place: str, wanted: Collection[str], asked: Sequence[str]) -> Table:
    """The sheets asked for; or else the first with a familiar header; or else the longest."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    file = io.BytesIO(data)
    if zipfile.is_zipfile(file):
        check_unpacked_size(sum(p.file_size for p in zipfile.ZipFile(file).infolist()), place)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [book.sheet_names[position_of(n, book.sheet_names, "sheet", place)] for n in asked]
        visible = [s.name for s in book.sheets_metadata if s.visible == SheetVisibleEnum.Visible]
        sheets = {name: _rows(book.get_sheet_by_name(name)) for name in names or visible}
    except CalamineError as error:
        cause = f"cannot be opened as a workbook ({error})"
        raise InputError(f"{place}: {cause}. Copy its rows into a new .xlsx or .csv.") from error
    if asked:
        return stacked({n: find_table(rows, place, wanted) for n, rows in sheets.items()}, place)

    def promise(name: str) -> tuple[bool, int]:
        rows = list(filter(filled, sheets[name]))
        at = named_header(rows, wanted)
        return (True, 0) if at is not None and filled(rows[at]) > 1 else (False, len(rows))

    chosen = max(sheets, key=promise, default="")
    table = find_table(sheets.get(chosen, []), place, wanted)
    if others := listed([name for name in sheets if name != chosen and sheets[name]]):
        table.notes.insert(0, f'Read the sheet "{chosen}", and not {others}. Choose with --sheet.')
    return table


def _rows(sheet: Any) -> list[list[str]]:
    """A sheet's rows. A cell that is merged downwards holds for each of its rows that is in use."""
    if not sheet.height:
        return []
    rows = [[] if row.count("") == len(row) else list(map(cell, row)) for row in sheet.iter_rows()]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        first, *below = rows[top : bottom + 1] or [[]]
        column = left - sheet.start[1]  # Rows count from the sheet's top, but not columns.
        if 0 <= column < len(first) and plain(first[column]) not in KNOWN:
            for row in filter(None, below):
                row[column] = first[column]
    return rows
