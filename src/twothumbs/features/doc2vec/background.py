"""The unlabelled text that doc2vec trains on, and keeping evaluated texts out of it."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from twothumbs.corpus.corpus import Corpus
from twothumbs.corpus.datasets import citation_for
from twothumbs.corpus.reader import read_documents
from twothumbs.corpus.settings import CorpusSettings
from twothumbs.features.doc2vec.inference import Vectors
from twothumbs.features.doc2vec.model import Doc2VecModel
from twothumbs.features.doc2vec.settings import Doc2VecSettings
from twothumbs.features.doc2vec.training import train_doc2vec
from twothumbs.progress import Progress, silent
from twothumbs.text.table import TokenTable
from twothumbs.text.tokenize import tokenize


@dataclass(frozen=True)
class Source:
    """A file or folder, which is the same source wherever it lies."""

    path: str = field(compare=False)
    content_hash: str
    text_column: str | None = None
    encoding: str | None = None

    @property
    def name(self) -> str:
        return Path(self.path).name


@dataclass(frozen=True, eq=False)
class Background:
    table: TokenTable
    citation: str | None
    notes: list[str]


def read_background(source: Source, progress: Progress = silent) -> Background:
    settings = CorpusSettings(
        path=source.path, text_column=source.text_column, encoding=source.encoding
    )
    documents = read_documents(settings, lambda what, done: progress(what, done / 2))
    table = tokenize(documents.texts, progress=lambda what, done: progress(what, (1 + done) / 2))
    return Background(table, citation_for(documents.ids), documents.notes)


def own_background(corpus: Corpus, progress: Progress = silent) -> Background:
    """All of a corpus's texts, without their labels."""
    table = tokenize([*corpus.texts, *corpus.unlabelled], progress=progress)
    return Background(table, corpus.citation, [])


def doc2vec_tokens(corpus: Corpus, progress: Progress = silent) -> TokenTable:
    """A corpus through the background's tokeniser, even if it came tokenised."""
    return tokenize(corpus.texts, progress=progress)


def overlap(background: TokenTable, evaluated: list[TokenTable]) -> list[int]:
    """The background's documents that have just the tokens of some evaluated one."""
    wanted = {
        document.tobytes()
        for table in evaluated
        for document in np.split(table.recode(background.types), table.offsets[1:-1])
    }
    spans = zip(background.offsets, background.offsets[1:], strict=False)
    return [row for row, (a, b) in enumerate(spans) if background.ids[a:b].tobytes() in wanted]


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


@dataclass(frozen=True)
class Fit:
    """How a model's training went, and how well its background covers a corpus."""

    documents: int
    losses: list[float]
    unknown_token_rate: float
    zero_vectors: int
    notes: list[str]


def describe_fit(model: Doc2VecModel, vectors: Vectors) -> Fit:
    unknown = 1 - vectors.known.sum() / max(vectors.tokens.sum(), 1)
    zero_vectors = int((vectors.known == 0).sum())
    return Fit(model.documents, model.losses, float(unknown), zero_vectors, model.notes)
