"""Read an export for a project: its rows, and any labels or checked sample that it brings."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any

import numpy as np

from twothumbs.core import limits
from twothumbs.core.errors import InputError
from twothumbs.core.wording import listed
from twothumbs.corpus.archives import has_members
from twothumbs.corpus.datasets import locate
from twothumbs.corpus.reader import read_source
from twothumbs.corpus.rows import table_documents, thresholds_of
from twothumbs.corpus.tokens.batch import as_texts
from twothumbs.labelling.shares.sheets import LabelledSheet
from twothumbs.project.file import is_project
from twothumbs.project.store import Class, Source
from twothumbs.tables import added_columns as marks
from twothumbs.tables import names
from twothumbs.tables.aspects import Aspects
from twothumbs.tables.cells import CellError, LabelReader
from twothumbs.tables.columns import Columns
from twothumbs.tables.files import as_values, is_frame, open_table, table_in_memory
from twothumbs.tables.labels import (
    NO_CLASS_FITS,
    canonical_label,
    in_any_spelling,
    merge_spellings,
    missing_among,
)
from twothumbs.tables.options import CorpusSettings, ReadingOptions
from twothumbs.tables.table import NoDocument, Row, Table, bare, cell

_FEWEST_WORDS = 3
_MOST_CLASSES_UNASKED = 10
_LABEL_NAMES = {*names.SURELY_LABEL, "gold"}


@dataclass(frozen=True, eq=False)
class Export:
    table: Table
    settings: CorpusSettings
    columns: Columns
    notes: list[str]

    @classmethod
    def read(cls, source: Any, options: ReadingOptions, text_names: Sequence[str]) -> "Export":
        """`text_names` are the columns that the project's earlier texts were in."""
        is_path = isinstance(source, str | os.PathLike)
        settings = options.settings(os.fspath(source) if is_path else "the table")
        table = _from_path(settings) if is_path else _from_memory(source)
        if not table.rows:
            raise InputError(f"{settings.place}: holds no reviews. Give a row for each.")
        has_them = set(map(names.plain, text_names)) <= set(map(names.plain, table.names))
        columns = Columns(table, settings, text_names if has_them else ())
        export = cls(table, settings, columns, list(table.notes))
        export._check_texts(chosen=has_them and bool(text_names))
        return export

    @cached_property
    def texts(self) -> list[str]:
        return self.columns.texts()

    @cached_property
    def id_column(self) -> int | None:
        return self.columns.id(self.table.column, [])

    @cached_property
    def sheet(self) -> LabelledSheet:
        text_names = tuple(self.table.names[at] for at in self.columns.text())
        return LabelledSheet(
            self.settings.model_copy(update={"text_column": text_names}), self.table
        )

    @property
    def is_checked_sheet(self) -> bool:
        return self.sheet.ours.keys() >= {marks.IN_SAMPLE, marks.CHECKED}

    @cached_property
    def kept(self) -> list[int]:
        """All its columns, but those that we added to a checked sheet."""
        ours = marks.all_our_columns(self.table.names) if self.is_checked_sheet else set()
        return [
            at for at in range(len(self.table.names)) if at not in ours - {*self.columns.text()}
        ]

    def source(self, keeps_ids: bool) -> Source:
        return Source(
            self.settings.place,
            [self.table.names[at] for at in self.kept],
            list(map(self.kept.index, self.columns.text())),
            self.kept.index(self.id_column) if keeps_ids and self.id_column is not None else None,
        )

    def cells(self) -> list[Row]:
        """Each review's, as JSON can hold them."""
        rows = (r for block in self.table.blocks for r in block.rows if type(r) is not NoDocument)
        return [[_plain(row[at]) for at in self.kept] for row in rows]

    def draw(self) -> tuple[np.ndarray, np.ndarray] | None:
        """If it is a checked sheet: which rows were drawn, and the stratum of each."""
        return self.sheet.draw(self.notes) if self.is_checked_sheet else None

    def labels(self, classes: list[Class], mapping: Mapping[str, str]) -> list[str]:
        """Each review's class, which may be a new one, or `NO_CLASS_FITS`. Empty for none."""
        none, place = [""] * len(self.texts), self.settings.place
        asked = bool(self.settings.label_column or mapping or self.is_checked_sheet)
        rated = bool(thresholds_of(self.settings))
        if (labels := self._from_ratings(classes) if rated else self._from_column()) is None:
            return none
        asked |= rated
        try:
            return _as_classes(
                labels, classes, mapping, most=None if asked else _MOST_CLASSES_UNASKED
            )
        except CellError as error:
            if asked:
                raise InputError(f"{place}: {error}") from None
            column = self.columns.listing(self.columns.chosen.pop("label"))
            self.notes.append(f"Took no labels from {column}: {error}")
            return none

    def aspects(self) -> Aspects:
        """Those that were named, or that were checked on a sheet."""
        return Columns(
            self.table, self.sheet.settings.model_copy(update={"label_column": None})
        ).aspects()

    def _from_column(self) -> list[str] | None:
        """Only a column that is surely labels: a wrong one would pass for a person's answers."""
        columns, ours = self.columns, self.sheet.ours
        if self.is_checked_sheet:
            columns.chosen.setdefault("label", [ours[marks.CHECKED]])
        if (index := columns.choose("label", columns.called(_LABEL_NAMES)[:1])) is None:
            if rated := columns.listing(columns.called(names.RATINGS)):
                advice = "To start from them, give --negative-max and --positive-min."
                self.notes.append(f"Took no labels from the ratings in {rated}. {advice}")
            return None
        labels = columns.labels(self.notes) or []
        if index == ours.get(marks.CHECKED):
            typed = zip(labels, self.table.column(index), strict=True)
            return [label or (NO_CLASS_FITS if said.strip() else "") for label, said in typed]
        missing = missing_among(labels)
        return ["" if label in missing else label for label in labels]

    def _from_ratings(self, classes: list[Class]) -> list[str]:
        """A middle rating is no answer, unless it has a class."""
        every_row = self.sheet.settings.model_copy(update={"neutral": True})
        labels = table_documents(self.table, every_row, with_labels=True).labels
        neutral = self.settings.neutral or "neu" in (canonical_label(c.first_name) for c in classes)
        return labels if neutral else ["" if label == "neu" else label for label in labels]

    def _check_texts(self, chosen: bool) -> None:
        """In a table with no reviews, the likeliest column may be one of products or of names."""
        columns, place = self.columns, self.settings.place
        named = {*columns.called(names.TEXT)}
        limits.check_documents(self.texts, place, self.table.numbers)
        if not (filled := [text for text in self.texts[:10_000] if text.strip()]):
            if any(map(str.strip, self.texts)):
                return
            raise InputError(f"{place}: every text is empty. Check the file, or --text-column.")
        chosen = chosen or "text" in columns.asked or named >= {*columns.text()}
        if not chosen and fmean(map(names.word_count, filled)) < _FEWEST_WORDS:
            raise InputError(
                f"{place}: none of the columns {listed(columns.names, most=20)} seems to hold "
                "text. Choose one with --text-column."
            )


def _from_path(settings: CorpusSettings) -> Table:
    if is_project(path := locate(settings.place)):
        raise InputError(f"{path}: is a project, and not an export. Name it with --project.")
    if not has_members(path):
        table = open_table(path, settings, [*settings.column_names, *marks.WANTED])
        return replace(table, blocks=list(table.blocks))
    if isinstance(found := read_source(settings), Table):
        return found
    rows = list(map(list, zip(found.ids, found.texts, found.labels, strict=True)))
    return Table.of(["id", "text", "label"], rows, found.notes)


def _from_memory(source: Any) -> Table:
    """A frame, records, or just texts."""
    if is_frame(source) or isinstance(source, Mapping | bytes) or not isinstance(source, Iterable):
        return table_in_memory(source)
    values = as_values(source)
    if any(isinstance(each, Mapping) for each in values):
        return table_in_memory(values)
    return Table.of(["text"], [[text] for text in as_texts(values, missing="")])


def _plain(value: Any) -> Any:
    value = bare(value)
    value = value.item() if isinstance(value, np.number | np.bool_) else value
    if type(value) in (int, bool) or (type(value) is float and np.isfinite(value)):
        return value
    return cell(value) or None


def _as_classes(
    labels: list[str], classes: list[Class], mapping: Mapping[str, str], most: int | None
) -> list[str]:
    """`CellError` if they cannot be this project's classes."""
    distinct = [label for label in dict.fromkeys(labels) if label not in ("", NO_CLASS_FITS)]
    if classes:
        renamed = {c.first_name: c.name for c in classes if c.first_name != c.name}
        reader = LabelReader([each.name for each in classes], renamed | dict(mapping), distinct)
        meant = {}
        for label in distinct:
            try:
                meant[label] = reader(label) or ""
            except CellError as error:
                raise CellError(f"{listed([label])} {error}") from None
    else:
        mapped = in_any_spelling(mapping)
        spelt, _ = merge_spellings([mapped.get(canonical_label(each), each) for each in distinct])
        meant = dict(zip(distinct, spelt, strict=True))
    new = set(meant.values()) - {"", *(each.name for each in classes)}
    if most is not None and len(new) > (0 if classes and len(new) == len(meant) else most):
        raise CellError(f"it holds {listed(distinct, 3)}. If so meant, give --label-column.")
    return [meant.get(label, label) for label in labels]
