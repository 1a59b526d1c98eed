"""The vectors that a project's model sees: an encoder's, or else n-grams."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import ClassVar, Self

import numpy as np
import scipy

from twothumbs.core.progress import Progress, silent
from twothumbs.core.tasks.cache import Cache
from twothumbs.core.tasks.kept_answers import keeping_answers_in
from twothumbs.core.vectors import Matrix, SparseMatrix, unit_length
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.corpus.tokens.words import Convention
from twothumbs.systems.features.contract import Vectorizer
from twothumbs.systems.features.encoder import EncoderVectorizer, learn_standardising
from twothumbs.systems.features.ngrams.counts import count_ngrams
from twothumbs.systems.features.ngrams.kind import BagVectorizer
from twothumbs.systems.features.ngrams.settings import NgramSettings
from twothumbs.systems.features.ngrams.units import UNITS
from twothumbs.systems.features.ngrams.weighting import learn_weighting
from twothumbs.systems.pretrained.recipe import read_recipe
from twothumbs.systems.pretrained.settings import EncoderSettings, PinnedModel
from twothumbs.systems.pretrained.snapshot import find_snapshot

ENGLISH_ENCODER = "intfloat/e5-base-v2"
MULTILINGUAL_ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_LAYERS = {ENGLISH_ENCODER: 10}
_WORDS = NgramSettings(weight="tfidf", stem=True, negation=True, top_k=50_000)
_TOPIC_WORDS = NgramSettings(weight="tfidf", stem=True, top_k=50_000)
_CHARACTERS = NgramSettings(weight="tfidf", unit="character", orders=(1, 2, 3), top_k=20_000)
_TEXTS_AT_ONCE = 5_000
_CHARACTERS_A_STEP = 60_000


class View(ABC):
    """Every review's vector. The constants were chosen on other sets than the benchmark's."""

    vectorizer: Vectorizer
    normalize: ClassVar[bool]
    """Whether the vectorizer's vectors are then scaled to length 1."""
    variance: ClassVar[float]
    """Of the prior on each weight. It is how far answers may move the model from its start."""
    trust: ClassVar[float]
    """How far the first guesses spread, in log-odds."""
    seed_penalty: ClassVar[float]
    keyword_penalty: ClassVar[float]
    words_weigh: ClassVar[float]
    """The seeds' single words, against their sentences."""
    generalises: ClassVar[bool]
    """Whether texts that mean the same have like vectors, even with no word in common."""

    @abstractmethod
    def of_rows(self, rows: np.ndarray) -> Matrix: ...

    @abstractmethod
    def of_texts(self, texts: Sequence[str]) -> Matrix: ...

    @abstractmethod
    def times(self, weights: np.ndarray) -> np.ndarray:
        """Every review's vector, times a matrix."""


@dataclass(frozen=True, eq=False)
class NgramView(View):
    vectorizer: BagVectorizer
    convention: Convention
    values: SparseMatrix

    normalize, generalises = True, False
    variance, trust, seed_penalty, words_weigh = 10, 1, 0.002, 3
    keyword_penalty = 0.0002

    @classmethod
    def of(
        cls,
        texts: Sequence[str],
        vocabulary: Sequence[str],
        convention: Convention,
        english: bool,
        for_topics: bool,
    ) -> Self:
        """Its n-grams are those of the texts in `vocabulary`. A topic is the same when denied."""
        settings = (_TOPIC_WORDS if for_topics else _WORDS) if english else _CHARACTERS
        batch = TextBatch(vocabulary, False, convention)
        tokens = UNITS[settings.unit].of_batch(batch, settings.counting)
        counts = count_ngrams(tokens, settings.counting)
        weighting = learn_weighting(counts, np.arange(len(vocabulary)), settings)
        vectorizer = BagVectorizer(*weighting.narrow(counts.vocabulary))
        blocks = [
            _scaled(vectorizer, texts[at : at + _TEXTS_AT_ONCE], convention).astype(np.float32)
            for at in range(0, len(texts), _TEXTS_AT_ONCE)
        ]
        return cls(vectorizer, convention, scipy.sparse.vstack(blocks, format="csr"))

    def of_rows(self, rows: np.ndarray) -> SparseMatrix:
        return self.values[rows]

    def of_texts(self, texts: Sequence[str]) -> Matrix:
        return _scaled(self.vectorizer, texts, self.convention)

    def times(self, weights: np.ndarray) -> np.ndarray:
        return self.values @ weights.astype(np.float32)


def _scaled(vectorizer: BagVectorizer, texts: Sequence[str], convention: Convention) -> Matrix:
    return unit_length(vectorizer.vectors(TextBatch(texts, False, convention)))


@dataclass(frozen=True, eq=False)
class EncoderView(View):
    vectorizer: EncoderVectorizer
    raw: np.ndarray
    """Before standardising, which would need a second copy."""

    normalize, generalises = False, True
    variance, trust, seed_penalty, words_weigh = 3, 2, 0.05, 0.3
    keyword_penalty = 0.001

    @classmethod
    def of(cls, encoder: PinnedModel, raw: np.ndarray, typical: np.ndarray) -> Self:
        """It is standardised on the `typical` vectors."""
        return cls(EncoderVectorizer(encoder, learn_standardising(typical)), raw)

    def of_rows(self, rows: np.ndarray) -> np.ndarray:
        vectors, standardising = self.raw[rows], self.vectorizer.standardising
        vectors -= standardising.mean
        vectors *= standardising.scale
        return vectors

    def of_texts(self, texts: Sequence[str]) -> np.ndarray:
        return self.vectorizer.standardising.apply(embedded(self.vectorizer.model, texts))

    def times(self, weights: np.ndarray) -> np.ndarray:
        standardising = self.vectorizer.standardising
        scaled = weights * standardising.scale[:, None]
        return self.raw @ scaled.astype(np.float32) - standardising.mean @ scaled


@dataclass(frozen=True, eq=False)
class Views:
    """Some views side by side."""

    each: tuple[View, ...]

    @property
    def widths(self) -> list[int]:
        return [view.of_rows(np.zeros(0, int)).shape[1] for view in self.each]

    def split(self, weights: np.ndarray) -> list[np.ndarray]:
        return np.split(weights, np.cumsum(self.widths)[:-1])

    def of_rows(self, rows: np.ndarray) -> Matrix:
        first, *others = (view.of_rows(rows) for view in self.each)
        return (
            scipy.sparse.hstack([*map(scipy.sparse.csr_array, [first, *others])], "csr")
            if others
            else first
        )

    def times(self, weights: np.ndarray) -> np.ndarray:
        pairs = zip(self.each, self.split(weights), strict=True)
        return np.sum([view.times(its) for view, its in pairs], axis=0)


@cache
def pinned_encoder(name: str) -> PinnedModel:
    snapshot = find_snapshot(name, None, Path())
    settings = EncoderSettings(model=name, layers=_LAYERS.get(name))
    return settings.pinned(snapshot, read_recipe(snapshot))


def embedded(encoder: PinnedModel, texts: Sequence[str]) -> np.ndarray:
    """The vectors are kept in the cache, so no text is read twice."""
    from twothumbs.core.tasks.cores import usable_cores
    from twothumbs.systems.pretrained.network.running import embed

    with keeping_answers_in(Cache.at()):
        return embed(encoder, texts, usable_cores())


@dataclass(eq=False)
class SlowReading:
    """What a slow model makes of each review. Another thread may use what it has read so far."""

    name: str
    read: Callable[[Sequence[str]], np.ndarray]
    texts: Sequence[str]
    order: np.ndarray
    done: int = 0
    """How many of `order` it has read."""
    values: np.ndarray = field(default_factory=lambda: np.zeros((0, 0), np.float32))

    def step(self, progress: Progress = silent) -> None:
        ahead = self.order[self.done : self.done + _TEXTS_AT_ONCE]
        lengths = np.cumsum([len(self.texts[row]) for row in ahead])
        rows = ahead[: np.searchsorted(lengths, _CHARACTERS_A_STEP) + 1]
        values = self.read([self.texts[row] for row in rows])
        if not self.done:
            self.values = np.zeros((len(self.texts), values.shape[1]), np.float32)
        self.values[rows] = values
        self.done += len(rows)
        progress(f"Reading the reviews with {self.name}", self.done / len(self.order))
