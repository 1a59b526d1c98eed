"""Everything that reads or writes a project's tables."""

import json
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, NamedTuple

from twothumbs.core.errors import InputError
from twothumbs.core.wording import listed
from twothumbs.project.file import transaction
from twothumbs.tables.table import Row, cell

Asked = Literal["random", "picked", "imported"]
Event = Literal["answered", "skipped", "withdrawn"]
_ROWS_AT_ONCE = 2_000
_REVIEW = """
    SELECT reviews.number, id, source, cells, reviews.asked, awaits, event, class, aspects
    FROM reviews JOIN cells ON cells.review = reviews.number
    LEFT JOIN history ON history.number = standing
"""


class Class(NamedTuple):
    number: int
    name: str
    description: str
    first_name: str


class Aspect(NamedTuple):
    number: int
    name: str
    description: str


@dataclass(frozen=True)
class Source:
    """An export that was added."""

    name: str
    columns: list[str]
    text_columns: list[int]
    id_column: int | None
    number: int = 0

    def text_of(self, row: Row) -> str:
        return "\n".join(filter(None, (cell(row[at]) for at in self.text_columns)))


class Answer(NamedTuple):
    """What a person did with a review."""

    event: Event
    class_number: int | None = None
    """None in an answer means that no class fits."""
    aspects: Mapping[int, str | None] = MappingProxyType({})
    """For each that was on offer: "neg", "neu", "pos", "none", or None for no answer."""


WITHDRAWN = Answer("withdrawn")


class Entry(NamedTuple):
    """One of the history's."""

    number: int
    review: int
    time: str
    asked: Asked
    from_file: bool
    answer: Answer


class NewReview(NamedTuple):
    id: str
    stratum: int
    turn: float | None
    asked: Asked | None
    cells: Row


class StoredReview(NamedTuple):
    number: int
    id: str
    source: Source
    cells: Row
    asked: Asked | None
    awaits: Literal["answer", "aspects"] | None
    answer: Answer
    """`WITHDRAWN` also if it never had one."""

    @property
    def text(self) -> str:
        return self.source.text_of(self.cells)


@dataclass(frozen=True)
class Store:
    """It keeps no connection open, so threads and processes can share it."""

    path: Path
    _within: sqlite3.Connection | None = None

    @contextmanager
    def together(self) -> Iterator["Store"]:
        """A store all of whose changes are made, or else none."""
        with self._database(write=True) as database:
            yield replace(self, _within=database)

    def setting(self, name: str) -> Any:
        return self._value("SELECT value FROM settings WHERE name = ?", name)

    def set(self, name: str, value: object) -> None:
        self._change("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))

    def classes(self) -> list[Class]:
        return [Class(*row) for row in self._rows("SELECT * FROM classes ORDER BY number")]

    def add_class(self, name: str, description: str) -> None:
        self._change("INSERT INTO classes VALUES (NULL, ?, ?, ?)", (name, description, name))

    def change_class(self, number: int, name: str, description: str) -> None:
        change = "UPDATE classes SET name = ?, description = ? WHERE number = ?"
        self._change(change, (name, description, number))

    def remove_class(self, number: int) -> bool:
        """Unless the history has it."""
        with self.together() as store:
            if unused := not store._value("SELECT 1 FROM history WHERE class = ?", number):
                store._change("DELETE FROM classes WHERE number = ?", (number,))
        return unused

    def aspects(self, dropped: bool = False) -> list[Aspect]:
        query = "SELECT number, name, description FROM aspects WHERE dropped = ? ORDER BY number"
        return [Aspect(*row) for row in self._rows(query, dropped)]

    def put_aspect(self, number: int | None, name: str, description: str, dropped: bool) -> None:
        """A new one, unless it has a number."""
        change = "INSERT OR REPLACE INTO aspects VALUES (?, ?, ?, ?)"
        self._change(change, (number, name, description, dropped))
        if number is None and not dropped:  # Rows that came with answers have none for this.
            self._change(
                "UPDATE reviews SET awaits = 'aspects' WHERE standing IN "
                "(SELECT number FROM history WHERE from_file AND asked = ?)",
                ("imported",),
            )

    def sources(self) -> dict[int, Source]:
        rows = self._rows("SELECT * FROM sources ORDER BY number")
        return {
            number: Source(name, json.loads(columns), json.loads(texts), ids, number)
            for number, name, _, columns, texts, ids in rows
        }

    def size(self) -> int:
        """How many reviews it has."""
        return self._value("SELECT coalesce(max(number) + 1, 0) FROM reviews")

    def add_reviews(self, source: Source, reviews: Sequence[NewReview]) -> None:
        """Their strata are numbered from 0, and come after those that it has."""
        with self.together() as store:
            first, number = store.size(), max(store.sources(), default=0) + 1
            strata = store._value("SELECT coalesce(max(stratum) + 1, 0) FROM reviews")
            lists = map(json.dumps, (source.columns, source.text_columns))
            about = number, source.name, _now(), *lists, source.id_column
            store._change("INSERT INTO sources VALUES (?, ?, ?, ?, ?, ?)", about)
            numbered = list(enumerate(reviews, first))
            rows = ((at, r.id, number, strata + r.stratum, r.turn, r.asked) for at, r in numbered)
            store._change("INSERT INTO reviews VALUES (?, ?, ?, ?, ?, ?, NULL, 'answer')", *rows)
            cells = ((at, json.dumps(each.cells, ensure_ascii=False)) for at, each in numbered)
            store._change("INSERT INTO cells VALUES (?, ?)", *cells)

    def reviews(self) -> Iterator[StoredReview]:
        for start in range(0, self.size(), _ROWS_AT_ONCE):
            between = "WHERE reviews.number BETWEEN ? AND ? ORDER BY reviews.number"
            yield from self._reviews(between, start, start + _ROWS_AT_ONCE - 1)

    def turns(self, count: int) -> Iterator[tuple[int, float | None]]:
        """The stratum and the turn of each of the first reviews."""
        for start in range(0, count, _ROWS_AT_ONCE):
            query = "SELECT stratum, turn FROM reviews WHERE number >= ? ORDER BY number LIMIT ?"
            yield from self._rows(query, start, min(_ROWS_AT_ONCE, count - start))

    def review(self, id: str) -> StoredReview:
        for found in self._reviews("WHERE id = ?", id):
            return found
        raise InputError(f"{self.path}: no review has the id {listed([id])}.")

    def numbered(self, numbers: Sequence[int]) -> list[StoredReview]:
        """In the order given."""
        among = "WHERE reviews.number IN (SELECT value FROM json_each(?))"
        found = {each.number: each for each in self._reviews(among, json.dumps(numbers))}
        return [found[number] for number in numbers]

    def waiting(self, count: int, but: Collection[int] = (), last: bool = False) -> list[int]:
        """Of the reviews that await something, the next in turn, or the last."""
        query = "SELECT turn, number FROM reviews WHERE awaits = ? AND turn >= 0 ORDER BY turn"
        query += " DESC LIMIT ?" if last else " LIMIT ?"
        awaited = ["answer", "aspects"] if self.aspects() else ["answer"]
        rows = [row for each in awaited for row in self._rows(query, each, count + len(but))]
        return [number for _, number in sorted(rows, reverse=last) if number not in but][:count]

    def settled(self) -> Iterator[StoredReview]:
        """The reviews that are answered or skipped, the latest first."""
        latest = self.changes()
        while rows := self._rows(
            "SELECT number, standing FROM reviews WHERE standing <= ? "
            "ORDER BY standing DESC LIMIT 200",
            latest,
        ):
            yield from self.numbered([number for number, _ in rows])
            latest = rows[-1][1] - 1

    def mark_asked(self, numbers: Iterable[int], asked: Asked) -> None:
        change = "UPDATE reviews SET asked = ? WHERE number = ? AND awaits IS NOT NULL"
        self._change(change, *((asked, number) for number in numbers))

    def record(self, review: int, answer: Answer, from_file: bool = False) -> None:
        """A review that was never asked was picked, by the person."""
        aspects = json.dumps(dict(answer.aspects)) if answer.aspects else None
        awaits = "aspects" if from_file and not aspects else None
        with self._database(write=True) as database:
            entry = database.execute(
                "INSERT INTO history SELECT NULL, number, ?, coalesce(asked, 'picked'), ?, ?, ?, "
                "? FROM reviews WHERE number = ?",
                (_now(), from_file, answer.event, answer.class_number, aspects, review),
            ).lastrowid
            database.execute(
                "UPDATE reviews SET asked = coalesce(asked, 'picked'), standing = ?, awaits = ? "
                "WHERE number = ?",
                (None, "answer", review) if answer == WITHDRAWN else (entry, awaits, review),
            )

    def changes(self) -> int:
        """The number of the history's last entry."""
        return self._value("SELECT coalesce(max(number), 0) FROM history")

    def history(self, after: int = 0) -> Iterator[Entry]:
        while entries := self._entries("number > ? ORDER BY number LIMIT ?", after, _ROWS_AT_ONCE):
            yield from entries
            after = entries[-1].number

    def history_of(self, review: int) -> list[Entry]:
        return self._entries("review = ? ORDER BY number", review)

    def _entries(self, where: str, *values: object) -> list[Entry]:
        rows = self._rows(f"SELECT * FROM history WHERE {where}", *values)
        return [
            Entry(number, review, time, asked, bool(from_file), _answer(*answer))
            for number, review, time, asked, from_file, *answer in rows
        ]

    def _reviews(self, where: str, *values: object) -> list[StoredReview]:
        rows, sources = self._rows(_REVIEW + where, *values), self.sources()
        return [
            StoredReview(at, id, sources[source], json.loads(cells), asked, awaits, _answer(*said))
            for at, id, source, cells, asked, awaits, *said in rows
        ]

    def _value(self, query: str, *values: object) -> Any:
        with self._database() as database:
            return (database.execute(query, values).fetchone() or [None])[0]

    def _rows(self, query: str, *values: object) -> list[Any]:
        with self._database() as database:
            return database.execute(query, values).fetchall()

    def _change(self, statement: str, *rows: Sequence[object]) -> None:
        with self._database(write=True) as database:
            database.executemany(statement, rows)

    @contextmanager
    def _database(self, write: bool = False) -> Iterator[sqlite3.Connection]:
        if self._within:
            yield self._within
        else:
            with transaction(self.path, write) as database:
                yield database


def _answer(event: Event | None, class_number: int | None, aspects: str | None) -> Answer:
    by_number = {int(key): said for key, said in json.loads(aspects or "{}").items()}
    return Answer(event, class_number, by_number) if event else WITHDRAWN


def _now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")
