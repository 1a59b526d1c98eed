"""doc2vec's vectors in the folds of a corpus, and for new text."""

from dataclasses import dataclass

import numpy as np

from twothumbs.core.tasks.cores import usable_cores
from twothumbs.corpus.tokens.batch import TextBatch
from twothumbs.systems.features.contract import (
    DenseRepresentation,
    DenseVectorizer,
    Vectorizer,
    WordVectors,
)
from twothumbs.systems.features.doc2vec.by_fold import ByFold, OfFold
from twothumbs.systems.features.doc2vec.model import Doc2VecModel
from twothumbs.systems.features.doc2vec.training import Vectors, encoder_of, infer_vectors
from twothumbs.systems.kinds.contract import same_shape


@dataclass(frozen=True, eq=False)
class Centring:
    mean: np.ndarray

    def apply(self, vectors: np.ndarray) -> np.ndarray:
        """A zero vector means that no word was known, so it stays zero."""
        return np.where(vectors.any(axis=1, keepdims=True), vectors - self.mean, 0.0)


def learn_centring(training: np.ndarray) -> Centring:
    return Centring(training.mean(axis=0, dtype=np.float64))


@dataclass(frozen=True, eq=False)
class ReadsWithDoc2Vec(Vectorizer):
    doc2vec: Doc2VecModel

    def count_words(self, batch: TextBatch) -> tuple[np.ndarray, np.ndarray]:
        return batch.plain.count_words(encoder_of(self.doc2vec).numbers), batch.word_counts


@dataclass(frozen=True, eq=False)
class Doc2VecVectorizer(ReadsWithDoc2Vec, DenseVectorizer):
    saved_as = "doc2vec"

    centring: Centring

    def embed(self, batch: TextBatch) -> np.ndarray:
        return infer_vectors(self.doc2vec, batch.plain, usable_cores()).values

    def vectors(self, batch: TextBatch) -> np.ndarray:
        return self.centring.apply(self.embed(batch))

    def checked_width(self) -> int:
        same_shape("means", self.centring.mean.shape, width := self.doc2vec.settings.dimensions)
        return width

    def word_vectors(self) -> WordVectors | str:
        if (values := self.doc2vec.word_vectors) is None:
            return 'plain DBOW trains no word vectors ("dbow-words" and the DM models do)'
        return WordVectors(self.doc2vec.words, values)

    @property
    def notes(self) -> list[str]:
        note = "gensim trained it. Its weights are saved as arrays, and vectors are inferred by the"
        return [f"{note} native engine."] if self.doc2vec.settings.engine == "gensim" else []


@dataclass(frozen=True, eq=False)
class Doc2VecRepresentation(DenseRepresentation[Centring]):
    """The vectors that one model gives to every document."""

    vectors: Vectors
    doc2vec: Doc2VecModel | None = None
    """Large, and needed only to read new text."""

    def embeddings(self, learned: Centring) -> np.ndarray:
        return self.vectors.values

    def learn(self, rows: np.ndarray) -> Centring:
        return learn_centring(self.vectors.values[rows])

    def inputs(self, learned: Centring, rows: np.ndarray) -> np.ndarray:
        return learned.apply(self.vectors.values[rows])

    def vectorizer(self, learned: Centring) -> Doc2VecVectorizer:
        assert self.doc2vec is not None
        return Doc2VecVectorizer(self.doc2vec, learned)


class Doc2VecByFold(
    ByFold[Doc2VecRepresentation], DenseRepresentation[OfFold[Doc2VecRepresentation]]
):
    def of_model(self, model: Doc2VecModel) -> Doc2VecRepresentation:
        return Doc2VecRepresentation(infer_vectors(model, self.table, usable_cores()), model)

    def embeddings(self, learned: OfFold[Doc2VecRepresentation]) -> np.ndarray:
        return learned.representation.embeddings(learned.learned)

    def rows_seen(self, learned: OfFold[Doc2VecRepresentation]) -> np.ndarray:
        return learned.rows
