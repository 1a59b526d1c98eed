"""The one table: typed cells that can be read again in blocks, with strings as a view of them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain, islice, starmap, zip_longest
from operator import eq, itemgetter, length_hint
from typing import Any, Generic, NamedTuple, TypeVar

from twothumbs.core import limits
from twothumbs.core.errors import InputError
from twothumbs.tables.names import PARTS, part_word

BLOCK_ROWS = 10_000
_BLOCK_CHARACTERS = 4_000_000
_ROWS_AT_ONCE = 32
_SURROGATE = re.compile("[\ud800-\udfff]")

T = TypeVar("T")
Row = list[Any]
"""Each cell is None, text, a number, a truth value, a date or time, a list or a mapping."""

ABSENT = object()
"""The cell of a JSON record that lacks its key, which is not the same as null."""


class Formatted(NamedTuple):
    """A workbook's cell, with the number format that it is shown in."""

    value: Any
    format: str | int
    """Its code, or the number of one that is built into Excel."""


class FormulaError(str):
    """A workbook's cell such as #DIV/0!. It is written back, but it is no text and no label."""


class NoDocument(Row):
    """A row that is written back but is no document: an empty one, a total or a second header."""


@dataclass(frozen=True)
class Column:
    name: str
    path: tuple[str | int, ...] = ()
    """The keys that led to it in nested JSON. A 0 steps into a list of one."""
    type: str | None = None
    """Its type in Parquet, by DuckDB's name, if that is known beforehand."""
    choices: tuple[str, ...] = ()
    """What a person may type in it."""
    inner: bool = False
    """Whether it repeats a part of the JSON in another column. If so, it is not written."""


class Block(NamedTuple):
    rows: list[Row]
    numbers: Sequence[int | str] = ()
    """Each row's number in its file, for messages."""
    part: str = ""
    """Such as "train", where the rows' file or sheet is named after a part."""
    all_text: bool = False
    """Whether the cells are known to be their own strings, which saves copying them."""


@dataclass(frozen=True)
class Rereading(Generic[T]):
    """Reads its source afresh each time that it is gone through."""

    read: Callable[[], Iterator[T]]

    def __iter__(self) -> Iterator[T]:
        return self.read()


@dataclass(frozen=True)
class Table:
    """Rows of equal length. `blocks` needs little memory, while `rows` holds them all.

    >>> table = Table.of(["text", "stars"], [["Fine", 4.0], NoDocument(["Total", 4.0])])
    >>> [block.rows for block in table.blocks]
    [[['Fine', 4.0], ['Total', 4.0]]]
    >>> table.rows
    [['Fine', '4']]
    """

    columns: list[Column]
    blocks: Iterable[Block]
    """Those of a table that was read can be gone through more than once."""
    notes: list[str] = field(default_factory=list)
    """Complete once the blocks have been gone through."""
    headed: bool = True
    plain_lines: bool = False
    """Whether its file is only a document a line."""
    for_spreadsheet: bool = True
    """Whether a person will open what is written. If so, a CSV file gets a byte-order mark."""

    @classmethod
    def of(
        cls,
        header: Sequence[str] | None,
        rows: list[Row],
        notes: Iterable[str] = (),
        numbers: Sequence[int | str] = (),
    ) -> "Table":
        """A table of rows that are in hand."""
        names = [""] * len(rows[0] if rows else ()) if header is None else header
        blocks = [Block(rows, numbers or range(1, len(rows) + 1))]
        return cls(list(map(Column, names)), blocks, list(notes), headed=header is not None)

    @property
    def header(self) -> list[str] | None:
        return [cell(column.name).strip() for column in self.columns] if self.headed else None

    @property
    def names(self) -> list[str]:
        """The columns' names. A column with none goes by its number."""
        header = self.header or [""] * len(self.columns)
        return [name or str(number) for number, name in enumerate(header, 1)]

    @cached_property
    def holders(self) -> list[int]:
        """The columns of JSON whose keys are columns too, as `review` is to `review.text`."""
        paths = (column.path for column in self.columns)
        above = {dotted(path[:end]) for path in paths for end in range(1, len(path))}
        return [index for index, name in enumerate(self.names) if name in above]

    @cached_property
    def rows(self) -> list[list[str]]:
        """The documents' cells, as strings."""
        rows: list[list[str]] = []
        for block in self._documents:
            rows += block.rows if block.all_text else [list(map(cell, row)) for row in block.rows]
        return rows

    @cached_property
    def numbers(self) -> list[int | str]:
        return [number for block in self._documents for number in block.numbers]

    @cached_property
    def parts(self) -> list[str] | None:
        """Each document's part, if all have one."""
        if not any(block.part for block in self._documents):
            return None
        return [block.part for block in self._documents for _ in block.rows]

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]

    def number(self, position: int) -> int | str:
        return self.numbers[position] if position < len(self.numbers) else position + 1

    def has_the_rows_of(self, other: "Table") -> bool:
        """Whether it has documents, and just the other's. It stops at the first that differs."""

        def rows(table: Table) -> Iterator[list[str]]:
            blocks = map(_without_others, table.blocks)
            return (list(map(cell, row)) for block in blocks for row in block.rows)

        return bool(self.head(1).rows) and all(starmap(eq, zip_longest(rows(self), rows(other))))

    def head(self, documents: int) -> "Table":
        """The first documents. No more of the file is read than they need."""
        blocks = []
        for block in map(_without_others, self.blocks):
            first = block._replace(rows=block.rows[:documents], numbers=block.numbers[:documents])
            blocks.append(first)
            if not (documents := documents - len(first.rows)):
                break
        return replace(self, blocks=blocks)

    def select(self, positions: Sequence[int]) -> "Table":
        """The documents at these positions in `rows`."""
        rows = [row for block in self._documents for row in block.rows]
        chosen = Block([rows[at] for at in positions], list(map(self.number, positions)))
        if self.parts is None:
            return replace(self, blocks=[chosen])
        each = zip(chosen.rows, chosen.numbers, (self.parts[at] for at in positions), strict=True)
        return replace(self, blocks=[Block([row], [number], part) for row, number, part in each])

    def with_columns(self, indices: Sequence[int]) -> "Table":
        columns = [self.columns[index] for index in indices]
        return self.with_rows(lambda row: [row[index] for index in indices], columns)

    def with_rows(self, change: Callable[[Row], Row], columns: list[Column]) -> "Table":
        """Each row is changed as it is read. A change must leave strings as strings."""

        def changed() -> Iterator[Block]:
            for block in self.blocks:
                rows = [NoDocument(change(r)) if _is_other(r) else change(r) for r in block.rows]
                yield block._replace(rows=rows)

        return replace(self, columns=columns, blocks=Rereading(changed))

    @cached_property
    def _documents(self) -> list[Block]:
        return list(map(_without_others, self.blocks))


def dotted(path: Iterable[str | int]) -> str:
    return ".".join(key for key in path if isinstance(key, str))


def _is_other(row: Row) -> bool:
    return type(row) is NoDocument


def _without_others(block: Block) -> Block:
    if NoDocument not in set(map(type, block.rows)):
        return block
    kept = [at for at, row in enumerate(block.rows) if not _is_other(row)]
    numbers = [block.numbers[at] for at in kept] if block.numbers else ()
    return block._replace(rows=[block.rows[at] for at in kept], numbers=numbers)


def in_blocks(numbered: Iterable[tuple[int, Row]], all_text: bool = False) -> Iterator[Block]:
    """Blocks of a bounded size, from rows that come with their numbers."""
    numbered, size = iter(numbered), len if all_text else length_hint
    while True:
        pairs: list[tuple[int, Row]] = []
        characters = 0
        while len(pairs) < BLOCK_ROWS and characters <= _BLOCK_CHARACTERS:
            if not (some := list(islice(numbered, min(_ROWS_AT_ONCE, BLOCK_ROWS - len(pairs))))):
                break
            pairs += some
            characters += sum(map(size, chain.from_iterable(map(itemgetter(1), some))))
        if not pairs:
            return
        numbers, rows = map(list, zip(*pairs, strict=True))
        yield Block(rows, numbers, all_text=all_text)


def add_notes(notes: list[str], more: Iterable[str]) -> None:
    """A table may be read several times, and each note is made once."""
    notes += [note for note in more if note not in notes]


def check_width(columns: int, place: str) -> None:
    if columns > limits.MAX_COLUMNS:
        limit = f"the limit of {limits.MAX_COLUMNS:,} columns"
        raise InputError(f"{place}: has more than {limit}. Keep only those that you need.")


def cell(value: object) -> str:
    """A typed cell's string, as a spreadsheet shows it.

    >>> [cell(value) for value in (None, float("nan"), 1.0, 4.5, True, b"ok")]
    ['', '', '1', '4.5', 'true', 'ok']
    """
    if type(value) is int or (type(value) is str and value.isascii()):  # As most are.
        return str(value)
    if isinstance(value, str):
        # JSON can hold half an emoji, which no file could be written with.
        return "" if isinstance(value, FormulaError) else _SURROGATE.sub("\ufffd", str(value))
    if value is None or value is ABSENT or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, Formatted):
        return cell(value.value)
    if isinstance(value, bool | list | dict):
        return "" if value == {} else cell(json.dumps(value, ensure_ascii=False, default=str))
    return value.decode(errors="backslashreplace") if isinstance(value, bytes) else str(value)


def bare(value: Any) -> Any:
    """A cell for a format that has no number formats. Leading zeros need it to become text.

    >>> bare(Formatted(7, "00000")), bare(Formatted(0.5, "0%")), bare(ABSENT)
    ('00007', 0.5, None)
    """
    if not isinstance(value, Formatted):
        return None if value is ABSENT else str(value) if type(value) is FormulaError else value
    zeros = re.fullmatch("00+", str(value.format))
    padded = zeros and isinstance(value.value, int)
    return str(value.value).zfill(len(str(value.format))) if padded else value.value


def as_text(value: Any) -> str:
    """A cell for a format that holds only text. Unlike `cell`, it drops nothing.

    >>> [as_text(value) for value in ("a", None, 1.0, False, ["é", 2])]
    ['a', '', '1.0', 'false', '["é", 2]']
    """
    value = value if type(value) is str else bare(value)
    return json.dumps(value) if isinstance(value, float) or value == {} else cell(value)


def stacked(tables: Mapping[str, Table], place: str) -> Table:
    """The rows of several files or sheets. Columns are matched by name, or else by position."""
    tables = {source: table for source, table in tables.items() if table.head(1).rows}
    first = next(iter(tables.values()), Table.of(None, []))
    if len(tables) < 2:
        return first
    lengths = [sum(map(len, column)) for column in zip(*first.head(1000).rows, strict=True)]
    prose = first.names[lengths.index(max(lengths))]
    keys = {source: _keys(first, prose, table, source, place) for source, table in tables.items()}
    columns: dict[str, Column] = {}
    for source, table in tables.items():
        for key, column in zip(keys[source], table.columns, strict=True):
            if columns.setdefault(key, column).type != column.type:
                columns[key] = replace(columns[key], type=None)
    check_width(len(columns), place)
    parts = {source: PARTS.get(part_word(source), "") for source in tables}
    notes = [f"{source}: {note}" for source, table in tables.items() for note in table.notes]

    def blocks() -> Iterator[Block]:
        for source, table in tables.items():
            own = {key: index for index, key in enumerate(keys[source])}
            order, part = [own.get(key) for key in columns], all(parts.values()) and parts[source]
            for block in _in_order(table, order).blocks:
                numbers = [f"{number} of {source}" for number in block.numbers]
                yield block._replace(numbers=numbers, part=part or "")
            add_notes(notes, (f"{source}: {note}" for note in table.notes))

    return Table(list(columns.values()), Rereading(blocks), notes, first.headed)


def _keys(first: Table, prose: str, table: Table, source: str, place: str) -> list[str]:
    """What a table's columns are called below the first's. Each must have the column of prose."""
    if len(table.names) == 1:
        return [prose.casefold()]
    names = table.names if table.headed and first.headed else first.names
    keys = list(map(str.casefold, names))
    if prose.casefold() not in keys or not len(set(keys)) == len(keys) == len(table.names):
        raise InputError(f'{place}: "{source}" needs one column "{prose}". Head them all alike.')
    return keys


def _in_order(table: Table, order: list[int | None]) -> Table:
    """With its cells moved to these places. None stands for a column that it lacks."""
    if order == list(range(len(table.columns))):
        return table
    moved = table.with_rows(lambda row: [ABSENT if at is None else row[at] for at in order], [])
    blocks = Rereading(lambda: (block._replace(all_text=False) for block in moved.blocks))
    return replace(moved, blocks=blocks)
