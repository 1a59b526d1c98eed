"""Tasks' results on disk, a file for each. Files appear whole, so runs can share the folder."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from platformdirs import user_cache_path

from twothumbs.core import storage
from twothumbs.core.errors import HaltError, InputError
from twothumbs.core.tasks.task import Reference

_ANY_KEY = "[0-9a-f]" * 64
_ENDINGS = "answers", "replies"


class CacheError(HaltError):
    """The cache cannot be used."""


@dataclass(frozen=True)
class Cache:
    folder: Path
    in_memory: dict[Reference, Any] = field(default_factory=dict, compare=False)
    """Entries whose values this process holds already. Nothing may change them."""
    run: str = field(default_factory=lambda: secrets.token_hex(32), compare=False)
    """Names the folder of the entries that are not lasting, so that no other run finds them."""

    @classmethod
    def at(cls, folder: str | os.PathLike[str] | None = None) -> Self:
        chosen = folder or os.environ.get("TWOTHUMBS_CACHE")
        return cls(Path(chosen or user_cache_path("twothumbs") / "tasks").expanduser().absolute())

    def holds(self, reference: Reference) -> bool:
        """Whether the entry is there, undamaged, and really this task's."""
        path = self._path(reference)
        if reference in self.in_memory:  # This process has only just written it.
            return path.exists()
        with suppress(storage.DamagedFileError):
            return storage.read_header(path).get("key") == reference.key and storage.is_intact(path)
        return False

    def load(self, reference: Reference) -> Any:
        if reference in self.in_memory:
            return self.in_memory[reference]
        with self._reading(reference) as path:
            return storage.load(path, reference.kind)

    def store(self, reference: Reference, value: object, seconds: float = 0) -> None:
        header = {"key": reference.key, "seconds": repr(seconds)}
        with self._writing(reference) as draft:
            storage.save(draft, value, reference.kind, header)

    def seconds(self, reference: Reference) -> float:
        """How long one core took to make the entry, or 0 if someone has deleted it."""
        with suppress(storage.DamagedFileError):
            return float(storage.read_header(self._path(reference))["seconds"])
        return 0

    def bytes_loaded(self, reference: Reference) -> int:
        """About how much memory the entry takes."""
        return total_size([self._path(reference)])

    def read_entry(self, reference: Reference) -> bytes:
        """The entry as it is stored, for sending to another cache."""
        with self._reading(reference) as path:
            return path.read_bytes()

    def write_entry(self, reference: Reference, entry: bytes) -> None:
        with self._writing(reference) as draft:
            draft.write_bytes(entry)

    def unwritable(self, error: BaseException) -> CacheError:
        return CacheError(
            f"{self.folder}: the cache cannot be written ({getattr(error, 'strerror', error)}). "
            "Free some space, or choose another place with --cache. The same command will then "
            "resume."
        )

    def answers_file(self, maker: str, paid: bool = False) -> Path:
        """Where `KeptAnswers` keeps those of the maker that has this hash."""
        return self.folder / f"{maker}.{_ENDINGS[paid]}"

    def end_run(self) -> None:
        """Delete the entries that no later run may use."""
        shutil.rmtree(self._own_folder, ignore_errors=True)

    def entries(self) -> list[Path]:
        return list(self.folder.glob(f"{_ANY_KEY}.task"))

    def answer_files(self, paid: bool = False) -> list[Path]:
        return list(self.folder.glob(f"{_ANY_KEY}.{_ENDINGS[paid]}*"))  # With SQLite's journals.

    def size(self) -> int:
        """The bytes that entries take, with whatever a killed run left."""
        return total_size([*self.entries(), *self.folder.glob(f".{_ANY_KEY}.*/*")])

    def clear(self, paid_too: bool = False) -> None:
        """Delete entries, answers and drafts. The folder's other files are not the cache's."""
        try:
            for entry in [*self.entries(), *self.answer_files(), *self.answer_files(paid_too)]:
                entry.unlink(missing_ok=True)
            for drafts in self.folder.glob(f".{_ANY_KEY}.*/"):
                shutil.rmtree(drafts, ignore_errors=True)
        except OSError as error:
            raise CacheError(f"{self.folder}: cannot be cleared ({error.strerror}).") from error

    @contextmanager
    def _reading(self, reference: Reference) -> Iterator[Path]:
        try:
            yield self._path(reference)
        except (storage.DamagedFileError, OSError) as error:
            with suppress(OSError):
                self._path(reference).unlink()
            raise CacheError(
                f"{self.folder}: an entry changed during the run ({error}). Run the command again."
            ) from error

    @contextmanager
    def _writing(self, reference: Reference) -> Iterator[Path]:
        # In a folder, since safetensors makes drafts of its own, which `clear` could not tell.
        try:
            self._path(reference).parent.mkdir(parents=True, exist_ok=True)
            with TemporaryDirectory(prefix=f".{reference.key}.", dir=self.folder) as drafts:
                yield Path(drafts, "entry")
                try:
                    Path(drafts, "entry").replace(self._path(reference))
                except PermissionError:  # On Windows, another run may have the same entry open.
                    if not self.holds(reference):
                        raise
        except (InputError, OSError) as error:
            raise self.unwritable(error.__cause__ or error) from error

    def _path(self, reference: Reference) -> Path:
        return (self.folder if reference.lasting else self._own_folder) / f"{reference.key}.task"

    @property
    def _own_folder(self) -> Path:
        return self.folder / f".{self.run}.run"


def total_size(files: list[Path]) -> int:
    total = 0
    for file in files:
        with suppress(FileNotFoundError):  # A run that is under way has moved it.
            total += file.stat().st_size
    return total
