"""The unlabelled text that doc2vec trains on, and keeping evaluated texts out of it."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.datasets import citation_for, content_hash, locate
from twothumbs.corpus.folders.members import has_members
from twothumbs.corpus.settings import CorpusSettings
from twothumbs.corpus.streaming import stream_documents
from twothumbs.errors import InputError
from twothumbs.features.doc2vec.model import Doc2VecModel
from twothumbs.features.doc2vec.settings import Doc2VecSettings
from twothumbs.features.doc2vec.training import train_doc2vec
from twothumbs.kinds.workspace import OWN_TEXTS, BackgroundReading, Workspace
from twothumbs.limits import check_unpacked_size
from twothumbs.progress import Progress, silent
from twothumbs.tasks.task import Task
from twothumbs.text.sameness import text_digests
from twothumbs.text.table import TokenTable
from twothumbs.text.tokenize import tokenize
from twothumbs.text.tokens import Tokens, corpus_tokens


@dataclass(frozen=True)
class BackgroundFile:
    """A file or folder, which is the same background wherever it lies."""

    path: str = field(compare=False)
    content_hash: str
    reading: BackgroundReading

    @property
    def name(self) -> str:
        return Path(self.path).name


@dataclass(frozen=True, eq=False)
class Background:
    table: TokenTable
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
    ending = "" if has_members(path) else "".join(path.suffixes[-2:])  # It says how to read a file.
    return BackgroundFile(str(path), content_hash(path) + ending, workspace.background)


def background_task(workspace: Workspace, name: str | None) -> Task[Background]:
    if file := workspace.once(find_file, name):
        return Task(f"Reading the background {file.name}", read_background, file, cost=10)
    return Task("Tokenising the background", own_background, workspace.corpus, workspace.tokens)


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
    settings = CorpusSettings(path=file.path, **file.reading.model_dump())
    check_unpacked_size(Path(file.path).stat().st_size, file.path)
    texts, notes, citation, size = [], [], None, 0
    for batch in stream_documents(settings, lambda what, done: progress(what, done / 2)):
        check_unpacked_size(size := size + sum(map(len, batch.texts)), file.path)
        texts += batch.texts
        notes += batch.notes
        citation = citation_for(batch.ids)
    if not texts:
        raise InputError(f"{file.path}: holds no documents. Give a file with one on each line.")
    table = tokenize(texts, progress=lambda what, done: progress(what, (1 + done) / 2))
    return Background(table, text_digests(table), citation, notes)


def own_background(corpus: Corpus, tokens: Tokens, progress: Progress = silent) -> Background:
    """All of a corpus's texts, without their labels."""
    table = tokens.plain.followed_by(tokenize(corpus.unlabelled, progress=progress))
    return Background(table, text_digests(table), corpus.citation, [])


def train_on_background(
    background: Background,
    dropped: list[int],
    settings: Doc2VecSettings,
    seed: int,
    threads: int = 1,
    progress: Progress = silent,
) -> Doc2VecModel:
    table = background.table
    if dropped:
        table = table.select(np.delete(np.arange(len(table)), dropped))
    return train_doc2vec(table, settings, seed, threads, progress)


def _evaluated_texts(workspace: Workspace) -> np.ndarray:
    tokens = workspace.obtain(workspace.tokens) or corpus_tokens(workspace.corpus)
    others = [text_digests(tokenize(each.texts)) for each in workspace.test_sets]
    return np.concatenate([text_digests(tokens.plain)[workspace.evaluated], *others])
