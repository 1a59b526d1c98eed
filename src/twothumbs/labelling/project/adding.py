"""Add an export to a project: no row twice, a random turn for each, and its labels as answers."""

import unicodedata
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cache, partial
from itertools import count, groupby

import numpy as np

from twothumbs.core import limits
from twothumbs.core.errors import InputError
from twothumbs.core.wording import counted, listed
from twothumbs.labelling.project.aspects import add_aspects, polarity_of
from twothumbs.labelling.project.classes import USUAL_CLASSES, add_classes, as_answer
from twothumbs.labelling.project.exports import Export
from twothumbs.labelling.shares.draws import same_reviews
from twothumbs.labelling.shares.sheets import LabelledSheet
from twothumbs.project.store import WITHDRAWN, Answer, Asked, NewReview, Store, StoredReview
from twothumbs.tables import added_columns as marks
from twothumbs.tables import names
from twothumbs.tables.aspects import NOT_MENTIONED, NOT_YET, TAGGED, Aspects
from twothumbs.tables.dates import PERIODS, date_columns, period_starts
from twothumbs.tables.labels import IN_FULL, NO_CLASS_FITS, canonical_label, in_class_order
from twothumbs.tables.table import Table

_TELLING_WORDS = 8
"""Two people seldom write the same text of this length."""

Draw = tuple[np.ndarray, np.ndarray]


def add_export(
    store: Store,
    export: Export,
    with_labels: bool,
    mapping: Mapping[str, str],
    random: np.random.Generator,
) -> list[str]:
    """All of it is added, or none. Returns what the user should be told."""
    place, texts = export.settings.place, export.texts
    with store.together() as store:
        labels = export.labels(store.classes(), mapping) if with_labels else [""] * len(texts)
        labels = [label if text.strip() else "" for label, text in zip(labels, texts, strict=True)]
        notes = _add_classes(store, export, labels)
        taken_ids, known = _known_reviews(store, export)
        first, new = store.size(), [row for row in range(len(texts)) if row not in known]
        if first + len(new) > limits.MAX_PROJECT_REVIEWS:
            most = f"{limits.MAX_PROJECT_REVIEWS:,} reviews"
            raise InputError(f"{place}: a project holds at most {most}. Add a random part of them.")
        draw = export.draw() if with_labels else None
        if new:
            ids, keeps_ids = _ids(export, new, first, taken_ids)
            cells, places = export.cells(), _places(texts, labels, draw, random)
            reviews = [NewReview(id, *places[r], cells[r]) for id, r in zip(ids, new, strict=True)]
            store.add_reviews(export.source(keeps_ids), reviews)
        waiting = {row: each.number for row, each in known.items() if each.answer == WITHDRAWN}
        numbers = dict(zip(new, count(first))) | waiting
        # A sheet's checks may have been chosen by their difficulty, as picked reviews are.
        store.mark_asked(
            [waiting[r] for r in waiting if labels[r]], "picked" if draw else "imported"
        )
        aspects = export.aspects() if with_labels else {}
        notes += _record(store, _answers(store, labels, aspects, place), numbers, known)
    added = f"{place}: added {counted(len(new), 'review')}"
    added += f", and had {len(known):,} already." if known else "."
    return [added, *export.columns.describe(), *export.notes, *notes]


def _add_classes(store: Store, export: Export, labels: list[str]) -> list[str]:
    had, found = store.classes(), set(labels) - {"", NO_CLASS_FITS}
    if found and not had and export.is_checked_sheet:
        found |= set(export.sheet.read(marks.PREDICTED, str)) - {""}
    added = add_classes(store, [(name, "") for name in in_class_order(found)])
    if len(store.classes()) < 2:
        added += add_classes(store, [(name, "") for name in USUAL_CLASSES])
    return [f"{'Added the class' if had else 'The classes are'} {listed(added)}."] if added else []


def _answers(store: Store, labels: list[str], aspects: Aspects, place: str) -> dict[int, Answer]:
    """By row. A tag has no polarity of its own, and so takes its review's."""
    classes = store.classes()
    by_label = {label: as_answer(classes, label) for label in set(labels) - {""}}
    answers = {row: by_label[label] for row, label in enumerate(labels) if label}
    add_aspects(store, [(name, "") for name in aspects])
    numbers = {names.plain(each.name): each.number for each in store.aspects()}
    polarity = cache(partial(polarity_of, store))
    for row, said in enumerate(zip(*aspects.values(), strict=True)):
        if row in answers and any(said):
            overall = labels[row] if canonical_label(labels[row]) in IN_FULL else "neu"
            own = [polarity(overall if each == TAGGED else each or NOT_YET) for each in said]
            marked = dict(zip((numbers[names.plain(name)] for name in aspects), own, strict=True))
            answers[row] = answers[row]._replace(aspects=marked)
        elif set(said) - {"", NOT_MENTIONED}:
            raise InputError(
                f"{place}: a review has aspects and no overall label, which a project needs. Name "
                "its column with --label-column, or give --no-labels."
            )
    return answers


def _record(
    store: Store,
    answers: Mapping[int, Answer],
    numbers: Mapping[int, int],
    known: Mapping[int, StoredReview],
) -> list[str]:
    """`numbers` are those of the rows' reviews, unless they have been answered or skipped."""
    taken = differing = 0
    for row, answer in answers.items():
        if row in numbers:
            store.record(numbers[row], answer, from_file=True)
            taken += 1
        else:
            differing += known[row].answer[:2] != answer[:2]
    notes = {
        f"Took {counted(taken, 'label')} as your answers. --no-labels leaves them out.": taken,
        f"Kept your answers where the file has another label ({differing:,}).": differing,
    }
    return [note for note, holds in notes.items() if holds]


def _places(
    texts: Sequence[str], labels: Sequence[str], draw: Draw | None, random: np.random.Generator
) -> list[tuple[int, float | None, Asked | None]]:
    """Each row's stratum and turn, and how it was asked.

    Rows that came with labels are a stratum that is known in full. A checked sheet's sample gets
    the first turns, so that later random reviews add to it.
    """
    turns, labelled = random.random(len(texts)), np.array(list(map(bool, labels)))
    if draw:
        drawn, strata = draw
        chances = (np.bincount(strata, drawn) / np.bincount(strata))[strata]
        turns = np.where(drawn, turns * chances, chances + turns * (1 - chances))
        asked = np.where(drawn, "random", np.where(labelled, "picked", ""))
    else:
        strata, asked = labelled.astype(int), np.where(labelled, "imported", "")
    columns = zip(strata.tolist(), turns.tolist(), asked.tolist(), texts, strict=True)
    return [
        (stratum, turn if text.strip() else None, how or None)
        for stratum, turn, how, text in columns
    ]


def _ids(export: Export, rows: list[int], first: int, taken: set[str]) -> tuple[list[str], bool]:
    """The export's own, or else numbers. Also whether each is just as the export has it."""
    if (at := export.id_column) is None:
        own = [str(number + 1) for number in range(first, first + len(rows))]
    else:
        own = [export.table.rows[row][at].strip() for row in rows]
    ids = []
    for name in own:
        spellings = (f"{name} ({number})" if number > 1 else name for number in count(1))
        ids.append(next(each for each in spellings if each not in taken))
        taken.add(ids[-1])
    return ids, ids == own


def _known_reviews(store: Store, export: Export) -> tuple[set[str], dict[int, StoredReview]]:
    """The project's ids, and the review that it has already for some of the export's rows."""
    ids, known, texts = set[str](), dict[int, StoredReview](), set(map(_plain, export.texts))
    for source, group in groupby(store.reviews(), lambda review: review.source):
        reviews = list(group)
        ids.update(review.id for review in reviews)
        if texts.isdisjoint(_plain(review.text) for review in reviews):
            continue
        rows = [row for row in range(len(export.texts)) if row not in known]
        text_names = tuple(source.columns[at] for at in source.text_columns)
        settings = export.settings.model_validate({"path": source.name, "text_column": text_names})
        old = LabelledSheet(settings, Table.of(source.columns, [each.cells for each in reviews]))
        theirs, ours, has_ids = _identities(old, export.sheet)
        cells = [*theirs, *(ours[row] for row in rows)]
        telling = {each for each in cells if has_ids or names.word_count(each[0]) >= _TELLING_WORDS}
        draws = ["old"] * len(reviews) + ["new"] * len(rows)
        same = same_reviews(draws, [""] * len(draws), cells, telling)[len(reviews) :].tolist()
        known |= {row: reviews[at] for row, at in zip(rows, same, strict=True) if at < len(reviews)}
    return ids, known


def _identities(
    old: LabelledSheet, new: LabelledSheet
) -> tuple[list[tuple[str, ...]], list[tuple[str, ...]], bool]:
    """For each row of each, its text and then what else tells it. Also whether that is an id."""
    own = [
        {
            name: at
            for name, at in sheet.identifying_columns().items()
            if at not in sheet.text_columns
        }
        for sheet in (old, new)
    ]
    shared = sorted((own[0].keys() & own[1].keys()) - set(names.SURELY_LABEL))

    def identities(sheet: LabelledSheet, columns: dict[str, int]) -> list[tuple[str, ...]]:
        table, dated = sheet.table, date_columns(sheet.table)
        texts = [_plain(" ".join(row[at] for at in sheet.text_columns)) for row in table.rows]
        others = (_meant(table, columns[name], columns[name] in dated) for name in shared)
        return list(zip(texts, *others, strict=True))

    return identities(old, own[0]), identities(new, own[1]), bool(names.ID.intersection(shared))


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFC", text).split())


def _meant(table: Table, index: int, holds_dates: bool) -> list[str]:
    """A column's cells, without what saving the file again may change in them."""
    cells = table.column(index)
    if holds_dates:
        with suppress(InputError):  # They are then compared as they are written.
            return list(map(str, period_starts(table, index, PERIODS["day"], None, "")))
    meanings = {cell: canonical_label(cell).lstrip("0") for cell in set(cells)}
    return [meanings[cell] for cell in cells]
