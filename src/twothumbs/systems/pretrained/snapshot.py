"""One revision of one model, which can be found again in another process or on another day."""

import hashlib
import re
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from os.path import expanduser, isdir
from pathlib import Path

from twothumbs.core.errors import InputError
from twothumbs.core.progress import Progress, silent
from twothumbs.systems.pretrained import hub
from twothumbs.systems.pretrained.hub import is_weights, used_files

_LIBRARIES = ("torch", "transformers", "tokenizers", "huggingface-hub")


@cache
def require_extra() -> dict[str, str]:
    """Their versions, found without importing them."""
    try:
        return {library: metadata.version(library) for library in _LIBRARIES}
    except metadata.PackageNotFoundError as error:
        raise InputError(
            f'pretrained models need the extra "pretrained", and {error.name} is not installed. '
            'In a copy of twothumbs\'s source, run: pip install ".[pretrained]"'
        ) from error


def why_no_extra() -> InputError | None:
    try:
        require_extra()
    except InputError as error:
        return error
    return None


_HUB_NAME = re.compile(r"\w[\w.-]*(?:/\w[\w.-]*)?", re.ASCII)


@dataclass(frozen=True)
class Snapshot:
    name: str
    """The model's name on the hub, or the absolute path of its folder."""
    revision: str
    """The hub's commit, or a hash of the folder's files."""
    files: tuple[str, ...]
    on_hub: bool

    def folder(self, progress: Progress = silent) -> Path:
        """Where its files are, after downloading any that are missing."""
        require_extra()
        if self.on_hub:
            return hub.download(self.name, self.revision, self.files, progress)
        folder = Path(self.name)
        if not folder.is_dir():
            raise InputError(
                f"{folder}: this folder held the pretrained model, and is not here. Put it back. "
                "A cluster's workers need it at the same path."
            )
        if _in_folder(folder).revision != self.revision:
            raise InputError(
                f"{folder}: the pretrained model in this folder has changed since it was used. "
                "Put the earlier files back, or train again."
            )
        return folder

    def settings_folder(self) -> Path:
        """As `folder`, but the weights may be missing from it."""
        if not self.on_hub:
            return self.folder()
        small = [file for file in self.files if not is_weights(file)]
        return hub.download(self.name, self.revision, small, silent)

    def size(self) -> int:
        """In bytes."""
        folder = self.folder()
        return sum((folder / file).stat().st_size for file in self.files)

    def __str__(self) -> str:
        if self.on_hub:
            return f"{self.name} at revision {self.revision}"
        return f"the folder {self.name}, whose files have the hash {self.revision[:16]}"


def find_snapshot(model: str, revision: str | None, beside: Path) -> Snapshot:
    """Pin `model`: a folder, relative to `beside`, or else a name on the hub."""
    require_extra()
    path = beside / expanduser(model)  # noqa: PTH111 (Path's raises on "~model")
    if isdir(path):  # noqa: PTH112 (Path's raises on a name that is too long)
        if revision:
            raise InputError(f"{path}: a folder has no revisions. Remove the key `revision`.")
        return _in_folder(path.resolve())
    if not _HUB_NAME.fullmatch(model):
        raise InputError(
            f'{path}: there is no such folder. Give a model\'s folder, or "OWNER/NAME" for one '
            "on the Hugging Face Hub."
        )
    commit, files = hub.look_up(model, revision)
    return Snapshot(model, commit, tuple(files), on_hub=True)


def _in_folder(folder: Path) -> Snapshot:
    digest = hashlib.sha256()
    try:
        files = used_files(str(folder), hub.files_in(folder))
        for file in files:
            status = (folder / file).stat()
            digest.update(file.encode() + _hash(folder / file, status.st_size, status.st_ctime_ns))
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be read ({error.strerror}).") from error
    return Snapshot(str(folder), digest.hexdigest(), tuple(files), on_hub=False)


@cache
def _hash(path: Path, size: int, changed: int) -> bytes:
    """`size` and `changed` are in the cache's key, so that an edited file is read again."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
