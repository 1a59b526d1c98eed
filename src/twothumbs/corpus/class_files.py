"""Files that are each a whole class, with a document on each line."""

import re
from collections import Counter
from collections.abc import Collection
from posixpath import basename, join

from twothumbs.core.wording import listed
from twothumbs.corpus.corpus import Corpus
from twothumbs.tables.labels import POLARITIES, UNLABELLED
from twothumbs.tables.names import PARTS, natural, part_word

_LAST_WORD = re.compile(r"(?:^|[/._ -]|(?<=[a-z])(?=[A-Z][a-z]))([A-Z]?[a-z]+|[A-Z]+)(?i:\.txt)?$")
_CLASS_WORDS = {*POLARITIES, *UNLABELLED, "pros", "cons"}
_OPENING_TAG = re.compile(r"\s*<(\w+)>")


def class_of_file(name: str) -> str | None:
    """The class of a file that has a document on each line, where its name is a usual one.

    >>> [class_of_file(each) for each in ("films.pos", "test_negative.txt", "MyPros.txt", "a.txt")]
    ['pos', 'negative', 'Pros', None]
    """
    match = _LAST_WORD.search(name)
    return match[1] if match and match[1].casefold() in _CLASS_WORDS else None


def find_class_files(names: Collection[str]) -> dict[str, str]:
    """The files that are whole classes. Many files named `12_pos.txt` are single documents."""
    found = {name: label for name in names if len(names) <= 20 and (label := class_of_file(name))}
    return found if one_file_each(found) else {}


def one_file_each(classes: dict[str, str]) -> bool:
    """Whether there are several classes, and none has two files in one part."""
    roles = {(part_word(name), label.casefold()) for name, label in classes.items() if label}
    return len(classes) == len(roles) and len({label for _, label in roles}) > 1


def class_file_documents(lines: dict[str, list[str]], classes: dict[str, str]) -> Corpus:
    ids, texts, labels, splits = [], [], [], []
    notes = [f"Read {listed(sorted(map(basename, classes)))} as classes, with a document a line."]
    for name in sorted(classes, key=lambda n: (PARTS.get(part_word(n)) == "test", natural(n))):
        split, own = part_word(name), lines[name]
        # A tag around a class's every line would give the label away.
        if tag := wrapping_tag(own):
            own = unwrapped(own, tag)
            notes.append(f"Took <{tag}> off the lines of {basename(name)}.")
        ids += [join(split, f"{classes[name]}/{line + 1}") for line in range(len(own))]
        texts += own
        labels += [classes[name]] * len(own)
        splits += [PARTS.get(split, "")] * len(own)
    return Corpus(ids, texts, labels, splits=splits, notes=notes)


def unwrapped(lines: list[str], tag: str) -> list[str]:
    return [line.strip().removeprefix(f"<{tag}>").removesuffix(f"</{tag}>") for line in lines]


def wrapping_tag(lines: list[str]) -> str | None:
    """The tag that most of the lines begin with, if there is one."""
    tags = Counter(match[1] for match in map(_OPENING_TAG.match, lines) if match)
    filled = sum(map(bool, lines))
    return next((tag for tag, count in tags.items() if 2 * count > filled), None)
