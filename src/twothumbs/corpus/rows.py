"""A table's rows as documents."""

from collections.abc import Sequence
from dataclasses import replace

from twothumbs.core.errors import InputError
from twothumbs.core.wording import counted, listed
from twothumbs.corpus.corpus import Corpus
from twothumbs.tables import names
from twothumbs.tables.added_columns import CHECKED
from twothumbs.tables.columns import Columns
from twothumbs.tables.labels import (
    canonical_label,
    merge_spellings,
    parse_ratings,
)
from twothumbs.tables.names import PARTS, natural
from twothumbs.tables.options import CorpusSettings
from twothumbs.tables.table import Table

_BY_COLUMN = "with --label-column (in a study, label_column)."
_BY_RATING = (
    "Turn them into labels with --negative-max and --positive-min (in a study, "
    "negative_max and positive_min), or choose a column with --label-column."
)


def table_documents(
    table: Table, settings: CorpusSettings, joined: Sequence[str] = (), *, with_labels: bool
) -> Corpus:
    """Every row, but for middling ratings. The label is empty where there is none."""
    thresholds = thresholds_of(settings) if with_labels else None
    if not table.rows:
        return Corpus([], [], [])
    columns, notes = Columns(table, settings, joined), list(table.notes)
    texts, ids = columns.texts(), columns.ids(notes)
    corpus = Corpus(ids, texts, [""] * len(ids), notes=notes)
    if len(columns.text()) > 1:
        corpus.joined_columns.extend(columns.names[index] for index in columns.text())
    if not with_labels:
        return replace(corpus, notes=notes + columns.describe())

    aspects, groups = columns.aspects(), _groups(columns, ids, notes)
    folds, parts = _folds(columns, notes)
    labels = None if thresholds else columns.labels(notes)
    ratings = _ratings(columns, notes, needed=bool(thresholds or settings.rating_column))
    for index in columns.unused:
        name = columns.names[index]
        unique = f"{name} ({index + 1})" if name in corpus.columns else name
        corpus.columns[unique] = table.column(index)
    notes += columns.describe()
    corpus = replace(corpus, splits=parts, folds=folds, groups=groups, ratings=ratings)
    corpus = replace(corpus, aspects=aspects, picked=columns.picked())
    if thresholds:
        return label_by_rating(corpus, *thresholds, settings.place, neutral=bool(settings.neutral))
    if labels is None:
        return corpus if aspects else replace(corpus, notes=[*notes, _how_to_label(columns)])
    _refuse_doubtful_labels(columns)
    return replace(corpus, labels=labels)


def thresholds_of(settings: CorpusSettings) -> tuple[float, float] | None:
    low, high = settings.negative_max, settings.positive_min
    if low is None and high is None and not settings.neutral:
        return None
    if low is None or high is None or low >= high:
        raise InputError(
            f"{settings.place}: ratings need two thresholds, --negative-max below --positive-min "
            "(in a study, negative_max and positive_min). For marks out of ten, try 4 and 7."
        )
    if settings.label_column is not None:
        raise InputError(f"{settings.place}: give --label-column or the thresholds, but not both.")
    return low, high


def label_by_rating(
    corpus: Corpus, low: float, high: float, place: str, *, neutral: bool = False
) -> Corpus:
    """Ratings between the thresholds are left out, unless they are to be `neutral`."""
    labels = [
        "" if rating is None else "neg" if rating <= low else "pos" if rating >= high else "neu"
        for rating in corpus.ratings or []
    ]
    ends, between = f"Labelled ratings up to {low:g} neg and from {high:g} pos", labels.count("neu")
    if neutral:
        corpus.notes.append(f"{ends}, and {counted(between, 'document')} in between neu.")
        return replace(corpus, labels=labels)
    if corpus.aspects:  # Their answers still count.
        corpus.notes.append(f"{ends}, and gave no label to {counted(between, 'document')}.")
        return replace(corpus, labels=["" if label == "neu" else label for label in labels])
    rows = [row for row, label in enumerate(labels) if label != "neu"]
    if not rows:
        raise InputError(f"{place}: every rating is between {low:g} and {high:g}. Narrow the gap.")
    corpus.notes.append(f"{ends}, and left out {counted(between, 'document')} in between.")
    middle = [text for text, label in zip(corpus.texts, labels, strict=True) if label == "neu"]
    return replace(corpus, labels=labels, middle_texts=middle).select(rows)


def _refuse_doubtful_labels(columns: Columns) -> None:
    """Beside ratings, a column such as "class" may be an airline's cabin class."""
    (index,) = columns.chosen["label"]
    name, cells = columns.names[index], columns.sample(index)
    sure = "label" in columns.asked or names.plain(name).endswith((*names.SURELY_LABEL, CHECKED))
    if "rating" in columns.chosen and not (sure or all(map(names.is_value, cells))):
        raise InputError(
            f'{columns.place}: "{name}" ({listed(list(dict.fromkeys(cells)), 3)}) could hold the '
            f"labels, but there are ratings too. {_BY_RATING}"
        )


def _groups(columns: Columns, ids: list[str], notes: list[str]) -> list[str] | None:
    if (index := columns.choose("group", [])) is None:
        return None
    groups, _ = merge_spellings(columns.table.column(index))
    if alone := groups.count(""):
        notes.append(f"Gave each row with no group one of its own ({alone:,}).")
    return [group or f"(none: {name})" for group, name in zip(groups, ids, strict=True)]


def _folds(columns: Columns, notes: list[str]) -> tuple[list[int] | None, list[str] | None]:
    """The folds, with -1 for none, and the parts if the column or the files name those."""
    parts = columns.table.parts
    index = columns.choose("fold", [] if parts else columns.called(names.FOLD)[:1])
    cells = [] if index is None else list(map(canonical_label, columns.table.column(index)))
    distinct = sorted(set(cells) - {""}, key=natural)
    named = {PARTS.get(name) for name in distinct if name != "unsup"}
    if len(named) > 1 and None not in named:
        parts = [PARTS.get(cell, "") for cell in cells]
    if not distinct or (parts and "test" in named):
        return None, parts
    numbers = {name: number for number, name in enumerate(distinct)}
    if any(name != str(number) for name, number in numbers.items()):
        first, last = distinct[0], distinct[-1]
        notes.append(f'Folds count from 0, so "{first}" is 0 and "{last}" is {numbers[last]}.')
    return [numbers.get(cell, -1) for cell in cells], parts


def _ratings(columns: Columns, notes: list[str], *, needed: bool) -> list[float | None] | None:
    candidates = columns.could_be_ratings() if needed else columns.called(names.RATINGS)[:1]
    if (index := columns.choose("rating", candidates)) is None:
        if needed:
            raise InputError(f"{columns.place}: has no column of ratings. Give --rating-column.")
        return None
    try:
        return parse_ratings(columns.table.column(index), columns.table.number)
    except InputError as error:
        if needed:
            raise InputError(f"{columns.place}, {error}") from None
        del columns.chosen["rating"]
        notes.append(f'Took no ratings from "{columns.names[index]}": {error}')
        return None


def _how_to_label(columns: Columns) -> str:
    if rated := columns.listing(columns.chosen.get("rating", ())):
        advice = f"No labels, but {rated} holds ratings. {_BY_RATING}"
    elif columns.free:
        advice = f"No labels were found. Choose from {columns.listing(columns.free)} {_BY_COLUMN}"
        if columns.could_be_ratings():
            advice += " For ratings, give --negative-max and --positive-min."
        advice += " For aspects, give --aspect-column or --tags-column."
    elif columns.guesses:
        advice = "No labels were found."
    else:
        advice = "No labels, only texts. Add a column of them, or give --separator."
    if guesses := columns.listing(columns.guesses):
        advice += f' A model\'s guesses ({guesses}) are not labels: type yours under "{CHECKED}".'
    return advice
