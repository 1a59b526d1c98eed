"""Tables from JSON, JSON Lines and fastText's lines."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from twothumbs import limits
from twothumbs.corpus.formats.header import Table, cell, check_width, find_table
from twothumbs.corpus.labels import POLARITIES
from twothumbs.corpus.names import KNOWN, plain
from twothumbs.errors import InputError

FASTTEXT_LABEL = re.compile(r"(?<!\S)__label__([^\s,]+)(?: ?,)?\s*")


def parse_fasttext(lines: Iterable[str], place: str) -> Table:
    rows, numbers = [], []
    for number, line in enumerate(lines, 1):
        labels = FASTTEXT_LABEL.findall(line)
        if len(labels) > 1:
            raise InputError(f"{place}, line {number}: has {len(labels)} labels. Keep one.")
        if line.strip():
            rows.append([FASTTEXT_LABEL.sub("", line).strip(" \t\r\n"), "".join(labels)])
            numbers.append(number)
    return Table(["text", "label"], rows, numbers=numbers)


def is_json(line: str) -> bool:
    """Whether a line is a whole JSON object, array or string."""
    try:
        return isinstance(json.loads(line), dict | list | str)
    except (ValueError, RecursionError):
        return False


def parse_json(lines: Iterable[str], place: str, *, by_line: bool) -> Table:
    if not by_line:
        return tabulate(_records(_load("".join(lines), place, 0), place), place)
    return tabulate(
        (_load(line, place, at) for at, line in enumerate(lines) if line.strip()), place
    )


def tabulate(records: Iterable[Any], place: str) -> Table:
    """A table from objects, from arrays of cells, or from texts."""
    records = iter(records)
    first: Any = next(records, {})
    records = chain([first], records)
    if isinstance(first, list | tuple):
        arrays = (record if isinstance(record, list | tuple) else [record] for record in records)
        return find_table(([cell(value) for value in array] for array in arrays), place)
    columns: dict[str, int] = {}
    header: list[str] = []
    rows = []
    for record in records:
        row = [""] * len(header)
        for name, value in _flatten(record if isinstance(record, dict) else {"text": record}):
            index = columns.setdefault(name.strip().casefold(), len(header))
            if index == len(header):
                header.append(name.strip())
                row.append("")
                check_width(len(header), place)
            row[index] = value or row[index]
        if row:
            rows.append(row)
    for row in rows:
        row += [""] * (len(header) - len(row))
    return Table(header, rows)


def _load(text: str, place: str, lines_before: int) -> Any:
    try:
        value = json.loads(text, strict=False)
        if _too_deep(value, limits.MAX_JSON_DEPTH):
            raise RecursionError
    except json.JSONDecodeError as error:
        line = lines_before + min(error.lineno, text.rstrip().count("\n") + 1)
        raise InputError(
            f"{place}, line {line}: is not valid JSON ({error.msg}). Mend it, or export it again."
        ) from None
    except ValueError:
        raise InputError(f"{place}: holds a number too long to read. Put it in quotes.") from None
    except RecursionError:
        raise InputError(
            f"{place}: is nested deeper than the limit of {limits.MAX_JSON_DEPTH} levels. "
            "Flatten it to a list of objects."
        ) from None
    return value


def _too_deep(value: Any, allowed: int) -> bool:
    if not isinstance(value, dict | list):
        return False
    inner = value.values() if isinstance(value, dict) else value
    return not allowed or any(_too_deep(v, allowed - 1) for v in inner if not isinstance(v, str))


def _flatten(record: dict[Any, Any], prefix: str = "") -> Iterator[tuple[str, str]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield cell(f"{prefix}{key}"), cell(value)


def _records(data: Any, place: str) -> Iterable[Any]:
    """The records of a JSON document, in any of the shapes that pandas and web services write."""
    if not isinstance(data, dict):
        return data if isinstance(data, list) else [data]
    lists = {key: value for key, value in data.items() if isinstance(value, list)}
    objects = {key: value for key, value in data.items() if isinstance(value, dict)}
    by_column = any(plain(key) in KNOWN for key in data)
    if lists.keys() >= {"columns", "data"}:
        return [data["columns"], *data["data"]]
    if lists and all(key.casefold() in POLARITIES for key in lists):
        return (_with("label", key, item) for key, items in lists.items() for item in items)
    nested = [key for key, items in lists.items() if items and isinstance(items[0], dict | list)]
    if len(nested) == 1:
        return lists[nested[0]]
    if nested:
        return (_with("split", key, item) for key in nested for item in lists[key])
    if len(lists) == len(data):
        if len(set(map(len, lists.values()))) > 1:
            raise InputError(f"{place}: its lists differ in length. Give each column every row.")
        return (dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True))
    if len(objects) == len(data) and by_column and len(data) > 1:
        keys = dict.fromkeys(key for column in objects.values() for key in column)
        return ({name: column.get(key) for name, column in objects.items()} for key in keys)
    if len(objects) == 1 and not any(
        plain(key) in KNOWN - {"title"} for key in data.keys() - objects
    ):
        [inner] = objects.values()
        return _records(inner, place)
    if len(objects) == len(data):
        return (_with("id", key, item) for key, item in objects.items())
    return [data]


def _with(name: str, value: str, record: Any) -> dict[str, Any]:
    return {name: value, **(record if isinstance(record, dict) else {"text": record})}
