"""Read any tabular format as rows of strings."""

import bz2
import gzip
import lzma
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import IO, Any

from twothumbs.corpus.folders.members import reading
from twothumbs.corpus.formats.binary import parse_parquet, parse_workbook
from twothumbs.corpus.formats.decoding import Decoder, check_unpacked_size
from twothumbs.corpus.formats.delimited import find_separator, parse_column, parse_delimited
from twothumbs.corpus.formats.header import Table, cell
from twothumbs.corpus.formats.records import (
    FASTTEXT_LABEL,
    is_json,
    parse_fasttext,
    parse_json,
    tabulate,
)
from twothumbs.corpus.formats.tagged import parse_tagged
from twothumbs.errors import InputError

TABLE_NAME = re.compile(
    r"\.(csv|tsv|jsonl?|ndjson|xls[xmb]?|ods|parquet)(\.(gz|bz2|xz))?$", re.IGNORECASE
)
_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_PARQUET = {".parquet", ".pq"}
_JSON = {".json", ".jsonl", ".ndjson"}
_LINES = {".pos", ".neg", ".neu"}
_HEAD_LINES = 1000


def read_table(path: Path, encoding: str | None = None, wanted: Collection[str] = ()) -> Table:
    """Read a file of any tabular format. The names of `wanted` columns help to find its header."""
    with reading(Path(path)), Path(path).open("rb") as file:
        return parse_table(file, str(path), encoding, wanted)


def parse_table(
    file: IO[bytes], place: str, encoding: str | None, wanted: Collection[str] = ()
) -> Table:
    """Read an open file, whose format the ending of `place` suggests."""
    file, suffix = _unpacked(file, place)
    if suffix in _WORKBOOKS:
        return parse_workbook(_read_whole(file, place), place, wanted)
    if suffix in _PARQUET:
        return parse_parquet(_read_whole(file, place), place)
    decoder = Decoder(encoding)
    lines = decoder.lines(file, place, long_lines=suffix == ".json")
    head = list(islice(lines, _HEAD_LINES))
    parse = _parser_for(head, suffix, place, wanted) or _parse_plain_lines
    table = parse(chain(head, lines))
    return replace(table, notes=decoder.notes + table.notes)


@contextmanager
def open_plain_lines(path: Path, decoder: Decoder) -> Iterator[Iterator[str] | None]:
    """A file's lines as they are read if each is a document, and None if it is a table."""
    with path.open("rb") as packed:
        file, suffix = _unpacked(packed, str(path))
        if suffix in _WORKBOOKS | _PARQUET | _JSON:
            yield None
            return
        lines = decoder.lines(file, str(path))
        head = list(islice(lines, _HEAD_LINES))
        yield None if _parser_for(head, suffix, str(path), ()) else chain(head, lines)


def table_in_memory(source: Any, labels: Iterable[Any] | None) -> Table:
    """A table from a DataFrame, from texts and their labels, or from a list of records."""
    if hasattr(source, "itertuples"):
        if labels is not None:
            raise InputError("`labels` goes with a list of texts. For a table, use label_column.")
        rows = [[cell(value) for value in row] for row in source.itertuples(index=False, name=None)]
        return Table([str(name) for name in source.columns], rows)
    if isinstance(source, bytes | dict | set) or not isinstance(source, Iterable):
        raise InputError(
            f"A corpus cannot be read from {type(source).__name__}. "
            "Give a path, a DataFrame, or a list of texts and one of labels."
        )
    if labels is None:
        return tabulate(source, "corpus")
    texts, labels = list(source), list(labels)
    if len(texts) != len(labels):
        raise InputError(f"{len(texts):,} texts came with {len(labels):,} labels. Give each one.")
    if any(isinstance(text, bytes | list | tuple | dict) for text in texts):
        raise InputError("Each text must be a string. Decode bytes, and join tokens with spaces.")
    pairs = zip(texts, labels, strict=True)
    return Table(["text", "label"], [[cell(text), cell(label)] for text, label in pairs])


def _unpacked(file: IO[bytes], place: str) -> tuple[IO[bytes], str]:
    """The file's content, and the ending that tells its format."""
    name = PurePath(place.lower())
    if name.suffix in _UNPACKERS:
        return _UNPACKERS[name.suffix](file), PurePath(name.stem).suffix
    return file, name.suffix


def _read_whole(file: IO[bytes], place: str) -> bytes:
    data = bytearray()
    while block := file.read(1 << 24):
        data += block
        check_unpacked_size(len(data), place)
    return bytes(data)


def _parser_for(
    head: list[str], suffix: str, place: str, wanted: Collection[str]
) -> Callable[[Iterable[str]], Table] | None:
    """How to parse a file that starts with these lines, or None if each line is a document."""
    written = [line for line in head if line.strip()]
    if not written or suffix in _LINES:
        return None
    if suffix == ".tag":
        return lambda lines: Table(["text"], [[parse_tagged("".join(lines))[0]]])
    if suffix in _JSON or (written[0].startswith("{") and is_json(written[0])):
        alone = len(written) == 1 and (suffix == ".json" or written[0].startswith("[{"))
        return lambda lines: parse_json(lines, place, by_line=not alone and is_json(written[0]))
    if any(FASTTEXT_LABEL.search(line) for line in written[:5]):
        return lambda lines: parse_fasttext(lines, place)
    if hint := re.fullmatch(r'"?sep=(.)"?\s*', head[0]):  # Excel's own way to name a separator.
        return lambda lines: parse_delimited(["", *islice(lines, 1, None)], hint[1], place, wanted)
    expected = suffix in (".csv", ".tsv")
    if separator := find_separator(head, wanted, expected=expected):
        return lambda lines: parse_delimited(list(lines), separator, place, wanted)
    return (lambda lines: parse_column(list(lines), place, wanted)) if expected else None


def _parse_plain_lines(lines: Iterable[str]) -> Table:
    return Table(["text"], [[line.rstrip("\r\n")] for line in lines], ["Read a document a line."])
