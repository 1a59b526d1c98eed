"""Answers that are dear to make, such as an encoder's vectors, kept by the text that they are for.

A task's result is lost with any change to its arguments or to twothumbs. These are not: their key
is only their maker and their text. Each maker has an SQLite file in the cache's folder.
"""

import hashlib
import json
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass

from twothumbs.core.tasks.cache import Cache, CacheError

_FORMAT = 1
"""It is in each file's name, so that versions with other formats can share a folder."""
_TABLE = "answers (text BLOB PRIMARY KEY, value BLOB, seconds REAL, checksum INTEGER)"
_SECONDS_TO_WAIT = 60
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)
_CACHE: ContextVar[Cache | None] = ContextVar("cache", default=None)


@dataclass(frozen=True)
class KeptAnswer:
    value: bytes
    seconds: float
    """How long it took to make, so that a system's cost does not depend on what was kept."""


@contextmanager
def keeping_answers_in(cache: Cache) -> Iterator[None]:
    """Every task runs in such a block. Outside one, as when a saved model labels, none is kept."""
    earlier = _CACHE.set(cache)
    try:
        yield
    finally:
        _CACHE.reset(earlier)


class KeptAnswers:
    """Those of one `maker`: plain values that say all that an answer depends on, but its text.

    Threads and processes can share them. Only a hash of each text is stored. Answers that are
    `paid_in` a cache are kept outside tasks too, and when that cache is cleared.
    """

    def __init__(self, maker: object, paid_in: Cache | None = None) -> None:
        self._name = (
            hashlib.sha256(json.dumps([_FORMAT, maker]).encode()).hexdigest(),
            bool(paid_in),
        )
        self._cache = paid_in or _CACHE.get()

    def find(self, texts: Iterable[bytes]) -> dict[bytes, KeptAnswer]:
        """Those that are there. A damaged one is not, and so is made again."""
        found: dict[bytes, KeptAnswer] = {}
        if not (self._cache and (path := self._cache.answers_file(*self._name)).exists()):
            return found
        query = "SELECT value, seconds, checksum FROM answers WHERE text = ?"
        try:
            with self._opened(self._cache) as database:
                for text in texts:
                    row = database.execute(query, [key := _key(text)]).fetchone()
                    if row and isinstance(row[0], bytes) and row[2] == zlib.crc32(key + row[0]):
                        found[text] = KeptAnswer(row[0], row[1])
        except CacheError as error:
            if getattr(error.__cause__, "sqlite_errorcode", None) not in _DAMAGE:
                raise
            path.unlink(missing_ok=True)
        return found

    def keep(self, answers: Mapping[bytes, KeptAnswer]) -> None:
        """They are on disk when this returns."""
        if not (self._cache and answers):
            return
        keyed = ((_key(text), answer) for text, answer in answers.items())
        rows = [(key, its.value, its.seconds, zlib.crc32(key + its.value)) for key, its in keyed]
        with self._opened(self._cache) as database:
            database.executemany("INSERT OR REPLACE INTO answers VALUES (?, ?, ?, ?)", rows)

    @contextmanager
    def _opened(self, cache: Cache) -> Iterator[sqlite3.Connection]:
        """One transaction."""
        path = cache.answers_file(*self._name)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with closing(sqlite3.connect(path, _SECONDS_TO_WAIT)) as database, database:
                database.execute(f"CREATE TABLE IF NOT EXISTS {_TABLE}")
                yield database
        except (OSError, sqlite3.DatabaseError) as error:
            raise cache.unwritable(error) from error


def _key(text: bytes) -> bytes:
    return hashlib.blake2b(text, digest_size=16).digest()
