"""Read a corpus from whatever holds it.

Each kind of source is first read whole into a `Corpus` in which a label or a text may be empty.
What happens to those entries is decided here, once for all kinds.
"""

import os
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from twothumbs.core import limits
from twothumbs.core.errors import InputError
from twothumbs.core.files import reading
from twothumbs.core.progress import Progress, silent
from twothumbs.core.settings import validated
from twothumbs.core.wording import counted, joined, listed
from twothumbs.corpus import datasets
from twothumbs.corpus.archives import has_members
from twothumbs.corpus.class_files import class_of_file
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.folders import read_folder, read_several
from twothumbs.corpus.rows import table_documents
from twothumbs.project.file import is_project
from twothumbs.project.table import ProjectTable
from twothumbs.tables.files import TableReader, table_in_memory
from twothumbs.tables.formats.plain import is_tagged
from twothumbs.tables.labels import (
    canonical_label,
    merge_spellings,
    missing_among,
)
from twothumbs.tables.names import plain
from twothumbs.tables.options import CorpusSettings
from twothumbs.tables.table import Table

_NO_CLASS_FOLDERS = (
    "No labels: put each class's files in a folder of its own. If each file is a class, "
    "with a document a line, name the files one by one."
)


def read_corpus(
    source: Any, labels: Iterable[Any] | None = None, *, progress: Progress = silent, **options: Any
) -> Corpus:
    """Read labelled documents from a path, a named data set, a DataFrame, or texts with `labels`.

    A list of paths is read as one corpus. The options are the keys of a study file's [corpus]
    table, such as `text_column`.

    >>> read_corpus(["A delight.", "A chore."], ["pos", "neg"]).ids
    ['1', '2']
    """
    paths = _paths(source, labels)
    if paths and labels is not None:
        raise InputError("`labels` goes with a list of texts. For a file, use label_column.")
    if paths:
        return load_corpus(validated(CorpusSettings, options | {"path": paths}), progress)
    table = table_in_memory(source, labels)
    settings = validated(CorpusSettings, options | {"path": "corpus"})
    entries = table_documents(table, settings, with_labels=True)
    return _labelled(replace(entries, pretokenized=bool(settings.pretokenized)), settings.place)


def _paths(source: Any, labels: Iterable[Any] | None) -> list[str]:
    """Empty for data. Strings with no labels would make no corpus, so they may name files."""
    several = source if isinstance(source, list | tuple) else [source]
    if not all(isinstance(each, str | os.PathLike) for each in several):
        return []
    maybe_texts = several is source and all(isinstance(each, str) for each in several)
    if maybe_texts and (labels is not None or not any(map(os.path.isfile, several))):
        return []
    return [each if isinstance(each, str) else str(Path(each).absolute()) for each in several]


def load_corpus(
    settings: CorpusSettings,
    progress: Progress = silent,
    joined: Sequence[str] = (),
    aspects: Collection[str] = (),
) -> Corpus:
    """Read the corpus that a study names, or one to test a model on.

    That model was trained on the `joined` columns. Any columns called as its `aspects` are those.
    """
    return _labelled(_read(settings, progress, joined, aspects=aspects), settings.place)


def inspect_corpus(
    settings: CorpusSettings, progress: Progress = silent, joined: Sequence[str] = ()
) -> Corpus:
    """As `load_corpus`, but if no document has a label, each is kept under the empty label."""
    return _labelled(_read(settings, progress, joined), settings.place, need_labels=False)


def read_documents(
    settings: CorpusSettings,
    progress: Progress = silent,
    joined: Sequence[str] = (),
    found: Table | Corpus | None = None,
) -> Corpus:
    """Read every text in order, be it labelled, unlabelled or empty. No labels are looked for.

    `found` is what `read_source` gave, if that has been called already.
    """
    entries = _read(settings, progress, joined, with_labels=False, found=found)
    _check_texts(entries, settings.place)
    return entries


def read_source(
    settings: CorpusSettings,
    progress: Progress = silent,
    joined: Sequence[str] = (),
    known_encoding: bool = False,
) -> Table | Corpus:
    """What the paths hold, before any column has a role: one table, or else documents."""
    paths = [datasets.locate(each, progress) for each in settings.paths]
    for project in filter(is_project, paths):
        raise InputError(
            f"{project}: a project is read alone. Add other files to it with `twothumbs label`."
        )
    reader = TableReader.of(settings, [*settings.column_names, *joined], quiet=known_encoding)
    progress(f"Reading {paths[0].name}", 0)
    found: Table | Corpus
    if len(paths) > 1:
        found = read_several(paths, reader, settings.place)
    else:
        with reading(path := paths[0]):
            if has_members(path):
                found = read_folder(path, reader, progress)
            else:
                with path.open("rb") as file:
                    found = reader.read(file, str(path))
    progress(f"Reading {paths[0].name}", 1)
    found.notes[:0] = reader.decoder.notes
    return found


def _read(
    settings: CorpusSettings,
    progress: Progress,
    joined: Sequence[str],
    with_labels: bool = True,
    found: Table | Corpus | None = None,
    aspects: Collection[str] = (),
) -> Corpus:
    path, others = datasets.locate(settings.paths[0], progress), settings.paths[1:]
    with reading(path):
        named = None if others else datasets.recognise(settings.place, path)
    if found is None and not others and is_project(path):
        project = ProjectTable.at(path)
        found, settings = project.table(), project.settings(settings)
    elif found is None:
        found = read_source(settings, progress, joined, known_encoding=bool(named))
    if isinstance(found, Table):
        if not (settings.aspect_column or settings.tags_column):
            called = tuple(name for name in found.names if plain(name) in map(plain, aspects))
            settings = settings.model_copy(update={"aspect_column": called or None})
        entries = table_documents(found, settings, joined, with_labels=with_labels)
        label = class_of_file(path.name) if with_labels and not others else None
        if label and not (any(entries.labels) or entries.aspects):
            note = f'All lines are "{label}". To read every class, name each one\'s file.'
            entries = replace(entries, labels=[label] * len(entries), notes=[*found.notes, note])
    elif misplaced := listed(settings.for_tables):
        raise InputError(f"{settings.place}: is not a table, so {misplaced} cannot apply.")
    else:
        entries = found
        if with_labels and not any(entries.labels):
            entries.notes.append(_NO_CLASS_FOLDERS)
        elif with_labels and entries.ratings:
            entries.notes.append("Took ratings from the file names (id_rating).")

    name = settings.place if settings.place in datasets.NAMES else path.resolve().name
    pretokenized = settings.pretokenized
    if pretokenized is None:
        pretokenized = entries.pretokenized or is_tagged(path.name)
        pretokenized |= bool(named and named.pretokenized)
    return replace(
        entries,
        pretokenized=pretokenized,
        tags=entries.tags if pretokenized else None,
        name=f"{name} and {len(others):,} more" if others else name,
        citation=named.citation if named else datasets.citation_for(entries.ids),
        model_written=not others and datasets.is_sample(path),
    )


def _check_texts(entries: Corpus, place: str) -> None:
    if not entries.ids:
        raise InputError(
            f"{place}: holds no documents. Give a table with a row for each, or a folder of .txt "
            f"files for each class. {' '.join(entries.notes)}".rstrip()
        )
    limits.check_documents(entries.texts, place, entries.ids)


def _labelled(entries: Corpus, place: str, *, need_labels: bool = True) -> Corpus:
    """Set the empty and the unlabelled entries aside, and spell each label one way."""
    _check_texts(entries, place)
    entries = settle_parts(entries)
    rows = [row for row, text in enumerate(entries.texts) if text and not text.isspace()]
    if not rows:
        raise InputError(f"{place}: every text is empty. Check the file, or --text-column.")
    blank = missing_among(entries.labels)
    answered = [label not in blank for label in entries.labels]
    if entries.aspects:
        entries = replace(
            entries, labels=["" if each in blank else each for each in entries.labels]
        )
        answered = list(map(any, zip(entries.labels, *entries.aspects.values(), strict=True)))
    labelled = [row for row in rows if answered[row]]
    notes = entries.notes
    if empty := len(entries) - len(rows):
        notes.append(f"Left out {counted(empty, 'document')} with no text.")
    if not labelled:
        if need_labels:
            advice = [note for note in notes if note.startswith(("No labels", "Took no ratings"))]
            raise InputError(f"{place}: {' '.join(advice) or 'no document has a label.'}")
        return replace(entries.select(rows), labels=[""] * len(rows), empty=empty, aspects={})

    set_aside = [row for row in rows if not answered[row]]
    if unlabelled := entries.documents.select(set_aside):
        notes.append(f"Set aside {counted(len(unlabelled), 'document')} with no label.")
    corpus = entries if len(labelled) == len(entries) else entries.select(labelled)
    labels, merged = merge_spellings(corpus.labels)
    if (classes := len(set(labels))) > limits.MAX_CLASSES:
        raise InputError(
            f"{place}: has {classes:,} different labels, and the limit is {limits.MAX_CLASSES}. "
            "Check --label-column, or merge the rarer classes."
        )
    validation = corpus.validation if len(set(corpus.validation or ())) > 1 else None
    corpus = replace(corpus, folds=_renumber(corpus, place), validation=validation)
    return replace(corpus, labels=labels, unlabelled=unlabelled, notes=notes + merged, empty=empty)


def _renumber(corpus: Corpus, place: str) -> list[int] | None:
    """The folds from 0 with no gaps, once every document is seen to have its fold or split."""
    for kind, values, lacking in ("fold", corpus.folds, -1), ("split", corpus.splits, ""):
        if values and lacking in values:
            name = corpus.ids[list(values).index(lacking)]
            raise InputError(f"{place}: document {name} has no {kind}, but others do. Give it one.")
    numbers = {fold: number for number, fold in enumerate(sorted(set(corpus.folds or ())))}
    return corpus.folds and [numbers[fold] for fold in corpus.folds]


def settle_parts(entries: Corpus) -> Corpus:
    """Turn the parts that reading left in `splits` into train and test, and validation."""
    parts, labels, notes = entries.splits or [], entries.labels, list(entries.notes)
    sizes = Counter(parts)
    present = [part for part in ("train", "dev", "test") if sizes[part]]
    if len(present) < 2:
        return replace(entries, splits=None)
    notes.append(f"Parts: {joined(f'{sizes[part]:,} {part}' for part in present)}.")
    pairs = list(zip(parts, labels, strict=True))
    tested = {canonical_label(label) for part, label in set(pairs) if part == "test"}
    others = {canonical_label(label) for part, label in set(pairs) if part != "test"}
    if len(tested) == 1 and not tested & others and not entries.aspects:
        cause = f': "{min(tested)}" fills it and occurs nowhere else' if any(tested) else ""
        notes.append(f"The test part has no labels{cause}.")
        labels = ["" if part == "test" else label for part, label in pairs]
    splits = [part.replace("dev", "train") for part in parts] if sizes["test"] else None
    validation = [part == "dev" for part in parts] if sizes["train"] else None
    return replace(entries, labels=labels, splits=splits, validation=validation, notes=notes)
