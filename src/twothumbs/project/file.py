"""The project's SQLite file: knowing one, making one, and transactions that lose nothing."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from importlib.resources import files
from pathlib import Path

from twothumbs.core.errors import InputError
from twothumbs.core.files import StrPath, reading, writing

FORMAT = 1
ENDING = ".labels"
_APPLICATION = b"2thm"
_SQLITE = b"SQLite format 3\0"
_SECONDS_TO_WAIT = 30
_KEPT = "Every earlier answer is kept."
_FAULTS = {
    sqlite3.SQLITE_FULL: f"cannot be written, since the disk is full. {_KEPT} Free some space.",
    sqlite3.SQLITE_IOERR: f"cannot be read or written. {_KEPT} Check that the disk has space.",
    sqlite3.SQLITE_BUSY: "another program has locked it. Close that, or wait, and try again.",
    sqlite3.SQLITE_READONLY: "cannot be written. Check the permissions of it and its folder.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check the path and its permissions.",
    sqlite3.SQLITE_CORRUPT: "is damaged. Put back a copy of it.",
    sqlite3.SQLITE_NOTADB: "is damaged. Put back a copy of it.",
    sqlite3.SQLITE_TOOBIG: "cannot hold a value of over 1 GB, such as so large a model.",
}


def is_project(path: StrPath) -> bool:
    """Whether a file is one, or is named as one."""
    with suppress(OSError):  # Whoever reads it next will say what is wrong.
        return Path(path).suffix.lower() == ENDING or _format_of(Path(path)) is not None
    return False


def check_project(path: Path) -> None:
    """Refuse a file that is no project, or too new a one. Nothing opens it to write."""
    with reading(path):
        path.stat()
        version = _format_of(path)
    if version is None:
        raise InputError(
            f"{path}: is not a labelling project. Give a file that `twothumbs label` made, or a "
            f"new name, such as shop{ENDING}."
        )
    if version > FORMAT:
        raise InputError(
            f"{path}: was made by a newer twothumbs, in format {version}; this one reads up to "
            f"format {FORMAT}. Upgrade twothumbs."
        )


def is_vacant(path: Path) -> bool:
    """Whether a project can be made there with nothing lost."""
    with reading(path):
        return not path.exists() or (path.is_file() and not path.stat().st_size)


def make_project(path: Path) -> None:
    with writing(path):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    schema = (files("twothumbs.project") / "schema.sql").read_text("utf-8")
    with transaction(path, write=True) as database:
        if not database.execute("SELECT 1 FROM sqlite_master").fetchone():  # Or another was first.
            for statement in schema.split(";\n"):  # `executescript` would end the transaction.
                database.execute(statement)
            database.execute(f"PRAGMA application_id = {int.from_bytes(_APPLICATION)}")
            database.execute(f"PRAGMA user_version = {FORMAT}")


@contextmanager
def transaction(path: Path, write: bool = False) -> Iterator[sqlite3.Connection]:
    """All of it is on disk when the block ends, or else none of it.

    The journal is SQLite's default, and not a write-ahead log, so that one file holds everything.
    A reader then keeps a writer waiting, so reading is done in short transactions.
    """
    address = f"{path.absolute().as_uri()}?mode=rw"
    try:
        connection = sqlite3.connect(address, _SECONDS_TO_WAIT, isolation_level=None, uri=True)
        with closing(connection) as database:
            for pragma in "synchronous = EXTRA", "foreign_keys = ON", "trusted_schema = OFF":
                database.execute(f"PRAGMA {pragma}")
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield database
            database.execute("COMMIT")
    except sqlite3.Error as error:
        if fault := _FAULTS.get(getattr(error, "sqlite_errorcode", 0) & 0xFF):
            raise InputError(f"{path}: {fault}") from error
        raise


def _format_of(path: Path) -> int | None:
    """From SQLite's header. None if it is no project."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        header = file.read(72)
    ours = header.startswith(_SQLITE) and header[68:] == _APPLICATION
    return int.from_bytes(header[60:64]) if ours else None
