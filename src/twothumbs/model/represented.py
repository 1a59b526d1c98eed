"""One system's label-free representation of a corpus, and what training rows teach it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from twothumbs.classifiers.fitting import fit_classifier
from twothumbs.classifiers.rules import Rule
from twothumbs.classifiers.settings import ClassifierSettings, Svm
from twothumbs.classifiers.svm import EXACT_UP_TO
from twothumbs.features.centring import Centring, learn_centring
from twothumbs.features.doc2vec.inference import Vectors
from twothumbs.features.doc2vec.model import Doc2VecModel
from twothumbs.features.ngrams.counts import Counts
from twothumbs.features.ngrams.settings import NgramFeatures
from twothumbs.features.ngrams.weighting import Weighting, learn_weighting
from twothumbs.model.member import Doc2VecMember, Member, NgramMember
from twothumbs.vectors import Matrix, dot_products


@dataclass(frozen=True, eq=False)
class Learned:
    """All that one system takes from its training rows."""

    transform: Weighting | Centring
    rule: Rule
    features: int


@dataclass(frozen=True, eq=False)
class Counted:
    """A system over n-grams."""

    features: NgramFeatures
    classifier: ClassifierSettings
    counts: Counts

    def learn(self, rows: np.ndarray, labels: np.ndarray) -> Learned:
        weighting = learn_weighting(self.counts, rows, self.features)
        vectors = weighting.apply(self.counts.values[rows])
        dots = None if self._dots is None else self._dots[np.ix_(rows, rows)]
        rule = fit_classifier(self.classifier, vectors, labels, dots)
        return Learned(weighting, rule, vectors.shape[1])

    def vectors(self, learned: Learned, rows: np.ndarray) -> Matrix:
        return learned.transform.apply(self.counts.values[rows])

    def member(self, learned: Learned) -> Member:
        assert isinstance(learned.transform, Weighting)
        return NgramMember(*learned.transform.narrow(self.counts.vocabulary), learned.rule)

    @cached_property
    def _dots(self) -> np.ndarray | None:
        """The dot products of all documents, where no fold can change them.

        With no cutoff and no idf, a fold drops only columns that are zero in its training rows.
        """
        features, counts = self.features, self.counts.values
        fixed = features.min_count == 1 and features.top_k is None and features.weight != "tfidf"
        if not (fixed and isinstance(self.classifier, Svm) and counts.shape[0] <= EXACT_UP_TO):
            return None
        vectors = Weighting(None, features.weight == "presence", None).apply(counts)
        return dot_products(vectors, vectors)


@dataclass(frozen=True, eq=False)
class Embedded:
    """A system over doc2vec vectors. Only reading new text needs `doc2vec`, which is large."""

    classifier: ClassifierSettings
    embedding: Vectors
    doc2vec: Doc2VecModel | None = None

    def learn(self, rows: np.ndarray, labels: np.ndarray) -> Learned:
        centring = learn_centring(self.embedding.values[rows])
        vectors = centring.apply(self.embedding.values[rows])
        return Learned(centring, fit_classifier(self.classifier, vectors, labels), vectors.shape[1])

    def vectors(self, learned: Learned, rows: np.ndarray) -> Matrix:
        return learned.transform.apply(self.embedding.values[rows])

    def member(self, learned: Learned) -> Member:
        assert self.doc2vec is not None and isinstance(learned.transform, Centring)
        return Doc2VecMember(self.doc2vec, learned.transform, learned.rule)


Represented = Counted | Embedded
