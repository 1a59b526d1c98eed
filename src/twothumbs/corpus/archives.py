"""The files of a folder or an archive, one at a time. Nothing is unpacked to disk."""

import io
import os
import re
import tarfile
import zipfile
from collections.abc import Callable, Collection, Generator, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from twothumbs.core.errors import InputError
from twothumbs.core.files import UNMEASURED_BYTES
from twothumbs.core.limits import check_unpacked_size

_ARCHIVE = re.compile(r"\.(zip|tar(\.\w+)?|tgz|tbz2?|txz)$", re.IGNORECASE)
_SYSTEM = re.compile(
    r"(^|/)(\.(?!\./)|~\$|__MACOSX(/|$)|__pycache__(/|$)|(Thumbs\.db|desktop\.ini)$)", re.IGNORECASE
)


class StoredFile(NamedTuple):
    """A file, which can be opened only until the next is asked for."""

    name: str
    size: int
    open: Callable[[], IO[bytes]] | None
    """None for a link in an archive, or anything else that is no plain file."""
    done: float
    """The share of the source that came before it."""


def has_members(path: Path) -> bool:
    """Whether this is a folder or an archive."""
    return path.is_dir() or bool(_ARCHIVE.search(path.name))


def members(path: Path) -> Iterator[StoredFile]:
    """Every file but hidden and system files, in the order of storage."""
    listing = _in_folder if path.is_dir() else _in_zip if path.suffix.lower() == ".zip" else _in_tar
    for member in listing(path):
        if not _SYSTEM.search(member.name):
            # A name that is not UTF-8 must still make an id that can be written out.
            yield member._replace(name=member.name.encode(errors="backslashreplace").decode())


def open_members(path: Path, names: Collection[str]) -> Generator[tuple[str, IO[bytes]]]:
    """Open the files with these names, one after another."""
    for member in members(path):
        if member.open and member.name in names:
            with member.open() as file:
                yield member.name, file


@contextmanager
def open_member(path: Path, name: str) -> Iterator[IO[bytes]]:
    with closing(open_members(path, [name])) as files:
        yield next(files)[1]


def _in_folder(root: Path) -> Iterator[StoredFile]:
    files = dict(_walk(str(root), "", frozenset()))
    sizes = {name: file.stat().st_size for name, file in files.items() if file.is_file()}
    check_unpacked_size(sum(sizes.values()), root)
    for position, (name, file) in enumerate(files.items()):
        opener = partial(io.FileIO, file.path) if name in sizes else None
        yield StoredFile(name, sizes.get(name, 0), opener, position / len(files))


def _walk(folder: str, prefix: str, above: frozenset[str]) -> Iterator[tuple[str, os.DirEntry]]:
    if (real := os.path.realpath(folder)) not in above:  # A link back up would never end.
        for entry in list(os.scandir(folder)):
            if not entry.is_dir():
                yield prefix + entry.name, entry
            elif not _SYSTEM.search(entry.name):
                yield from _walk(entry.path, f"{prefix}{entry.name}/", above | {real})


def _in_zip(path: Path) -> Iterator[StoredFile]:
    def opened(entry: zipfile.ZipInfo) -> IO[bytes]:
        try:
            return archive.open(entry)
        except RuntimeError as error:
            raise InputError(f"{path}: is encrypted or oddly packed. Unpack it first.") from error

    with zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
        check_unpacked_size(sum(entry.file_size for entry in entries), path)
        for position, entry in enumerate(entries):
            name = entry.filename.replace("\\", "/")
            if not name.endswith("/"):
                done = position / len(entries)
                yield StoredFile(_tidy(name), entry.file_size, partial(opened, entry), done)


def _in_tar(path: Path, *, measured: bool = False) -> Iterator[StoredFile]:
    size, total = path.stat().st_size, 0
    with path.open("rb") as file, tarfile.open(fileobj=file) as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # It would keep every header.
            total += entry.size
            check_unpacked_size(total, path)
            if not measured and total > UNMEASURED_BYTES:
                for _ in _in_tar(path, measured=True):  # A tar lists its sizes only as it goes.
                    pass
                measured = True
            if not entry.isdir():
                opener = partial(archive.extractfile, entry) if entry.isfile() else None
                yield StoredFile(_tidy(entry.name), entry.size, opener, file.tell() / size)  # type: ignore[arg-type]
        # tarfile takes a bad or missing header for the end. A true end is zeros, and reading
        # them all also makes the decompressor verify its checksum.
        rest = archive.fileobj.read(1 << 24)
        if rest.strip(b"\0") or (not rest and archive.fileobj is file):
            raise tarfile.ReadError("it breaks off before its end")


def _tidy(name: str) -> str:
    return "/".join(part for part in name.split("/") if part not in ("", ".", ".."))
