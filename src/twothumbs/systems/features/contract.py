"""What a kind of features must do. It works in three stages:

1. `Features.representation` names the tasks that describe every document, with no sight of labels.
2. `Representation.learn` takes from a fold's training rows whatever else the vectors need.
3. `Representation.vectorizer` gives the `Vectorizer` that makes the same vectors from new text.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, ClassVar, Generic, Literal, Self, TypeVar

import numpy as np
from pydantic import BeforeValidator, PlainSerializer, PlainValidator, SerializeAsAny

from twothumbs.core.tasks.task import Call
from twothumbs.core.timing import Stopwatch
from twothumbs.core.vectors import Matrix, unit_length
from twothumbs.corpus.corpus import Texts
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.systems.kinds.contract import Kind, Kinds, ModelPart
from twothumbs.systems.kinds.workspace import Workspace

Learned = TypeVar("Learned")


@dataclass(frozen=True, eq=False)
class Use:
    """What a representation is wanted for."""

    seed: int = 0
    with_vectorizer: bool = False
    """Whether it will be asked for one."""
    training_sets: Sequence[np.ndarray] = ()
    """Rows from which it will learn, so that dear work can be tasks. It may be given others too."""


class Features(Kind):
    gives: ClassVar[Literal["counts", "dense vectors", "joined vectors", "sequences of vectors"]]
    """Counts are sparse and never negative. Dense vectors come with a `DenseRepresentation`."""

    @property
    def components(self) -> list["Features"]:
        """Itself, and any features that it is made of."""
        return [self]

    @property
    def cheap_to_refit(self) -> bool:
        """Whether it is quick to learn from a fold's rows."""
        return True

    @abstractmethod
    def representation(self, workspace: Workspace, use: Use) -> Call:
        """A call that gives a `Representation`."""

    def pretraining(self, workspace: Workspace, seed: int) -> Call | None:
        """A call that gives a `Pretraining`, if the study trains it on unlabelled text."""
        return None

    def overridden(self, overrides: Mapping[str, Any]) -> Self:
        """With the values of options such as `--background`, where it has a key of that name."""
        changes = {key: value for key, value in overrides.items() if key in type(self).model_fields}
        return FEATURES.settings_from(dict(self) | changes) if changes else self


class Vectorizer(ModelPart):
    """Turns new text into the vectors that a fitted classifier takes."""

    texts_at_once: ClassVar[int | None] = None
    """The most that it should be given, if its vectors are large."""

    @abstractmethod
    def vectors(self, batch: TextBatch) -> Matrix: ...

    def checked_width(self) -> int | None:
        """How many columns its vectors have, if known. `ValueError` if its arrays disagree."""
        return None

    def times(self, batch: TextBatch, weights: np.ndarray, normalize: bool) -> np.ndarray:
        """The texts' vectors, scaled to length 1 if asked, times a matrix."""
        vectors = self.vectors(batch)
        return np.asarray((unit_length(vectors) if normalize else vectors) @ weights)

    def count_words(self, batch: TextBatch) -> tuple[np.ndarray, np.ndarray]:
        """For each text, how many of its words are known, and how many it has."""
        return batch.word_counts, batch.word_counts

    def seconds_over(self, batch: TextBatch) -> float:
        """How long it takes to read these texts, on one core."""
        watch = Stopwatch()
        self.vectors(batch)
        return watch.seconds


class NamedColumnsVectorizer(Vectorizer):
    """Its every column counts something in the text. A linear model is then exact."""

    @abstractmethod
    def names(self, columns: np.ndarray) -> list[str]: ...

    @abstractmethod
    def share_out(self, values: np.ndarray, pieces: TextBatch) -> np.ndarray:
        """Divide each column's value among those pieces of one text in which it was counted."""


@dataclass(frozen=True, eq=False)
class WordVectors:
    words: list[str]
    values: np.ndarray


class DenseVectorizer(Vectorizer):
    @abstractmethod
    def embed(self, batch: TextBatch) -> np.ndarray:
        """Vectors like the representation's embeddings."""

    def word_vectors(self) -> WordVectors | str:
        """Its vectors for single words, or else why it has none, as a clause."""
        return "it has vectors for whole texts only"


class Representation(ABC, Generic[Learned]):
    """Every document of a corpus, as all folds share it."""

    @abstractmethod
    def learn(self, rows: np.ndarray) -> Learned:
        """Take from these training rows, and no others, what the vectors need."""

    @abstractmethod
    def inputs(self, learned: Learned, rows: np.ndarray) -> Any:
        """What the classifier gets for these rows."""

    @abstractmethod
    def vectorizer(self, learned: Learned) -> Vectorizer | None:
        """None stands for the text as it is."""

    def dot_products(self, rows: np.ndarray) -> np.ndarray | None:
        """Those of the rows' vectors, if all folds can share them."""
        return None


class DenseRepresentation(Representation[Learned]):
    @abstractmethod
    def embeddings(self, learned: Learned) -> np.ndarray:
        """A row for each document, before it is centred or scaled."""

    def rows_seen(self, learned: Learned) -> np.ndarray:
        """The training rows whose texts shaped the embeddings."""
        return np.empty(0, int)

    @abstractmethod
    def vectorizer(self, learned: Learned) -> DenseVectorizer: ...


@dataclass(frozen=True, kw_only=True)
class Pretraining:
    """How training on unlabelled text went."""

    background: str | None
    """The text's name, or None for the corpus's own."""
    citation: str | None
    documents: int
    """How many it was trained on."""
    dropped: int
    """How many were left out of the background for being evaluated texts."""
    evaluated_included: int
    """How many evaluated texts stayed in it, without their labels."""
    losses: list[float]
    unknown_token_rate: float
    zero_vectors: int
    notes: list[str]
    by_fold: bool = False
    """Whether each fold has a model, from its training texts. The figures are the first's."""

    @property
    def source(self) -> str:
        """What it was trained on, to follow "documents of"."""
        own = "each fold’s training part" if self.by_fold else "the corpus itself"
        return self.background or own


FEATURES = Kinds[Features]()
"""Filled in by `kinds.py`."""
AnyFeatures = Annotated[SerializeAsAny[Features], BeforeValidator(FEATURES.settings_from)]
AnyVectorizer = Annotated[
    Vectorizer, PlainValidator(FEATURES.restored), PlainSerializer(FEATURES.stored)
]


@dataclass(frozen=True, eq=False)
class RawTexts(Representation[None]):
    corpus: Texts

    def learn(self, rows: np.ndarray) -> None:
        return None

    def inputs(self, learned: None, rows: np.ndarray) -> list[str]:
        return [self.corpus.texts[row] for row in rows]

    def vectorizer(self, learned: None) -> None:
        return None


class RowNumbers(Representation[None]):
    """For a classifier that has its answers already, and only looks them up."""

    def learn(self, rows: np.ndarray) -> None:
        return None

    def inputs(self, learned: None, rows: np.ndarray) -> np.ndarray:
        return rows

    def vectorizer(self, learned: None) -> None:
        raise TypeError("rows of a corpus cannot be read from new text")


class Nothing(RowNumbers):
    """For a classifier that ignores its input, and so can be given new text as it is."""

    def vectorizer(self, learned: None) -> None:
        return None
