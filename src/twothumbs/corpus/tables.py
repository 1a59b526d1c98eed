"""Read any tabular format as rows of strings."""

import bz2
import gzip
import lzma
import re
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path, PurePath
from typing import IO, Any

from twothumbs.corpus.binary import parse_parquet, parse_workbook
from twothumbs.corpus.decoding import Decoder, check_unpacked_size
from twothumbs.corpus.delimited import find_separator, parse_column, parse_delimited
from twothumbs.corpus.grid import Table, cell
from twothumbs.corpus.members import reading
from twothumbs.corpus.records import FASTTEXT_LABEL, is_json, parse_fasttext, parse_json, tabulate
from twothumbs.corpus.tagged import parse_tagged
from twothumbs.errors import InputError

TABLE_NAME = re.compile(
    r"\.(csv|tsv|jsonl?|ndjson|xls[xmb]?|ods|parquet)(\.(gz|bz2|xz))?$", re.IGNORECASE
)
_UNPACKERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_WORKBOOKS = {".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"}
_JSON = {".json", ".jsonl", ".ndjson"}
_LINES = {".pos", ".neg", ".neu"}


def read_table(path: Path, encoding: str | None = None, wanted: Collection[str] = ()) -> Table:
    """Read a file of any tabular format. The names of `wanted` columns help to find its header."""
    with reading(Path(path)), Path(path).open("rb") as file:
        return parse_table(file, str(path), encoding, wanted)


def parse_table(
    file: IO[bytes], place: str, encoding: str | None, wanted: Collection[str] = ()
) -> Table:
    """Read an open file, whose format the ending of `place` suggests."""
    name = PurePath(place.lower())
    if name.suffix in _UNPACKERS:
        file, name = _UNPACKERS[name.suffix](file), name.with_suffix("")
    if name.suffix in {*_WORKBOOKS, ".parquet", ".pq"}:
        data = bytearray()
        while block := file.read(1 << 24):
            data += block
            check_unpacked_size(len(data), place)
        if name.suffix in _WORKBOOKS:
            return parse_workbook(bytes(data), place, wanted)
        return parse_parquet(bytes(data), place)
    decoder = Decoder(encoding)
    lines = decoder.lines(file, place, long_lines=name.suffix == ".json")
    table = _parse_lines(lines, name.suffix, place, wanted)
    return replace(table, notes=decoder.notes + table.notes)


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


def _parse_lines(lines: Iterator[str], suffix: str, place: str, wanted: Collection[str]) -> Table:
    head = list(islice(lines, 1000))
    lines = chain(head, lines)
    written = [line for line in head if line.strip()]
    if not written:
        return Table(["text"], [[line.rstrip("\r\n")] for line in lines])
    if suffix == ".tag":
        return Table(["text"], [[parse_tagged("".join(lines))[0]]])
    if suffix in _JSON or (written[0].startswith("{") and is_json(written[0])):
        alone = len(written) == 1 and (suffix == ".json" or written[0].startswith("[{"))
        return parse_json(lines, place, by_line=not alone and is_json(written[0]))
    if any(FASTTEXT_LABEL.search(line) for line in written[:5]):
        return parse_fasttext(lines, place)
    if hint := re.fullmatch(r'"?sep=(.)"?\s*', head[0]):  # Excel's own way to name a separator.
        return parse_delimited(["", *islice(lines, 1, None)], hint[1], place, wanted)
    expected = suffix in (".csv", ".tsv")
    if suffix not in _LINES and (separator := find_separator(head, wanted, expected=expected)):
        return parse_delimited(list(lines), separator, place, wanted)
    if expected:
        return parse_column(list(lines), place, wanted)
    return Table(["text"], [[line.rstrip("\r\n")] for line in lines], ["Read a document a line."])
