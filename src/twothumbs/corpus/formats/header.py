"""A table of strings, and how its header is found among rows of cells."""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from twothumbs import limits
from twothumbs.corpus.names import KNOWN, TEXT, is_value, plain
from twothumbs.errors import InputError
from twothumbs.wording import counted, listed

TITLE_ROWS = 20
"""How far down a header is looked for."""
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Table:
    """Rows of equal length."""

    header: list[str] | None
    rows: list[list[str]]
    notes: list[str] = field(default_factory=list)
    numbers: Sequence[int] = ()
    """Each row's number in its file, where that is not its position from 1."""

    @property
    def names(self) -> list[str]:
        """The columns' names. A column with none goes by its number."""
        header = self.header or [""] * len(self.rows[0] if self.rows else ())
        return [name or str(number) for number, name in enumerate(header, 1)]

    def column(self, index: int) -> list[str]:
        return [row[index] for row in self.rows]


def cell(value: object) -> str:
    """A typed value as a spreadsheet shows it.

    >>> [cell(value) for value in (None, float("nan"), 1.0, 4.5, True)]
    ['', '', '1', '4.5', 'true']
    """
    if isinstance(value, str):
        # JSON can hold half an emoji, which no file could be written with.
        return str(value) if value.isascii() else _SURROGATE.sub("\ufffd", value)
    if value is None or type(value).__name__ in ("NAType", "NaTType"):
        return ""
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, bool | list | dict):
        return cell(json.dumps(value, ensure_ascii=False, default=str))
    return str(value)


def check_width(columns: int, place: str) -> None:
    if columns > limits.MAX_COLUMNS:
        raise InputError(
            f"{place}: has more than the limit of {limits.MAX_COLUMNS:,} columns. "
            "Keep only those that you need."
        )


def filled(row: Sequence[str]) -> int:
    return sum(1 for value in row if value and not value.isspace())


def named_header(rows: Sequence[list[str]], wanted: Collection[str]) -> int | None:
    """The position of the row that names the most known or wanted columns, if one does."""
    known = KNOWN | {plain(name) for name in wanted if not name.isdigit()}
    alone = all(filled(row) <= 1 for row in rows[:200])
    best, most = None, 0
    for position, row in enumerate(rows[: 3 if alone else TITLE_ROWS]):
        names = [at for at, name in enumerate(row) if len(name) < 200 and plain(name) in known]
        if len(names) == 1 and not alone:
            # One familiar word may be a title, a short review or a label.
            others = [other for other in rows[:200] if other != row]
            repeated = sum(row[names[0]] in other[names[0] : names[0] + 1] for other in others)
            if filled(row) == 1 or any(map(is_value, row)) or repeated:
                continue
        if alone and names and position and plain(row[names[0]]) not in TEXT:
            continue
        if len(names) > most:
            best, most = position, len(names)
    return best


def find_table(cells: Iterable[list[str]], place: str, wanted: Collection[str] = ()) -> Table:
    """Find the header, if there is one, and drop titles and empty rows and columns."""
    numbered = list(enumerate(cells, 1))
    kept = [(number, row) for number, row in numbered if filled(row)]
    top = [row for _, row in kept[:1000]]
    check_width(max(map(filled, top), default=0), place)
    at = named_header(top, wanted)
    at = _unfamiliar_header(top) if at is None else at
    notes = []
    header = None
    if at is not None:
        header = [name.strip() for name in top[at]]
        if at:
            titles = listed([" ".join(row).strip() for row in top[:at]], most=2)
            notes.append(f"Skipped {counted(at, 'row')} above the header: {titles}.")
        body = [(number, row) for number, row in kept[at + 1 :] if row != top[at]]
        if repeats := len(kept) - at - 1 - len(body):
            notes.append(f"Skipped {counted(repeats, 'repeat')} of the header.")
        width = len(header)
    else:
        body = kept
        width = Counter(map(len, top)).most_common(1)[0][0] if top else 0
    if blank := len(numbered) - len(kept):
        notes.append(f"Skipped {counted(blank, 'empty row')}.")

    if short := [number for number, row in body if len(row) < width]:
        notes.append(
            f"Took the last cells to be empty in {counted(len(short), 'short row')}, "
            f"from row {short[0]}."
        )
    rows = [row if len(row) == width else _fit(row, width, number, place) for number, row in body]
    used = [i for i in range(width) if (header and header[i]) or any(r[i].strip() for r in rows)]
    if len(used) < width:
        rows = [[row[i] for i in used] for row in rows]
        header = header and [header[i] for i in used]
    return Table(header, rows, notes, [number for number, _ in body])


def _fit(row: list[str], width: int, number: int, place: str) -> list[str]:
    if filled(row[width:]):
        raise InputError(
            f"{place}, row {number}: has {len(row)} cells where {width} are expected "
            f"({listed(row, most=4)}). Put double quotes around a text that holds the separator."
        )
    return (row + [""] * width)[:width]


def _unfamiliar_header(rows: list[list[str]]) -> int | None:
    """The first full row, if it is unlike a column of numbers or labels under it."""
    at = next((at for at, row in enumerate(rows[:TITLE_ROWS]) if filled(row) > 1), None)
    if at is None:
        return None
    unlike = False
    for index, name in enumerate(rows[at]):
        below = Counter(c.strip().casefold() for r in rows[at + 1 :] for c in r[index : index + 1])
        del below[""]
        if is_value(name) or name.strip().casefold() in below:
            return None
        if name.strip() and below:
            unlike |= all(map(is_value, below)) or 2 * len(below) <= below.total()
    return at if unlike else None
