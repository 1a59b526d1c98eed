"""Read and write a table in any format, and take one that is already in the memory."""

import bz2
import gzip
import io
import lzma
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path, PurePath
from typing import IO, Any

from twothumbs.core.errors import InputError
from twothumbs.core.files import read_whole, reading
from twothumbs.core.wording import listed
from twothumbs.tables.decoding import Decoder
from twothumbs.tables.formats.fasttext import FASTTEXT
from twothumbs.tables.formats.format import Format, TableFile
from twothumbs.tables.formats.json_records import JSON, JSON_LINES, from_records, with_inner_columns
from twothumbs.tables.formats.parquet import PARQUET, with_class_names
from twothumbs.tables.formats.plain import LINES, TAGGED
from twothumbs.tables.formats.separated import CSV, TSV
from twothumbs.tables.formats.workbook import WORKBOOK
from twothumbs.tables.header import without_extra_headers
from twothumbs.tables.options import FileOptions, as_list
from twothumbs.tables.table import Block, Rereading, Table, add_notes

FORMATS = [WORKBOOK, PARQUET, JSON, JSON_LINES, FASTTEXT, CSV, TSV, TAGGED, LINES]
"""Where a file's name does not tell its format, the first that recognises it reads it."""

_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_NOT_CSV = {*_UNPACKERS, ".zip", ".numbers", ".xslx"}
_MISPLACED = {
    "sheet": "is not a workbook",
    "separator": "has no separators",
    "quotes": "has no separators",
}
_TOP_ROWS = 200


def read_table(
    path: Path, options: FileOptions | None = None, wanted: Collection[str] = ()
) -> Table:
    """Read a whole file. The names of `wanted` columns help to find the header."""
    reader = TableReader.of(options, wanted)
    with reading(Path(path)), Path(path).open("rb") as file:
        table = reader.read(file, str(path))
    table.notes[:0] = reader.decoder.notes
    return table


def open_table(
    path: Path, options: FileOptions | None = None, wanted: Collection[str] = ()
) -> Table:
    """As `read_table`, but each pass over the blocks reads the file, in bounded memory."""
    if not Path(path).is_file():  # A pipe can be read only once.
        return read_table(path, options, wanted)
    reader = TableReader.of(options, wanted)
    with reading(Path(path)):
        return reader.stream(reader.on_disk(Path(path)))


@dataclass(frozen=True)
class TableReader:
    """Reads the files of one source, such as a folder, with one decoder."""

    decoder: Decoder
    options: FileOptions
    wanted: Collection[str] = ()

    @classmethod
    def of(
        cls, options: FileOptions | None, wanted: Collection[str] = (), *, quiet: bool = False
    ) -> "TableReader":
        options = options or FileOptions()
        return cls(Decoder(options.encoding, quiet=quiet), options, wanted)

    def read(self, file: IO[bytes], place: str) -> Table:
        """All of an open file, which may be a member of an archive."""
        data = read_whole(unpacked(file, place), place)
        source = self._file(place, lambda: io.BytesIO(data), held=True)
        table = format_for(source).read(source)
        return _with_structure(replace(table, blocks=list(table.blocks)), place)

    def stream(self, file: TableFile) -> Table:
        """Each pass over its blocks reads the file again."""
        table = _with_structure(format_for(file).read(file), file.place)

        def blocks() -> Iterator[Block]:
            yield from table.blocks
            add_notes(table.notes, self.decoder.notes)

        return replace(table, blocks=Rereading(blocks))

    def on_disk(self, path: Path) -> TableFile:
        return self.reopening(str(path), path, lambda: path.open("rb"))

    def reopening(
        self, place: str, path: Path, open_packed: Callable[[], AbstractContextManager[IO[bytes]]]
    ) -> TableFile:
        """A file that lies at `path`, or within it."""

        @contextmanager
        def opened() -> Iterator[IO[bytes]]:
            with reading(path), open_packed() as packed:
                yield unpacked(packed, place)

        return self._file(place, opened, held=False)

    def _file(
        self, place: str, opened: Callable[[], AbstractContextManager[IO[bytes]]], held: bool
    ) -> TableFile:
        asked = self.options.separator, as_list(self.options.sheet), self.options.quotes
        return TableFile(place, _ending(place), opened, held, self.decoder, self.wanted, *asked)


def format_for(file: TableFile) -> Format:
    """By its name, or else by its first lines. People also put ".csv" on other kinds of text."""
    found = _named(file.ending)
    if found in (None, CSV, TSV, LINES) and file.separator:
        found = CSV
    elif found in (None, CSV, TSV):
        likely = (f for f in FORMATS if f.recognises and file.first_lines and f.recognises(file))
        found = next(likely, found)
    found = found or LINES
    for option, cause in _MISPLACED.items():
        if getattr(file, option) and option not in found.options:
            raise InputError(f"{file.place}: {cause}. Leave out --{option}.")
    return found


def _with_structure(table: Table, place: str) -> Table:
    """With what tools put into a table of any format: more header rows, and JSON in cells."""
    if table.plain_lines:
        return table
    top = table.head(_TOP_ROWS)
    if (marked := without_extra_headers(table, top)) is not table:
        top = marked.head(_TOP_ROWS)
    return with_inner_columns(marked, top, place)


def is_table_name(name: str) -> bool:
    """Whether a file's ending promises rows and columns."""
    return _named(_ending(name)) not in (None, LINES, TAGGED)


def unpacked(file: IO[bytes], name: str) -> IO[bytes]:
    unpack = _UNPACKERS.get(PurePath(name.lower()).suffix)
    return unpack(file) if unpack else file


def _ending(name: str) -> str:
    path = PurePath(name.lower())
    return PurePath(path.stem).suffix if path.suffix in _UNPACKERS else path.suffix


def _named(ending: str) -> Format | None:
    return next((each for each in FORMATS if ending in each.endings), None)


def format_of(path: Path) -> Format:
    """The format in which a file of this name is written: CSV, unless it promises another."""
    ending = path.suffix.lower()
    found = _named(ending) or CSV
    if ending in _NOT_CSV or ending in found.only_read or not found.write:
        written = listed([each.endings[0] for each in FORMATS if each.write], most=20)
        raise InputError(
            f"{path}: {ending} files are not written. End the name in one of {written}."
        )
    return found


def is_frame(source: Any) -> bool:
    """Whether it is a pandas or polars frame, or an Arrow table."""
    return any(hasattr(type(source), name) for name in ("itertuples", "collect_schema", "schema"))


def table_in_memory(source: Any, labels: Iterable[Any] | None = None) -> Table:
    """A table from a frame, from texts and their labels, or from a list of records."""
    if is_frame(source):
        if labels is not None:
            raise InputError("`labels` goes with a list of texts. For a table, use label_column.")
        table = _from_frame(source)
        return with_inner_columns(table, table.head(_TOP_ROWS), "The table")
    if isinstance(source, bytes | dict | set) or not isinstance(source, Iterable):
        raise InputError(
            f"A corpus cannot be read from {type(source).__name__}. "
            "Give a path, a DataFrame, or a list of texts and one of labels."
        )
    if labels is None:
        return from_records(as_values(source), "corpus")
    texts, labels = as_values(source), as_values(labels)
    if len(texts) != len(labels):
        raise InputError(f"{len(texts):,} texts came with {len(labels):,} labels. Give each one.")
    if any(isinstance(text, bytes | list | tuple | dict) for text in texts):
        raise InputError("Each text must be a string. Decode bytes, and join tokens with spaces.")
    return Table.of(["text", "label"], list(map(list, zip(texts, labels, strict=True))))


def _from_frame(frame: Any) -> Table:
    if hasattr(type(frame), "itertuples"):  # pandas, in which a named index counts as a column.
        if any(name is not None and name not in frame.columns for name in frame.index.names):
            frame = frame.reset_index(allow_duplicates=True)
        rows = frame.itertuples(index=False, name=None)
        return Table.of(list(map(str, frame.columns)), list(map(list, rows)))
    if hasattr(frame, "collect_schema"):  # polars, whose frame may be lazy.
        frame = frame.lazy().collect()
        return Table.of(frame.columns, list(map(list, frame.iter_rows())))
    rows = zip(*map(as_values, frame.columns), strict=True)
    table = Table.of(frame.schema.names, list(map(list, rows)))
    return with_class_names(table, (frame.schema.metadata or {}).get(b"huggingface"))


def as_values(values: Any) -> list[Any]:
    """A column's cells as a list. Arrow's arrays would give scalars of its own."""
    return values.to_pylist() if hasattr(type(values), "to_pylist") else list(values)
