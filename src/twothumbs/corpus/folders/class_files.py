"""A file for each class, with a document on each line."""

import re
from collections.abc import Collection
from pathlib import Path
from posixpath import basename, join

from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.folders.layout import SPLITS, natural, train_and_test
from twothumbs.corpus.folders.members import open_members
from twothumbs.corpus.formats.decoding import Decoder
from twothumbs.corpus.labels import POLARITIES, UNLABELLED
from twothumbs.wording import listed


def class_of_file(name: str) -> str | None:
    """The class of a file that has a document on each line.

    >>> class_of_file("films.pos"), class_of_file("test_negative.txt"), class_of_file("a.txt")
    ('pos', 'negative', None)
    """
    match = re.search(r"(?:^|[/._ -])([a-z]+)(?:\.txt)?$", name, re.IGNORECASE)
    return match[1] if match and match[1].casefold() in {*POLARITIES, *UNLABELLED} else None


def find_class_files(names: Collection[str]) -> dict[str, str]:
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


def read_class_files(path: Path, classes: dict[str, str], decoder: Decoder) -> Corpus:
    lines = {
        name: [line.rstrip("\r\n") for line in decoder.lines(file, f"{path}/{name}")]
        for name, file in open_members(path, classes)
    }
    ids, texts, labels, splits = [], [], [], []
    for name in sorted(classes, key=lambda n: (SPLITS.get(_split_of(n)) == "test", natural(n))):
        split, count = _split_of(name), len(lines[name])
        ids += [join(split, f"{classes[name]}/{line + 1}") for line in range(count)]
        texts += lines[name]
        labels += [classes[name]] * count
        splits += [SPLITS.get(split, "")] * count
    note = f"Read {listed(sorted(map(basename, classes)))} as classes, with a document a line."
    return Corpus(ids, texts, labels, splits=train_and_test(splits), notes=[note])
