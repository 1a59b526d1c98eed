"""A project as a table: its reviews with all their columns, and then a person's answers."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Self

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.project.file import check_project
from twothumbs.project.standing import Standing
from twothumbs.project.store import Store, StoredReview
from twothumbs.tables import added_columns as marks
from twothumbs.tables.aspects import NOT_MENTIONED, NOT_YET
from twothumbs.tables.names import plain
from twothumbs.tables.options import CorpusSettings, FileOptions
from twothumbs.tables.table import Column, Rereading, Row, Table, in_blocks


@dataclass(frozen=True, eq=False)
class ProjectTable:
    store: Store
    standing: Standing
    names: list[str]
    """Those of the user's columns from all the exports, and of one for ids if they have none."""
    places: dict[int, list[int]]
    """For each export, where each of its columns goes."""
    text_columns: list[int]
    id_column: int

    @classmethod
    def at(cls, path: Path) -> Self:
        check_project(path)
        return cls.of(store := Store(path), Standing.of(store))

    @classmethod
    def of(cls, store: Store, standing: Standing) -> Self:
        """Columns are matched by name. The text is one column, whatever each export calls it."""
        if not (sources := store.sources().values()):
            raise InputError(f"{store.path}: has no reviews yet. Add some with `twothumbs label`.")
        id_names = {None if s.id_column is None else s.columns[s.id_column] for s in sources}
        has_ids, names = len(id_names) == 1 and None not in id_names, list[str]()
        if not has_ids:
            taken = any(plain(name) == "id" for each in sources for name in each.columns)
            names.append("twothumbs_id" if taken else "id")
        places, text, reserved = dict[int, list[int]](), list[int](), range(len(names))
        for source in sources:
            alike = len(text) == len(source.text_columns)
            own = dict(zip(source.text_columns, text, strict=True)) if alike else {}
            for at, name in enumerate(source.columns):
                if at not in own:
                    own[at] = _place_for(name, names, {*reserved, *own.values()})
            places[source.number] = [own[at] for at in range(len(source.columns))]
            text += [own[at] for at in source.text_columns if own[at] not in text]
        id_column = places[source.number][source.id_column or 0] if has_ids else 0
        return cls(store, standing, names, places, text, id_column)

    def ours(self, name: str) -> str:
        """What one of the added columns is called here."""
        return marks.free_prefix(self.names, [each.name for each in self.standing.aspects]) + name

    def table(self, guesses: Mapping[str, Sequence[Any]] | None = None) -> Table:
        """`guesses` are a model's columns, each with a cell for every review."""
        standing = self.standing
        chances = zip(
            standing.sample.chances(standing.has_text).tolist(), standing.has_text, strict=True
        )
        added: dict[str, Any] = {
            marks.CHECKED: standing.checked,
            **(of_aspects := self._checked_aspects()),
            **(guesses or {}),
            marks.ASKED: standing.asked,
            marks.IN_SAMPLE: standing.sample.drawn.tolist(),
            marks.SAMPLE_CHANCE: [chance if has_text else None for chance, has_text in chances],
        }
        choices = dict.fromkeys(of_aspects, (*standing.polarities, NOT_MENTIONED))
        choices[marks.CHECKED] = tuple(standing.names)
        ours = [Column(self.ours(name), choices=choices.get(name, ())) for name in added]

        def numbered() -> Iterator[tuple[int, Row]]:
            for review, row in self.rows():
                yield review.number + 1, [*row, *(each[review.number] for each in added.values())]

        return Table([*map(Column, self.names), *ours], Rereading(lambda: in_blocks(numbered())))

    def rows(self) -> Iterator[tuple[StoredReview, Row]]:
        """Each review, with its cells under `names`."""
        for review in islice(self.store.reviews(), len(self.standing.turns)):
            row: Row = [None] * len(self.names)
            row[self.id_column] = review.id
            for place, value in zip(self.places[review.source.number], review.cells, strict=True):
                row[place] = value
            yield review, row

    def settings(self, given: CorpusSettings) -> CorpusSettings:
        """With the project's own column in each role that was not given to another."""
        if misplaced := [key for key in FileOptions.model_fields if getattr(given, key)]:
            raise InputError(f"{given.place}: is a project. Leave out --{misplaced[0]}.")
        own: dict[str, Any] = {
            "id_column": self.names[self.id_column],
            "text_column": tuple(self.names[at] for at in self.text_columns),
        }
        if given.negative_max is None and given.positive_min is None:
            own["label_column"] = self.ours(marks.CHECKED)
        standing = self.standing
        marked = [each.name for each in standing.aspects if (standing.said_of(each) >= 0).any()]
        if marked and not (given.label_column or given.tags_column):
            own["aspect_column"] = tuple(marked)
        return given.model_copy(update={k: v for k, v in own.items() if not getattr(given, k)})

    def _checked_aspects(self) -> dict[str, list[str | None]]:
        """Beside another aspect's answer, an empty cell would say that it is not mentioned."""
        said = {each.name: self.standing.said_of(each) for each in self.standing.aspects}
        begun = np.max([*said.values()], axis=0) >= 0 if said else False
        words = np.array([*self.standing.polarities, NOT_MENTIONED, NOT_YET], object)
        return {
            marks.CHECKED_OF + name: np.where(begun, words[own], np.array(None)).tolist()
            for name, own in said.items()
        }


def _place_for(name: str, names: list[str], taken: Collection[int]) -> int:
    """Among `names`, which gets a new one if none will do."""
    folded = [each.casefold() for each in names]
    for spelling in name, *(f"{name} ({number})" for number in range(2, len(names) + 3)):
        if spelling.casefold() not in folded:
            names.append(spelling)
            break
        if (place := folded.index(spelling.casefold())) not in taken:
            return place
    return len(names) - 1
