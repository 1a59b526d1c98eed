"""Tasks' results on disk, a file for each. Files appear whole, so runs can share the folder."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from platformdirs import user_cache_path

from twothumbs import storage
from twothumbs.errors import InputError

if TYPE_CHECKING:
    from twothumbs.study.tasks.task import Reference


class CacheError(InputError):
    """The cache cannot be used, so there is no point in running further tasks."""


@dataclass(frozen=True)
class Cache:
    folder: Path

    @classmethod
    def at(cls, folder: str | os.PathLike[str] | None = None) -> Self:
        chosen = folder or os.environ.get("TWOTHUMBS_CACHE")
        return cls(Path(chosen or user_cache_path("twothumbs") / "tasks").expanduser().absolute())

    def holds(self, reference: "Reference") -> bool:
        """Whether the entry is there and undamaged."""
        return storage.is_intact(self._path(reference))

    def load(self, reference: "Reference") -> Any:
        try:
            return storage.load(self._path(reference), reference.kind)
        except storage.DamagedFileError as error:
            self._path(reference).unlink(missing_ok=True)
            raise CacheError(
                f"{self.folder}: an entry changed during the run ({error}). Run the command again."
            ) from error

    def store(self, reference: "Reference", value: object) -> None:
        try:
            storage.save(self._path(reference), value, reference.kind)
        except InputError as error:
            raise CacheError(
                f"{self.folder}: the cache cannot be written ({error.__cause__}). Free some space, "
                "or choose another place with --cache. The same command will then resume."
            ) from error

    def files(self) -> list[Path]:
        """The entries, and any drafts that a killed run left. Other files are not the cache's."""
        return [*self.folder.glob("*.task"), *self.folder.glob(".*.partial")]

    def clear(self) -> None:
        try:
            for file in self.files():
                file.unlink(missing_ok=True)
        except OSError as error:
            raise CacheError(f"{self.folder}: cannot be cleared ({error.strerror}).") from error

    def _path(self, reference: "Reference") -> Path:
        return self.folder / f"{reference.key}.task"
