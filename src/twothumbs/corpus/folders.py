"""Read a folder, an archive or several files: tables, a file a class, or a file a document."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from posixpath import basename, join

from twothumbs.core import limits
from twothumbs.core.errors import InputError, warn
from twothumbs.core.files import read_whole, reading
from twothumbs.core.progress import Progress
from twothumbs.core.wording import counted, listed
from twothumbs.corpus.archives import has_members, members, open_members
from twothumbs.corpus.class_files import (
    class_file_documents,
    class_of_file,
    find_class_files,
    one_file_each,
)
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.document_files import DocumentFiles, Files, place_folders, read_files
from twothumbs.tables.decoding import split_lines
from twothumbs.tables.files import TableReader, is_table_name
from twothumbs.tables.formats.plain import is_tagged
from twothumbs.tables.names import PARTS, natural, part_word, plain
from twothumbs.tables.table import Table, stacked

_DOCUMENT = re.compile(r"(^[^.]*|\.(txt|tag|text|md|html?|pos|neg|neu|\d+))$", re.IGNORECASE)
_ABOUT = re.compile(r"(^|\.)(read_?me|licen[cs]e|copying)(\.|$)", re.IGNORECASE)
_LINES = re.compile(rf"\b(txt|{'|'.join(PARTS)})(\.(gz|bz2|xz))?$", re.IGNORECASE)
_SHARD = re.compile(r"-[0-9a-f]{16}|\d+")
Hold = Callable[[bytes], Callable[[], bytes]]
"""Keeps a file's bytes until they are wanted, since an archive can be read in one order only."""


@dataclass(frozen=True, eq=False)
class Contents:
    """What a folder or an archive holds. Class files come before tables, and those before files."""

    path: Path
    class_files: dict[str, str]
    """Each one's class."""
    tables: list[str]
    are_parts: bool
    documents: DocumentFiles
    notes: list[str]


def survey(path: Path, progress: Progress, hold: Hold = lambda data: lambda: data) -> Contents:
    folders, readable, others = _collect(path, progress, hold)
    places = place_folders(folders, archived=not path.is_dir()) if folders else {}
    texts = {join(folder, name) for folder in places for name in folders[folder]}
    classes = {place.label for place in places.values() if place.label}
    tables = sorted(filter(is_table_name, readable))
    parts = [] if len(classes) > 1 else _part_files(readable, tables, texts)
    if len(texts) == 1 and not (tables or classes or path.is_dir() or is_tagged(min(texts))):
        tables = list(texts)  # An archive of one text file is that file, compressed.
    class_files = find_class_files(texts)
    if class_files and (unnamed := listed(sorted(texts - class_files.keys()))):
        remedy = "To make each file a class, name the files one by one."
        warn(f"{path}: left out {unnamed}, whose name is no usual class. {remedy}")
    chosen = parts or sorted(tables if len(texts) < 2 else (), key=natural)
    skipped = sorted(map(basename, (readable | others).difference(class_files or chosen or texts)))
    notes = [f"Skipped {counted(len(skipped), 'file')}: {listed(skipped, most=4)}."] * bool(skipped)
    return Contents(
        path, class_files, chosen, bool(parts), DocumentFiles(path, folders, places), notes
    )


def read_folder(path: Path, reader: TableReader, progress: Progress) -> Corpus | Table:
    """Every document, with an empty label where it has none; or the rows of the tables."""
    contents = survey(path, progress)
    found: Corpus | Table
    if contents.class_files:
        lines = {
            name: split_lines(reader.decoder.decode(read_whole(file, name), f"{path}/{name}"))
            for name, file in open_members(path, contents.class_files)
        }
        found = class_file_documents(lines, contents.class_files)
    elif contents.tables:
        files = open_members(path, contents.tables)
        read = {name: reader.read(file, f"{path}/{name}") for name, file in files}
        check_tables_alike(contents, read)
        found = _joined_tables({name: read[name] for name in contents.tables}, str(path))
    else:
        found = read_files(contents.documents, reader.decoder)
    found.notes.extend(contents.notes)
    return found


def read_several(paths: Sequence[Path], reader: TableReader, place: str) -> Corpus | Table:
    """Tables are joined. Each file of plain lines is a class, named after the file."""
    distinct_names = len({path.name for path in paths}) == len(paths)
    tables = {}
    for path in paths:
        if has_members(path):
            raise InputError(f"{path}: is a folder or an archive. Name it alone, or name files.")
        with reading(path), path.open("rb") as file:
            tables[path.name if distinct_names else path.as_posix()] = reader.read(file, str(path))
    classes = {name: class_of_file(name) or _stem_without_part(name) for name in tables}
    only_lines = all(len(t.names) == 1 and not is_table_name(n) for n, t in tables.items())
    if only_lines and one_file_each(classes):
        return class_file_documents({name: tables[name].column(0) for name in tables}, classes)
    return _joined_tables(tables, place)


def check_tables_alike(contents: Contents, tables: dict[str, Table]) -> None:
    """A folder's tables are one only if they have the same columns, and are not rival parts."""
    headers = {frozenset(map(plain, table.names)) for table in tables.values() if table.rows}
    rivals = len({PARTS.get(part_word(name)) for name in tables}) > 1
    if (len(headers) > 1 or rivals) and not contents.are_parts:
        raise InputError(
            f"{contents.path}: holds several tables, {listed(sorted(tables))}, that are "
            "neither alike nor one for each of train, dev and test. Name the ones to read, "
            "unpacked."
        )


def distinct_tables(tables: dict[str, Table]) -> dict[str, Table]:
    """A file that was downloaded twice, or saved in two formats, counts once."""
    kept: dict[str, Table] = {}
    for name, table in tables.items():
        rivals = (kept[other] for other in kept if part_word(other) == part_word(name))
        if not any(table.has_the_rows_of(other) for other in rivals):
            kept[name] = table
    return kept


def _joined_tables(tables: dict[str, Table], place: str) -> Table:
    whole = stacked(kept := distinct_tables(tables), place)
    whole.notes.insert(0, f"Read {listed(list(kept))}.")
    if copies := [name for name in tables if name not in kept]:
        whole.notes.insert(1, f"Skipped {listed(copies)}, with the same rows as another file.")
    return whole


def _collect(path: Path, progress: Progress, hold: Hold) -> tuple[Files, set[str], set[str]]:
    """The text files; the names of all files that could hold documents; and those of the rest."""
    folders: Files = defaultdict(dict)
    readable, others = set(), set()
    for position, member in enumerate(members(path)):
        if position % 500 == 0:
            progress(f"Reading {path.name}", min(member.done, 0.99))
        folder, _, name = member.name.rpartition("/")
        if member.open is None or _ABOUT.search(name):
            others.add(member.name)
            continue
        readable.add(member.name)
        if _DOCUMENT.search(name):
            with member.open() as file:
                short = member.size <= limits.MAX_DOCUMENT_BYTES
                folders[folder][name] = hold(file.read()) if short else None
    return folders, readable, others


def _part_files(names: set[str], tables: list[str], texts: set[str]) -> list[str]:
    """A benchmark's files, training first. A part may be a table in numbered shards."""
    lines = [name for name in names if _LINES.search(name) and part_word(basename(name))]
    for files in tables, tables + lines:
        parts = {name: PARTS[word] for name in files if (word := part_word(name))}
        unsharded = {_SHARD.sub("", name) if name in tables else name for name in parts}
        among_documents = files is not tables and len(texts - parts.keys()) > len(parts)
        if len(unsharded) == len(set(parts.values())) > 1 and not among_documents:
            return sorted(parts, key=lambda name: (list(PARTS).index(parts[name]), natural(name)))
    return []


def _stem_without_part(name: str) -> str:
    words = re.split(r"[._ -]+", basename(name).partition(".")[0])
    return "_".join(word for word in words if word.casefold() not in PARTS)
