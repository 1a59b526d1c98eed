"""The texts of a table that is gone through a block at a time."""

from collections.abc import Iterator, Sequence

from twothumbs.core.errors import InputError
from twothumbs.tables.columns import Columns
from twothumbs.tables.options import CorpusSettings
from twothumbs.tables.table import NoDocument, Row, Table, cell

ROWS_TO_CHOOSE_BY = 20_000


def text_and_id(
    table: Table, settings: CorpusSettings, joined: Sequence[str], needs_id: bool
) -> tuple[list[int], int | None]:
    """Which columns hold them."""
    if table.plain_lines and not settings.for_tables:
        table.notes.clear()  # There is nothing to choose, and so nothing to say.
        return [0], None
    if not (head := table.head(ROWS_TO_CHOOSE_BY)).rows:
        raise InputError(f"{settings.place}: holds no documents. Give a table with a row for each.")

    def cells(at: int) -> Iterator[str]:
        return (cell(row[at]) for block in table.blocks for row in documents_among(block.rows))

    columns = Columns(head, settings, joined)
    chosen = columns.text(), columns.id(cells, table.notes) if needs_id else None
    table.notes.extend(columns.describe())
    return chosen


def documents_among(rows: list[Row]) -> list[Row]:
    return [row for row in rows if not isinstance(row, NoDocument)]


def text_of(row: Row, columns: list[int]) -> str:
    if isinstance(row, NoDocument):
        return ""
    if len(columns) == 1:
        return cell(row[columns[0]])
    return "\n".join(filter(None, (cell(row[at]) for at in columns)))
