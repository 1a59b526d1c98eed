"""Read a folder or an archive: a file for each document, a file for each class, or one table."""

import re
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from pathlib import Path
from posixpath import basename, join

from twothumbs import limits
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.folders.class_files import find_class_files, read_class_files
from twothumbs.corpus.folders.layout import Place, natural, place_folders, train_and_test
from twothumbs.corpus.folders.members import members, open_members
from twothumbs.corpus.formats.decoding import Decoder, too_long
from twothumbs.corpus.formats.detection import TABLE_NAME, Table, parse_table
from twothumbs.corpus.formats.tagged import parse_tagged
from twothumbs.corpus.settings import CorpusSettings
from twothumbs.errors import InputError
from twothumbs.progress import Progress
from twothumbs.wording import counted, listed

_DOCUMENT = re.compile(r"(^[^.]*|\.(txt|tag|text|md|html?|pos|neg|neu|\d+))$", re.IGNORECASE)
_EXTENSION = re.compile(r"\.[a-z]+$", re.IGNORECASE)
_ABOUT = re.compile(r"(^|\.)(read_?me|licen[cs]e|copying)(\.|$)", re.IGNORECASE)
_VALIDATION = re.compile(r"(^|/)(dev|val|valid|validation)/", re.IGNORECASE)
_RATED = re.compile(r".*/\d+_([1-9]|10)")


@dataclass
class _Contents:
    texts: dict[str, dict[str, bytes | None]] = field(default_factory=lambda: defaultdict(dict))
    """By folder and name: a text file's bytes, or None if it is too long for a document."""
    tables: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def read_folder(path: Path, settings: CorpusSettings, progress: Progress) -> Corpus | Table:
    """Every document, with an empty label where it has none; or the one table that is there."""
    contents = _collect(path, progress)
    places = place_folders(contents.texts, archived=not path.is_dir()) if contents.texts else {}
    texts = {join(folder, name) for folder in places for name in contents.texts[folder]}
    beside = [join(f, name) for f in contents.texts.keys() - places for name in contents.texts[f]]
    others = contents.skipped + beside
    decoder = Decoder(settings.encoding)
    found: Corpus | Table

    if class_files := find_class_files(texts):
        found = read_class_files(path, class_files, decoder)
        others += [*contents.tables, *(texts - class_files.keys())]
    elif lone := _lone_table(path, texts, contents.tables, places):
        for _, file in open_members(path, [lone]):
            found = parse_table(file, f"{path}/{lone}", settings.encoding, settings.column_names)
        found = replace(found, notes=[f'Read the table "{basename(lone)}".', *found.notes])
        others += texts - {lone}
    else:
        found = _read_documents(path, contents, places, decoder)
        others += contents.tables

    notes = found.notes + decoder.notes
    if others:
        names = listed(sorted(map(basename, others)), most=4)
        notes.append(f"Skipped {counted(len(others), 'file')} holding no document: {names}.")
    return replace(found, notes=notes)


def _collect(path: Path, progress: Progress) -> _Contents:
    contents = _Contents()
    for position, member in enumerate(members(path)):
        if position % 500 == 0:
            progress(f"Reading {path.name}", min(member.done, 0.99))
        folder, _, name = member.name.rpartition("/")
        if member.open is None or _ABOUT.search(name):
            contents.skipped.append(member.name)
        elif not _DOCUMENT.search(name):
            (contents.tables if TABLE_NAME.search(name) else contents.skipped).append(member.name)
        elif member.size > limits.MAX_DOCUMENT_BYTES:
            contents.texts[folder][name] = None
        else:
            with member.open() as file:
                contents.texts[folder][name] = file.read()
    return contents


def _lone_table(
    path: Path, texts: set[str], tables: list[str], places: dict[str, Place]
) -> str | None:
    if len(texts) > 1 or (len(places) == 1 and not tables and path.is_dir()):
        return None
    if len(tables) > 1:
        raise InputError(
            f"{path}: holds several tables, {listed(sorted(tables))}. Name one of them, unpacked."
        )
    if tables:
        return tables[0]
    # An archive of one text file is that file, compressed.
    unplaced = not any(place.label for place in places.values())
    return next((name for name in texts if unplaced and not name.endswith(".tag")), None)


def _read_documents(
    path: Path, contents: _Contents, places: dict[str, Place], decoder: Decoder
) -> Corpus:
    ids, texts, labels, splits, tags = [], [], [], [], []
    doubled = 0
    for folder, place in sorted(places.items(), key=lambda item: item[1].order):
        files = contents.texts[folder]
        names, passed_over = _name_documents(files)
        doubled += passed_over
        for stem in sorted(names, key=natural):
            name = names[stem]
            where, data = f"{path}/{join(folder, name)}", files.pop(name)
            if data is None:
                raise too_long(where)
            text = decoder.decode(data, where)
            if name.lower().endswith(".tag"):
                text, its_tags = parse_tagged(text)
                tags.append(its_tags)
            ids.append(place.prefix + stem)
            texts.append(text)
        labels += [place.label] * len(names)
        splits += [place.split] * len(names)

    notes = []
    tokenized = len(tags) == len(ids)
    tagged = [its_tags for its_tags in tags if its_tags is not None]
    if doubled:
        notes.append(f"Used the .tag file of {counted(doubled, 'document')} also there as .txt.")
    if tags and not tokenized:
        notes.append(
            f"Only {len(tags):,} of {len(ids):,} files are .tag, so all count as raw text."
        )
    elif any(tagged) and len(tagged) < len(tags):
        notes.append(f"Ignored the tags: some are missing in {len(tags) - len(tagged):,} files.")
    if inner := sorted(place.prefix for place in places.values() if place.within_class):
        notes.append(
            f"Took the outer folders as classes, not those inside: {listed(inner, 3)}. "
            "If the inner ones are the classes, call them pos and neg, or move them outside."
        )
    if any(place.split and _VALIDATION.search(place.prefix) for place in places.values()):
        notes.append("Counted the validation folder as training data.")
    return Corpus(
        ids,
        texts,
        labels,
        pretokenized=tokenized,
        tags=tagged if len(tagged) == len(ids) else None,
        splits=train_and_test(splits),
        ratings=_ratings_in_names(ids, labels),
        notes=notes,
    )


def _name_documents(files: Collection[str]) -> tuple[dict[str, str], int]:
    """Each document's file by its id, and how many .txt files gave way to a .tag."""
    names: dict[str, str] = {}
    passed_over = 0
    for name in sorted(files, key=lambda name: (not name.lower().endswith(".tag"), name)):
        stem = _EXTENSION.sub("", name)
        if stem not in names:
            names[stem] = name
        elif names[stem].lower().endswith(".tag") and name.lower().endswith(".txt"):
            passed_over += 1
        else:
            names[name] = name
    return names, passed_over


def _ratings_in_names(ids: list[str], labels: list[str]) -> list[float | None] | None:
    ratings: list[float | None] = []
    for name, label in zip(ids, labels, strict=True):
        match = _RATED.fullmatch(name)
        if label and not match:
            return None
        ratings.append(float(match[1]) if match else None)
    return ratings if any(labels) else None
