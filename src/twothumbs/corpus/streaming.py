"""Texts in batches, so that any number can be gone through in little memory."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any

import numpy as np

from twothumbs.core import limits
from twothumbs.core.disk_array import DiskArray
from twothumbs.core.errors import InputError, warn
from twothumbs.core.files import STANDARD_INPUT, reading
from twothumbs.core.progress import Progress, silent
from twothumbs.core.wording import listed
from twothumbs.corpus import folders
from twothumbs.corpus.archives import has_members, open_member
from twothumbs.corpus.class_files import unwrapped, wrapping_tag
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.datasets import locate, recognise
from twothumbs.corpus.document_files import each_document
from twothumbs.corpus.reader import read_documents
from twothumbs.corpus.table_texts import documents_among, text_and_id, text_of
from twothumbs.project.file import is_project
from twothumbs.tables.decoding import whole_lines
from twothumbs.tables.files import TableReader
from twothumbs.tables.formats.format import TableFile
from twothumbs.tables.names import natural
from twothumbs.tables.options import CorpusSettings
from twothumbs.tables.table import Table

_BATCH = 10_000


def stream_documents(settings: CorpusSettings, progress: Progress = silent) -> Iterator[Corpus]:
    """From a file, a folder or an archive, or for "-" from standard input. None has a label."""
    if settings.path == STANDARD_INPUT:
        if misplaced := listed(settings.for_tables):
            warn(f"Standard input is read a document a line, so {misplaced} cannot apply.")
        stdin: Any = sys.stdin.buffer
        decoder = TableReader.of(settings).decoder
        # read1 gives what has come so far, so that a pipe or a person gets an answer at once.
        lines = whole_lines(decoder.stream(stdin, stdin.read1, "Standard input"), settings.place)
        yield from _batches(lines, decoder.notes, settings)
        return
    path = locate(settings.paths[0], progress)
    if len(settings.paths) > 1 or is_project(path) or not (path.is_file() or path.is_dir()):
        yield read_documents(settings, progress)
        return
    with reading(path):
        is_known = bool(recognise(settings.place, path))
        reader = TableReader.of(settings, settings.column_names, quiet=is_known)
        read = _of_folder if has_members(path) else _of_file
        yield from read(path, reader, settings, partial(progress, f"Reading {path.name}"))


def _of_file(
    path: Path, reader: TableReader, settings: CorpusSettings, report: Callable[[float], None]
) -> Iterator[Corpus]:
    handles: list[IO[bytes]] = []

    def opened() -> IO[bytes]:
        handles.append(path.open("rb"))
        return handles[-1]

    table, size = reader.stream(reader.reopening(str(path), path, opened)), path.stat().st_size
    for batch in _batches(_texts_in(table, settings), table.notes, settings):
        report(1 if handles[-1].closed else min(handles[-1].tell() / max(size, 1), 1))
        yield batch


def _of_folder(
    path: Path, reader: TableReader, settings: CorpusSettings, report: Callable[[float], None]
) -> Iterator[Corpus]:
    contents = folders.survey(path, lambda _, done: report(done / 2), _held_on_disk())
    notes, names = (
        contents.notes,
        sorted(contents.class_files, key=natural) or contents.tables,
    )
    files = {
        name: reader.reopening(f"{path}/{name}", path, partial(open_member, path, name))
        for name in names
    }
    if contents.class_files:
        blocks = chain.from_iterable(map(_class_lines, files.values()))
        yield from _batches(blocks, notes, settings)
    elif contents.tables:
        tables = {name: reader.stream(file) for name, file in files.items()}
        heads = {name: table.head(1) for name, table in tables.items()}
        folders.check_tables_alike(contents, heads)
        for name in folders.distinct_tables(tables):
            if heads[name].rows:
                yield from _batches(_texts_in(tables[name], settings), tables[name].notes, settings)
    elif misplaced := listed(settings.for_tables):
        raise InputError(f"{settings.place}: is not a table, so {misplaced} cannot apply.")
    else:
        documents, done = each_document(contents.documents, reader.decoder), 0
        total = sum(map(len, contents.documents.folders.values()))
        while some := list(islice(documents, _BATCH)):
            report((1 + (done := done + len(some)) / total) / 2)
            ids, texts = [each.id for each in some], [each.text for each in some]
            yield Corpus(ids, texts, [""] * len(ids), all(each.is_tokenised for each in some))
    yield Corpus([], [], [], notes=[*reader.decoder.notes, *notes])
    report(1)


def _held_on_disk() -> folders.Hold:
    held = DiskArray.scratch(np.uint8)

    def hold(data: bytes) -> Callable[[], bytes]:
        first = len(held)
        held.append(np.frombuffer(data, np.uint8))
        return partial(_bytes_between, held, first, len(held))

    return hold


def _bytes_between(held: DiskArray, first: int, last: int) -> bytes:
    return held.read(first, last).tobytes()


def _class_lines(file: TableFile) -> Iterator[list[str]]:
    tag = wrapping_tag(file.first_lines)
    for lines in whole_lines(file.texts(), file.place):
        yield unwrapped(lines, tag) if tag else lines


def _texts_in(table: Table, settings: CorpusSettings) -> Iterator[list[str]]:
    columns, _ = text_and_id(table, settings, (), needs_id=False)
    for block in table.blocks:
        yield [text_of(row, columns) for row in documents_among(block.rows)]


def _batches(
    blocks: Iterable[list[str]], notes: list[str], settings: CorpusSettings
) -> Iterator[Corpus]:
    """Each batch has those of the `notes` that are new by then."""
    done = 0
    said: list[str] = []
    for texts in blocks:
        limits.check_documents(texts, settings.place, range(done + 1, done + 1 + len(texts)))
        for start in range(0, len(texts), _BATCH):
            batch = texts[start : start + _BATCH]
            ids = [str(done + number) for number in range(1, len(batch) + 1)]
            new = [note for note in notes if note not in said]
            yield Corpus(ids, batch, [""] * len(ids), bool(settings.pretokenized), notes=new)
            done += len(batch)
            said += new
