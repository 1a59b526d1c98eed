"""Tables from Parquet files."""

import tempfile
from pathlib import Path

from twothumbs.corpus.tables.table import Table, cell
from twothumbs.errors import InputError
from twothumbs.limits import check_unpacked_size

_SIZE = "SELECT coalesce(sum(total_uncompressed_size), 0) FROM parquet_metadata(?)"


def parse_parquet(data: bytes, place: str) -> Table:
    import duckdb

    # A copy, because DuckDB would take a * or [ in the user's path for a pattern.
    with tempfile.TemporaryDirectory() as folder, duckdb.connect() as database:
        database.execute("SET autoinstall_known_extensions=false; SET enable_progress_bar=false")
        copy = f"{folder}/table.parquet"
        Path(copy).write_bytes(data)
        try:
            check_unpacked_size(database.execute(_SIZE, [copy]).fetchall()[0][0], place)
            table = database.read_parquet(copy)
            # Older writers store text as bytes, which a cast would fill with escapes.
            casts = ["" if kind == "BLOB" else "::VARCHAR" for kind in map(str, table.types)]
            rows = table.project(", ".join(f"#{n}{cast}" for n, cast in enumerate(casts, 1)))
            return Table(table.columns, [list(map(cell, row)) for row in rows.fetchall()])
        except duckdb.OutOfMemoryException as error:
            raise MemoryError from error
        except duckdb.Error as error:
            message = f"{place}: is damaged, or is not a Parquet file. Export it again."
            raise InputError(message) from error
