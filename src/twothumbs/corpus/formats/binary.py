"""Tables from workbooks and Parquet files."""

import io
import tempfile
import zipfile
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from twothumbs.corpus.formats.decoding import check_unpacked_size
from twothumbs.corpus.formats.header import Table, cell, filled, find_table, named_header
from twothumbs.errors import InputError
from twothumbs.wording import listed


def parse_workbook(data: bytes, place: str, wanted: Collection[str]) -> Table:
    """The first visible sheet with a familiar header or, failing that, the longest."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    if zipfile.is_zipfile(io.BytesIO(data)):
        parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
        check_unpacked_size(sum(part.file_size for part in parts), place)
    sheets = {}
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in book.sheets_metadata:
            visible = sheet.visible == SheetVisibleEnum.Visible
            if visible and (content := book.get_sheet_by_name(sheet.name)).height:
                sheets[sheet.name] = [
                    [] if row.count("") == len(row) else list(map(cell, row))
                    for row in content.iter_rows()
                ]
    except CalamineError as error:
        raise InputError(
            f"{place}: cannot be opened as a workbook ({error}). Save it again as .xlsx or .csv."
        ) from error
    if not sheets:
        return Table(None, [])

    def promise(name: str) -> tuple[bool, int]:
        rows = list(filter(filled, sheets[name]))
        at = named_header(rows, wanted)
        return (True, 0) if at is not None and filled(rows[at]) > 1 else (False, len(rows))

    chosen = max(sheets, key=promise)
    table = find_table(sheets[chosen], place, wanted)
    if others := [name for name in sheets if name != chosen]:
        note = f'Read the sheet "{chosen}", and not {listed(others)}.'
        return replace(table, notes=[note, *table.notes])
    return table


def parse_parquet(data: bytes, place: str) -> Table:
    import duckdb

    offline = {"autoinstall_known_extensions": False, "enable_progress_bar": False}
    # A copy, because DuckDB would take a * or [ in the user's path for a pattern.
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        for setting, value in offline.items():
            database.execute(f"SET {setting} = {value}")
        copy = Path(folder, "table.parquet")
        copy.write_bytes(data)
        try:
            sizes = "SELECT coalesce(sum(total_uncompressed_size), 0) FROM parquet_metadata(?)"
            [(size,)] = database.execute(sizes, [str(copy)]).fetchall()
            check_unpacked_size(size, place)
            result = database.execute(
                "SELECT coalesce(COLUMNS(*)::VARCHAR, '') FROM read_parquet(?)", [str(copy)]
            )
            return Table([c[0] for c in result.description], list(map(list, result.fetchall())))
        except duckdb.Error as error:
            raise InputError(
                f"{place}: is damaged, or is not a Parquet file. Export it again."
            ) from error
