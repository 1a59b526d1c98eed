"""Read a folder or an archive: a file for each document, a file for each class, or one table."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePosixPath
from typing import IO

from twothumbs import limits
from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.decoding import Decoder, check_document_size
from twothumbs.corpus.labels import POLARITIES, UNLABELLED
from twothumbs.corpus.layout import SPLITS, Place, natural, place_folders, train_and_test
from twothumbs.corpus.members import members
from twothumbs.corpus.settings import CorpusSettings
from twothumbs.corpus.tables import TABLE_NAME, Table, parse_table
from twothumbs.corpus.tagged import parse_tagged
from twothumbs.corpus.wording import counted, listed
from twothumbs.errors import InputError
from twothumbs.progress import Progress

_DOCUMENT = re.compile(r"(^[^.]*|\.(txt|tag|text|md|html?|pos|neg|neu|\d+))$", re.IGNORECASE)
_EXTENSION = re.compile(r"\.[a-z]+$", re.IGNORECASE)
_ABOUT = re.compile(r"(^|\.)(read_?me|licen[cs]e|copying)(\.|$)", re.IGNORECASE)
_VALIDATION = re.compile(r"(^|/)(dev|val|valid|validation)/", re.IGNORECASE)
_RATED = re.compile(r".*/\d+_([1-9]|10)")


@dataclass
class _Contents:
    texts: dict[str, dict[str, bytes | int]] = field(default_factory=lambda: defaultdict(dict))
    """By folder and name: a text file's bytes, or its size if it is too long for a document."""
    tables: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)


def read_folder(path: Path, settings: CorpusSettings, progress: Progress) -> Corpus | Table:
    """Every document, with an empty label where it has none; or the one table that is there."""
    contents = _collect(path, progress)
    places = place_folders(contents.texts, archived=not path.is_dir()) if contents.texts else {}
    texts = {_join(folder, name) for folder in places for name in contents.texts[folder]}
    beside = [_join(f, name) for f in contents.texts.keys() - places for name in contents.texts[f]]
    others = contents.skipped + beside
    decoder = Decoder(settings.encoding)
    found: Corpus | Table

    if class_files := _class_files(texts):
        found = _read_class_files(path, class_files, decoder)
        others += [*contents.tables, *(texts - class_files.keys())]
    elif lone := _lone_table(path, texts, contents.tables, places):
        for _, file in _open(path, [lone]):
            found = parse_table(file, f"{path}/{lone}", settings.encoding, settings.column_names)
        found = replace(found, notes=[f'Read the table "{_base(lone)}".', *found.notes])
        others += texts - {lone}
    else:
        found = _read_documents(path, contents, places, decoder)
        others += contents.tables

    notes = found.notes + decoder.notes
    if others:
        names = listed(sorted(map(_base, others)), most=4)
        notes.append(f"Skipped {counted(len(others), 'file')} holding no document: {names}.")
    return replace(found, notes=notes)


def class_of_file(name: str) -> str | None:
    """The class of a file that has a document on each line.

    >>> class_of_file("films.pos"), class_of_file("test_negative.txt"), class_of_file("a.txt")
    ('pos', 'negative', None)
    """
    match = re.search(r"(?:^|[/._ -])([a-z]+)(?:\.txt)?$", name, re.IGNORECASE)
    return match[1] if match and match[1].casefold() in {*POLARITIES, *UNLABELLED} else None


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
            contents.texts[folder][name] = member.size
        else:
            with member.open() as file:
                contents.texts[folder][name] = file.read()
    return contents


def _open(path: Path, names: Collection[str]) -> Iterator[tuple[str, IO[bytes]]]:
    waiting = set(names)
    for member in members(path):
        if member.open and member.name in waiting:
            waiting.remove(member.name)
            with member.open() as file:
                yield member.name, file


def _class_files(names: Collection[str]) -> dict[str, str]:
    """The files that are whole classes. Many files named `12_pos.txt` are single documents."""
    if len(names) > 20:
        return {}
    found = {name: label for name in names if (label := class_of_file(name))}
    roles = {(_split_of(name), label.casefold()) for name, label in found.items()}
    several = len({label for _, label in roles}) > 1
    return found if several and len(roles) == len(found) else {}


def _split_of(name: str) -> str:
    words = re.split(r"[^a-z]+", "/".join(name.casefold().split("/")[-2:]))
    return next((word for word in reversed(words) if word in SPLITS), "")


def _read_class_files(path: Path, classes: dict[str, str], decoder: Decoder) -> Corpus:
    lines = {
        name: [line.rstrip("\r\n") for line in decoder.lines(file, f"{path}/{name}")]
        for name, file in _open(path, classes)
    }
    ids, texts, labels, splits = [], [], [], []
    for name in sorted(classes, key=lambda n: (SPLITS.get(_split_of(n)) == "test", natural(n))):
        split, count = _split_of(name), len(lines[name])
        ids += [_join(split, f"{classes[name]}/{line + 1}") for line in range(count)]
        texts += lines[name]
        labels += [classes[name]] * count
        splits += [SPLITS.get(split, "")] * count
    note = f"Read {listed(sorted(map(_base, classes)))} as classes, with a document on each line."
    return Corpus(ids, texts, labels, splits=train_and_test(splits), notes=[note])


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
            where, data = f"{path}/{_join(folder, name)}", files.pop(name)
            check_document_size(data if isinstance(data, int) else 0, where)
            assert isinstance(data, bytes)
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
    ratings = _ratings_in_names(ids, labels)
    if ratings:
        notes.append("Took ratings from the file names (id_rating).")
    if any(place.split and _VALIDATION.search(place.prefix) for place in places.values()):
        notes.append("Counted the validation folder as training data.")
    return Corpus(
        ids,
        texts,
        labels,
        pretokenized=tokenized,
        tags=tagged if len(tagged) == len(ids) else None,
        splits=train_and_test(splits),
        ratings=ratings,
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


def _join(folder: str, name: str) -> str:
    return f"{folder}/{name}" if folder else name


def _base(name: str) -> str:
    return PurePosixPath(name).name
