"""What a project gives: reviews for `shares`, a labelled sheet, and a model to keep."""

from dataclasses import replace
from itertools import groupby
from pathlib import Path

import numpy as np

from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.labelling.learning.learned import Learned
from twothumbs.labelling.learning.learner import Pool
from twothumbs.labelling.shares.checked import CheckedReviews
from twothumbs.labelling.shares.sheets import LabelledSheet
from twothumbs.labelling.shares.tallies import accuracy_of
from twothumbs.project.store import Store
from twothumbs.project.table import ProjectTable
from twothumbs.systems.model.card import Card
from twothumbs.systems.model.likeness import WordSets
from twothumbs.systems.model.model import Model
from twothumbs.systems.model.track_record import TrackRecord
from twothumbs.systems.model.training_texts import TrainingTexts
from twothumbs.tables import added_columns as marks
from twothumbs.tables.aspects import NOT_MENTIONED
from twothumbs.tables.options import CorpusSettings
from twothumbs.tables.table import Table
from twothumbs.version import __version__


def checked_reviews(store: Store, learned: Learned, notes: list[str]) -> CheckedReviews:
    """Each export is a sheet, since each may spell its dates in its own way."""
    project, has_text = ProjectTable.of(store, learned.standing), learned.standing.has_text
    settings, sheets = project.settings(CorpusSettings(path=str(store.path))), []
    settings = settings.model_copy(update={"label_column": None, "aspect_column": None})
    for _, group in groupby(project.rows(), lambda pair: pair[0].source.number):
        numbers, rows = zip(*((review.number + 1, row) for review, row in group), strict=True)
        sheets.append(LabelledSheet(settings, Table.of(project.names, list(rows), (), numbers)))
    rows_kept, aspects = np.flatnonzero(has_text), learned.of_aspects
    return CheckedReviews(
        sheets, rows_kept, **vars(learned.overall), notes=notes, of_project=True, aspects=aspects
    )


def labelled_table(store: Store, learned: Learned) -> Table:
    """It is a checked sheet, which gives the project's shares."""
    standing, chances = learned.standing, learned.label.chances.round(6)

    def cells(values: np.ndarray) -> list[object]:
        return np.where(standing.has_text, values.astype(object), None).tolist()  # type: ignore[call-overload]

    guesses = {
        marks.PREDICTED: cells(np.array(standing.names)[learned.predicted]),
        marks.PROBABILITY: cells(chances[np.arange(len(chances)), learned.predicted]),
        **{marks.OF_CLASS + name: cells(chances[:, at]) for at, name in enumerate(standing.names)},
    }
    answers = np.array([*standing.polarities, NOT_MENTIONED])
    for name, its in learned.aspects.items():
        guesses[marks.PREDICTED_OF + name] = cells(answers[its.predicted])
    for name, its in learned.aspects.items():
        for polarity, column in zip(standing.polarities, its.chances.round(4).T, strict=False):
            guesses[f"{marks.CHANCE_OF}{name}_{polarity}"] = cells(column)
    if learned.seen_by_start.any():
        guesses[marks.TRAINED_ON] = cells(learned.seen_by_start)
    return ProjectTable.of(store, standing).table(guesses)


def model_of(store: Store, pool: Pool, learned: Learned) -> Model:
    model, taught_by = learned.model(pool.convention), np.flatnonzero(learned.standing.answered)
    batch = TextBatch([pool.texts[row] for row in taught_by], False, pool.convention)
    digests = TrainingTexts.of(learned.digests[taught_by], batch).digests
    if earlier := pool.saved and pool.saved.trained_on:
        digests = np.concatenate([digests, learned.digests[learned.seen_by_start], earlier.digests])
    project = ProjectTable.of(store, learned.standing)
    text_names = [project.names[at] for at in project.text_columns]
    words = WordSets.of_sample(pool.texts, False, pool.convention)
    model = replace(
        model,
        trained_on=TrainingTexts(digests),
        joined_columns=text_names if text_names[1:] else [],
        training_words=words.with_rare_words_shuffled(),
    )
    return _with_its_record(model, store.path, learned)


def _with_its_record(model: Model, path: Path, learned: Learned) -> Model:
    """How it did on the random answers, if there are any. Each was judged by a fit without it."""
    standing, sample = learned.standing, learned.overall.sample
    predicted = learned.overall.predicted
    if not (accuracy := accuracy_of(sample, predicted)):
        return model
    judged = np.flatnonzero(sample.checked & ~np.isnan(sample.guesses[:, 0]))
    right = (sample.truth == predicted)[judged]
    counts = np.bincount(standing.labels[learned.label.rows], minlength=len(model.classes))
    card = Card(
        system="project",
        settings={},
        corpus=path.name,
        fingerprint=f"{standing.changes} changes",
        labels=dict(zip(model.classes, counts.tolist(), strict=True)),
        correct=int(right.sum()),
        total=len(right),
        interval=accuracy.interval,
        signature=f"twothumbs {__version__}, labelling project",
        versions={"twothumbs": __version__},
        notes=[
            f"project: {note}" for each in model.members for p in each.parts for note in p.notes
        ],
    )
    record = TrackRecord.of(sample.guesses[judged, predicted[judged]], right)
    return replace(model, card=card, track_record=record)
