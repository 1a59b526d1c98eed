"""A table's rows as documents."""

from dataclasses import replace

from twothumbs.corpus import names
from twothumbs.corpus.columns import Columns
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.folders.layout import SPLITS, natural
from twothumbs.corpus.formats.header import Table
from twothumbs.corpus.labels import canonical_label, merge_spellings
from twothumbs.corpus.ratings import parse_ratings
from twothumbs.corpus.settings import CorpusSettings
from twothumbs.errors import InputError
from twothumbs.wording import counted, listed


def unlabelled_rows(table: Table, settings: CorpusSettings) -> Corpus:
    """Every row's id and text."""
    if not table.rows:
        return Corpus([], [], [])
    columns = Columns(table, settings)
    corpus = _documents(columns)
    return replace(corpus, notes=corpus.notes + _choices(columns))


def labelled_rows(table: Table, settings: CorpusSettings) -> Corpus:
    """Every row, but for middling ratings. The label is empty where there is none."""
    thresholds = _thresholds(settings)
    if not table.rows:
        return Corpus([], [], [])
    columns = Columns(table, settings)
    corpus = _with_folds(_with_groups(_documents(columns), columns), columns)
    label = None if thresholds else columns.choose("label", columns.could_be_labels())
    corpus = _with_ratings(corpus, columns, needed=thresholds is not None)
    others: dict[str, list[str]] = {}
    for index in columns.free:
        name = columns.names[index]
        others[f"{name} ({index + 1})" if name in others else name] = table.column(index)
    corpus = replace(corpus, columns=others, notes=corpus.notes + _choices(columns))
    if thresholds:
        return _label_by_rating(corpus, *thresholds, settings.path)
    if label is None:
        return replace(corpus, notes=[*corpus.notes, _how_to_label(columns)])
    return replace(corpus, labels=table.column(label))


def _documents(columns: Columns) -> Corpus:
    table, place = columns.table, columns.settings.path
    text = columns.choose("text", columns.could_be_text())
    if text is None:
        raise InputError(
            f"{place}: none of the columns {listed(columns.names, most=20)} seems to hold text. "
            "Choose one with --text-column (in a study, text_column)."
        )
    notes = list(table.notes)
    ids = [str(number + 1) for number in range(len(table.rows))]
    asked = "id" in columns.chosen
    if (index := columns.choose("id", columns.called(names.ID)[:1])) is not None:
        given = [name.strip() for name in table.column(index)]
        if (fault := _fault_in_ids(given, table)) is None:
            ids = given
        elif asked:
            raise InputError(f"{place}: {fault}. Give each its own id, or leave out --id-column.")
        else:
            del columns.chosen["id"]
            notes.append(f"Numbered the documents from 1, because {fault}.")
    return Corpus(ids, table.column(text), [""] * len(ids), notes=notes)


def _fault_in_ids(ids: list[str], table: Table) -> str | None:
    seen = {""}
    for position, name in enumerate(ids):
        if name in seen:
            row = table.numbers[position] if table.numbers else position + 1
            return f"row {row} repeats the id {listed([name])}" if name else f"row {row} has no id"
        seen.add(name)
    return None


def _with_groups(corpus: Corpus, columns: Columns) -> Corpus:
    if "group" not in columns.chosen:
        return corpus
    groups, _ = merge_spellings(columns.table.column(columns.chosen["group"]))
    notes = []
    if alone := groups.count(""):
        notes.append(f"Gave each row with no group one of its own ({alone:,}).")
    groups = [group or f"(none: {name})" for group, name in zip(groups, corpus.ids, strict=True)]
    return replace(corpus, groups=groups, notes=corpus.notes + notes)


def _with_folds(corpus: Corpus, columns: Columns) -> Corpus:
    """Add the folds, with -1 for none, or the splits if the column says train and test."""
    index = columns.choose("fold", columns.called(names.FOLD)[:1])
    if index is None:
        return corpus
    cells = list(map(canonical_label, columns.table.column(index)))
    distinct = sorted(set(cells) - {""}, key=natural)
    if not distinct:
        return corpus
    if {SPLITS.get(name) for name in set(distinct) - {"unsup"}} == {"train", "test"}:
        notes = [f'Counted "{n}" as training data.' for n in distinct if n[0] in "dv"]
        splits = [SPLITS.get(cell, "") for cell in cells]
        return replace(corpus, splits=splits, notes=corpus.notes + notes)
    numbers = {name: number for number, name in enumerate(distinct)}
    notes = []
    if any(name != str(number) for name, number in numbers.items()):
        first, last = distinct[0], distinct[-1]
        notes.append(f'Folds count from 0, so "{first}" is 0 and "{last}" is {numbers[last]}.')
    folds = [numbers.get(cell, -1) for cell in cells]
    return replace(corpus, folds=folds, notes=corpus.notes + notes)


def _with_ratings(corpus: Corpus, columns: Columns, *, needed: bool) -> Corpus:
    table, place = columns.table, columns.settings.path
    needed |= "rating" in columns.chosen
    candidates = columns.could_be_ratings() if needed else columns.called(names.RATINGS)[:1]
    index = columns.choose("rating", candidates)
    if index is None:
        if needed:
            raise InputError(f"{place}: has no column of ratings. Leave out the thresholds.")
        return corpus
    try:
        numbers = table.numbers or range(1, len(corpus) + 1)
        return replace(corpus, ratings=parse_ratings(table.column(index), numbers, place))
    except InputError as error:
        if needed:
            raise
        del columns.chosen["rating"]
        cause = str(error).removeprefix(place).lstrip(",: ")
        note = f"Took no ratings from {columns.listing([index])}: {cause}"
        return replace(corpus, notes=[*corpus.notes, note])


def _thresholds(settings: CorpusSettings) -> tuple[float, float] | None:
    low, high = settings.negative_max, settings.positive_min
    if low is None and high is None:
        return None
    if low is None or high is None or low >= high:
        raise InputError(
            f"{settings.path}: ratings need two thresholds, --negative-max below --positive-min "
            "(in a study, negative_max and positive_min). For marks out of ten, try 4 and 7."
        )
    if settings.label_column is not None:
        raise InputError(
            f"{settings.path}: labels come from a column or from ratings, not both. "
            "Leave out --label-column, or the thresholds."
        )
    return low, high


def _label_by_rating(corpus: Corpus, low: float, high: float, place: str) -> Corpus:
    ratings = corpus.ratings or []
    rows = [row for row, rating in enumerate(ratings) if rating is None or not low < rating < high]
    if not rows:
        raise InputError(
            f"{place}: every rating is between {low:g} and {high:g}. Move them closer."
        )
    labels = ["" if rating is None else "neg" if rating <= low else "pos" for rating in ratings]
    between = len(corpus) - len(rows)
    note = (
        f"Labelled ratings up to {low:g} neg and from {high:g} pos, "
        f"and left out {counted(between, 'document')} in between."
    )
    notes = [*corpus.notes, note]
    return replace(corpus, labels=labels, notes=notes, between_thresholds=between).select(rows)


def _choices(columns: Columns) -> list[str]:
    if len(columns.names) == 1 and columns.table.header:
        return []
    roles = ", ".join(f"{role} in {columns.listing([i])}" for role, i in columns.chosen.items())
    return [f"Columns{'' if columns.table.header else ' (no header)'}: {roles}."]


def _how_to_label(columns: Columns) -> str:
    if "rating" in columns.chosen:
        return (
            f"No labels, but {columns.listing([columns.chosen['rating']])} holds ratings. "
            "Turn them into labels with --negative-max and --positive-min (in a study, "
            "negative_max and positive_min), or choose a column with --label-column."
        )
    if columns.free:
        return (
            f"No labels were found. Choose from {columns.listing(columns.free)} with "
            "--label-column (in a study, label_column)."
        )
    return "No labels, only texts. Add a column of labels, or give each class a file or folder."
