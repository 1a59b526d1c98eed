"""The files of a folder or an archive, one at a time. Nothing is unpacked to disk."""

import io
import lzma
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO, NamedTuple

from twothumbs.corpus.formats.decoding import check_unpacked_size
from twothumbs.errors import InputError

_ARCHIVE = re.compile(r"\.(zip|tar(\.\w+)?|tgz|tbz2?|txz)$", re.IGNORECASE)
_SYSTEM = re.compile(
    r"(^|/)(\.(?!\./)|~\$|__MACOSX(/|$)|__pycache__(/|$)|(Thumbs\.db|desktop\.ini)$)", re.IGNORECASE
)
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, zlib.error, EOFError)


class Member(NamedTuple):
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


def members(path: Path) -> Iterator[Member]:
    """Every file but hidden and system files, in the order of storage."""
    if path.is_dir():
        found = _in_folder(path)
    elif path.suffix.lower() == ".zip":
        found = _in_zip(path)
    else:
        found = _in_tar(path)
    total = 0
    for member in found:
        check_unpacked_size(total := total + member.size, str(path))
        if not _SYSTEM.search(member.name):
            # A name that is not UTF-8 must still make an id that can be written out.
            yield member._replace(name=member.name.encode(errors="backslashreplace").decode())


def open_members(path: Path, names: Collection[str]) -> Iterator[tuple[str, IO[bytes]]]:
    """Open the files with these names, one after another."""
    waiting = set(names)
    for member in members(path):
        if member.open and member.name in waiting:
            waiting.remove(member.name)
            with member.open() as file:
                yield member.name, file


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn a failure to read `path`, or to unpack it, into a message."""
    try:
        yield
    except (OSError, *_DAMAGE) as error:
        if isinstance(error, OSError) and error.strerror:
            raise InputError(
                f"{error.filename or path}: cannot be read ({error.strerror}). "
                "Check the path and its permissions."
            ) from error
        cause = str(error).partition("\n")[0].rstrip(":")
        raise InputError(
            f"{path}: is damaged or incomplete ({cause}). Copy or download it again."
        ) from error


def _in_folder(root: Path) -> Iterator[Member]:
    names = list(_walk(str(root), "", frozenset()))
    for position, name in enumerate(names):
        file = root / name
        opener = partial(io.FileIO, file) if file.is_file() else None
        yield Member(name, file.stat().st_size if opener else 0, opener, position / len(names))


def _walk(folder: str, prefix: str, above: frozenset[str]) -> Iterator[str]:
    real = os.path.realpath(folder)
    if real in above:  # A link that leads back up would be followed for ever.
        return
    with os.scandir(folder) as entries:
        for entry in entries:
            if not entry.is_dir():
                yield prefix + entry.name
            elif not _SYSTEM.search(entry.name):
                yield from _walk(entry.path, f"{prefix}{entry.name}/", above | {real})


def _in_zip(path: Path) -> Iterator[Member]:
    def opened(entry: zipfile.ZipInfo) -> IO[bytes]:
        try:
            return archive.open(entry)
        except RuntimeError as error:
            raise InputError(
                f"{path}: has a password or an unusual compression. Unpack it first."
            ) from error

    with zipfile.ZipFile(path) as archive:
        entries = archive.infolist()
        check_unpacked_size(sum(entry.file_size for entry in entries), str(path))
        for position, entry in enumerate(entries):
            name = entry.filename.replace("\\", "/")
            if not name.endswith("/"):
                done = position / len(entries)
                yield Member(_tidy(name), entry.file_size, partial(opened, entry), done)


def _in_tar(path: Path) -> Iterator[Member]:
    size = path.stat().st_size
    with path.open("rb") as file, tarfile.open(fileobj=file) as archive:
        while entry := archive.next():
            archive.members.clear()  # type: ignore[attr-defined]  # It would keep every header.
            if not entry.isdir():
                opener = partial(archive.extractfile, entry) if entry.isfile() else None
                yield Member(_tidy(entry.name), entry.size, opener, file.tell() / size)  # type: ignore[arg-type]
        # tarfile takes a bad or missing header for the end. A true end is zeros, and reading
        # them all also makes the decompressor verify its checksum.
        rest = archive.fileobj.read(1 << 24)
        if rest.strip(b"\0") or (not rest and archive.fileobj is file):
            raise tarfile.ReadError("it breaks off before its end")


def _tidy(name: str) -> str:
    return "/".join(part for part in name.split("/") if part not in ("", ".", ".."))
