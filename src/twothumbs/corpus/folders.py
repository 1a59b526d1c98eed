"""Read a folder, an archive or several files: tables, a file a class, or a file a document."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from itertools import compress, takewhile, zip_longest
from pathlib import Path
from posixpath import basename, join
from typing import NamedTuple

from twothumbs.core import limits
from twothumbs.core.errors import InputError, warn
from twothumbs.core.files import read_whole, reading
from twothumbs.core.limits import too_long
from twothumbs.core.progress import Progress
from twothumbs.core.wording import counted, listed
from twothumbs.corpus.archives import has_members, members, open_members
from twothumbs.corpus.corpus import Corpus
from twothumbs.tables.decoding import Decoder, split_lines
from twothumbs.tables.files import TableReader, is_table_name
from twothumbs.tables.formats.plain import is_tagged, parse_tagged
from twothumbs.tables.labels import POLARITIES, UNLABELLED, canonical_label
from twothumbs.tables.names import PARTS, part_word, plain
from twothumbs.tables.table import Table, stacked

_DOCUMENT = re.compile(r"(^[^.]*|\.(txt|tag|text|md|html?|pos|neg|neu|\d+))$", re.IGNORECASE)
_ABOUT = re.compile(r"(^|\.)(read_?me|licen[cs]e|copying)(\.|$)", re.IGNORECASE)
_LINES = re.compile(rf"\b(txt|{'|'.join(PARTS)})(\.(gz|bz2|xz))?$", re.IGNORECASE)
_SHARD = re.compile(r"-[0-9a-f]{16}|\d+")
_LAST_WORD = re.compile(r"(?:^|[/._ -]|(?<=[a-z])(?=[A-Z][a-z]))([A-Z]?[a-z]+|[A-Z]+)(?i:\.txt)?$")
_CLASS_WORDS = {*POLARITIES, *UNLABELLED, "pros", "cons"}
_OPENING_TAG = re.compile(r"\s*<(\w+)>")
_DIGITS = re.compile(r"[0-9]+")
Files = dict[str, dict[str, Callable[[], bytes] | None]]
"""By folder and name: what gives a text file's bytes, or None if it is too long for a document."""
Hold = Callable[[bytes], Callable[[], bytes]]
"""Keeps a file's bytes until they are wanted, since an archive can be read in one order only."""
_EXTENSION = re.compile(r"\.[a-z]+$", re.IGNORECASE)
_RATED = re.compile(r".*/\d+_([1-9]|10)")


@dataclass(frozen=True, eq=False)
class Contents:
    """What a folder or an archive holds. Class files come before tables, and those before files."""

    path: Path
    class_files: dict[str, str]
    """Each one's class."""
    tables: list[str]
    are_parts: bool
    folders: Files
    places: dict[str, "Folder"]
    notes: list[str]


def survey(path: Path, progress: Progress, hold: Hold = lambda data: lambda: data) -> Contents:
    folders, readable, others = _collect(path, progress, hold)
    places = place_folders(folders, archived=not path.is_dir()) if folders else {}
    texts = {join(folder, name) for folder in places for name in folders[folder]}
    classes = {place.label for place in places.values() if place.label}
    tables = sorted(filter(is_table_name, readable))
    parts = [] if len(classes) > 1 else _part_files(readable, tables, texts)
    if len(texts) == 1 and not (tables or classes or path.is_dir() or is_tagged(min(texts))):
        tables = list(texts)  # An archive of one text file is that file, compressed.
    class_files = find_class_files(texts)
    if class_files and (unnamed := listed(sorted(texts - class_files.keys()))):
        remedy = "To make each file a class, name the files one by one."
        warn(f"{path}: left out {unnamed}, whose name is no usual class. {remedy}")
    chosen = parts or sorted(tables if len(texts) < 2 else (), key=natural)
    skipped = sorted(map(basename, (readable | others).difference(class_files or chosen or texts)))
    notes = [f"Skipped {counted(len(skipped), 'file')}: {listed(skipped, most=4)}."] * bool(skipped)
    return Contents(path, class_files, chosen, bool(parts), folders, places, notes)


def read_folder(path: Path, reader: TableReader, progress: Progress) -> Corpus | Table:
    """Every document, with an empty label where it has none; or the rows of the tables."""
    contents = survey(path, progress)
    found: Corpus | Table
    if contents.class_files:
        lines = {
            name: split_lines(reader.decoder.decode(read_whole(file, name), f"{path}/{name}"))
            for name, file in open_members(path, contents.class_files)
        }
        found = _class_file_documents(lines, contents.class_files)
    elif contents.tables:
        files = open_members(path, contents.tables)
        read = {name: reader.read(file, f"{path}/{name}") for name, file in files}
        check_tables_alike(contents, read)
        found = _joined_tables({name: read[name] for name in contents.tables}, str(path))
    else:
        found = _read_files(contents, reader.decoder)
    found.notes.extend(contents.notes)
    return found


def read_several(paths: Sequence[Path], reader: TableReader, place: str) -> Corpus | Table:
    """Tables are joined. Each file of plain lines is a class, named after the file."""
    distinct_names = len({path.name for path in paths}) == len(paths)
    tables = {}
    for path in paths:
        if has_members(path):
            raise InputError(f"{path}: is a folder or an archive. Name it alone, or name files.")
        with reading(path), path.open("rb") as file:
            tables[path.name if distinct_names else path.as_posix()] = reader.read(file, str(path))
    classes = {name: class_of_file(name) or _stem_without_part(name) for name in tables}
    only_lines = all(len(t.names) == 1 and not is_table_name(n) for n, t in tables.items())
    if only_lines and _one_file_each(classes):
        return _class_file_documents({name: tables[name].column(0) for name in tables}, classes)
    return _joined_tables(tables, place)


def check_tables_alike(contents: Contents, tables: dict[str, Table]) -> None:
    """A folder's tables are one only if they have the same columns, and are not rival parts."""
    headers = {frozenset(map(plain, table.names)) for table in tables.values() if table.rows}
    rivals = len({PARTS.get(part_word(name)) for name in tables}) > 1
    if (len(headers) > 1 or rivals) and not contents.are_parts:
        raise InputError(
            f"{contents.path}: holds several tables, {listed(sorted(tables))}, that are "
            "neither alike nor one for each of train, dev and test. Name the ones to read, "
            "unpacked."
        )


def distinct_tables(tables: dict[str, Table]) -> dict[str, Table]:
    """A file that was downloaded twice, or saved in two formats, counts once."""
    kept: dict[str, Table] = {}
    for name, table in tables.items():
        rivals = (kept[other] for other in kept if part_word(other) == part_word(name))
        if not any(table.has_the_rows_of(other) for other in rivals):
            kept[name] = table
    return kept


def _joined_tables(tables: dict[str, Table], place: str) -> Table:
    whole = stacked(kept := distinct_tables(tables), place)
    whole.notes.insert(0, f"Read {listed(list(kept))}.")
    if copies := [name for name in tables if name not in kept]:
        whole.notes.insert(1, f"Skipped {listed(copies)}, with the same rows as another file.")
    return whole


def _collect(path: Path, progress: Progress, hold: Hold) -> tuple[Files, set[str], set[str]]:
    """The text files; the names of all files that could hold documents; and those of the rest."""
    folders: Files = defaultdict(dict)
    readable, others = set(), set()
    for position, member in enumerate(members(path)):
        if position % 500 == 0:
            progress(f"Reading {path.name}", min(member.done, 0.99))
        folder, _, name = member.name.rpartition("/")
        if member.open is None or _ABOUT.search(name):
            others.add(member.name)
            continue
        readable.add(member.name)
        if _DOCUMENT.search(name):
            with member.open() as file:
                short = member.size <= limits.MAX_DOCUMENT_BYTES
                folders[folder][name] = hold(file.read()) if short else None
    return folders, readable, others


def _part_files(names: set[str], tables: list[str], texts: set[str]) -> list[str]:
    """A benchmark's files, training first. A part may be a table in numbered shards."""
    lines = [name for name in names if _LINES.search(name) and part_word(basename(name))]
    for files in tables, tables + lines:
        parts = {name: PARTS[word] for name in files if (word := part_word(name))}
        unsharded = {_SHARD.sub("", name) if name in tables else name for name in parts}
        among_documents = files is not tables and len(texts - parts.keys()) > len(parts)
        if len(unsharded) == len(set(parts.values())) > 1 and not among_documents:
            return sorted(parts, key=lambda name: (list(PARTS).index(parts[name]), natural(name)))
    return []


def class_of_file(name: str) -> str | None:
    """The class of a file that has a document on each line, where its name is a usual one.

    >>> [class_of_file(each) for each in ("films.pos", "test_negative.txt", "MyPros.txt", "a.txt")]
    ['pos', 'negative', 'Pros', None]
    """
    match = _LAST_WORD.search(name)
    return match[1] if match and match[1].casefold() in _CLASS_WORDS else None


def _stem_without_part(name: str) -> str:
    words = re.split(r"[._ -]+", basename(name).partition(".")[0])
    return "_".join(word for word in words if word.casefold() not in PARTS)


def find_class_files(names: Collection[str]) -> dict[str, str]:
    """The files that are whole classes. Many files named `12_pos.txt` are single documents."""
    found = {name: label for name in names if len(names) <= 20 and (label := class_of_file(name))}
    return found if _one_file_each(found) else {}


def _one_file_each(classes: dict[str, str]) -> bool:
    """Whether there are several classes, and none has two files in one part."""
    roles = {(part_word(name), label.casefold()) for name, label in classes.items() if label}
    return len(classes) == len(roles) and len({label for _, label in roles}) > 1


def _class_file_documents(lines: dict[str, list[str]], classes: dict[str, str]) -> Corpus:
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


def natural(name: str) -> str:
    """A key that sorts numbers by their value.

    >>> sorted(["a10", "B1", "a9"], key=natural)
    ['a9', 'a10', 'B1']
    """
    return _DIGITS.sub(lambda digits: digits[0].zfill(20), name.casefold()) + "\0" + name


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


class Document(NamedTuple):
    id: str
    text: str
    place: Folder
    is_tokenised: bool
    tags: str | None


def each_document(contents: Contents, decoder: Decoder) -> Iterator[Document]:
    """It takes each one's file out of the contents, and leaves those that give way to another."""
    for folder, place in sorted(contents.places.items(), key=lambda item: item[1].order):
        names = _name_documents(files := contents.folders[folder])
        for stem, name in sorted(names.items(), key=lambda item: natural(item[0])):
            where = f"{contents.path}/{join(folder, name)}"
            if (data := files.pop(name)) is None:
                raise too_long(where)
            text, tokenised = decoder.decode(data(), where), is_tagged(name)
            text, tags = parse_tagged(text) if tokenised else (text, None)
            yield Document(place.prefix + stem, text, place, tokenised, tags)


def _read_files(contents: Contents, decoder: Decoder) -> Corpus:
    documents, places = list(each_document(contents, decoder)), contents.places
    ids, texts = [each.id for each in documents], [each.text for each in documents]
    labels, splits = [d.place.label for d in documents], [d.place.split for d in documents]
    tags = [each.tags for each in documents if each.is_tokenised]
    doubled = sum(len(contents.folders[folder]) for folder in places)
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
