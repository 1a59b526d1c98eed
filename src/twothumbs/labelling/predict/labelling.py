"""Add a model's answers to a sheet's rows, with what to review and what to check."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from twothumbs.core.errors import InputError
from twothumbs.core.wording import command_line, counted
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.labelling.predict.promise import NoPromise, Promise, make_promise
from twothumbs.labelling.predict.reviews import Batch, Reviews, open_reviews
from twothumbs.labelling.predict.sampling import Sample, sample_of
from twothumbs.systems.model.model import Classified, Model
from twothumbs.tables import added_columns as marks
from twothumbs.tables.aspects import NOT_MENTIONED, NOT_YET
from twothumbs.tables.options import CorpusSettings
from twothumbs.tables.table import Column, NoDocument, Row, as_text

_NUMBER, _TRUTH, _TEXT = "DOUBLE", "BOOLEAN", "VARCHAR"

_Added = Iterator[tuple[str, str, list[Any]]]
"""The name, type and cells of each of some columns."""


def start_labelling(
    model: Model,
    settings: CorpusSettings,
    *,
    keep_columns: bool = False,
    target_accuracy: float | None = None,
    sample: int | None = None,
    seed: int = 0,
    check_length: Callable[[int], None] | None = None,
) -> "Labelling":
    """Do all that needs a sight of every row. `check_length` may refuse their number."""
    if target_accuracy is not None and not 0 < target_accuracy <= 1:
        raise InputError(
            f"--target-accuracy {target_accuracy:g}: give a share, such as 0.95 for 95%."
        )
    # Nobody can check a row without its text, or group it without its other columns.
    whole = keep_columns or sample is not None
    reviews = open_reviews(settings, model.joined_columns, whole)
    if (check_length or sample or target_accuracy) and isinstance(reviews.batches, Iterator):
        reviews = replace(reviews, batches=list(reviews.batches))
    if check_length:
        check_length(sum(len(batch.rows) for batch in reviews.batches))
    promise = (
        make_promise(model.for_the_label, target_accuracy, reviews) if target_accuracy else None
    )
    drawn = sample_of(reviews, sample, seed) if sample else None
    return Labelling(model, reviews, whole, promise, drawn)


@dataclass(eq=False)
class Labelling:
    model: Model
    reviews: Reviews
    whole_sheet: bool
    """Whether the user's columns come back, and not only ids."""
    promise: Promise | NoPromise | None
    sample: Sample | None
    counts: Counter[str] = field(default_factory=Counter)
    """Of the rows so far: "texts", "no text" and "no known words"."""

    @property
    def columns(self) -> list[Column]:
        choices = {marks.CHECKED: tuple(self.model.classes)} | {
            marks.CHECKED_OF + name: (*polarities, NOT_MENTIONED)
            for name, polarities in self.model.aspects.items()
        }
        return self.reviews.columns + [
            Column(self._prefix + name, type=kind, choices=choices.get(name, ()))
            for name, kind, _ in self._added(Batch([], []))
        ]

    @property
    def notes(self) -> list[str]:
        return self.reviews.notes

    def texts_of(self, batch: Batch) -> TextBatch:
        return TextBatch(batch.texts, self.reviews.pretokenized, self.model.convention)

    def rows(self) -> Iterator[list[Row]]:
        for batch in self.reviews.batches:
            added = zip(*(cells for _, _, cells in self._added(batch)), strict=True)
            yield [
                [*row, *([None] * len(more) if isinstance(row, NoDocument) else more)]
                for row, more in zip(batch.rows, added, strict=True)
            ]

    def summary(self, out: Path | None) -> list[str]:
        """Needs the rows to have been gone through."""
        lines = []
        if self._prefix:
            lines.append(f'A name was taken, so the new columns begin with "{self._prefix}".')
        if empty := self.counts["no text"]:
            lines.append(f"Gave no label to {counted(empty, 'row')} with no text.")
        if unknown := self.counts["no known words"]:
            lines.append(f"warning: {counted(unknown, 'text')} had no word that the model knows.")
        if self.promise:
            lines += self.promise.summary(self._prefix + marks.NEEDS_REVIEW)
        return [
            *lines,
            *self._about_sample(command_line(["twothumbs", "shares", str(out or "FILE")])),
        ]

    @cached_property
    def _prefix(self) -> str:
        taken = [str(c.path[0]) if c.path else c.name for c in self.reviews.columns]
        if (
            marks.ASKED in self._earlier
            and marks.PREDICTED not in self._earlier
            and not self.sample
        ):
            # A project brings checks and no guesses, so these guesses belong with those checks.
            checks = [at for at, column in enumerate(self.reviews.columns) if column.choices]
            ours = {*self._earlier.values(), *checks}
            taken = [name for at, name in enumerate(taken) if at not in ours]
        return marks.free_prefix(taken, self.model.aspects)

    @cached_property
    def _earlier(self) -> dict[str, int]:
        """The columns that the sheet has from an earlier labelling."""
        return marks.our_columns_and_checks([column.name for column in self.reviews.columns])

    def _added(self, batch: Batch) -> _Added:
        """It counts the batch's rows too."""
        texts = self.texts_of(batch)
        said, blank = self.model.classify_batches([texts]), texts.blank
        no_words = said.known_words == 0

        if self.model.classes:
            yield from self._of_label(said, blank)
        for name, answers in said.aspects.items():
            yield marks.PREDICTED_OF + name, _TEXT, _cells(answers.predicted, blank)
        if not self.whole_sheet:
            yield "no_known_words", _TRUTH, no_words.tolist()
        if self.promise:
            yield marks.NEEDS_REVIEW, _TRUTH, self.promise.needs_review(texts, said).tolist()
        if self.sample:
            yield from self._of_sample(self.sample, batch, blank)
        if self.sample or marks.IN_SAMPLE in self._earlier:
            yield from self._for_shares(said, texts)

        no_documents = sum(isinstance(row, NoDocument) for row in batch.rows)
        self.counts["texts"] += int((~blank).sum())
        self.counts["no text"] += int(blank.sum()) - no_documents
        self.counts["no known words"] += int((no_words & ~blank).sum())

    def _of_label(self, said: Classified, blank: np.ndarray) -> _Added:
        chances = [None] * len(blank) if said.probabilities is None else said.probabilities.round(6)
        yield marks.PREDICTED, _TEXT, _cells(said.predicted, blank)
        if not self.whole_sheet:
            yield "score", _NUMBER, _cells(said.scores, blank)
        yield marks.PROBABILITY, _NUMBER, _cells(chances, blank)

    def _of_sample(self, sample: Sample, batch: Batch, blank: np.ndarray) -> _Added:
        def earlier(name: str) -> list[str]:
            at = self._earlier.get(name)
            return ["" if at is None else as_text(row[at]) for row in batch.rows]

        numbers = self.counts["texts"] + np.cumsum(~blank)
        drawn, chances = np.zeros(len(blank), bool), np.zeros(len(blank))
        these = numbers[~blank] - 1
        drawn[~blank], chances[~blank] = sample.drawn[these], sample.chances[these]
        ids = list(map(sample.row_id, numbers.tolist(), earlier(marks.SAMPLE_ID)))
        yield marks.IN_SAMPLE, _TRUTH, drawn.tolist()
        checks = [marks.CHECKED_OF + name for name in self.model.aspects]
        for name in [marks.CHECKED, *checks] if self.model.classes else checks:
            cells = earlier(name)
            if name in checks and name not in self._earlier:  # It is new, so no check covers it.
                begun = map(any, zip(*map(earlier, checks), strict=True))
                cells = [NOT_YET if is_begun else "" for is_begun in begun]
            yield name, _TEXT, [check or None for check in cells]
        yield marks.SAMPLE_CHANCE, _NUMBER, _cells(chances, blank)
        yield marks.SAMPLE_ID, _TEXT, _cells(ids, blank)

    def _for_shares(self, said: Classified, texts: TextBatch) -> _Added:
        if self.model.trained_on:
            yield marks.TRAINED_ON, _TRUTH, self.model.trained_on.include(texts).tolist()
        if said.by_class is not None:
            for label, column in zip(self.model.classes, said.by_class.T, strict=True):
                yield marks.OF_CLASS + label, _NUMBER, _cells(column.round(6), texts.blank)
        for name, answers in said.aspects.items():
            if answers.chances is not None:
                for polarity, column in zip(
                    self.model.aspects[name], answers.chances.T, strict=True
                ):
                    cells = _cells(column.round(4), texts.blank)
                    yield f"{marks.CHANCE_OF}{name}_{polarity}", _NUMBER, cells

    def _about_sample(self, command: str) -> Iterator[str]:
        in_sample, checked = self._prefix + marks.IN_SAMPLE, self._prefix + marks.CHECKED
        if sample := self.sample:
            drew = f"Drew {counted(int(sample.drawn.sum()) - sample.kept, 'row')} at random"
            if sample.kept:
                drew += f", and kept the earlier sample of {sample.kept:,} with its checks"
            tasks = [f'put the right label in "{checked}"'] if self.model.classes else []
            if self.model.aspects:
                tasks.append(
                    f'fill in the aspects that it mentions, under "{checked}_", or put '
                    f'"{NOT_MENTIONED}" in one of those'
                )
            todo = ", and ".join(tasks)
            yield f'{drew}. Wherever "{in_sample}" is true, {todo}. Then run: {command}'
        elif self._earlier.keys() >= {marks.IN_SAMPLE, marks.CHECKED}:
            name = self.reviews.columns[self._earlier[marks.CHECKED]].name
            yield f'The sample and the checks in "{name}" still count. Run: {command}'


def _cells(values: Any, blank: np.ndarray) -> list[Any]:
    """Empty for a row with no text."""
    cells = np.array(values, dtype=object)
    cells[blank] = None
    return cells.tolist()
