"""The unlabelled text that doc2vec trains on, and keeping evaluated texts out of it."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from twothumbs.core.disk_array import DiskArray
from twothumbs.core.errors import InputError
from twothumbs.core.limits import check_unpacked_size
from twothumbs.core.progress import Progress, silent
from twothumbs.core.tasks.task import Task, dependency_versions
from twothumbs.corpus.archives import has_members
from twothumbs.corpus.copies import document_digests, text_digests, type_digests
from twothumbs.corpus.corpus import Corpus, Texts
from twothumbs.corpus.datasets import citation_for, content_hash, landmarks_among, locate
from twothumbs.corpus.streaming import stream_documents
from twothumbs.corpus.tokens.corpus_tokens import Tokens, corpus_tokens
from twothumbs.corpus.tokens.table import offsets_of
from twothumbs.corpus.tokens.tokenize import Tokeniser, tokenize
from twothumbs.systems.features.doc2vec.text import StoredTable, TrainingText
from twothumbs.systems.features.doc2vec.vocabulary import learn_targets
from twothumbs.systems.kinds.workspace import OWN_TEXTS, Workspace
from twothumbs.tables.options import CorpusSettings, TextOptions


@dataclass(frozen=True)
class BackgroundFile:
    """A file or folder, which is the same background wherever it lies."""

    path: str = field(compare=False)
    content_hash: str
    reading: TextOptions
    libraries: dict[str, str] = field(default_factory=dependency_versions)
    """Another version of one may read the file otherwise."""

    @property
    def name(self) -> str:
        return Path(self.path).name


@dataclass(frozen=True, eq=False)
class Background:
    table: StoredTable
    digests: np.ndarray
    citation: str | None
    notes: list[str]


@dataclass(frozen=True)
class BackgroundOverlap:
    """What reading a background showed. It is empty in a dry run that has not read it."""

    citation: str | None = None
    notes: list[str] = field(default_factory=list)
    documents: int = 0
    tokens: int = 0
    evaluated: list[int] = field(default_factory=list)
    """Its documents that the study also validates or tests on."""


def find_file(workspace: Workspace, name: str | None) -> BackgroundFile | None:
    """The file that a study's `background` names, unless that is the corpus itself."""
    if name is None or name == OWN_TEXTS:
        return None
    path = locate(workspace.path(name), workspace.runner.progress).absolute()
    digest = content_hash(path, workspace.runner.progress)
    ending = "" if has_members(path) else "".join(path.suffixes[-2:])  # It says how to read a file.
    return BackgroundFile(str(path), digest + ending, workspace.background)


def background_task(workspace: Workspace, name: str | None) -> Task[Background]:
    if file := workspace.once(find_file, name):
        return Task(f"Reading the background {file.name}", read_background, file, cost=10)
    unlabelled, citation = Texts(workspace.corpus.unlabelled.texts), workspace.corpus.citation
    return Task("Tokenising the background", own_background, workspace.tokens, unlabelled, citation)


def find_overlap(workspace: Workspace, name: str | None) -> BackgroundOverlap:
    background = workspace.obtain(background_task(workspace, name))
    if background is None:
        return BackgroundOverlap()
    evaluated = np.flatnonzero(np.isin(background.digests, workspace.once(_evaluated_texts)))
    table = background.table
    return BackgroundOverlap(
        background.citation, background.notes, len(table), len(table.ids), evaluated.tolist()
    )


def read_background(file: BackgroundFile, progress: Progress = silent) -> Background:
    """No more than a batch of texts is in memory at a time."""
    settings = CorpusSettings(path=file.path, **file.reading.model_dump())
    check_unpacked_size(Path(file.path).stat().st_size, file.path)
    return _tokenised(stream_documents(settings, progress), file)


def _tokenised(batches: Iterable[Corpus], file: BackgroundFile) -> Background:
    tokeniser, ids, by_type = Tokeniser(), DiskArray.scratch(np.int32), type_digests([])
    lengths, digests, notes, landmarks, size = [], [], [], [], 0
    for batch in batches:
        check_unpacked_size(size := size + sum(map(len, batch.texts)), file.path)
        notes += batch.notes
        landmarks += landmarks_among(batch.ids)
        if batch.texts:  # One with none brings notes.
            numbers, offsets = tokeniser.number(batch.texts)
            by_type = np.append(by_type, type_digests(tokeniser.types[len(by_type) :]))
            ids.append(numbers)
            lengths.append(np.diff(offsets))
            digests.append(document_digests(by_type, numbers, offsets))
    if not lengths:
        raise InputError(f"{file.path}: holds no documents. Give a file with one on each line.")
    table = StoredTable(tokeniser.types, ids, offsets_of(np.concatenate(lengths)))
    return Background(
        table, np.concatenate(digests), citation_for(landmarks), [*dict.fromkeys(notes)]
    )


def own_background(
    tokens: Tokens, unlabelled: Texts, citation: str | None, progress: Progress = silent
) -> Background:
    """All of a corpus's texts, without their labels."""
    table = tokens.plain.followed_by(tokenize(unlabelled.texts, progress=progress))
    return Background(StoredTable.of(table), text_digests(table), citation, [])


def background_targets(
    background: Background,
    dropped: list[int],
    orders: tuple[int, ...],
    min_count: int,
    progress: Progress = silent,
) -> TrainingText:
    """What all the models with these orders and this minimum count train on."""
    return learn_targets(background.table, orders, min_count, dropped, progress)


def _evaluated_texts(workspace: Workspace) -> np.ndarray:
    tokens = workspace.obtain(workspace.tokens) or corpus_tokens(workspace.corpus.without_labels)
    others = [text_digests(tokenize(each.texts)) for each in workspace.test_sets]
    return np.concatenate([text_digests(tokens.plain)[workspace.evaluated], *others])
