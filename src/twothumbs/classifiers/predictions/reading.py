"""Find what was answered for each document of a corpus, in one of its columns or in a file."""

from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from twothumbs.corpus import names
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.formats.detection import read_table
from twothumbs.corpus.labels import canonical_label
from twothumbs.corpus.settings import OneOrSeveral, as_list
from twothumbs.errors import InputError
from twothumbs.spreadsheet import original_text
from twothumbs.wording import counted, listed

_ANSWER_NAMES = {"predicted", "prediction", "pred", "ypred", "answer", "response", "output"}
_TRUTH_NAMES = {"label", "gold", "true", "ytrue"}


@dataclass(frozen=True)
class Said:
    answers: list[str]
    """One for each document, as it was written. A missing one is empty."""
    notes: list[str]


def from_column(corpus: Corpus, column: str) -> Said:
    spare = list(corpus.columns)
    if (at := _find(column, spare)) is None:
        others = f"Choose from {listed(spare, 20)}." if spare else "It has none."
        raise InputError(
            f'{corpus.name} has no column "{column}" beside those of its texts, labels, ids and '
            f"ratings. {others} If it was taken for the labels, name theirs with label_column."
        )
    return Said([cell.strip() for cell in corpus.columns[spare[at]]], [])


def from_file(
    corpus: Corpus,
    path: Path,
    column: str | None,
    encoding: str | None,
    sheet: OneOrSeveral,
    separator: str | None,
) -> Said:
    """Pair a table's rows with the documents by id."""
    wanted = ["id", *([column] if column else _ANSWER_NAMES)]
    table = read_table(path, encoding, wanted, sheets=as_list(sheet), separator=separator)
    header = table.header or []
    if not (id_columns := _called(names.ID, header)):
        raise InputError(
            f'{path}: has no column "id". Answers are paired with documents by id, and those of '
            f"{corpus.name} start {listed(corpus.ids[:3])}."
        )

    def cells(at: int) -> list[str]:
        return [original_text(cell).strip() for cell in table.column(at)]

    ids, answers = cells(id_columns[0]), _answer_column(path, header, column, id_columns[0])
    notes = [f"{path.name}: {note}" for note in [*table.notes, *_check_ids(path, ids, corpus)]]
    for truth in set(_called(_TRUTH_NAMES, header)) - {answers}:
        _check_truth(path, dict(zip(ids, cells(truth), strict=True)), corpus)
    said = dict(zip(ids, cells(answers), strict=True))
    return Said([said.get(name, "") for name in corpus.ids], notes)


def _find(name: str, header: Sequence[str]) -> int | None:
    return header.index(name) if name in header else next(iter(_called({name}, header)), None)


def _called(known: Collection[str], header: Sequence[str]) -> list[int]:
    plain = set(map(names.plain, known))
    return [at for at, name in enumerate(header) if names.plain(name) in plain]


def _answer_column(path: Path, header: list[str], column: str | None, ids: int) -> int:
    if column is not None:
        found = [] if (at := _find(column, header)) is None else [at]
    else:
        texts = _called(names.TEXT, header)
        others = [at for at, name in enumerate(header) if name and at not in (ids, *texts)]
        found = _called(_ANSWER_NAMES, header) or others
    if len(found) != 1:
        cause = f'has no column "{column}"' if column else "its column of answers is not obvious"
        raise InputError(f"{path}: {cause}. Set `column` to one of {listed(header, 20)}.")
    return found[0]


def _check_ids(path: Path, ids: list[str], corpus: Corpus) -> list[str]:
    """Refuse ids that cannot be paired. Those of rows that reading left out get a note."""
    if repeated := [name for name, count in Counter(ids).items() if count > 1]:
        raise InputError(f"{path}: repeats the ids {listed(repeated)}. Give each document one row.")
    known, given = set(corpus.ids), set(ids)
    unknown = [name for name in ids if name not in known]
    absent = [name for name in corpus.ids if name not in given]
    left_out = corpus.empty + len(corpus.unlabelled) + corpus.between_thresholds
    if len(unknown) > left_out or (unknown and absent):
        instead = f" It has no row for {listed(absent, 3)}." if absent else ""
        raise InputError(
            f"{path}: has {counted(len(unknown), 'id')} that {corpus.name} lacks: "
            f"{listed(unknown, 3)}.{instead} Use the corpus's own ids. A table with no id column "
            "has its rows numbered from 1."
        )
    if not unknown:
        return []
    return [f"Passed over {counted(len(unknown), 'answer')} for rows that the corpus leaves out."]


def _check_truth(path: Path, labels: dict[str, str], corpus: Corpus) -> None:
    """If the file repeats the true labels, they show whether its ids mean the same documents."""
    classes = set(map(canonical_label, corpus.classes))
    theirs = {name: canonical_label(label) for name, label in labels.items()}
    clashes = [
        name
        for name, label in zip(corpus.ids, corpus.labels, strict=True)
        if theirs.get(name) in classes and theirs[name] != canonical_label(label)
    ]
    if clashes:
        raise InputError(
            f"{path}: its true labels differ from those of {corpus.name} for "
            f"{counted(len(clashes), 'id')}: {listed(clashes, 3)}. Check that the ids mean the "
            "same documents."
        )
