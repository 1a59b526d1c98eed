"""Folders with a file for each document, and the class and part that each folder stands for."""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from itertools import compress, takewhile, zip_longest
from pathlib import Path
from posixpath import join
from typing import NamedTuple

from twothumbs.core.limits import too_long
from twothumbs.core.wording import counted, listed
from twothumbs.corpus.corpus import Corpus
from twothumbs.tables.decoding import Decoder
from twothumbs.tables.formats.plain import is_tagged, parse_tagged
from twothumbs.tables.labels import POLARITIES, UNLABELLED, canonical_label
from twothumbs.tables.names import PARTS, natural

Files = dict[str, dict[str, Callable[[], bytes] | None]]
"""By folder and name: what gives a text file's bytes, or None if it is too long for a document."""
_EXTENSION = re.compile(r"\.[a-z]+$", re.IGNORECASE)
_RATED = re.compile(r".*/\d+_([1-9]|10)")


class Folder(NamedTuple):
    """A folder of documents. A label or split that it lacks is empty."""

    prefix: str
    label: str
    split: str
    within_class: bool
    """Whether it lies inside its class's folder, and is not that folder itself."""

    @property
    def order(self) -> tuple[bool, bool, str, str]:
        label = canonical_label(self.label)
        return self.split == "test", not self.label, label, natural(self.prefix)


def place_folders(folders: Collection[str], *, archived: bool) -> dict[str, Folder]:
    """Place the folders that hold documents. Files in the others lie beside the class folders.

    >>> place_folders(["set", "set/pos", "set/neg"], archived=True)["set/pos"]
    Folder(prefix='pos/', label='pos', split='', within_class=False)
    """
    paths = {folder: tuple(filter(None, folder.split("/"))) for folder in folders}
    parents = {path[:end] for path in paths.values() for end in range(len(path))}
    leaves = [path for path in paths.values() if path not in parents]
    shared = takewhile(lambda parts: len(set(parts)) == 1, zip(*leaves, strict=False))
    root = tuple(parts[0] for parts in shared)
    if len(leaves) == 1 and len(root) > (1 if archived else 0):
        root = root[:-1]  # A lone folder is a class, unless it is just the archive's wrapper.
    named = {PARTS.get(part.casefold()) for leaf in leaves for part in leaf[len(root) :]}
    nested = any(leaf[len(root)].casefold() in PARTS for leaf in leaves if leaf[len(root) + 1 :])
    splits = PARTS if nested or ("test" in named and named & {"train", "dev"}) else {}

    def names(path: tuple[str, ...]) -> list[str]:
        return [part for part in path[len(root) :] if part.casefold() not in splits]

    level = _class_level([names(leaf) for leaf in leaves])
    places = {}
    for folder, path in paths.items():
        inner = path[len(root) :]
        label, *below = names(path)[level:] or [""]
        split = next((splits[part.casefold()] for part in inner if part.casefold() in splits), "")
        if label or path not in parents:
            label = "" if label.casefold() in UNLABELLED else label
            places[folder] = Folder(
                "".join(f"{part}/" for part in inner), label, split, bool(below)
            )
    return places


def _class_level(leaves: list[list[str]]) -> int:
    """Which of the nested folders are the classes: those like pos and neg, or else the outermost.

    >>> _class_level([["books", "pos"], ["books", "neg"], ["dvd", "pos"]])
    1
    """
    for level, names in enumerate(zip_longest(*leaves, fillvalue="")):
        if len(set(map(canonical_label, names)) & POLARITIES.keys()) > 1:
            return level
    return 0


@dataclass(frozen=True, eq=False)
class DocumentFiles:
    path: Path
    folders: Files
    places: dict[str, Folder]


class Document(NamedTuple):
    id: str
    text: str
    place: Folder
    is_tokenised: bool
    tags: str | None


def each_document(found: DocumentFiles, decoder: Decoder) -> Iterator[Document]:
    """It takes each one's file out of `found`, and leaves those that give way to another."""
    for folder, place in sorted(found.places.items(), key=lambda item: item[1].order):
        names = _name_documents(files := found.folders[folder])
        for stem, name in sorted(names.items(), key=lambda item: natural(item[0])):
            where = f"{found.path}/{join(folder, name)}"
            if (data := files.pop(name)) is None:
                raise too_long(where)
            text, tokenised = decoder.decode(data(), where), is_tagged(name)
            text, tags = parse_tagged(text) if tokenised else (text, None)
            yield Document(place.prefix + stem, text, place, tokenised, tags)


def read_files(found: DocumentFiles, decoder: Decoder) -> Corpus:
    documents, places = list(each_document(found, decoder)), found.places
    ids, texts = [each.id for each in documents], [each.text for each in documents]
    labels, splits = [d.place.label for d in documents], [d.place.split for d in documents]
    tags = [each.tags for each in documents if each.is_tokenised]
    doubled = sum(len(found.folders[folder]) for folder in places)
    notes = []
    tokenized = len(tags) == len(ids)
    tagged = [its_tags for its_tags in tags if its_tags is not None]
    if doubled:
        notes.append(f"Used the .tag file of {counted(doubled, 'document')} also there as .txt.")
    if tags and not tokenized:
        notes.append(f"Only {len(tags):,} of {len(ids):,} files are .tag, so all are raw text.")
    elif any(tagged) and len(tagged) < len(tags):
        notes.append(f"Ignored the tags: some are missing in {len(tags) - len(tagged):,} files.")
    if inner := sorted(place.prefix for place in places.values() if place.within_class):
        notes.append(
            f"Took the outer folders as classes, not those inside: {listed(inner, 3)}. "
            "If the inner ones are the classes, call them pos and neg, or move them outside."
        )
    ratings, all_tags = _ratings_in_names(ids, labels), tagged if len(tagged) == len(ids) else None
    return Corpus(
        ids, texts, labels, tokenized, all_tags, splits=splits, ratings=ratings, notes=notes
    )


def _name_documents(files: Collection[str]) -> dict[str, str]:
    """Each document's file by its id. A .txt file gives way to its .tag."""
    names: dict[str, str] = {}
    for name in sorted(files, key=lambda name: (not is_tagged(name), name)):
        first = names.setdefault(_EXTENSION.sub("", name), name)
        if first != name and (first[-4:] + name[-4:]).lower() != ".tag.txt":
            names[name] = name
    return names


def _ratings_in_names(ids: list[str], labels: list[str]) -> list[float | None] | None:
    found = [_RATED.fullmatch(name) for name in ids]
    rated = any(labels) and all(compress(found, labels))
    return [float(match[1]) if match else None for match in found] if rated else None
