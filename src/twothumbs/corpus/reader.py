"""Read a corpus from whatever holds it.

Each kind of source is first read whole into a `Corpus` in which a label or a text may be empty.
What happens to those entries is decided here, once for all kinds.
"""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any

from twothumbs import limits
from twothumbs.corpus import datasets
from twothumbs.corpus.corpus import Corpus, Documents
from twothumbs.corpus.folders.class_files import class_of_file
from twothumbs.corpus.folders.documents import read_folder
from twothumbs.corpus.folders.members import has_members, reading
from twothumbs.corpus.formats.decoding import check_document_size
from twothumbs.corpus.formats.detection import Table, read_table, table_in_memory
from twothumbs.corpus.labels import MISSING, UNLABELLED, merge_spellings
from twothumbs.corpus.rows import labelled_rows, unlabelled_rows
from twothumbs.corpus.settings import CorpusSettings
from twothumbs.errors import InputError
from twothumbs.progress import Progress, silent
from twothumbs.settings import validated
from twothumbs.wording import counted, listed

_NO_LABEL = MISSING | UNLABELLED
_FOR_ANY_SOURCE = {"path", "pretokenized", "encoding"}


def read_corpus(
    source: Any, labels: Iterable[Any] | None = None, *, progress: Progress = silent, **options: Any
) -> Corpus:
    """Read labelled documents from a path, a named data set, a DataFrame, or texts with `labels`.

    The options are the keys of a study file's [corpus] table, such as `text_column`.

    >>> read_corpus(["A delight.", "A chore."], ["pos", "neg"]).ids
    ['1', '2']
    """
    if isinstance(source, str | os.PathLike):
        if labels is not None:
            raise InputError("`labels` goes with a list of texts. For a file, use label_column.")
        path = source if isinstance(source, str) else str(Path(source).absolute())
        return load_corpus(validated(CorpusSettings, options | {"path": path}), progress)
    table = table_in_memory(source, labels)
    settings = validated(CorpusSettings, options | {"path": "corpus"})
    entries = replace(labelled_rows(table, settings), pretokenized=bool(settings.pretokenized))
    return _sift(entries, settings.path, need_labels=True)


def load_corpus(settings: CorpusSettings, progress: Progress = silent) -> Corpus:
    """Read the corpus that a study names."""
    return _sift(_read(settings, progress, with_labels=True), settings.path, need_labels=True)


def inspect_corpus(settings: CorpusSettings, progress: Progress = silent) -> Corpus:
    """As `load_corpus`, but if no document has a label, each is kept under the empty label."""
    return _sift(_read(settings, progress, with_labels=True), settings.path, need_labels=False)


def read_documents(settings: CorpusSettings, progress: Progress = silent) -> Documents:
    """Read every text in order, be it labelled, unlabelled or empty."""
    entries = _read(settings, progress, with_labels=False)
    _check_texts(entries, settings.path)
    return Documents(entries.ids, entries.texts, entries.notes, entries.pretokenized)


def _read(settings: CorpusSettings, progress: Progress, *, with_labels: bool) -> Corpus:
    path = datasets.locate(settings.path, progress)
    with reading(path):
        named = datasets.recognise(settings.path, path)
        if has_members(path):
            found = read_folder(path, settings, progress)
        else:
            progress(f"Reading {path.name}", 0)
            found = read_table(path, settings.encoding, settings.column_names)
        progress(f"Reading {path.name}", 1)

    if isinstance(found, Table):
        entries = (labelled_rows if with_labels else unlabelled_rows)(found, settings)
        if with_labels and not any(entries.labels) and (label := class_of_file(path.name)):
            note = f'All lines are "{label}". To read every class, name the folder of their files.'
            entries = replace(entries, labels=[label] * len(entries), notes=[*found.notes, note])
    else:
        entries = found
        if misplaced := sorted(settings.model_dump(exclude_none=True).keys() - _FOR_ANY_SOURCE):
            raise InputError(
                f"{settings.path}: is not a table, so {listed(misplaced)} cannot apply. "
                "Leave that out."
            )
        if with_labels and not any(entries.labels):
            note = "No labels: put each class's files in a folder of its own, such as pos and neg."
            entries = replace(entries, notes=[*entries.notes, note])
        elif with_labels and entries.ratings:
            note = "Took ratings from the file names (id_rating)."
            entries = replace(entries, notes=[*entries.notes, note])

    pretokenized = settings.pretokenized
    if pretokenized is None:
        pretokenized = entries.pretokenized or path.suffix == ".tag"
        pretokenized |= bool(named and named.pretokenized)
    return replace(
        entries,
        pretokenized=pretokenized,
        tags=entries.tags if pretokenized else None,
        name=settings.path if settings.path in datasets.NAMES else path.resolve().name,
        citation=named.citation if named else datasets.citation_for(entries.ids),
        model_written=datasets.is_sample(path),
    )


def _check_texts(entries: Corpus, place: str) -> None:
    if not entries.ids:
        raise InputError(
            f"{place}: holds no documents. Give a table with a row for each, or a folder of .txt "
            f"files for each class. {' '.join(entries.notes)}".rstrip()
        )
    for name, text in zip(entries.ids, entries.texts, strict=True):
        if 4 * len(text) > limits.MAX_DOCUMENT_BYTES:
            check_document_size(len(text.encode(errors="replace")), f"{place}, document {name}")


def _sift(entries: Corpus, place: str, *, need_labels: bool) -> Corpus:
    """Set the empty and the unlabelled entries aside, and spell each label one way."""
    _check_texts(entries, place)
    rows = [row for row, text in enumerate(entries.texts) if text and not text.isspace()]
    if not rows:
        raise InputError(f"{place}: every text is empty. Check the file, or --text-column.")
    blank = {label for label in set(entries.labels) if label.strip().casefold() in _NO_LABEL}
    labelled = [row for row in rows if entries.labels[row] not in blank]
    notes = list(entries.notes)
    if empty := len(entries) - len(rows):
        notes.append(f"Left out {counted(empty, 'document')} with no text.")
    if not labelled:
        if need_labels:
            advice = [note for note in entries.notes if note.startswith("No labels")]
            raise InputError(f"{place}: {advice[0] if advice else 'no document has a label.'}")
        return replace(entries.select(rows), labels=[""] * len(rows), notes=notes, empty=empty)

    unlabelled = [entries.texts[row] for row in rows if entries.labels[row] in blank]
    if unlabelled:
        notes.append(f"Set aside {counted(len(unlabelled), 'document')} with no label.")
    corpus = entries.select(labelled)
    labels, merged = merge_spellings(corpus.labels)
    if (classes := len(set(labels))) > limits.MAX_CLASSES:
        raise InputError(
            f"{place}: has {classes:,} different labels, and the limit is {limits.MAX_CLASSES}. "
            "Check --label-column, or merge the rarer classes."
        )
    return replace(
        corpus,
        labels=labels,
        folds=_renumber(corpus, place),
        unlabelled=unlabelled,
        notes=notes + merged,
        empty=empty,
    )


def _renumber(corpus: Corpus, place: str) -> list[int] | None:
    """The folds from 0 with no gaps, once every document is seen to have its fold or split."""
    for kind, values, lacking in ("fold", corpus.folds, -1), ("split", corpus.splits, ""):
        if values and lacking in values:
            name = corpus.ids[list(values).index(lacking)]
            raise InputError(f"{place}: document {name} has no {kind}, but others do. Give it one.")
    numbers = {fold: number for number, fold in enumerate(sorted(set(corpus.folds or ())))}
    return corpus.folds and [numbers[fold] for fold in corpus.folds]
