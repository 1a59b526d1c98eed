"""The kind `predictions`: answers that were made elsewhere, by an LLM or any other program."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from operator import not_
from pathlib import Path
from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from twothumbs.core.errors import InputError
from twothumbs.core.wording import counted, listed, quoted
from twothumbs.corpus.corpus import Corpus
from twothumbs.systems.classifiers.aspect_sheet import AnswerColumns, AspectSheet, read_aspect_sheet
from twothumbs.systems.classifiers.contract import Classifier, FittedClassifier
from twothumbs.systems.classifiers.decisions import Answers, check_map_targets, decisions_from
from twothumbs.systems.kinds.contract import Method
from twothumbs.systems.kinds.workspace import Workspace
from twothumbs.tables import names
from twothumbs.tables.answers import pairing
from twothumbs.tables.answers.classes import NO_CLASS, ClassFinder, count_strays
from twothumbs.tables.answers.reading import (
    AnswerTable,
    Items,
    blanks_as_unasked,
    check_columns_exist,
    ends_in_id,
)
from twothumbs.tables.options import AnswerOptions, FileOptions, NameOrNumber


@dataclass(frozen=True, eq=False)
class AnswerSheet(FittedClassifier):
    """The answer for every row of a corpus. There is nothing for it to learn."""

    classes: int
    chosen: np.ndarray
    strays: dict[int, str]
    """What was said, by row, where it names no class."""

    def fit(self, inputs: np.ndarray, labels: np.ndarray, seed: int) -> Self:
        return self

    def decide(self, inputs: np.ndarray) -> np.ndarray:
        return decisions_from(self.chosen[inputs], self.classes)

    def answer(self, inputs: np.ndarray) -> Answers:
        strays = [self.strays[row] for row in inputs.tolist() if row in self.strays]
        return Answers(self.decide(inputs), has_scores=False, strays=strays)


@dataclass(frozen=True, eq=False)
class _GivenAnswers:
    sheet: AnswerSheet | AspectSheet
    right: np.ndarray
    """For each document, whether all of its answers are."""
    unasked: list[int]
    notes: list[str]


class OutsideAnswers(FileOptions, Classifier):
    kind: Literal["predictions"] = "predictions"
    column: NameOrNumber | None = None
    """A column of the corpus or, with `path`, of that file."""
    path: str | None = None
    map: dict[NameOrNumber, NameOrNumber] = Field(default_factory=dict)
    id_column: NameOrNumber | None = None
    aspects: dict[str, NameOrNumber] = Field(default_factory=dict, exclude_if=not_)
    """The column of each aspect's answers, where that is not `predicted_` and its name."""
    tags: NameOrNumber | None = Field(default=None, exclude_if=not_)
    """A column that lists the tags."""
    common_rows: bool = False
    """Whether the study may test every system on just the documents that have an answer here."""

    takes = ("rows",)
    learns = False
    own_family = True
    has_cost = False

    @model_validator(mode="after")
    def _need_a_source(self) -> Self:
        if self.column is None and not (self.path or self.aspects or self.tags):
            raise ValueError('say where the answers are, with column = "NAME" or path = "FILE"')
        return self

    @property
    def why_no_new_text(self) -> str:
        return "has answers for the corpus's own documents only"

    @property
    def corpus_columns(self) -> list[str]:
        return [] if self.path or self.column is None else [self.column]

    def unasked_rows(self, workspace: Workspace) -> list[int]:
        return self._given(workspace).unasked if self.common_rows else []

    def check(self, workspace: Workspace) -> None:
        tested = workspace.tested.tolist()
        unasked = sorted(set(self._given(workspace).unasked).intersection(tested))
        pairing.check_covered(self.source, [workspace.corpus.ids[r] for r in unasked], len(tested))

    def learner(self, workspace: Workspace) -> AnswerSheet | AspectSheet:
        return self._given(workspace).sheet

    @property
    def name(self) -> str:
        return "answers made elsewhere"

    @property
    def definition(self) -> str:
        return self._with_settings(f"answers from {self.source}", "column", "path")

    @classmethod
    def method(cls, used: Sequence[Self], training_documents: int) -> Method:
        text = (
            "Answers made elsewhere are scored on the same documents as the other systems. One "
            "that names no class, or two, or denies one, counts as wrong."
        )
        return Method("answers made elsewhere", [text])

    def disclosures(self, workspace: Workspace) -> list[str]:
        clauses = [
            "the answers were made elsewhere: we cannot know what made them or what it was "
            "trained on, and it may have seen these documents and their labels"
        ]
        if self._given(workspace).right[workspace.tested].all():
            doubt = (
                f"every answer is right in {self.source}, so check that they are not the true "
                "labels themselves"
            )
            clauses.insert(0, doubt)
        return clauses

    def notes(self, workspace: Workspace, seed: int) -> list[str]:
        return self._given(workspace).notes

    @property
    def source(self) -> str:
        column = f"the column {quoted(self.column)}" if self.column else ""
        return " of ".join(filter(None, [column, self.path and Path(self.path).name])) or "columns"

    def _given(self, workspace: Workspace) -> _GivenAnswers:
        return workspace.once(_read, self.model_dump_json())


def corpus_items(corpus: Corpus) -> Items:
    """A corpus's documents, known by their ids or by any other column of ids that it has."""
    others = {
        names.plain(name): [cell.strip() for cell in cells]
        for name, cells in corpus.columns.items()
        if ends_in_id(name) and len(set(cells)) == len(cells)
    }
    keys = {"id": corpus.ids, **others}
    return Items(
        corpus.name,
        keys,
        corpus.texts,
        corpus.labels,
        corpus.groups,
        unlisted=corpus.left_out,
        pretokenized=corpus.pretokenized,
    )


def _read(workspace: Workspace, settings: str) -> _GivenAnswers:
    """The `settings` come as JSON, which can be a key of `Workspace.once`."""
    read = _read_aspects if workspace.corpus.aspects else _read_labels
    return read(OutsideAnswers.model_validate_json(settings), workspace)


def _read_labels(its: OutsideAnswers, workspace: Workspace) -> _GivenAnswers:
    corpus, tested = workspace.corpus, workspace.tested.tolist()
    check_map_targets(its.map.values(), corpus.classes)
    find = ClassFinder(corpus.classes, its.map)
    if its.path:
        said, notes = _from_file(its, Path(workspace.path(its.path)), corpus_items(corpus), find)
    else:
        said, notes = _from_column(corpus, str(its.column)), []
    chosen = np.array(find.each([each or "" for each in said]))
    if (chosen[tested] == NO_CLASS).all():
        if not (common := list(count_strays(filter(None, (said[row] for row in tested))))):
            raise InputError(f"{its.source} has no answer for any document that is tested.")
        raise InputError(
            f"{its.source} has the answers {listed(common, 5)}, but the classes are "
            f'{listed(corpus.classes)}. Name them with map = {{ "{common[0]}" = "..." }}.'
        )
    strays = {row: said[row] or "" for row in np.flatnonzero(chosen == NO_CLASS).tolist()}
    return _GivenAnswers(
        AnswerSheet(len(corpus.classes), chosen, strays),
        chosen == corpus.question.numbers,
        [row for row, answer in enumerate(said) if answer is None],
        notes,
    )


def _read_aspects(its: OutsideAnswers, workspace: Workspace) -> _GivenAnswers:
    corpus = workspace.corpus
    columns: Mapping[str, Sequence[str | None]] = corpus.columns
    if its.path:
        options = AnswerOptions(**its.model_dump(include=set(AnswerOptions.model_fields)))
        table = AnswerTable.read(its.path, Path(workspace.path(its.path)), options)
        paired = pairing.pair(table, items := corpus_items(corpus))
        pairing.check_known(table.place, paired, items, items.unlisted)
        columns = {name: paired.pick(table.cells(at)) for at, name in enumerate(table.names)}
    named = AnswerColumns(columns, its.path or corpus.name, its.column, its.aspects, its.tags)
    sheet = read_aspect_sheet(named, corpus, its.map)
    return _GivenAnswers(sheet, sheet.right, sheet.unasked, [])


def _from_column(corpus: Corpus, column: str) -> list[str | None]:
    found = [name for name in corpus.columns if names.plain(name) == names.plain(column)]
    if not found:
        others = f"Choose from {listed(list(corpus.columns), 20)}." if corpus.columns else ""
        raise InputError(
            f'{corpus.name} has no column "{column}" beside those of its texts, labels, ids and '
            f"ratings. {others or 'It has none.'} If it was taken for the labels, name theirs with "
            "label_column."
        )
    cells = corpus.columns[column if column in found else found[0]]
    return blanks_as_unasked([cell.strip() for cell in cells])


def _from_file(
    its: OutsideAnswers, path: Path, items: Items, find: ClassFinder
) -> tuple[list[str | None], list[str]]:
    reading = its.model_dump(include=set(AnswerOptions.model_fields))
    options = AnswerOptions(**reading, answer_column=its.column)
    table = AnswerTable.read(str(path), path, options)
    check_columns_exist(options, [table])
    (column,), paired = table.answer_columns(find, items), pairing.pair(table, items)
    pairing.check_known(table.place, paired, items, items.unlisted)
    if (truth := table.truth_column(truth_is_known=True)) not in (None, column):
        theirs = paired.pick(table.labels(truth) or [])
        pairing.check_same_labels(table.place, theirs, items, its.map)
    by = f'by "{paired.by}"' if paired.by else "in the order of the rows"
    notes = [f'Took the answers from "{table.names[column]}", {by}.', *table.table.notes]
    if paired.unknown:
        passed = counted(len(paired.unknown), "answer")
        notes.append(f"Passed over {passed} for rows that the corpus leaves out.")
    trained = paired.pick(table.trained_on(column))
    if (seen := sum(map(bool, trained))) and not its.common_rows:
        raise InputError(
            f"{path}: its model was trained on {counted(seen, 'document')} of {items.place}, which "
            "cannot judge it. To test every system on the others, set common_rows = true."
        )
    said = paired.pick(table.answers(column))
    said = [None if was_seen else each for each, was_seen in zip(said, trained, strict=True)]
    return said, [f"{path.name}: {note}" for note in notes]
