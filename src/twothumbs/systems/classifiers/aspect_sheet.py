"""Answers about aspects that were made elsewhere, as decisions on each of a corpus's questions."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.wording import listed
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.questions import UNKNOWN, Query, Questions
from twothumbs.systems.classifiers.contract import FittedClassifier
from twothumbs.systems.classifiers.decisions import NO_CLASS, Answers, decisions_from, winners
from twothumbs.tables import added_columns as marks
from twothumbs.tables import names
from twothumbs.tables.answers.classes import ClassFinder
from twothumbs.tables.aspects import NOT_MENTIONED, TAGGED, answers_in, tags_in
from twothumbs.tables.labels import canonical_label


@dataclass(frozen=True, eq=False)
class AspectSheet(FittedClassifier):
    """It has a row for every document, and nothing to learn."""

    decisions: np.ndarray
    right: np.ndarray
    """Whether all of a document's answers are."""
    unasked: list[int]

    def fit(self, inputs: np.ndarray, labels: np.ndarray, seed: int) -> Self:
        return self

    def fit_together(self, *unused: object) -> Self:
        return self

    def decide(self, inputs: np.ndarray) -> np.ndarray:
        return self.decisions[inputs]

    def answer(self, inputs: np.ndarray) -> Answers:
        return Answers(self.decide(inputs), has_scores=False)


@dataclass(frozen=True)
class AnswerColumns:
    cells: Mapping[str, Sequence[str | None]]
    """By the column's name, with None for a document that has no row."""
    place: str
    label: str | None
    aspects: Mapping[str, str]
    tags: str | None

    def called(self, key: str, *choices: str) -> list[str]:
        """The first of these columns that there is. `key` is the setting that names another."""
        by_name = {names.plain(name): cells for name, cells in self.cells.items()}
        for cells in filter(None, map(by_name.get, map(names.plain, choices))):
            return [cell or "" for cell in cells]
        raise InputError(
            f"{self.place}: has no column {listed(choices[:1])}. Choose one of "
            f"{listed(list(self.cells), 20)} with {key}."
        )

    def of_aspect(self, name: str, polarities: list[str]) -> list[str]:
        if name not in self.aspects and self.tags and polarities == [TAGGED]:
            lists = (map(canonical_label, tags_in(each)) for each in self.called("tags", self.tags))
            return [TAGGED if canonical_label(name) in tags else NOT_MENTIONED for tags in lists]
        choices = (
            [self.aspects[name]] if name in self.aspects else [marks.PREDICTED_OF + name, name]
        )
        return answers_in(self.called(f'aspects = {{ "{name}" = "COLUMN" }}', *choices))


def read_aspect_sheet(
    columns: AnswerColumns, corpus: Corpus, mapping: Mapping[str, str]
) -> AspectSheet:
    questions = corpus.questions
    if strays := [name for name in columns.aspects if name not in questions.aspects]:
        raise InputError(f"aspects: {listed(strays)} is not among {listed([*questions.aspects])}.")

    def found(said: list[str], classes: list[str]) -> np.ndarray:
        return np.array(class_finder(classes, mapping).each(said))

    answers = {
        name: found(columns.of_aspect(name, polarities), [NOT_MENTIONED, *polarities])
        for name, polarities in questions.aspects.items()
    }
    said = columns.called("column", columns.label or marks.PREDICTED) if questions.classes else []
    decisions = decisions_on(questions, found(said, questions.classes), answers)
    chosen = np.transpose([winners(decisions[:, each.columns]) for each in questions.each])
    truth = questions.numbers(corpus.labels, corpus.aspects)
    return AspectSheet(
        decisions,
        ((truth == chosen) | (truth == UNKNOWN)).all(axis=1),
        [row for row, cell in enumerate(next(iter(columns.cells.values()))) if cell is None],
    )


def class_finder(classes: Sequence[str], mapping: Mapping[str, str]) -> ClassFinder:
    """For one question. The `mapping` may also name the classes of others."""
    meant = set(map(canonical_label, classes))
    return ClassFinder(classes, {a: b for a, b in mapping.items() if canonical_label(b) in meant})


def decisions_on(
    questions: Questions, labels: np.ndarray, aspects: Mapping[str, np.ndarray]
) -> np.ndarray:
    """An aspect's answers are 0 for no mention, and then number its polarities."""

    def chosen(query: Query) -> np.ndarray:
        if query.about == "label":
            return labels
        own = aspects[query.aspect]
        # An aspect that was missed has no polarity, which counts as wrong.
        return own.clip(max=1) if query.about == "mention" else (own - 1).clip(min=NO_CLASS)

    return np.hstack([decisions_from(chosen(each), len(each.classes)) for each in questions.each])
